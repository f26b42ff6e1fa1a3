#include "grading/unit_build.hpp"

#include <algorithm>
#include <set>

#include "base/data.hpp"
#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "build/failure.hpp"
#include "grading/unit_messages.hpp"
#include "grading/unit_source.hpp"
#include "source/diagnostics.hpp"
#include "source/facts.hpp"

namespace judge::grading {
namespace {

using package::Framework;
using source::includedFileName;

/// Frameworks and tests take long to compile, and that is no student's doing.
constexpr sandbox::Limits kFrameworkLimits{.cpuSeconds = 180};
constexpr std::size_t kUnitMessageBytes = 8 * kKiB;
const std::string kSystemJars = "/usr/share/java";

bool hasFile(const SourceFiles& files, const std::string& name) {
  return std::ranges::count(files, name, &SourceFile::name) > 0;
}

/// The header of a C or C++ framework: the teacher's own, else the system's, else none.
std::string headerOf(Framework framework, const SourceFiles& files) {
  const std::map<Framework, std::vector<std::string>> headers{
      {Framework::GoogleTest, {"gtest/gtest.h"}},
      {Framework::Catch2, {"catch2/catch.hpp", "catch2/catch_all.hpp", "catch_amalgamated.hpp"}},
      {Framework::Doctest, {"doctest/doctest.h"}},
      {Framework::Unity, {"unity.h"}}};
  for (const std::string& header : headers.at(framework)) {
    for (const SourceFile& file : files) {
      if (includedFileName(file.name) == includedFileName(header)) return file.name;
    }
  }
  for (const std::string& header : headers.at(framework)) {
    if (fs::exists("/usr/include/" + header)) return header;
  }
  return "";
}

bool isJUnitJar(const SourceFile& file) {
  return file.name.ends_with(".jar") && includedFileName(file.name).starts_with("junit-platform");
}

/// None if the teacher brings JUnit, or the machine lacks it.
std::vector<std::string> systemJars(const SourceFiles& files) {
  std::vector<std::string> jars;
  for (const char* name : {"junit-platform-launcher", "junit-platform-engine", "junit-platform-commons",
                           "junit-jupiter-api", "junit-jupiter-engine", "junit-jupiter-params", "opentest4j",
                           "apiguardian-api", "univocity-parsers"}) {
    jars.push_back(fmt::format("{}/{}.jar", kSystemJars, name));
  }
  return std::ranges::any_of(files, isJUnitJar) || !fs::exists(jars[0]) ? std::vector<std::string>() : jars;
}

/// Changes when the framework is upgraded, which the toolchain's own identity may miss.
std::string installedVersion(const std::vector<std::string>& paths) {
  std::string version;
  std::error_code missing;
  for (const std::string& path : paths)
    version += fmt::format(" {}", fs::last_write_time(path, missing).time_since_epoch().count());
  return version;
}

/// What all languages share: the files that are built, and the steps' messages.
class UnitProgram {
 public:
  UnitProgram(const ProblemSetup& setup, const build::BuildRequest& request)
      : setup_(setup),
        execution_(setup.execution()),
        rules_(setup.problem().rules),
        request_(request),
        reference_(referenceFilesOf(setup)),
        tests_(rules_.unitTests->files),
        framework_(rules_.unitTests->framework),
        own_(request.files),
        program_{request.language, {.ok = true, .cached = true}} {
    // A student's copies of the tests or the framework, and the student's own tests, give way to the
    // teacher's.
    std::erase_if(own_, [&](const SourceFile& file) { return isReplaced(file); });
  }

 protected:
  bool isProvided(const std::string& name) const { return hasFile(rules_.provided, name); }

  bool isReplaced(const SourceFile& file) const {
    static const Pattern kTestSettings(
        R"(^(?:conftest\.py|\.?pytest\.(?:ini|toml)|tox\.ini|setup\.cfg|pyproject\.toml)$)");
    static const Pattern kOwnTests(
        R"(^\s*(?:#\s*include\s*["<](?:\w+/)*(?:gtest|gmock|catch\w*|doctest|unity)\.h|import\s+(?:static\s+)?org\.junit))");
    const std::string name = includedFileName(file.name);
    const auto hasSameName = [&](const SourceFile& test) {
      return includedFileName(test.name) == name && name != "__init__.py";
    };
    if (hasFile(tests_, file.name)) return true;
    if (isProvided(file.name) || hasFile(reference_, file.name) ||
        std::ranges::count(rules_.submit, file.name) > 0)
      return false;
    return std::ranges::any_of(tests_, hasSameName) || isOfFramework(name) || kTestSettings.find(name) ||
           name.ends_with(".jar") || kOwnTests.find(file.text);
  }

