#include "grading/unit_program.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "build/failure.hpp"
#include "grading/unit_build.hpp"
#include "grading/unit_messages.hpp"
#include "grading/unit_source.hpp"
#include "source/facts.hpp"

namespace judge::grading {

using source::includedFileName;

std::string installedVersion(const std::vector<std::string>& paths) {
  std::string version;
  std::error_code missing;
  for (const std::string& path : paths)
    version += fmt::format(" {}", fs::last_write_time(path, missing).time_since_epoch().count());
  return version;
}

UnitProgram::UnitProgram(const UnitBuild& what)
    : setup_(what.setup),
      execution_(setup_.execution()),
      rules_(setup_.problem().rules),
      request_(what.request),
      reference_(referenceFilesOf(setup_)),
      tests_(what.tests),
      framework_(rules_.unitTests->framework),
      own_(request_.files),
      program_{request_.language, {.ok = true, .cached = true}},
      hidesTests_(what.hidesTests) {
  // A student's copies of the tests or the framework, and the student's own tests, give way to the
  // teacher's.
  std::erase_if(own_, [&](const SourceFile& file) { return isReplaced(file); });
}

bool UnitProgram::isReplaced(const SourceFile& file) const {
  static const Pattern kTestSettings(
      R"(^(?:conftest\.py|\.?pytest\.(?:ini|toml)|tox\.ini|setup\.cfg|pyproject\.toml)$)");
  static const Pattern kOwnTests(
      R"(^\s*(?:#\s*include\s*["<](?:\w+/)*(?:gtest|gmock|catch\w*|doctest|unity)\.h|import\s+(?:static\s+)?org\.junit))");
  const std::string name = includedFileName(file.name);
  const auto hasSameName = [&](const SourceFile& test) {
    return includedFileName(test.name) == name && name != "__init__.py";
  };
  const SourceFiles& tests = rules_.unitTests->files;  // Also those that this build leaves out.
  if (hasFile(tests, file.name)) return true;
  if (isProvided(file.name) || hasFile(reference_, file.name) ||
      std::ranges::count(rules_.submit, file.name) > 0)
    return false;
  return std::ranges::any_of(tests, hasSameName) || isOfFramework(name) || kTestSettings.find(name) ||
         name.ends_with(".jar") || kOwnTests.find(file.text);
}

SourceFiles UnitProgram::allFiles() const {
  SourceFiles files = own_;
  files.insert(files.end(), tests_.begin(), tests_.end());
  return files;
}

job::Outcome UnitProgram::runStep(const job::Job& job, Saw saw) {
  constexpr std::size_t kUnitMessageBytes = 8 * kKiB;
  job::Outcome outcome = execution_.runner.run(job);
  CompileResult result = build::compileResultOf(outcome, job);
  const std::string said = outcome.output.text(kMiB) + outcome.errorOutput;
  if (saw == Saw::Objects && !result.ok) result.message = printable(linkerMessage(result.message));
  if (saw == Saw::Tests && hidesTests_ && !said.empty()) {
    result.message = printable(UnitMessages(tests_, reference_).ofCompiler(said, own_));
    if (!result.ok && (result.message.empty() || outcome.ending != sandbox::Ending::Exited))
      result.message +=
          fmt::format("error: on the tests, the compiler {}\n", job::endingInWords(outcome, job.limits));
  }
  for (const auto& [built, submitted] : request_.submittedNames)
    result.message = replaced(result.message, built + ":", printable(submitted) + ":");
  CompileResult& all = program_.compile;
  all = {all.ok && result.ok, shortened(all.message + result.message, kUnitMessageBytes),
         all.cached && result.cached};
  return outcome;
}

job::Outcome UnitProgram::runOwnStep(const job::Job& job) const {
  job::Outcome outcome = execution_.runner.run(job, &job::Outcome::succeeded);
  if (outcome.succeeded()) return outcome;
  throw JudgeError("cannot build {} for the tests:\n{}", factsOf(framework_).title,
                   build::compileResultOf(outcome, job).message);
}

void UnitProgram::refuseOwnAssertions(const SourceFiles& files, const Pattern& definition) {
  std::optional<WordSet> used;
  for (const SourceFile& file : files) {
    if (isProvided(file.name) || !hasFile(own_, file.name)) continue;
    for (const Pattern::Match& match :
         definition.findAll(source::viewOf(file.text, source::syntaxOf(file.name)).code)) {
      const std::string& name = match.groups[1];
      if (!used) used = identifiersOf(tests_);
      static const Pattern kInternal(R"(^(?:GTEST_|INTERNAL_CATCH_|DOCTEST_(?!CONFIG)|UNITY_TEST_))");
      if ((!used->contains(name) && !kInternal.find(name)) || identifiersOf(reference_).contains(name))
        continue;
      program_.compile = {
          false, printable(fmt::format("{}: error: `{}` belongs to the test framework; choose another name\n",
                                       file.name, name))};
    }
  }
}

job::Job UnitProgram::withWorkingFiles(job::Job job) const {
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

}  // namespace judge::grading
