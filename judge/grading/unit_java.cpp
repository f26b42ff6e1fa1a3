#include <algorithm>

#include "base/data.hpp"
#include "base/text.hpp"
#include "grading/unit_build.hpp"
#include "grading/unit_program.hpp"
#include "source/facts.hpp"

namespace judge::grading {
namespace {

const std::string kSystemJars = "/usr/share/java";

bool isJUnitJar(const SourceFile& file) {
  return file.name.ends_with(".jar") && source::includedFileName(file.name).starts_with("junit-platform");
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

/// Classes built against the reference would hold its constants and its exact types, so the tests are
/// compiled with each program.
class JavaProgram : UnitProgram {
 public:
  using UnitProgram::UnitProgram;

  build::Program build() {
    refuseOwnAssertions(own_, Pattern(R"(\b(?:class|interface|enum|record)\s+(Assertions)\b)"));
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

}  // namespace

bool hasJUnit(const SourceFiles& files) {
  return !systemJars(files).empty() || std::ranges::any_of(files, isJUnitJar);
}

build::Program buildJavaTests(const UnitBuild& what) {
  return JavaProgram(what).build();
}

}  // namespace judge::grading