  SourceFiles allFiles() const {
    SourceFiles files = own_;
    files.insert(files.end(), tests_.begin(), tests_.end());
    return files;
  }

  const build::Toolchain& tools() const { return execution_.builder.toolchain(*request_.language); }

  enum class Saw { Program, Tests, Objects };

  /// Runs a step, and adds what may be shown of its messages.
  job::Outcome runStep(const job::Job& job, Saw saw) {
    job::Outcome outcome = execution_.runner.run(job);
    CompileResult result = build::compileResultOf(outcome, job);
    const std::string said = outcome.output.text(kMiB) + outcome.errorOutput;
    if (saw == Saw::Objects && !result.ok) result.message = printable(linkerMessage(result.message));
    const auto isSecret = [](const package::TestCase& test) {
      return test.unitCase() != nullptr && test.secret;
    };
    if (saw == Saw::Tests && std::ranges::any_of(setup_.problem().tests, isSecret) && !said.empty()) {
      result.message = printable(UnitMessages(tests_, reference_).ofCompiler(said, own_));
      if (!result.ok && (result.message.empty() || outcome.ending != sandbox::Ending::Exited))
        result.message +=
            fmt::format("error: on the tests, the compiler {}\n", build::endingInWords(outcome, job.limits));
    }
    for (const auto& [built, submitted] : request_.submittedNames)
      result.message = replaced(result.message, built + ":", printable(submitted) + ":");
    CompileResult& all = program_.compile;
    all = {all.ok && result.ok, shortened(all.message + result.message, kUnitMessageBytes),
           all.cached && result.cached};
    return outcome;
  }

  /// For the driver, whose failure is ours.
  job::Outcome runOwnStep(const job::Job& job) const {
    job::Outcome outcome = execution_.runner.run(job, &job::Outcome::succeeded);
    if (outcome.succeeded()) return outcome;
    throw JudgeError("cannot build {} for the tests:\n{}", factsOf(framework_).title,
                     build::compileResultOf(outcome, job).message);
  }

  /// The tests would call the student's in the place of the framework's.
  void refuseOwnAssertions(const SourceFiles& files) {
    static const Pattern kDefinition(
        R"((?:#\s*(?:define|undef)\s+((?:EXPECT_|ASSERT_|GTEST_|TEST|REQUIRE|CHECK|RUN_TEST|(?:INTERNAL_)?CATCH_|DOCTEST_|UNITY_)\w*)|\b(?:class|interface|enum|record)\s+(Assertions))\b)");
    std::optional<WordSet> used;
    for (const SourceFile& file : files) {
      if (isProvided(file.name) || !hasFile(own_, file.name)) continue;
      for (const Pattern::Match& match :
           kDefinition.findAll(source::viewOf(file.text, source::syntaxOf(file.name)).code)) {
        const std::string name = match.groups[1] + match.groups[2];
        if (!used) used = identifiersOf(tests_);
        static const Pattern kInternal(R"(^(?:GTEST_|INTERNAL_CATCH_|DOCTEST_(?!CONFIG)|UNITY_TEST_))");
        if ((!used->contains(name) && !kInternal.find(name)) || identifiersOf(reference_).contains(name))
          continue;
        program_.compile = {false, printable(fmt::format(
                                       "{}: error: `{}` belongs to the test framework; choose another name\n",
                                       file.name, name))};
      }
    }
  }

  /// `job` with the data files of the program and the tests in its working folder.
  job::Job withWorkingFiles(job::Job job) const {
    for (const SourceFiles* files : {&request_.dataFiles, &request_.workingFiles, &tests_}) {
      for (const SourceFile& file : *files) {
        const bool isData =
            source::syntaxOf(file.name) == source::Syntax::Unknown && !file.name.ends_with(".jar");
        if (isData && (files == &tests_ || !isReplaced(file)))
          job.scratch.insert_or_assign(file.name, job::Blob(file.text));
      }
    }
    return job;
  }

