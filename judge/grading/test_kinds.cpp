#include "grading/test_kinds.hpp"

#include <algorithm>
#include <variant>

#include "base/error.hpp"
#include "base/text.hpp"
#include "build/failure.hpp"
#include "grading/checker.hpp"
#include "grading/evidence.hpp"
#include "grading/grader.hpp"
#include "grading/unit_tests.hpp"
#include "grading/whole_program.hpp"
#include "package/load.hpp"
#include "source/lexer.hpp"

namespace judge::grading {
namespace {

void requireWorkingRuntime(const TestContext& context) {
  const build::Language* language = context.program.language;
  if (language != nullptr && language->family != build::Family::Gnu)
    context.grader.bench().builder.requireWorking(*language, context.limits);
}

/// The program reads an input, and its output is checked afterwards.
struct BatchTest {
  static Judged run(const TestContext& context) {
    Grader& grader = context.grader;
    const job::Outcome outcome =
        grader.bench().runner.run(grader.submissionJob(context.program, context.data, context.limits));
    const std::optional<Judgement> failure = context.failureOf(outcome);
    const Judgement judgement =
        failure ? *failure : grader.check(context.data, outcome.output, context.feedback);
    if (judgement.verdict == Result::AC) return {outcome, judgement};
    return {outcome, judgement, evidenceOfRun(context, outcome, judgement.difference)};
  }

  static Evidence evidenceOfRun(const TestContext& context, const job::Outcome& outcome,
                                std::optional<Difference> difference) {
    const TestData& data = context.data;
    const bool byChecker = !context.grader.problem().checkers.empty();
    const bool hasAnswer = !byChecker || data.answer.size() > 0;
    // Only the start of an endless output is kept, so its end is no difference.
    const bool isEndless = outcome.ending == sandbox::Ending::OutputLimit;
    if (!difference && hasAnswer && !isEndless) {
      difference = byChecker ? firstDifference(outcome.output, data.answer, {})
                             : context.grader.check(data, outcome.output, {}).difference;
    }
    Evidence evidence = evidenceOf(data.input, data.answer, outcome.output, difference);
    if (!hasAnswer) evidence.expected.reset();
    evidence.byChecker = byChecker;
    return evidence;
  }
};

/// The program and the checker each read what the other writes.
struct InteractiveTest {
  static Judged run(const TestContext& context) {
    Grader& grader = context.grader;
    const package::Checker& source = grader.problem().checkers.at(0);
    const package::CheckerProtocol protocol = source.protocol;
    const build::Program& checker = grader.tool(source.program);
    job::Job job = grader.submissionJob(context.program, context.data, context.limits);
    job.input = job::Blob();
    if (grader.problem().unbuffered) turnOffBuffering(job);
    job::Job validator =
        checkerJob(checker, source, grader.toolLimits(), context.data, std::nullopt, context.feedback);
    validator.limits.extraWallSeconds = job.limits.wallSeconds();
    const job::Dialogue dialogue = grader.bench().runner.run(job, validator, acceptingCode(protocol),
                                                             unlessJudgeError(checker, protocol));
    Judgement judgement = judgementOf(dialogue.validator, checker, protocol, validator.limits);
    const bool cameFirst = judgement.verdict == Result::JE ||
                           dialogue.program.ending == sandbox::Ending::Cancelled ||
                           (judgement.verdict == Result::WA && dialogue.validatorFirst);
    if (!cameFirst) judgement = context.failureOf(dialogue.program).value_or(judgement);
    // What the interactor rejected may be the words of a runtime that could not start.
    if (cameFirst && judgement.verdict == Result::WA) requireWorkingRuntime(context);
    const bool hasOutput = std::ranges::count(source.arguments(), package::kOutputArgument) > 0;
    if (judgement.verdict == Result::AC && protocol == package::CheckerProtocol::Testlib && hasOutput)
      judgement = checkWhatWasWritten(context, judgement);
    return {dialogue.program, judgement, Evidence{.input = excerptOf(context.data.input)}};
  }

  static bool usesTout(const package::Problem& problem) {
    for (const SourceFile& file : package::readProgram(problem, problem.checkers[0].program)) {
      if (fs::path(file.name).filename() == "testlib.h") continue;
      const source::Tokens tokens = source::liveTokensOf(file.text, source::Syntax::C);
      if (std::ranges::count(tokens, "tout", &source::Token::text) > 0) return true;
    }
    return false;
  }

