#include "authoring/verify.hpp"

#include "authoring/check_data.hpp"
#include "authoring/completeness.hpp"
#include "authoring/promises.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace judge::authoring {
namespace {

ExampleResult resultOf(const package::ExampleSubmission& example, const Verdict& verdict) {
  const std::string& name = example.program.name;
  return {name.substr(name.find('/') + 1), isAcceptedExample(example), verdict,
          brokenPromises(example, verdict)};
}

/// Whether a timeout that the example promises goes away with `time_limit_to_tle` times the time limit.
bool barelyTimesOut(grading::Grader& grader, const package::ExampleSubmission& example,
                    const build::Program& program, const std::vector<grading::TestRun>& runs) {
  sandbox::Limits longer = grader.limits();
  longer.cpuSeconds *= grader.problem().limits.limitToTimeout;
  const auto stillTimesOut = [&](std::size_t index) {
    const Result before = runs[index].result.verdict;
    return (before == Result::TLE || before == Result::Skipped) &&
           grader.runTest(program, grader.tests()[index], longer).result.verdict == Result::TLE;
  };
  return std::ranges::any_of(example.expectations, [&](const package::Expectation& promise) {
    return promise.boundsTimeLimit && promise.required == std::vector<std::string>{"TLE"} &&
           std::ranges::none_of(promise.tests, stillTimesOut);
  });
}

/// Tests are skipped after a timeout as in grading, unless one of them could be the test that keeps a
/// promise.
ExampleResult runExample(grading::Grader& grader, const package::ExampleSubmission& example,
                         const build::Program& program) {
  std::vector<grading::TestRun> runs =
      program.compile.ok ? grader.runTests(program, grader.limits()) : std::vector<grading::TestRun>();
  const bool hasScopes =
      std::any_of(example.expectations.begin(), example.expectations.end(),
                  [](const package::Expectation& promise) { return !promise.scope.empty(); });
  if (hasScopes || !brokenPromises(example, grader.verdictOf(program, runs)).empty()) {
    grader.bench().pool.forEach(runs.size(), [&](std::size_t index) {
      if (runs[index].result.verdict != Result::Skipped) return;
      runs[index] = grader.runTest(program, grader.tests()[index], grader.limits());
    });
  }
  ExampleResult result = resultOf(example, grader.verdictOf(program, runs));
  result.barelyTimesOut = result.brokenPromises.empty() && barelyTimesOut(grader, example, program, runs);
  return result;
}

void runExamples(grading::Grader& grader, const std::function<void()>& onExample,
                 Verification& verification) {
  const std::vector<package::ExampleSubmission>& examples = grader.problem().examples;
  std::vector<std::optional<ExampleResult>> results(examples.size());
  std::vector<std::string> whyNot(examples.size(),
                                  "neither its folder nor submissions.yaml promises a result");
  grader.bench().pool.forEach(examples.size(), [&](std::size_t index) {
    const package::ExampleSubmission& example = examples[index];
    const build::Program* program = nullptr;
    try {
      if (!example.expectations.empty()) program = &grader.example(example.program);
    } catch (const build::UnavailableLanguage& error) {
      whyNot[index] = replaced(error.what(), example.program.name + ": ", "");
    } catch (const JudgeError& error) {
      results[index] = resultOf(example, {.message = error.what()});
    }
    if (program != nullptr) results[index] = runExample(grader, example, *program);
    onExample();
  });
  for (std::size_t index = 0; index < examples.size(); ++index) {
    const std::string& name = examples[index].program.name;
    if (!results[index]) {
      verification.findings.warnings.push_back(fmt::format("{}: not run: {}", name, whyNot[index]));
      continue;
    }
    for (const std::string& broken : results[index]->brokenPromises) {
      verification.findings.errors.push_back(fmt::format("{}: {}", name, broken));
    }
    verification.examples.push_back(std::move(*results[index]));
  }
}

void checkTimeMargin(const package::Problem& problem, Verification& verification) {
  for (const ExampleResult& example : verification.examples) {
    if (example.barelyTimesOut) {
      verification.findings.warnings.push_back(
          fmt::format("{} should time out even with {:g} times the time limit", example.name,
                      problem.limits.limitToTimeout));
    }
    if (!example.accepted) continue;
    for (const TestResult& test : example.verdict.tests) {
      const double ms = test.cpuMs * verification.timeLimitSeconds * 1000 /
                        std::max<double>(example.verdict.timeLimitMs, 1);
      if (ms < verification.slowestMs) continue;
      verification.slowestMs = ms;
      verification.slowestRun = fmt::format("{} on {}", example.name, test.name);
    }
  }
  Findings& findings = verification.findings;
  if (verification.slowestRun.empty() && problem.reference)
    findings.errors.emplace_back("no accepted submission ran");
  if (verification.slowestMs * problem.limits.acceptedToLimit > verification.timeLimitSeconds * 1000) {
    findings.warnings.push_back(
        fmt::format("the time limit should be at least {:g} times the slowest accepted run",
                    problem.limits.acceptedToLimit));
  }
}

}  // namespace

Verification verifyProblem(grading::Workbench& bench, const package::Problem& problem,
                           const grading::GradingOptions& options, const std::function<void()>& onExample) {
  Verification verification{.findings = {.errors = problem.flaws}};
  Findings& findings = verification.findings;
  const auto attempt = [&](const std::function<void()>& step) {
    try {
      step();
      return true;
    } catch (const OperatorError& error) {
      findings.errors.emplace_back(error.what());
    } catch (const build::UnavailableLanguage& error) {
      findings.errors.emplace_back(error.what());
    }
    return false;
  };
  attempt([&] { checkCompleteness(problem, findings); });
  grading::Grader grader(bench, problem, options);
  if (!attempt([&] { grader.prepare(); })) return verification;
  attempt([&] { checkInputs(grader, findings); });
  attempt([&] { checkAnswers(grader, findings); });
  verification.timeLimitSeconds = grader.limits().cpuSeconds;
  if (attempt([&] { runExamples(grader, onExample, verification); })) checkTimeMargin(problem, verification);
  return verification;
}

}  // namespace judge::authoring
