#include <algorithm>
#include <atomic>
#include <set>

#include "base/data.hpp"
#include "base/text.hpp"
#include "grading/unit_build.hpp"
#include "grading/unit_native_source.hpp"
#include "grading/unit_needs.hpp"
#include "grading/unit_program.hpp"
#include "grading/unit_reference.hpp"
#include "source/diagnostics.hpp"
#include "source/facts.hpp"

namespace judge::grading {
namespace {

using package::Framework;
using source::includedFileName;

constexpr std::string_view kInstalledCatch3 = "catch2/catch_all.hpp";
/// Tests often name these frameworks' headers without their folder.
const std::vector<std::string> kFrameworkFolders{"-idirafter/usr/include/catch2",
                                                 "-idirafter/usr/include/doctest"};

const std::vector<std::string>& headersOf(Framework framework) {
  static const std::map<Framework, std::vector<std::string>> kHeaders{
      {Framework::GoogleTest, {"gtest/gtest.h"}},
      {Framework::Catch2, {"catch2/catch.hpp", std::string(kInstalledCatch3), "catch_amalgamated.hpp"}},
      {Framework::Doctest, {"doctest/doctest.h"}},
      {Framework::Unity, {"unity.h"}}};
  return kHeaders.at(framework);
}

/// The teacher's own copy of the framework's header, or null.
const SourceFile* ownHeaderOf(Framework framework, const SourceFiles& files) {
  for (const std::string& header : headersOf(framework)) {
    for (const SourceFile& file : files) {
      if (includedFileName(file.name) == includedFileName(header)) return &file;
    }
  }
  return nullptr;
}

/// Where a compiler with `flags` finds `header`; empty if nowhere.
std::string installedPathOf(const std::string& header, const std::vector<std::string>& flags = {}) {
  static const Pattern kFolder(R"(^-(?:I|isystem)\n?(/.*))");
  std::vector<fs::path> folders;
  for (const Pattern::Match& match : kFolder.findAll(joined(flags, "\n")))
    folders.emplace_back(match.groups[1]);
  folders.insert(folders.end(), {"/usr/local/include", "/usr/include"});
  std::error_code unreadable;
  for (const fs::path& folder : folders) {
    if (fs::exists(folder / header, unreadable)) return folder / header;
  }
  return "";
}

/// The paths by which `file` includes an installed Catch2 or doctest, such as "catch2/catch_approx.hpp".
std::vector<std::string> installedHeadersIn(const SourceFile& file) {
  static const Pattern kInclude(
      R"(^[ \t]*#[ \t]*include[ \t]*[<"](catch2/[\w/]+\.hpp|(?:doctest/)?doctest\.h|catch\.hpp)[>"])");
  std::vector<std::string> paths;
  if (source::syntaxOf(file.name) != source::Syntax::C || isOfFramework(file.name)) return paths;
  for (const Pattern::Match& match : kInclude.findAll(file.text)) paths.push_back(match.groups[1]);
  return paths;
}

/// Compiles each source in a job that holds only what it includes. So the cache builds the framework and the
/// teacher's files once for the class, unless they include a student's file.
class NativeProgram : UnitProgram {
 public:
  using UnitProgram::UnitProgram;

