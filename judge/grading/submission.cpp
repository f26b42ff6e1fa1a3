#include "grading/submission.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "grading/deductions.hpp"
#include "grading/problem_rules.hpp"
#include "source/habits.hpp"

namespace judge::grading {
namespace {

/// A submission as read, before anything runs.
struct ReadWork {
  SubmittedFiles submitted;
  build::BuildRequest request;
  std::vector<Annotation> habits;
};

void readWork(const Grader& grader, ReadWork& work) {
  const Settings& settings = grader.bench().settings;
  const package::Problem& problem = grader.problem();
  const std::vector<build::Language>& languages = languagesFor(grader.bench(), problem);
  const std::vector<std::string> extensions = build::extensionsOf(languages);
  if (!work.submitted.doubt.empty()) throw JudgeError("{}", work.submitted.doubt);
  std::string& refusal = work.submitted.refusal;
  if (!refusal.empty()) return;
  nameAsSubmitted(work.submitted.files, problem.rules, work.submitted.start);
  const build::Language* language = languageOfWork(work.submitted.files, problem, languages);
  const std::vector<std::string>& allowed = problem.languages;
  if (language == nullptr) {
    refusal = "no source file: the judge knows " + joined(extensions, " ");
  } else if (!allowed.empty() && std::find(allowed.begin(), allowed.end(), language->code) == allowed.end()) {
    refusal = fmt::format("this problem does not allow {}, only {}", language->name, joined(allowed, ", "));
  } else {
    SourceFiles files = work.submitted.files;
    work.habits = source::treatHabits(files, language->code, settings.lenientHabits);
    work.request = grader.requestFor(std::move(files), *language, {.start = work.submitted.start});
    work.request.dataFiles = work.submitted.dataFiles;
  }
}

Verdict ungradedVerdict(const Grader& grader, std::string_view cause) {
  Verdict verdict = grader.verdictOf({}, {});
  verdict.verdict = Result::JE;
  verdict.score.reset();
  verdict.message = printable(cause);
  return verdict;
}

}  // namespace

std::string refusalOf(const Grader& grader, const SubmittedFiles& submitted) try {
  ReadWork work{submitted};
  readWork(grader, work);
  const bool needsStart = work.request.language != nullptr && !grader.problem().rules.unitTests;
  if (needsStart) build::requireOneStart(work.request);
  return work.submitted.refusal;
} catch (const JudgeError& unclear) {
  return unclear.what();
}

build::BuildRequest buildRequestOf(const Grader& grader, const SubmittedFiles& submitted) {
  const auto isUnit = [](const package::TestCase& test) { return test.unit.has_value(); };
  if (grader.problem().rules.unitTests && std::ranges::all_of(grader.problem().tests, isUnit)) return {};
  ReadWork work{submitted};
  readWork(grader, work);
  return std::move(work.request);
}

Graded gradeSubmission(Grader& grader, const SubmittedFiles& submitted) {
  Graded graded;
  ReadWork work{submitted};
  try {
    readWork(grader, work);
    graded.program.compile.message = printable(work.submitted.refusal);
    if (work.request.language != nullptr) graded.program = grader.build(work.request);
    build::Program& program = graded.program;
    if (!program.compile.ok && !work.submitted.files.empty()) {
      program.compile.message.insert(0, missingFilesNote(work.submitted.files, grader.problem().rules));
    }
    graded.verdict = grader.verdictOf(
        program, program.compile.ok ? grader.runTests(program, grader.limits()) : std::vector<TestRun>());
    deduct(grader, work.submitted.files, work.request, graded.verdict);
  } catch (const std::exception& error) {
    graded.verdict = ungradedVerdict(grader, error.what());
    if (work.request.language != nullptr) graded.verdict.language = work.request.language->code;
  }
  Verdict& verdict = graded.verdict;
  verdict.sha256 = work.submitted.sha256;
  verdict.annotations.insert(verdict.annotations.begin(), work.habits.begin(), work.habits.end());
  for (const SourceFile& file : work.submitted.files) {
    verdict.sources.push_back({printableLine(file.name), printable(file.text)});
  }
  graded.request = std::move(work.request);
  return graded;
}

}  // namespace judge::grading
