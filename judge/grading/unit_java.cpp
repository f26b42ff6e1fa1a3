#include <algorithm>
#include <map>
#include <set>

#include "base/data.hpp"
#include "base/text.hpp"
#include "grading/unit_build.hpp"
#include "grading/unit_java_archive.hpp"
#include "grading/unit_java_class.hpp"
#include "grading/unit_needs.hpp"
#include "grading/unit_program.hpp"
#include "grading/unit_source.hpp"
#include "source/facts.hpp"

namespace judge::grading {
namespace {

const std::string kSystemJars = "/usr/share/java";

/// A generation of JUnit, and the part of the driver that runs it.
struct JUnitKind {
  std::string driver;
  std::string sample;
  std::string runner;  ///< A class by which its jar is known.
  std::vector<std::string> systemJars;

  /// The names of a zip's members are not compressed.
  bool isAmong(const SourceFiles& files) const {
    return std::ranges::any_of(files, [&](const SourceFile& file) {
      return file.name.ends_with(".jar") && file.text.find(runner) != std::string::npos;
    });
  }
  /// None if the machine lacks it.
  std::vector<std::string> installed() const {
    std::vector<std::string> jars;
    for (const std::string& name : systemJars) {
      std::string path = fmt::format("{}/{}.jar", kSystemJars, name);
      if (fs::exists(path)) {
        jars.push_back(std::move(path));
      } else if (jars.empty()) {
        break;
      }
    }
    return jars;
  }
};

const JUnitKind kJUnit5{"JudgePlatform.java",
                        "OfJUnit5",
                        "org/junit/platform/launcher/Launcher.class",
                        {"junit-platform-launcher", "junit-platform-engine", "junit-platform-commons",
                         "junit-jupiter-api", "junit-jupiter-engine", "junit-jupiter-params", "opentest4j",
                         "apiguardian-api", "univocity-parsers", "junit-platform-suite-api"}};
const JUnitKind kJUnit4{
    "JudgeJUnit4.java", "OfJUnit4", "org/junit/runner/JUnitCore.class", {"junit4", "hamcrest"}};

/// What a JVM that stays loads only once.
const std::vector<std::string> kFrameworkPackages{"judgedriver",     "org.junit",    "junit",
                                                  "org.hamcrest",    "org.assertj",  "org.opentest4j",
                                                  "org.apiguardian", "com.univocity"};

bool isJavaSource(const SourceFile& file) {
  return source::syntaxOf(file.name) == source::Syntax::Java;
}

/// Where a source file would lie on a source path, such as "shop/Cart.java".
fs::path packagePathOf(const SourceFile& file) {
  static const Pattern kPackage(R"(\bpackage\s+([^;\s]+)\s*;)");
  const auto package = kPackage.find(source::viewOf(file.text, source::Syntax::Java).code);
  return fs::path(package ? replaced(package->groups[1], ".", "/") : "") / fs::path(file.name).filename();
}

/// Classes built against the reference would hold its constants and its exact types, so the tests are
/// compiled with each program.
class JavaProgram : UnitProgram {
 public:
  using UnitProgram::UnitProgram;

  build::Program build() {
    chooseSources();
    refuseOwnAssertions(
        own_, Pattern(R"(\b(?:class|interface|enum|record)\s+(Assertions|Assert|MatcherAssert|Truth)\b)"));
    if (!program_.compile.ok) return program_;
    chooseJars();
    const job::Outcome driver = runOwnStep(driverJob());
    SourceFiles sources = allFiles();
    std::erase_if(sources, [](const SourceFile& file) { return !isJavaSource(file); });
    const job::Outcome compiled = runStep(compileJob(sources, request_.limits), Saw::Tests);
    if (!program_.compile.ok) return program_;

    job::Job& job = program_.unitStart =
        withJars(withWorkingFiles(tools().job(tools().runCommand("judgedriver.JudgeDriver"))));
    for (const auto& [name, blob] : driver.files) {
      if (name.ends_with(".class")) job.files.emplace("driver/" + name, blob);
    }
    const InstalledJUnit installed = installedJUnit(job.files);
    addClasses(compiled.files, job.files);
    addResources(job);
    addSourcesThatTestsRead(tests_, own_, job.scratch);
    // What is the student's comes last, so that it stands in for nothing.
    std::vector<std::string> path = classPath_;
    path.insert(path.begin() + std::ssize(installed.jars),
                fmt::format("{0}/driver:{0}/teacher", job::kFilesFolder));
    path.push_back(fmt::format("{0}/classes:{0}/student", job::kFilesFolder));
    std::ranges::replace(job.command, job::kFilesFolder, joined(path, ":"));
    job.command.insert(job.command.begin() + 1, "-ea");
    const auto archive = [installed, &execution = execution_, &toolchain = tools()] {
      return installed.samples.empty() ? std::nullopt : archiveOf(installed, execution, toolchain);
    };
    execution_.builder.warm().addToProgram(tools(), job, {kFrameworkPackages, archive});
    return program_;
  }