  build::Program build() {
    helpers_ = neededHelpers(request_.files, own_, rules_.unitTests->files);
    std::ranges::copy(helpers_, std::back_inserter(own_));
    program_.unitStart = withWorkingFiles(tools().job(tools().runCommand("")));
    addSourcesThatTestsRead(tests_, own_, program_.unitStart.scratch);
    addBuildFolder(program_.unitStart.scratch);
    adaptSources();
    all_ = allFiles();
    findFramework();
    std::vector<const SourceFile*> mains;
    for (const SourceFile& file : all_) {
      if (languageOf(file) == nullptr) continue;
      sources_.push_back(&file);
      if (startsTests(file)) mains.push_back(&file);
    }
    static const Pattern kAssertionMacro(
        R"(#\s*(?:define|undef)\s+((?:EXPECT_|ASSERT_|GTEST_|TEST|REQUIRE|CHECK|RUN_TEST|(?:INTERNAL_)?CATCH_|DOCTEST_|UNITY_)\w*)\b)");
    for (const SourceFile* file : sources_) {
      reach_[file] = reachOf(*file);
      if (hasFile(tests_, file->name)) refuseOwnAssertions(reach_[file], kAssertionMacro);
    }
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
  /// Tests that are run in CMake's build folder name their data as "../tests/poem.txt". The driver goes into
  /// this folder if it exists.
  void addBuildFolder(job::Blobs& files) const {
    const fs::path folder = "judge-build";
    const std::vector<std::string> paths = pathsNamedIn(tests_);
    const auto leadsUp = [&](const std::string& path) {
      return path.starts_with("../") && path.size() > 3 && std::ranges::any_of(files, [&](const auto& file) {
               return file.first.starts_with(path.substr(3));
             });
    };
    if (std::ranges::none_of(paths, leadsUp)) return;
    addIfFree(files, folder / ".keep", job::Blob());
    for (const std::string& path : paths) {
      if (files.contains(path)) addIfFree(files, folder / path, files.at(path));
    }
  }

  void adaptSources() {
    const SourceFiles program = own_;
    for (SourceFiles* files : {&own_, &tests_}) {
      for (SourceFile& file : *files) {
        if (isOfFramework(file.name) || source::syntaxOf(file.name) != source::Syntax::C) continue;
        if (files == &tests_ || isProvided(file.name)) {
          std::ranges::copy(frameworkSettingsIn(file), std::back_inserter(settings_));
          if (rules_.unitTests->skipped == package::Skipped::Run) removeSkips(file);
        } else if (file.text.find("operator") != std::string::npos) {
          markEqualToAll(file, program, reference_);
        }
        removeFrameworkBody(file);
      }
    }
    if (framework_ != Framework::Unity) return;
    // A generated runner cannot run one test alone, so ours takes its place.
    for (SourceFiles* files : {&own_, &tests_}) {
      std::erase_if(*files, [](const SourceFile& file) {
        return lowerAscii(file.name).ends_with("_runner.c") &&
               file.text.find("AUTOGENERATED") != std::string::npos;
      });
    }
    const auto isRunner = [&](const SourceFile& file) {
      return isProvided(file.name) && runsUnityTests(file);
    };
    if (std::ranges::any_of(tests_, runsUnityTests) || std::ranges::any_of(own_, isRunner)) return;
    SourceFiles teachers = rules_.provided;
    std::ranges::copy(tests_, std::back_inserter(teachers));
    for (SourceFile& file : tests_) {
      if (isOfFramework(file.name) || languageOf(file) == nullptr) continue;
      if (const auto obstacle = addUnityRunner(file, teachers)) refuseUnitTests(setup_, *obstacle);
    }
  }

  /// The teacher's own copy comes first. Of two installed versions of Catch2, the tests' includes choose.
  void findFramework() {
    ownHeader_ = ownHeaderOf(framework_, all_);
    if (ownHeader_ != nullptr) {
      header_ = ownHeader_->name;
      return;
    }
    std::set<std::string> included;
    for (const SourceFiles* files : {&rules_.unitTests->files, &rules_.provided}) {
      for (const SourceFile& file : *files) {
        for (const std::string& path : installedHeadersIn(file)) included.insert(includedFileName(path));
      }
    }
    const bool needsCatch3 =
        framework_ == Framework::Catch2 && !included.empty() && !included.contains("catch.hpp");
    for (const std::string& header : headersOf(framework_)) {
      if (needsCatch3 && header != kInstalledCatch3) continue;
      header_ = header;
      installedHeader_ = installedPathOf(header, request_.language->flags);
      if (!installedHeader_.empty()) return;
    }
    if (needsCatch3) {
      refuseUnitTests(setup_,
                      "the tests need version 3 of Catch2, which is not on this machine; list its "
                      "catch_amalgamated.hpp and catch_amalgamated.cpp under `provide`");
    }
  }

  /// Whether it has the main of the tests. That of a provided file may be the main of the whole program.
  bool startsTests(const SourceFile& file) const {
    const bool isTest = hasFile(tests_, file.name);
    if (isOfFramework(file.name) || (!isTest && !isProvided(file.name))) return false;
    const source::Facts facts = source::factsOf(file);
    return facts.canStart && (isTest || std::ranges::any_of(facts.includes, isOfFramework));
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
    // A student's helper must not stand in for the tests' helper of the same name.
    const auto isHidden = [&](const SourceFile& file) {
      return hasFile(tests_, root.name) && hasFile(helpers_, file.name) &&
             std::ranges::any_of(tests_, [&](const SourceFile& test) {
               return includedFileName(test.name) == includedFileName(file.name);
             });
    };
    SourceFiles reach{root};
    for (std::size_t index = 0; index < reach.size(); ++index) {
      if (isOfFramework(reach[index].name) && reach[index].text.size() > 200 * kKiB &&
          !reach[index].name.ends_with(".cpp"))
        continue;  // A whole framework in one header.
      const std::string text = reach[index].text;
      if (ownHeader_ != nullptr && !hasFile(reach, header_) && !installedHeadersIn(reach[index]).empty())
        reach.push_back(*ownHeader_);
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
          if (mayBeMeant && !hasFile(reach, file.name) && !isHidden(file)) reach.push_back(file);
        }
      }
    }
    return reach;
  }