  const ProblemSetup& setup_;
  ExecutionContext& execution_;
  const package::GradingRules& rules_;
  const build::BuildRequest& request_;
  SourceFiles reference_;
  SourceFiles tests_;
  Framework framework_;
  SourceFiles own_;  ///< The student's files and the provided ones.
  build::Program program_;
};

/// Compiles each source in a job that holds only what it includes. So the cache builds the framework and the
/// teacher's files once for the class, unless they include a student's file.
class NativeProgram : UnitProgram {
 public:
  using UnitProgram::UnitProgram;

  build::Program build() {
    adaptSources();
    all_ = allFiles();
    header_ = headerOf(framework_, all_);
    std::vector<const SourceFile*> mains;
    for (const SourceFile& file : all_) {
      if (languageOf(file) == nullptr) continue;
      sources_.push_back(&file);
      if (hasFile(tests_, file.name) && !isOfFramework(file.name) && source::factsOf(file).canStart)
        mains.push_back(&file);
    }
    for (const SourceFile* file : sources_) {
      reach_[file] = reachOf(*file);
      if (hasFile(tests_, file->name)) refuseOwnAssertions(reach_[file]);
    }
    program_.unitStart = withWorkingFiles(tools().job(tools().runCommand("")));
    static const Pattern kDeathTest(R"(\b(?:EXPECT|ASSERT)_(?:DEBUG_)?(?:DEATH|EXIT))");
    for (const SourceFile& file : tests_) {
      if (framework_ == Framework::GoogleTest && kDeathTest.find(file.text))
        program_.unitStart.mayFork = true;
    }
    if (mains.empty()) mains.push_back(nullptr);
    for (std::size_t index = 0; index < mains.size() && program_.compile.ok; ++index) {
      std::vector<const SourceFile*> parts = sources_;
      std::erase_if(parts, [&](const SourceFile* file) {
        return file != mains[index] && std::ranges::count(mains, file) > 0;
      });
      const std::string name = build::kProgramFile + (index == 0 ? "" : std::to_string(index));
      if (const auto made = link(parts, mains[index] != nullptr))
        program_.unitStart.files.emplace(name, *made);
    }
    return program_;
  }

 private:
  /// The driver brings the body of Catch2 and doctest, and Unity's tests need a main that calls them.
  void adaptSources() {
    static const Pattern kBody(
        R"(^[ \t]*#[ \t]*define[ \t]+(?:CATCH_CONFIG_MAIN|DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN)\b)");
    static const Pattern kUnityTest(R"(\bvoid\s+((?:test|spec|should)\w*)\s*\(\s*(?:void)?\s*\)\s*\{)");
    static const Pattern kUnityRun(R"(\bRUN_TEST\w*\s*\()");
    for (SourceFiles* files : {&own_, &tests_}) {
      for (SourceFile& file : *files) {
        if (isOfFramework(file.name) || source::syntaxOf(file.name) != source::Syntax::C) continue;
        if (const auto body = kBody.find(file.text))
          file.text.replace(body->begin, body->end - body->begin, "//");
      }
    }
    if (framework_ != Framework::Unity) return;
    // A generated runner cannot run one test alone, and does no more than the one below.
    std::erase_if(tests_, [](const SourceFile& file) {
      return lowerAscii(file.name).ends_with("_runner.c") &&
             file.text.find("AUTOGENERATED") != std::string::npos;
    });
    const auto runsTests = [](const SourceFile& file) {
      return !isOfFramework(file.name) && kUnityRun.find(file.text);
    };
    if (std::ranges::any_of(tests_, runsTests)) return;
    for (SourceFile& file : tests_) {
      if (isOfFramework(file.name) || languageOf(file) == nullptr) continue;
      std::string calls;
      for (const Pattern::Match& test : kUnityTest.findAll(source::viewOf(file.text, source::Syntax::C).code))
        calls += fmt::format("UnityDefaultTestRun({0}, \"{0}\", 0);\n", test.groups[1]);
      if (!calls.empty())
        file.text += fmt::format("\nint main(void) {{\nUNITY_BEGIN();\n{}return UNITY_END();\n}}\n", calls);
    }
  }

