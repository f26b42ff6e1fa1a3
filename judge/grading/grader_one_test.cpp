#include "base/error.hpp"
#include "base/text.hpp"
#include "build/failure.hpp"
#include "grading/checker.hpp"
#include "grading/compare.hpp"
#include "grading/grader.hpp"

namespace judge::grading {
namespace {

constexpr std::size_t kShownErrorBytes = 2 * kKiB;

job::Runner::Keep unlessJudgeError(const build::Program& checker, package::CheckerProtocol protocol) {
  return [&checker, protocol](const job::Outcome& outcome) {
    return judgementOf(outcome, checker, protocol, {}).verdict != Result::JE;
  };
}

}  // namespace

job::Job Grader::submissionJob(const build::Program& program, const TestData& data,
                               const sandbox::Limits& limits) const {
  job::Job job = program.job(job::JobKind::Submission, limits, data.test.args);
  job.input = data.input;
  for (const auto& [name, blob] : data.files) job.scratch[name] = blob;
  return job;
}

Judgement Grader::check(const TestData& data, const job::Blob& output, const job::Blobs& feedback) {
  if (problem_.checkers.empty()) {
    const auto difference = firstDifference(output, data.answer, comparisonRules(data.test.checkerArgs));
    if (difference) return {Result::WA, *difference, {package::TestCredit::State::Failed}};
    return {Result::AC, "", {package::TestCredit::State::Passed}};
  }
  Judgement judgement;
  for (const auto& [source, protocol] : problem_.checkers) {
    const build::Program& checker = tool(source);
    const job::Job job = checkerJob(checker, protocol, toolLimits(), data, output, feedback);
    const job::Outcome outcome = bench_.runner.run(job, unlessJudgeError(checker, protocol));
    judgement = judgementOf(outcome, checker, protocol, job.limits);
    judgement.cached = outcome.cached;
    if (judgement.verdict != Result::AC) break;
  }
  return judgement;
}

/// Leaves the program's side in `outcome`.
Judgement Grader::converse(const job::Job& job, const TestData& data, const job::Blobs& feedback,
                           job::Outcome& outcome) {
  const auto& [source, protocol] = problem_.checkers.at(0);
  const build::Program& checker = tool(source);
  job::Job validator = checkerJob(checker, protocol, toolLimits(), data, std::nullopt, feedback);
  validator.limits.extraWallSeconds = job.limits.wallSeconds();
  job::Job program = job;
  program.input = job::Blob();
  job::Dialogue dialogue =
      bench_.runner.run(program, validator, acceptingCode(protocol), unlessJudgeError(checker, protocol));
  outcome = std::move(dialogue.program);
  Judgement judgement = judgementOf(dialogue.validator, checker, protocol, validator.limits);
  judgement.cameFirst = judgement.verdict == Result::JE || outcome.ending == sandbox::Ending::Cancelled ||
                        (judgement.verdict == Result::WA && dialogue.validatorFirst);
  return judgement;
}

TestRun Grader::runPass(const build::Program& program, const TestData& data, const sandbox::Limits& limits,
                        const job::Blobs& feedback) {
  const job::Job job = submissionJob(program, data, limits);
  TestRun run{.credit = {package::TestCredit::State::Failed}};
  std::optional<Judgement> judgement;
  if (problem_.interactive) {
    judgement = converse(job, data, feedback, run.outcome);
  } else {
    run.outcome = bench_.runner.run(job);
  }
  const job::Outcome& outcome = run.outcome;
  TestResult& result = run.result;
  result = {.cpuMs = outcome.cpuMs,
            .wallMs = outcome.wallMs,
            .memoryKib = outcome.memoryKib,
            .cached = outcome.cached};
  if (outcome.exitCode >= 0) result.exitCode = outcome.exitCode;
  if (outcome.signal != 0) result.signal = outcome.signal;

  const sandbox::Limits stated{job.limits.cpuSeconds, limits.memoryBytes, limits.outputBytes};
  std::optional<build::Failure> failure;
  if (!judgement || !judgement->cameFirst) failure = build::failureOf(outcome, program, stated);
  if (!failure && !judgement) judgement = check(data, outcome.output, feedback);
  // A Java thread can die of it while the program ends well.
  if (!failure && judgement->verdict == Result::WA && build::reportsNoMemory(outcome, program)) {
    failure =
        build::Failure{Result::MLE, build::endingInWords({{.ending = sandbox::Ending::MemoryLimit}}, stated)};
  }
  if (failure) {
    const bool hasRuntime = program.language != nullptr && program.language->family != build::Family::Gnu;
    if (hasRuntime) bench_.builder.requireWorking(*program.language, limits);
    judgement = {failure->verdict, failure->message, {package::TestCredit::State::Failed}};
  }
  result.verdict = judgement->verdict;
  result.message = std::move(judgement->message);
  result.cached = result.cached && judgement->cached;
  if (result.verdict != Result::AC)
    result.errorOutput = printable(shortened(outcome.errorOutput, kShownErrorBytes));
  run.credit = judgement->credit;
  run.feedback = std::move(judgement->feedback);
  return run;
}

TestRun Grader::runTest(const build::Program& program, const TestData& data, const sandbox::Limits& limits) {
  TestRun run;
  try {
    run = runPass(program, data, limits, {});
    for (int passes = 1; run.result.verdict == Result::AC && run.feedback.contains(kNextPassFile); ++passes) {
      if (passes >= problem_.limits.passes) {
        throw JudgeError("the checker asked for pass {}, but the problem allows {}", passes + 1, passes);
      }
      TestData next = data;
      next.input = run.feedback.extract(kNextPassFile).mapped();
      const TestResult earlier = run.result;
      run = runPass(program, next, limits, run.feedback);
      run.result.cpuMs = std::max(run.result.cpuMs, earlier.cpuMs);
      run.result.wallMs = std::max(run.result.wallMs, earlier.wallMs);
      run.result.memoryKib = std::max(run.result.memoryKib, earlier.memoryKib);
    }
  } catch (const std::exception& error) {
    run = {{.verdict = Result::JE, .message = printable(error.what())}, {package::TestCredit::State::Failed}};
  }
  run.result.name = printableLine(data.test.name);
  run.result.secret = data.test.secret;
  return run;
}

}  // namespace judge::grading