  /// Headers that lead from the names of an installed framework to the teacher's copy in one file.
  SourceFiles forwardersFor(const SourceFiles& files) const {
    SourceFiles forwarders;
    if (ownHeader_ == nullptr || includedFileName(header_) == "catch_all.hpp") return forwarders;
    for (const SourceFile& file : files) {
      for (const std::string& path : installedHeadersIn(file)) {
        const fs::path name = fs::path("judge_include") / path;
        const fs::path target = fs::path(header_).lexically_relative(name.parent_path());
        if (!hasFile(forwarders, name))
          forwarders.push_back({name, fmt::format("#include \"{}\"\n", target.string())});
      }
    }
    return forwarders;
  }

  /// `files` start with the source. A test comes on stdin, where no #include or .incbin finds it by its name.
  job::Job compileJob(const build::Language& language, const SourceFiles& files,
                      std::vector<std::string> flags) const {
    std::set<std::string> folders;
    for (const SourceFile& file : files) folders.insert(fs::path(file.name).parent_path());
    for (const std::string& folder : folders) {
      if (!folder.empty()) flags.insert(flags.end(), {"-iquote./" + folder, "-idirafter./" + folder});
    }
    const SourceFiles forwarders = forwardersFor(files);
    if (!forwarders.empty()) flags.emplace_back("-isystem./judge_include");
    flags.insert(flags.end(), kFrameworkFolders.begin(), kFrameworkFolders.end());
    flags.emplace_back("-c");
    const SourceFile& root = files[0];
    const bool isTest = hasFile(tests_, root.name);
    const build::Toolchain& toolchain = execution_.builder.toolchain(language);
    job::Job job =
        toolchain.job(toolchain.compileCommand({isTest ? "-" : build::asArgument(root.name)}, flags));
    std::erase_if(job.command, [](const std::string& word) { return word.starts_with("-l"); });
    job.scratch = build::blobsOf(files);
    job.scratch.merge(build::blobsOf(forwarders));
    if (isTest) {
      const std::string_view text =
          std::string_view(root.text).substr(root.text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
      job.input = job::Blob(fmt::format("#line 1 \"{}\"\n{}\n", root.name, text));
      job.scratch.insert_or_assign(root.name, job::Blob());
    }
    job.limits = request_.limits;
    if (isTest || isProvided(root.name))
      job.limits.cpuSeconds = std::max(job.limits.cpuSeconds, kFrameworkLimits.cpuSeconds / 3);
    job.toolchain += installedVersion({installedHeader_});
    job.keepScratch = true;
    return job;
  }

  bool seesStudent(const SourceFile& file) const {
    return std::ranges::any_of(reach_.at(&file), [&](const SourceFile& one) {
      return hasFile(own_, one.name) && !isProvided(one.name);
    });
  }

  job::Job objectJob(const SourceFile& file) const {
    return compileJob(*languageOf(file), reach_.at(&file),
                      seesStudent(file) ? request_.extraFlags : std::vector<std::string>());
  }

  /// What can be precompiled for tests that each student's header makes new. Any others are compiled once.
  build::LeadingIncludes frameworkOpening(const SourceFile& file) const {
    static const build::HeaderSet kHeaders{"gtest/gtest.h", "gmock/gmock.h",     "catch2/catch.hpp",
                                           "catch.hpp",     "doctest/doctest.h", "doctest.h"};
    static const Pattern kExtension(R"(\bnamespace\s+(?:testing|Catch|doctest)\b\s*[^\s;])");
    const auto altersFramework = [](const SourceFile& one) {
      return isOfFramework(one.name) || build::reachesIntoLibrary(one) || kExtension.find(one.text);
    };
    // Elsewhere the framework's own warnings would show.
    const bool isOfSystem = installedHeader_ == installedPathOf(header_) && !installedHeader_.empty();
    if (!hasFile(tests_, file.name) || !seesStudent(file) || !request_.extraFlags.empty() || !isOfSystem ||
        std::ranges::any_of(reach_.at(&file), altersFramework))
      return {};
    build::LeadingIncludes opening = build::leadingFrameworkOf(file, kHeaders);
    // That one is from removeFrameworkBody. The framework might undefine any other.
    const auto isOurs = [](const std::string& macro) { return macro == "CATCH_CONFIG_EXTERNAL_INTERFACES="; };
    return std::ranges::all_of(opening.macros, isOurs) ? opening : build::LeadingIncludes();
  }

  /// Thread-safe, since it reports nothing.
  job::Outcome compileQuietly(const SourceFile& file) const {
    return execution_.builder.fast().compileTests(execution_.builder.toolchain(*languageOf(file)),
                                                  objectJob(file), frameworkOpening(file), kFrameworkFolders);
  }

  /// `ahead` is what compileQuietly gave, if it was asked.
  std::optional<job::Blob> compileObject(const SourceFile& file, std::optional<job::Outcome> ahead) {
    if (objects_.contains(&file)) return objects_.at(&file);
    const SourceFiles& files = reach_.at(&file);
    if (isOfFramework(file.name)) return compileFrameworkSource(file);
    const bool isTest = hasFile(tests_, file.name);
    if (ahead && ahead->succeeded() && ahead->errorOutput.empty() && ahead->output.size() == 0) {
      program_.compile.cached = program_.compile.cached && ahead->cached;
    } else {
      ahead = runStep(objectJob(file), isTest ? Saw::Tests : Saw::Program);  // The cache has its messages.
    }
    if (!ahead->succeeded()) return std::nullopt;
    if (seesStudent(file) && !isTest) noteOtherDeclarations(*languageOf(file), files);
    return objects_[&file] = ahead->files.at(build::kProgramFile);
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
        R"(^-(?:W|O|pedantic|D(?!_GLIBCXX|CATCH|DOCTEST|GTEST|UNITY|JUDGE_|putchar=)\w))");
    job::Job job = compileJob(language, files, flags);
    std::erase_if(job.command, [](const std::string& word) { return kOfTheProblem.find(word).has_value(); });
    job.command.emplace_back("-w");
    job.limits = kFrameworkLimits;
    return runOwnStep(job).files.at(build::kProgramFile);
  }