  /// Null for a header or a data file.
  const build::Language* languageOf(const SourceFile& file) const {
    const SourceFiles named{{file.name, ""}};
    if (!request_.language->sourcesAmong(named).empty()) return request_.language;
    const build::Language* other = build::languageOf(named, setup_.languages());
    return other != nullptr && other->family->isNative ? other : nullptr;
  }

  /// The files that `root` may include. A file is known by its name alone, so this errs towards more.
  SourceFiles reachOf(const SourceFile& root) const {
    const SourceFiles& within = hasFile(own_, root.name) && !isOfFramework(root.name) ? own_ : all_;
    SourceFiles reach{root};
    for (std::size_t index = 0; index < reach.size(); ++index) {
      if (isOfFramework(reach[index].name) && reach[index].text.size() > 200 * kKiB &&
          !reach[index].name.ends_with(".cpp"))
        continue;  // A whole framework in one header.
      const std::string text = reach[index].text;
      const source::Tokens tokens = source::liveTokensOf(text, source::Syntax::C);
      for (std::size_t at = 2; at < tokens.size(); ++at) {
        if (tokens[at - 2].text != "#" || tokens[at - 1].text != "include") continue;
        const std::string name =
            includedFileName(std::string(tokens[at].text.substr(1, tokens[at].text.size() - 2)));
        const bool isUnknown =
            tokens[at].kind != source::TokenKind::HeaderName && !isOfFramework(reach[index].name);
        for (const SourceFile& file : within) {
          const bool mayBeMeant =
              includedFileName(file.name) == name || (isUnknown && languageOf(file) == nullptr);
          if (mayBeMeant && !hasFile(reach, file.name)) reach.push_back(file);
        }
      }
    }
    return reach;
  }

