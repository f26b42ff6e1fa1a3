#include "grading/test_kinds.hpp"

#include <variant>

#include "base/text.hpp"
#include "build/failure.hpp"
#include "grading/checker.hpp"
#include "grading/evidence.hpp"
#include "grading/grader.hpp"

namespace judge::grading {
namespace {

/// The program reads an input, and its output is checked afterwards.
struct BatchTest {
  static Judged run(const Trial& trial) {
    Grader& grader = trial.grader;
    const job::Outcome outcome =
        grader.bench().runner.run(grader.submissionJob(trial.program, trial.data, trial.limits));
    const std::optional<Judgement> failure = trial.failureOf(outcome);
    const Judgement judgement = failure ? *failure : grader.check(trial.data, outcome.output, trial.feedback);
    if (judgement.verdict == Result::AC) return {outcome, judgement};
    return {outcome, judgement, evidenceOfRun(trial, outcome, judgement.difference)};
  }

  static Evidence evidenceOfRun(const Trial& trial, const job::Outcome& outcome,
                                std::optional<Difference> difference) {
    const TestData& data = trial.data;
    const bool byChecker = !trial.grader.problem().checkers.empty();
    const bool hasAnswer = !byChecker || data.answer.size() > 0;
    // Only the start of an endless output is kept, so its end is no difference.
    const bool isEndless = outcome.ending == sandbox::Ending::OutputLimit;
    if (!difference && hasAnswer && !isEndless) {
      difference = byChecker ? firstDifference(outcome.output, data.answer, {})
                             : trial.grader.check(data, outcome.output, {}).difference;
    }
    Evidence evidence = evidenceOf(data.input, data.answer, outcome.output, difference);
    if (!hasAnswer) evidence.expected.reset();
    evidence.byChecker = byChecker;
    return evidence;
  }
};

/// The program and the checker each read what the other writes.
struct InteractiveTest {
  static Judged run(const Trial& trial) {
    Grader& grader = trial.grader;
    const auto& [source, protocol] = grader.problem().checkers.at(0);
    const build::Program& checker = grader.tool(source);
    job::Job job = grader.submissionJob(trial.program, trial.data, trial.limits);
    job.input = job::Blob();
    job::Job validator =
        checkerJob(checker, protocol, grader.toolLimits(), trial.data, std::nullopt, trial.feedback);
    validator.limits.extraWallSeconds = job.limits.wallSeconds();
    const job::Dialogue dialogue = grader.bench().runner.run(job, validator, acceptingCode(protocol),
                                                             unlessJudgeError(checker, protocol));
    const Judgement judgement = judgementOf(dialogue.validator, checker, protocol, validator.limits);
    const bool cameFirst = judgement.verdict == Result::JE ||
                           dialogue.program.ending == sandbox::Ending::Cancelled ||
                           (judgement.verdict == Result::WA && dialogue.validatorFirst);
    return {dialogue.program, cameFirst ? judgement : trial.failureOf(dialogue.program).value_or(judgement),
            Evidence{.input = excerptOf(trial.data.input)}};
  }
};

using TestKind = std::variant<BatchTest, InteractiveTest>;

TestKind kindOf(const Trial& trial) {
  if (trial.grader.problem().interactive) return InteractiveTest();
  return BatchTest();
}

}  // namespace

TestData dataOf(const package::TestCase& test) {
  TestData data{test, job::Blob::ofFile(test.input)};
  if (fs::exists(test.answer)) data.answer = job::Blob::ofFile(test.answer);
  if (test.files.empty()) return data;
  for (const auto& entry :
       fs::recursive_directory_iterator(test.files, fs::directory_options::follow_directory_symlink)) {
    if (!entry.is_directory())
      data.files.emplace(entry.path().lexically_relative(test.files), job::Blob::ofFile(entry));
  }
  return data;
}

std::optional<Judgement> Trial::failureOf(const job::Outcome& outcome) const {
  const double factor = program.language != nullptr ? program.language->timeFactor : 1;
  const auto failure = build::failureOf(outcome, program,
                                        {limits.cpuSeconds * factor, limits.memoryBytes, limits.outputBytes});
  if (!failure) return std::nullopt;
  const bool hasRuntime = program.language != nullptr && program.language->family != build::Family::Gnu;
  if (hasRuntime) grader.bench().builder.requireWorking(*program.language, limits);
  return Judgement{failure->verdict, failure->message, {package::TestCredit::State::Failed}};
}

TestRun runOnce(const Trial& trial) {
  constexpr std::size_t kShownErrorBytes = 2 * kKiB;
  auto [outcome, judgement, evidence] =
      std::visit([&](const auto& kind) { return kind.run(trial); }, kindOf(trial));
  // A Java thread can die of it while the program ends well.
  if (judgement.verdict == Result::WA && build::reportsNoMemory(outcome, trial.program))
    judgement = trial.failureOf({{.ending = sandbox::Ending::MemoryLimit}}).value_or(judgement);
  TestResult result{.verdict = judgement.verdict,
                    .cpuMs = outcome.cpuMs,
                    .wallMs = outcome.wallMs,
                    .memoryKib = outcome.memoryKib,
                    .message = judgement.message,
                    .cached = outcome.cached && judgement.cached};
  if (outcome.exitCode >= 0) result.exitCode = outcome.exitCode;
  if (outcome.signal != 0) result.signal = outcome.signal;
  if (result.verdict != Result::AC) {
    result.errorOutput = printable(shortened(outcome.errorOutput, kShownErrorBytes));
    if (evidence) {
      for (const std::string& argument : trial.data.test.args)
        evidence->arguments.push_back(printableLine(argument));
    }
    result.evidence = std::move(evidence);
  }
  return {result, judgement.credit, outcome, judgement.feedback};
}

}  // namespace judge::grading