 private:
  bool isTeachers(const std::string& name) const { return isProvided(name) || hasFile(tests_, name); }
  bool isAskedFor(const std::string& name) const { return std::ranges::count(rules_.submit, name) > 0; }

  void chooseSources() {
    std::ranges::copy(neededHelpers(request_.files, own_, rules_.unitTests->files), std::back_inserter(own_));
    // An autograder's tree often holds a stub, over which it copies the file that is asked for.
    for (const SourceFiles* files : {&reference_, &own_}) {
      for (const SourceFile& file : *files) {
        if (!isAskedFor(file.name) || !isJavaSource(file)) continue;
        const fs::path path = packagePathOf(file);
        std::erase_if(tests_, [&](const SourceFile& test) {
          return isJavaSource(test) && test.name.ends_with(path.filename().string()) &&
                 packagePathOf(test) == path && !identifiersOf({test}).contains("junit");
        });
      }
    }
    // A module could not read the class path.
    const auto isModule = [](const SourceFile& file) {
      return fs::path(file.name).filename() == "module-info.java";
    };
    std::erase_if(tests_, isModule);
    std::erase_if(own_, isModule);
  }

  void chooseJars() {
    SourceFiles teachers;
    SourceFiles others;
    for (const SourceFiles* files : {&own_, &tests_}) {
      for (const SourceFile& file : *files) {
        if (file.name.ends_with(".jar")) (isTeachers(file.name) ? teachers : others).push_back(file);
      }
    }
    const auto addInstalled = [&](const JUnitKind& kind) {
      const std::vector<std::string> jars = kind.installed();
      classPath_.insert(classPath_.end(), jars.begin(), jars.end());
      version_ += installedVersion(jars);
    };
    const auto add = [&](const SourceFiles& jars) {
      for (const SourceFile& jar : jars) {
        const std::string name = fmt::format("jars/{}.jar", jars_.size());
        jars_.emplace(name, job::Blob(jar.text));
        classPath_.push_back(fmt::format("{}/{}", job::kFilesFolder, name));
      }
    };
    // JUnit 5's jars must be of one version, and an IDE's copy lacks the launcher.
    if (!kJUnit5.isAmong(teachers)) addInstalled(kJUnit5);
    add(teachers);
    addInstalled(kJUnit4);
    add(others);
    for (const JUnitKind* kind : {&kJUnit5, &kJUnit4}) {
      if (kind->isAmong(teachers) || kind->isAmong(others) || !kind->installed().empty())
        driver_.push_back(kind->driver);
    }
  }

  job::Job withJars(job::Job job) const {
    job.files = jars_;
    job.readable.push_back(kSystemJars);
    job.toolchain += version_;
    return job;
  }

  job::Job compileJob(const SourceFiles& sources, const sandbox::Limits& limits) const {
    job::Job job = withJars(tools().compileJob(sources, limits, {"-cp", joined(classPath_, ":")}));
    execution_.builder.warm().addToCompile(tools(), job);
    return job;
  }

  /// Those of the machine's jars that start the class path.
  InstalledJUnit installedJUnit(const job::Blobs& driverAndJars) const {
    const auto isInstalled = [](const std::string& jar) { return jar.starts_with(kSystemJars); };
    InstalledJUnit junit{{classPath_.begin(), std::ranges::find_if_not(classPath_, isInstalled)},
                         {},
                         withJars(tools().job({}))};
    junit.base.files = driverAndJars;
    std::erase_if(junit.base.files, [&](const auto& file) { return jars_.contains(file.first); });
    for (const JUnitKind* kind : {&kJUnit5, &kJUnit4}) {
      const std::string jar = fmt::format("{}/{}.jar", kSystemJars, kind->systemJars[0]);
      if (std::ranges::count(junit.jars, jar) > 0) junit.samples.push_back(kind->sample);
    }
    return junit;
  }