  job::Blob compileFrameworkSource(const SourceFile& file) const {
    return compileFramework(
        *languageOf(file), reach_.at(&file),
        {framework_ == Framework::Unity ? "-Dputchar=judge_putchar" : "-DCATCH_AMALGAMATED_CUSTOM_MAIN"});
  }

  job::Blob compileDriver(const build::Language& language, bool hasOwnMain) const {
    const std::string name(factsOf(framework_).driver);
    SourceFiles files{{"judge_" + name, std::string(dataFile("unit/" + name))},
                      {"record.h", std::string(dataFile("unit/record.h"))}};
    if (ownHeader_ != nullptr) std::ranges::copy(reachOf(*ownHeader_), std::back_inserter(files));
    std::vector<std::string> flags = settings_;
    flags.push_back(fmt::format("-DJUDGE_FRAMEWORK_HEADER=\"{}\"", header_));
    if (framework_ != Framework::Unity) {
      files.push_back({"selection.hpp", std::string(dataFile("unit/selection.hpp"))});
      flags.emplace_back("-fno-access-control");
    }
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
    std::vector<std::optional<job::Outcome>> ahead(parts.size());
    std::atomic<bool> hasFailed = false;
    execution_.pool.forEach(parts.size() + 1, [&](std::size_t task) {
      if (task == 0) {
        driver = compileDriver(*linker, hasOwnMain);
        return;
      }
      const SourceFile& file = *parts[task - 1];
      if (hasFailed || objects_.contains(&file)) return;
      if (isOfFramework(file.name)) {
        compileFrameworkSource(file);
      } else if (!ahead[task - 1].emplace(compileQuietly(file)).succeeded()) {
        hasFailed = true;
      }
    });
    // The student's come first, so that their own errors are not taken for a misfit with the tests.
    for (std::size_t index = 0; index < parts.size() && program_.compile.ok; ++index) {
      const bool isCheck = hasFile(tests_, parts[index]->name) || startsTests(*parts[index]);
      if (const auto object = compileObject(*parts[index], std::move(ahead[index])))
        objects.emplace(fmt::format("{}-{:04}.o", isCheck ? "check" : "program", index), *object);
    }
    if (!program_.compile.ok) return std::nullopt;
    objects.emplace("driver.o", driver);

    std::vector<std::string> inputs{"-x", "none", "-Wl,--wrap=main,--wrap=exit"};
    for (const auto& [name, object] : objects)
      inputs.push_back(fmt::format("{}/{}", job::kFilesFolder, name));
    // Of two mains the first counts, which is the tests'.
    const auto hasMain = [](const SourceFile* file) {
      return !isOfFramework(file->name) && source::factsOf(*file).canStart;
    };
    if (hasOwnMain && std::ranges::count_if(parts, hasMain) > 1)
      inputs.emplace_back("-Wl,--allow-multiple-definition");
    if (framework_ == Framework::Unity)
      inputs.emplace_back("-Wl,--wrap=UnityDefaultTestRun,--wrap=UnityTestRunner,--wrap=UnityIgnoreTest");
    if (framework_ == Framework::GoogleTest) inputs.emplace_back("-Wl,--wrap=_ZN7testing8UnitTest3RunEv");
    if (framework_ == Framework::GoogleTest && !installedPathOf("gmock/gmock.h", linker->flags).empty())
      inputs.emplace_back("-lgmock");
    if (framework_ == Framework::GoogleTest) inputs.emplace_back("-lgtest");
    if (header_ == kInstalledCatch3) inputs.emplace_back("-lCatch2");
    inputs.emplace_back("-pthread");
    const build::Toolchain& toolchain = execution_.builder.toolchain(*linker);
    job::Job job = toolchain.job(toolchain.compileCommand(inputs, request_.extraFlags));
    job.files = objects;
    job.limits = kFrameworkLimits;
    job.keepScratch = true;
    const job::Outcome outcome = runStep(job, Saw::Objects);
    return outcome.succeeded() ? std::optional(outcome.files.at(build::kProgramFile)) : std::nullopt;
  }

