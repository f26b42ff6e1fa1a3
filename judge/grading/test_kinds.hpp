#pragma once

#include "grading/checker.hpp"
#include "grading/test_runner.hpp"

// How each kind in package/test_kind.hpp runs. Only the runner of tests calls these.

namespace judge::grading {

/// One pass of a program over a test.
struct TestContext {
  const ProblemSetup& setup;
  const build::Program& program;
  const TestData& data;
  const sandbox::Limits& limits;
  job::Blobs feedback;  ///< What the checker left in the pass before.

  job::Job programJob() const;
  /// The TLE, MLE, OLE or RTE of a run that did not end well.
  std::optional<Judgement> failureOf(const job::Outcome& outcome) const;
  /// The reference solution on the same test. Nothing if there is none that runs here, or it is the program.
  std::optional<TestRun> runOfReference() const;
  /// Puts a call that the sandbox refused before the message of a failed test. Throws JudgeError if the
  /// reference solution fails that way too, since then no program could pass.
  void nameRefusal(const job::Outcome& outcome, Judgement& judgement) const;
};

/// What a kind of test gives for a context.
struct Judged {
  job::Outcome outcome;  ///< The program's.
  Judgement judgement;
  std::optional<Evidence> evidence;  ///< Only a failed test needs it.
  bool runsWithOthers = false;       ///< Whether it takes part in the run of all unit tests.
};

/// How a run ended, and what the comparison or the checkers make of its output.
Judgement judgeRun(const TestContext& context, const job::Outcome& outcome);

Judged runAs(const package::BatchTest& test, const TestContext& context);
Judged runAs(const package::InteractiveTest& test, const TestContext& context);
Judged runAs(const package::CommandTest& command, const TestContext& context);
Judged runAs(const package::UnitCase& unit, const TestContext& context);

}  // namespace judge::grading
