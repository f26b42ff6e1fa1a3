#include "grading/prepared_problem.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "grading/checker.hpp"
#include "grading/extra_limits.hpp"
#include "grading/grader_verdict.hpp"
#include "grading/needs.hpp"
#include "grading/test_making.hpp"
#include "grading/test_runner.hpp"
#include "grading/unit_listing.hpp"
#include "package/load.hpp"

namespace judge::grading {
namespace {

/// Some judges give an spj its files in another order. Here it would then check the answer, and accept all.
void requireChecksOutput(const PreparedProblem& prepared) {
  const auto acceptsJunk = [&](const TestData& data) {
    return checkOutput(prepared, data, job::Blob("?! n0t an @nswer {]\n")).verdict == Result::AC;
  };
  if (prepared.tests().empty() || !std::ranges::all_of(prepared.tests(), acceptsJunk)) return;
  throw OperatorError("{}: accepts junk on every test; it is called as in HUSTOJ, with INPUT ANSWER OUTPUT",
                      (prepared.problem().origin / prepared.problem().checkers[0].program.name).string());
}

double deriveTimeLimit(const PreparedProblem& prepared) {
  const package::Problem& problem = prepared.problem();
  std::mutex mutex;
  std::optional<double> slowestMs;
  prepared.execution().pool.forEach(problem.examples.size(), [&](std::size_t index) {
    const package::ExampleSubmission& submission = problem.examples[index];
    const std::vector<std::size_t> timed = submission.timedTests();
    try {
      if (timed.empty() || !prepared.example(submission.program).compile.ok) return;
    } catch (const build::UnavailableLanguage&) {
      return;  // Students cannot use it here either.
    }
    // A limit must hold for a fresh process.
    build::Program program = prepared.example(submission.program);
    for (job::Job* start : {&program.start, &program.unitStart, &program.visibleUnitStart})
      start->warmStart = nullptr;
    prepared.execution().pool.forEach(timed.size(), [&](std::size_t at) {
      const TestResult result = runTest(prepared, program, prepared.tests()[timed[at]]).result;
      if (result.verdict == Result::TLE || result.verdict == Result::JE) {
        throw OperatorError("{}: cannot derive a time limit: {} on {}: {}; pass --time-limit",
                            problem.origin.string(), submission.program.name, result.name, result.message);
      }
      const std::lock_guard lock(mutex);
      slowestMs = std::max(slowestMs.value_or(0), result.cpuMs / program.timeFactor());
    });
  });
  if (!slowestMs) {
    throw OperatorError(
        "{}: has no time limit, and no accepted submission that runs here to derive one from; "
        "pass --time-limit",
        problem.origin.string());
  }
  const double step = problem.limits.timeResolution;
  return std::max(1.0, std::ceil(*slowestMs / 1000 * problem.limits.acceptedToLimit / step)) * step;
}

}  // namespace

TestData readTestData(const package::TestCase& test) {
  const package::TestTraits traits = test.traits();
  if (!traits.hasInput) return {test};
  TestData data{test, job::Blob::ofFile(test.input)};
  if (fs::exists(test.answer)) data.answer = job::Blob::ofFile(test.answer);
  for (const auto& [name, file] : traits.effects.files) data.files[name] = job::Blob::ofFile(file);
  for (const auto& [name, file] : traits.effects.expectedFiles)
    data.expectedFiles[name] = fs::exists(file) ? job::Blob::ofFile(file) : job::Blob();
  if (test.files.empty()) return data;
  for (const auto& entry :
       fs::recursive_directory_iterator(test.files, fs::directory_options::follow_directory_symlink)) {
    if (!entry.is_directory())
      data.files.emplace(entry.path().lexically_relative(test.files), job::Blob::ofFile(entry));
  }
  return data;
}

PreparedProblem::PreparedProblem(ExecutionContext& execution, const package::Problem& problem,
                                 const GradingOptions& options)
    : ProblemSetup(execution, problem, options), skipsTests_(!options.runAll) {
  languages();                // A mistake in them is the operator's, not a JE for each student.
  problem_.warnings.clear();  // Those of loading it have been told.
  checkExtraLimits(*this);
  if (problem_.rules.unitTests) addUnitTests(*this, problem_);
  if (problem_.rules.grader) referenceResults_ = referenceResultsOf(*this, problem_.warnings);
  checkNeeds(problem_);
  // Even a test with no points can then change the score.
  if (std::ranges::any_of(problem_.tests, [](const auto& test) { return !test.needs.empty(); }))
    skipsTests_ = false;
  const std::size_t checkers = problem_.checkers.size();
  tests_.resize(problem_.tests.size());
  execution.pool.forEach(checkers + tests_.size(), [&](std::size_t index) {
    try {
      if (index < checkers) {
        tool(problem_.checkers[index].program);
        return;
      }
      makeMissingFiles(*this, problem_.tests[index - checkers]);
      tests_[index - checkers] = readTestData(problem_.tests[index - checkers]);
      if (checkers == 0) comparisonRules(problem_.tests[index - checkers].checkerArgs);
    } catch (const JudgeError& error) {
      // A checker's missing compiler is no fault of the problem: it makes each of its submissions a JE.
      if (index >= checkers) throw OperatorError("{}: {}", problem_.origin.string(), error.what());
    }
  });
  if (problem_.grader) tool(*problem_.grader);
  if (checkers == 1 && problem_.checkers[0].protocol == package::CheckerProtocol::Hustoj)
    requireChecksOutput(*this);
  if (!options.timeSeconds && !problem_.limits.timeSeconds) limits_.cpuSeconds = deriveTimeLimit(*this);
}

}  // namespace judge::grading