  job::Job driverJob() const {
    SourceFiles sources;
    for (const std::string& name : driver_)
      sources.push_back({name, std::string(dataFile("unit/java/" + name))});
    job::Job job = compileJob(sources, kFrameworkLimits);
    std::erase_if(job.command, [&](const std::string& word) {
      return std::ranges::count(request_.language->flags, word) > 0;
    });
    // Otherwise each `+` on strings is linked as the driver runs, which slows every start.
    job.command.insert(job.command.begin() + 1, "-XDstringConcat=inline");
    return job;
  }

  /// With an index for JudgeClasses.java: the file of each class of the teacher's, and where its methods
  /// start.
  void addClasses(const job::Blobs& compiled, job::Blobs& files) const {
    std::map<fs::path, std::string> teachers;
    for (const SourceFiles* some : {&own_, &tests_}) {
      for (const SourceFile& file : *some) {
        if (isJavaSource(file) && isTeachers(file.name)) teachers.emplace(packagePathOf(file), file.name);
      }
    }
    std::string index;
    for (const auto& [name, blob] : compiled) {
      if (!name.ends_with(".class")) continue;
      std::string bytes = blob.text();
      const JavaClass type(bytes);
      const auto source = teachers.find(fs::path(name).parent_path() / type.sourceName());
      if (source == teachers.end()) {
        files.emplace("classes/" + name, job::Blob(type.withWatchedEquals()));
        continue;
      }
      const std::string className = replaced(fs::path(name).replace_extension(), "/", ".");
      index += fmt::format("{1}{0}{2}{0}", '\0', className, source->second);
      for (const JavaClass::Method& method : type.methods())
        index += fmt::format("{1}.{2}{0}{3}{0}", '\0', className, method.signature, method.firstLine);
      // JUnit 4 has no switch for this, but no runner sees an annotation whose class does not exist.
      if (rules_.unitTests->skipped == package::Skipped::Run)
        bytes = replaced(std::move(bytes), "Lorg/junit/Ignore;", "Lorg/junit/Enable;");
      files.emplace("classes/" + name, job::Blob(std::move(bytes)));
    }
    files.emplace("driver/judgedriver/index", job::Blob(std::move(index)));
  }

  /// Puts the data files on the class path: by their whole names, and as Maven, Gradle or an IDE would.
  void addResources(job::Job& job) const {
    static const Pattern kSteersTests(
        R"((?:^|/)(?:junit-platform\.properties$|META-INF/services/org\.junit|mockito-extensions/)|\.class$)");
    std::set<std::string> sourceRoots{""};
    job::Blobs data = job.scratch;
    for (const SourceFiles* files : {&own_, &tests_}) {
      for (const SourceFile& file : *files) {
        if (!isJavaSource(file)) {
          if (!file.name.ends_with(".jar")) data.emplace(file.name, job::Blob(file.text));
        } else if (const std::string path = packagePathOf(file); file.name.ends_with("/" + path)) {
          sourceRoots.insert(file.name.substr(0, file.name.size() - path.size()));
        }
      }
    }
    for (const auto& [name, blob] : data) {
      const bool mayDoAll = isTeachers(name);
      if (!mayDoAll && kSteersTests.find(name)) continue;
      for (fs::path root = name; !root.empty();) {
        root = root.parent_path();
        const std::string prefix = root / "";
        if (root.filename() == "resources" || sourceRoots.contains(prefix))
          addIfFree(job.files, fs::path(mayDoAll ? "teacher" : "student") / name.substr(prefix.size()), blob);
      }
    }
  }

  std::vector<std::string> driver_{std::string(factsOf(framework_).driver),
                                   "JudgeClasses.java",
                                   "JudgeEnding.java",
                                   "JudgeEquality.java",
                                   "JudgeSelector.java",
                                   "JudgeState.java",
                                   "JudgeTest.java"};
  std::vector<std::string> classPath_;
  job::Blobs jars_;
  std::string version_;  ///< Of the machine's jars.
};

}  // namespace

bool hasJUnit(const SourceFiles& files) {
  return std::ranges::any_of(std::vector{&kJUnit5, &kJUnit4}, [&](const JUnitKind* kind) {
    return !kind->installed().empty() || kind->isAmong(files);
  });
}

build::Program buildJavaTests(const UnitBuild& what) {
  return JavaProgram(what).build();
}

}  // namespace judge::grading