  /// `files` start with the source. A test comes on stdin, where no #include or .incbin finds it by its name.
  job::Job compileJob(const build::Language& language, const SourceFiles& files,
                      std::vector<std::string> flags) const {
    std::set<std::string> folders;
    for (const SourceFile& file : files) folders.insert(fs::path(file.name).parent_path());
    for (const std::string& folder : folders) {
      if (!folder.empty()) flags.insert(flags.end(), {"-iquote./" + folder, "-idirafter./" + folder});
    }
    flags.insert(flags.end(), {"-idirafter/usr/include/catch2", "-idirafter/usr/include/doctest", "-c"});
    const SourceFile& root = files[0];
    const bool isTest = hasFile(tests_, root.name);
    const build::Toolchain& toolchain = execution_.builder.toolchain(language);
    job::Job job =
        toolchain.job(toolchain.compileCommand({isTest ? "-" : build::asArgument(root.name)}, flags));
    std::erase_if(job.command, [](const std::string& word) { return word.starts_with("-l"); });
    job.scratch = build::blobsOf(files);
    if (isTest) {
      const std::string_view text =
          std::string_view(root.text).substr(root.text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
      job.input = job::Blob(fmt::format("#line 1 \"{}\"\n{}\n", root.name, text));
      job.scratch.insert_or_assign(root.name, job::Blob());
    }
    job.limits = request_.limits;
    if (isTest || isProvided(root.name))
      job.limits.cpuSeconds = std::max(job.limits.cpuSeconds, kFrameworkLimits.cpuSeconds / 3);
    job.toolchain += installedVersion({"/usr/include/" + header_});
    job.keepScratch = true;
    return job;
  }

  std::optional<job::Blob> compileObject(const SourceFile& file) {
    if (objects_.contains(&file)) return objects_.at(&file);
    const SourceFiles& files = reach_.at(&file);
    if (isOfFramework(file.name))
      return compileFramework(*languageOf(file), files, {"-DCATCH_AMALGAMATED_CUSTOM_MAIN"});
    const bool seesStudent = std::ranges::any_of(
        files, [&](const SourceFile& one) { return hasFile(own_, one.name) && !isProvided(one.name); });
    const job::Job job =
        compileJob(*languageOf(file), files, seesStudent ? request_.extraFlags : std::vector<std::string>());
    const job::Outcome outcome = runStep(job, hasFile(tests_, file.name) ? Saw::Tests : Saw::Program);
    if (!outcome.succeeded()) return std::nullopt;
    if (seesStudent && !hasFile(tests_, file.name)) noteOtherDeclarations(*languageOf(file), files);
    return objects_[&file] = outcome.files.at(build::kProgramFile);
  }

  /// A source that leaves out the provided header of its name can link though its functions have other types.
  void noteOtherDeclarations(const build::Language& language, SourceFiles files) {
    static const Pattern kConflict(
        "^(?:conflicting types for|ambiguating new declaration of|functions that differ) ");
    const auto header = std::ranges::find_if(all_, [&](const SourceFile& file) {
      return isProvided(file.name) && source::syntaxOf(file.name) == source::Syntax::C &&
             languageOf(file) == nullptr &&
             stemOf(includedFileName(file.name)) == stemOf(includedFileName(files[0].name));
    });
    if (header == all_.end() || hasFile(files, header->name)) return;
    std::ranges::copy(reachOf(*header), std::back_inserter(files));
    const job::Outcome outcome =
        execution_.runner.run(compileJob(language, files, {"-fsyntax-only", "-w", "-include", header->name}));
    for (const auto& [level, place, message, text] : source::diagnosticsIn(printable(outcome.errorOutput))) {
      if (level != source::Diagnostic::Error || !kConflict.find(message)) continue;
      program_.compile.message +=
          fmt::format("{}; see {}\n", replaced(splitLines(text)[0], ": error: ", ": note: "), header->name);
    }
  }

  /// Its job holds nothing of the problem but the framework, so that all problems share it.
  job::Blob compileFramework(const build::Language& language, const SourceFiles& files,
                             const std::vector<std::string>& flags) const {
    static const Pattern kOfTheProblem(
        R"(^-(?:W|O|pedantic|D(?!_GLIBCXX|CATCH|DOCTEST|GTEST|UNITY|JUDGE_)\w))");
    job::Job job = compileJob(language, files, flags);
    std::erase_if(job.command, [](const std::string& word) { return kOfTheProblem.find(word).has_value(); });
    job.command.emplace_back("-w");
    job.limits = kFrameworkLimits;
    return runOwnStep(job).files.at(build::kProgramFile);
  }

  job::Blob compileDriver(const build::Language& language, bool hasOwnMain) const {
    const std::string name(factsOf(framework_).driver);
    SourceFiles files{{"judge_" + name, std::string(dataFile("unit/" + name))},
                      {"record.h", std::string(dataFile("unit/record.h"))}};
    const auto own = std::ranges::find(all_, header_, &SourceFile::name);
    if (own != all_.end()) std::ranges::copy(reachOf(*own), std::back_inserter(files));
    std::vector<std::string> flags{fmt::format("-DJUDGE_FRAMEWORK_HEADER=\"{}\"", header_)};
    if (hasOwnMain) flags.emplace_back("-DJUDGE_OWN_MAIN");
    return compileFramework(language, files, flags);
  }

  std::optional<job::Blob> link(std::vector<const SourceFile*> parts, bool hasOwnMain) {
    // A source that another includes is compiled there.
    const std::vector<const SourceFile*> candidates = parts;
    std::erase_if(parts, [&](const SourceFile* file) {
      return std::ranges::any_of(candidates, [&](const SourceFile* other) {
        return other != file && hasFile(reach_.at(other), file->name) &&
               !hasFile(reach_.at(file), other->name);
      });
    });
    const build::Language* linker = request_.language;
    for (const SourceFile* file : parts) {
      if (!languageOf(*file)->alsoCompiles.empty()) linker = languageOf(*file);
    }
    job::Blobs objects;
    job::Blob driver;
    execution_.pool.forEach(2, [&](std::size_t task) {
      if (task == 0) driver = compileDriver(*linker, hasOwnMain);
      // The student's come first, so that their own errors are not taken for a misfit with the tests.
      for (std::size_t index = 0; task == 1 && index < parts.size() && program_.compile.ok; ++index) {
        const char* role = hasFile(tests_, parts[index]->name) ? "check" : "program";
        if (const auto object = compileObject(*parts[index]))
          objects.emplace(fmt::format("{}-{}.o", role, index), *object);
      }
    });
    if (!program_.compile.ok) return std::nullopt;
    objects.emplace("driver.o", driver);

    std::vector<std::string> inputs{"-x", "none", "-Wl,--wrap=main"};
    for (const auto& [name, object] : objects)
      inputs.push_back(fmt::format("{}/{}", job::kFilesFolder, name));
    // Of two mains the first counts, which is the tests'.
    const auto hasMain = [](const SourceFile* file) {
      return !isOfFramework(file->name) && source::factsOf(*file).canStart;
    };
    if (hasOwnMain && std::ranges::count_if(parts, hasMain) > 1)
      inputs.emplace_back("-Wl,--allow-multiple-definition");
    if (framework_ == Framework::Unity)
      inputs.emplace_back("-Wl,--wrap=UnityDefaultTestRun,--wrap=UnityTestRunner");
    if (framework_ == Framework::GoogleTest && fs::exists("/usr/include/gmock/gmock.h"))
      inputs.emplace_back("-lgmock");
    if (framework_ == Framework::GoogleTest) inputs.emplace_back("-lgtest");
    if (header_ == "catch2/catch_all.hpp") inputs.emplace_back("-lCatch2");
    inputs.emplace_back("-pthread");
    const build::Toolchain& toolchain = execution_.builder.toolchain(*linker);
    job::Job job = toolchain.job(toolchain.compileCommand(inputs, request_.extraFlags));
    job.files = objects;
    job.limits = kFrameworkLimits;
    job.keepScratch = true;
    const job::Outcome outcome = runStep(job, Saw::Objects);
    return outcome.succeeded() ? std::optional(outcome.files.at(build::kProgramFile)) : std::nullopt;
  }

  SourceFiles all_;
  std::string header_;
  std::vector<const SourceFile*> sources_;
  std::map<const SourceFile*, SourceFiles> reach_;
  std::map<const SourceFile*, job::Blob> objects_;
};

class PythonProgram : UnitProgram {
 public:
  using UnitProgram::UnitProgram;

