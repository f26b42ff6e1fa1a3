#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"
#include "grading/grader.hpp"
#include "sandbox/isolation.hpp"
#include "sandbox/machine.hpp"

namespace judge::grading {
namespace {

/// What is known of a submission's tests so far.
class Tally {
 public:
  Tally(const package::Problem& problem, bool runAll)
      : problem_(problem), runAll_(runAll), credits_(problem.tests.size()), firstTimeout_(credits_.size()) {}

  bool maySkip(std::size_t index) const {
    return !runAll_ && firstTimeout_ < index && !package::canChangeScore(problem_, credits_, index);
  }
  void record(std::size_t index, const TestRun& run) {
    credits_[index] = run.credit;
    if (run.result.verdict == Result::TLE) firstTimeout_ = std::min(firstTimeout_, index);
  }

 private:
  const package::Problem& problem_;
  bool runAll_;
  std::vector<package::TestCredit> credits_;
  std::size_t firstTimeout_;
};

/// JE if any is, else the first failure, else Skipped if any is, else AC.
Result overallResult(const std::vector<TestResult>& tests, const std::vector<std::size_t>& indices) {
  Result overall = Result::AC;
  for (const std::size_t index : indices) {
    const Result result = tests[index].verdict;
    if (result == Result::JE) return result;
    if (result != Result::AC && (overall == Result::AC || overall == Result::Skipped)) overall = result;
  }
  return overall;
}

TestRun skippedRun(const package::TestCase& test) {
  return {{.name = printableLine(test.name), .secret = test.secret}, {package::TestCredit::State::Skipped}};
}

}  // namespace

TestRun Grader::runScoredTest(const build::Program& program, std::size_t index,
                              const sandbox::Limits& limits) {
  TestRun run = runTest(program, tests_[index], limits);
  run.outcome = {};
  try {
    if (run.result.verdict != Result::JE) package::checkCredit(problem_, index, run.credit);
  } catch (const JudgeError& error) {
    run.result.verdict = Result::JE;
    run.result.message = error.what();
    run.credit = {package::TestCredit::State::Failed};
  }
  return run;
}

std::vector<TestRun> Grader::runTests(const build::Program& program, const sandbox::Limits& limits) {
  std::vector<std::optional<TestRun>> ahead(tests_.size());
  const auto runAhead = [&](std::size_t first, Tally guess) {
    std::mutex mutex;
    bench_.pool.forEach(tests_.size() - first, [&](std::size_t offset) {
      const std::size_t index = first + offset;
      if (const std::lock_guard lock(mutex); guess.maySkip(index)) return;
      ahead[index] = runScoredTest(program, index, limits);
      const std::lock_guard lock(mutex);
      guess.record(index, *ahead[index]);
    });
  };

  // This loop alone decides what is skipped. Once the cache runs out, free threads work ahead of it.
  Tally tally(problem_, options_.runAll);
  std::vector<TestRun> runs;
  bool ranAhead = false;
  for (std::size_t index = 0; index < tests_.size(); ++index) {
    if (tally.maySkip(index)) {
      runs.push_back(skippedRun(problem_.tests[index]));
    } else {
      runs.push_back(ahead[index] ? std::move(*ahead[index]) : runScoredTest(program, index, limits));
    }
    tally.record(index, runs.back());
    const bool isNew = !runs.back().result.cached && runs.back().result.verdict != Result::Skipped;
    if (isNew && !std::exchange(ranAhead, true)) runAhead(index + 1, tally);
  }
  return runs;
}

Verdict Grader::verdictOf(const build::Program& program, const std::vector<TestRun>& runs) const {
  const double factor = program.language != nullptr ? program.language->timeFactor : 1;
  Verdict verdict{.problem = problem_.name,
                  .language = program.language != nullptr ? program.language->code : "",
                  .maxScore = package::maxScore(problem_),
                  .total = static_cast<int>(problem_.tests.size()),
                  .timeLimitMs = std::llround(limits_.cpuSeconds * factor * 1000),
                  .memoryLimitKib = limits_.memoryBytes / kKiB,
                  .isolation = nameOf(bench_.runner.isolation()),
                  .cpu = sandbox::processorName(),
                  .cached = program.compile.cached,
                  .compile = program.compile};
  if (!program.compile.ok) {
    verdict.verdict = Result::CE;
    verdict.score = 0;
    return verdict;
  }
  std::vector<package::TestCredit> credits;
  for (const TestRun& run : runs) {
    credits.push_back(run.credit);
    verdict.tests.push_back(run.result);
    verdict.passed += static_cast<int>(run.result.verdict == Result::AC);
    verdict.cached = verdict.cached && (run.result.cached || run.result.verdict == Result::Skipped);
  }
  try {
    const package::ScoreSheet sheet = package::scoreCredits(problem_, credits);
    verdict.verdict = overallResult(verdict.tests, problem_.groups.at(0).tests);
    if (verdict.verdict != Result::JE) verdict.score = sheet.score;
    for (const package::GroupScore& group : sheet.groups) {
      const Result result = overallResult(verdict.tests, group.tests);
      verdict.groups.push_back({printableLine(group.name), result,
                                result == Result::JE ? std::nullopt : std::optional(group.score),
                                group.maxScore});
    }
  } catch (const JudgeError& error) {
    verdict.message = printable(error.what());
  }
  return verdict;
}

}  // namespace judge::grading