  /// A testlib interactor may only pass the program's replies on to `tout`, and leave them to be checked.
  static Judgement checkWhatWasWritten(const TestContext& context, const Judgement& interactors) {
    const std::vector<package::Checker>& checkers = context.grader.problem().checkers;
    const auto found = interactors.feedback.find(kInteractorOutput);
    const job::Blob written = found != interactors.feedback.end() ? found->second : job::Blob();
    if (checkers.size() == 1) {
      const bool gaveScore = interactors.credit.score || interactors.credit.multiplier;
      if (gaveScore || (written.size() == 0 && !usesTout(context.grader.problem()))) return interactors;
      if (written.size() > 0 && context.data.answer.size() == 0) {
        throw JudgeError(
            "the interactor wrote to tout, but the test has no answer to compare that with; give it one, or "
            "let the interactor decide without tout");
      }
    }
    Judgement judgement = context.grader.check(context.data, written);
    const bool addsNothing =
        judgement.verdict == Result::AC && !judgement.credit.score && !judgement.credit.multiplier;
    return addsNothing ? interactors : judgement;
  }
};

using TestKind = std::variant<BatchTest, InteractiveTest, WholeProgramTest, UnitTest>;

TestKind kindOf(const TestContext& context) {
  if (context.grader.problem().interactive) return InteractiveTest();
  if (context.data.test.command) return WholeProgramTest();
  if (context.data.test.unit) return UnitTest();
  return BatchTest();
}

/// Puts a checker's score on the scale of the test. Returns whether it is only a part of the test's points.
bool settleCredit(const TestContext& context, package::TestCredit& credit) {
  const package::Problem& problem = context.grader.problem();
  if (!credit.score && !credit.multiplier) return false;
  if (problem.checkers.back().protocol != package::CheckerProtocol::Kattis) {
    const auto pointsOfAnswer = [&] {
      return context.grader.check(context.data, context.data.answer).credit.score;
    };
    if (credit.score) credit = creditOfPoints(problem, context.data.test, *credit.score, pointsOfAnswer);
    const bool isPassFail =
        problem.groups.at(context.data.test.group).aggregation == package::Aggregation::PassFail;
    if (credit.multiplier == 1.0 && isPassFail) credit.multiplier.reset();
  }
  const double worth = problem.groups.at(context.data.test.group).passScore.value_or(0);
  return credit.multiplier.value_or(1) < 1 || credit.score.value_or(worth) < worth - 1e-6;
}

}  // namespace

TestData dataOf(const package::TestCase& test) {
  if (test.unit) return {test};
  TestData data{test, job::Blob::ofFile(test.input)};
  if (fs::exists(test.answer)) data.answer = job::Blob::ofFile(test.answer);
  if (test.command) {
    for (const auto& [name, file] : test.command->files) data.files[name] = job::Blob::ofFile(file);
    for (const auto& [name, file] : test.command->expectedFiles) {
      data.expectedFiles[name] = fs::exists(file) ? job::Blob::ofFile(file) : job::Blob();
    }
  }
  if (test.files.empty()) return data;
  for (const auto& entry :
       fs::recursive_directory_iterator(test.files, fs::directory_options::follow_directory_symlink)) {
    if (!entry.is_directory())
      data.files.emplace(entry.path().lexically_relative(test.files), job::Blob::ofFile(entry));
  }
  return data;
}

std::optional<Judgement> TestContext::failureOf(const job::Outcome& outcome) const {
  const double factor = program.language != nullptr ? program.language->timeFactor : 1;
  const auto failure = build::failureOf(outcome, program,
                                        {limits.cpuSeconds * factor, limits.memoryBytes, limits.outputBytes});
  if (!failure) return std::nullopt;
  requireWorkingRuntime(*this);
  return Judgement{failure->verdict, failure->message, {package::TestCredit::State::Failed}};
}

TestRun runOnce(const TestContext& context) {
  constexpr std::size_t kShownErrorBytes = 2 * kKiB;
  auto [outcome, judgement, evidence] =
      std::visit([&](const auto& kind) { return kind.run(context); }, kindOf(context));
  // A Java thread can die of it while the program ends well.
  if (judgement.verdict == Result::WA && build::reportsNoMemory(outcome, context.program))
    judgement = context.failureOf({{.ending = sandbox::Ending::MemoryLimit}}).value_or(judgement);
  TestResult result{.verdict = judgement.verdict,
                    .cpuMs = outcome.cpuMs,
                    .wallMs = outcome.wallMs,
                    .memoryKib = outcome.memoryKib,
                    .message = judgement.message,
                    .cached = outcome.cached && judgement.cached};
  if (judgement.teamMessage != judgement.message) result.teamMessage = judgement.teamMessage;
  result.partial = result.verdict == Result::AC && settleCredit(context, judgement.credit);
  if (outcome.exitCode >= 0) result.exitCode = outcome.exitCode;
  if (outcome.signal != 0) result.signal = outcome.signal;
  if (result.verdict != Result::AC) {
    result.errorOutput = printable(shortened(outcome.errorOutput, kShownErrorBytes));
    if (evidence) {
      for (const std::string& argument : context.data.test.args)
        evidence->arguments.push_back(printableLine(argument));
    }
    result.evidence = std::move(evidence);
  }
  return {result, judgement.credit, outcome, judgement.feedback};
}

}  // namespace judge::grading