  build::Program build() {
    if (!request_.language->sourcesAmong(own_).empty())
      runStep(tools().compileJob(own_, request_.limits), Saw::Program);
    const std::string driver(factsOf(framework_).driver);
    job::Job& job = program_.unitStart = withWorkingFiles(tools().job(tools().runCommand(driver)));
    job.files.emplace(driver, job::Blob(std::string(dataFile("unit/" + driver))));
    job.command.push_back(package::kFrameworkNames[static_cast<std::size_t>(framework_)]);
    std::ranges::copy(request_.language->sourcesAmong(tests_), std::back_inserter(job.command));
    for (const SourceFile& file : allFiles()) job.scratch.insert_or_assign(file.name, job::Blob(file.text));
    return program_;
  }
};

/// Classes built against the reference would hold its constants and its exact types, so the tests are
/// compiled with each program.
class JavaProgram : UnitProgram {
 public:
  using UnitProgram::UnitProgram;

  build::Program build() {
    refuseOwnAssertions(own_);
    if (!program_.compile.ok) return program_;
    std::vector<std::string> classPath = systemJars(allFiles());
    const std::string version = installedVersion(classPath);
    job::Blobs files;
    SourceFiles sources = allFiles();
    for (const SourceFile& file : sources) {
      if (!file.name.ends_with(".jar")) continue;
      files.emplace("jars/" + file.name, job::Blob(file.text));
      classPath.push_back(job::kFilesFolder + "/jars/" + file.name);
    }
    std::erase_if(sources,
                  [](const SourceFile& file) { return source::syntaxOf(file.name) != source::Syntax::Java; });
    const auto compileJob = [&, jars = files](const SourceFiles& what, const sandbox::Limits& limits) {
      job::Job job = tools().compileJob(what, limits, {"-cp", joined(classPath, ":")});
      job.files = jars;
      job.readable.push_back(kSystemJars);
      job.toolchain += version;
      return job;
    };
    const auto keepClasses = [&](const std::string& folder, const job::Outcome& outcome) {
      for (const auto& [name, blob] : outcome.files) {
        if (name.ends_with(".class")) files.emplace(folder + name, blob);
      }
    };
    const std::string driver(factsOf(framework_).driver);
    job::Job driverJob = compileJob({{driver, std::string(dataFile("unit/" + driver))}}, kFrameworkLimits);
    std::erase_if(driverJob.command, [&](const std::string& word) {
      return std::ranges::count(request_.language->flags, word) > 0;
    });
    keepClasses("driver/", runOwnStep(driverJob));
    keepClasses("classes/", runStep(compileJob(sources, request_.limits), Saw::Tests));

    // The student's classes come last, so that none stands in for one of JUnit's.
    const std::string classes = job::kFilesFolder + "/classes";
    job::Job& job = program_.unitStart = withWorkingFiles(tools().job(tools().runCommand(stemOf(driver))));
    std::ranges::replace(job.command, job::kFilesFolder,
                         fmt::format("{}/driver:{}:{}", job::kFilesFolder, joined(classPath, ":"), classes));
    job.command.insert(job.command.begin() + 1, "-ea");
    job.command.push_back(classes);
    std::ranges::copy(request_.language->sourcesAmong(tests_), std::back_inserter(job.command));
    job.files = std::move(files);
    job.readable.push_back(kSystemJars);
    job.toolchain += version;
    return program_;
  }
};

bool canImport(ExecutionContext& execution, const std::string& module) {
  const auto python =
      std::ranges::find(execution.settings.languages, &build::kPythonFamily, &build::Language::family);
  const build::Toolchain& tools = execution.builder.toolchain(*python);
  job::Job job = tools.job(tools.runCommand("probe.py"));
  job.files["probe.py"] =
      job::Blob("import importlib.util\nassert importlib.util.find_spec('" + module + "')\n");
  return execution.runner.run(job, &job::Outcome::succeeded).succeeded();
}

}  // namespace