  SourceFiles helpers_;  ///< The student's that look like tests, and that the program needs.
  SourceFiles all_;
  std::string header_;  ///< The framework's, as an #include names it.
  const SourceFile* ownHeader_ = nullptr;
  std::string installedHeader_;
  std::vector<std::string> settings_;  ///< The flags under which the tests ask for the framework's body.
  std::vector<const SourceFile*> sources_;
  std::map<const SourceFile*, SourceFiles> reach_;
  std::map<const SourceFile*, job::Blob> objects_;
};

}  // namespace

bool isOfFramework(const std::string& path) {
  static const Pattern kName(
      R"(^(?:(?:gtest|gmock)(?:-[\w-]+)?\.h|catch(?:_\w+)?\.hpp|catch_amalgamated\.cpp|doctest\.h|unity(?:_internals|_fixture\w*|_memory)?\.[ch])$)");
  return kName.find(includedFileName(path)).has_value();
}

bool hasNativeFramework(Framework framework, const SourceFiles& files) {
  const auto isInstalled = [](const std::string& header) { return !installedPathOf(header).empty(); };
  return ownHeaderOf(framework, files) != nullptr || std::ranges::any_of(headersOf(framework), isInstalled);
}

build::Program buildNativeTests(const UnitBuild& what) {
  const std::optional<SourceFiles>& visible = what.setup.problem().rules.unitTests->visibleFiles;
  ExecutionContext& execution = what.setup.execution();
  if (!what.hidesTests || !visible || !execution.runner.allowsFastBuild()) return NativeProgram(what).build();
  // The visible tests are built next. A core that is free puts them in the cache meanwhile.
  build::Program program;
  std::atomic<bool> isBuilt = false;
  execution.pool.forEach(2, [&](std::size_t task) {
    if (task == 0) {
      program = NativeProgram(what).build();
      isBuilt = true;
    } else if (!isBuilt) {
      try {
        NativeProgram({what.setup, what.request, *visible}).build();
      } catch (const std::exception&) {
        return;  // Their own build meets the same fault, and reports it.
      }
    }
  });
  return program;
}

}  // namespace judge::grading