bool isOfFramework(const std::string& path) {
  static const Pattern kName(
      R"(^(?:(?:gtest|gmock)(?:-[\w-]+)?\.h|catch(?:_\w+)?\.hpp|catch_amalgamated\.cpp|doctest\.h|unity(?:_internals|_fixture\w*|_memory)?\.[ch])$)");
  return kName.find(includedFileName(path)).has_value();
}

const FrameworkFacts& factsOf(Framework framework) {
  static const std::vector<FrameworkFacts> kFacts{
      {"GoogleTest", &build::kGnuFamily, "googletest.cpp",
       "run `sudo apt install libgtest-dev libgmock-dev`"},
      {"Catch2", &build::kGnuFamily, "catch2.cpp",
       "run `sudo apt install catch2`, or list your catch.hpp under `provide`"},
      {"doctest", &build::kGnuFamily, "doctest.cpp",
       "run `sudo apt install doctest-dev`, or list your doctest.h under `provide`"},
      {"Unity", &build::kGnuFamily, "unity.c",
       "list your unity.c, unity.h and unity_internals.h under `provide`"},
      {"unittest", &build::kPythonFamily, "judge_driver.py", "run `sudo apt install python3`", 0.5},
      {"pytest", &build::kPythonFamily, "judge_driver.py", "run `sudo apt install python3-pytest`", 1},
      {"JUnit 5", &build::kJavaFamily, "JudgeDriver.java",
       "run `sudo apt install junit5`, or list your junit-platform-console-standalone jar under `provide`",
       3}};
  return kFacts.at(static_cast<std::size_t>(framework));
}

std::optional<std::string> lackOf(Framework framework, ExecutionContext& execution,
                                  const SourceFiles& files) {
  const FrameworkFacts& facts = factsOf(framework);
  bool isThere = true;
  if (facts.family == &build::kGnuFamily) isThere = !headerOf(framework, files).empty();
  if (facts.family == &build::kPythonFamily) isThere = canImport(execution, std::string(facts.title));
  if (framework == Framework::JUnit)
    isThere = !systemJars(files).empty() || std::ranges::any_of(files, isJUnitJar);
  return isThere ? std::nullopt : std::optional<std::string>(facts.install);
}

bool hasOnlyUnitTests(const package::Problem& problem) {
  return problem.rules.unitTests && std::ranges::all_of(problem.tests, &package::TestCase::unitCase);
}

build::Program buildWithTests(const ProblemSetup& setup, const build::BuildRequest& request) {
  const FrameworkFacts& facts = factsOf(setup.problem().rules.unitTests->framework);
  const build::Language& language = *request.language;
  if (language.family != facts.family) {
    return {&language,
            {.message = fmt::format("this problem's {} tests cannot call a program in {}", facts.title,
                                    language.name)}};
  }
  if (facts.family == &build::kPythonFamily) return PythonProgram(setup, request).build();
  if (facts.family == &build::kJavaFamily) return JavaProgram(setup, request).build();
  return NativeProgram(setup, request).build();
}

}  // namespace judge::grading
