#pragma once

#include "grading/execution_context.hpp"
#include "grading/test_kinds.hpp"

namespace judge::grading {

/// What the operator's flags change.
struct GradingOptions {
  std::optional<double> timeSeconds;
  std::optional<std::int64_t> memoryBytes;
  bool runAll = false;  ///< Skip no test.
};

/// Builds and runs programs for one problem. Thread-safe, but for prepare(). Our own failure throws
/// JudgeError, except where a result can hold it as a JE.
class Grader {
 public:
  /// Runs nothing. `bench` must outlive it.
  Grader(ExecutionContext& bench, const package::Problem& problem, const GradingOptions& options = {});

  ExecutionContext& bench() const { return bench_; }
  /// After prepare(), it has its unit tests too.
  const package::Problem& problem() const { return problem_; }

  /// Reads or lists the tests, builds the checkers and settles the time limit. A broken problem is an
  /// OperatorError. Only tests(), runTests() and verdictOf() need it.
  void prepare();
  const std::vector<TestData>& tests() const { return tests_; }

  /// For a submission. Until prepare() has derived a time limit that nobody gave, it is a generous one.
  const sandbox::Limits& limits() const { return limits_; }
  /// For a checker, validator, generator or visualizer.
  sandbox::Limits toolLimits() const;

  /// What to build for a submission, with the problem's included files.
  build::BuildRequest requestFor(SourceFiles files, const build::Language& language,
                                 source::EntryPointHints hints = {}) const;

  /// Builds a submission. Sources that do not compile are a value.
  build::Program build(const build::BuildRequest& request);

  /// The same for a program of the package.
  build::BuildRequest packageRequest(const package::PackageProgram& program, bool isExample) const;

  /// An example submission, built once. One in a language that we lack throws JudgeError.
  const build::Program& example(const package::PackageProgram& program);
  /// Any other program of the package, built once. One that does not compile is an OperatorError.
  const build::Program& tool(const package::PackageProgram& program);

  /// Judges an output by the comparison or the checkers. An interactor is not asked.
  Judgement check(const TestData& data, const job::Blob& output, const job::Blobs& feedback = {});

  /// One run as a submission, with no checking: how a reference answers an input.
  job::Job submissionJob(const build::Program& program, const TestData& data,
                         const sandbox::Limits& limits) const;
  /// Runs and checks, through every pass.
  TestRun runTest(const build::Program& program, const TestData& data, const sandbox::Limits& limits);
  /// One for each of tests(), without their outputs. Which are skipped never depends on timing.
  std::vector<TestRun> runTests(const build::Program& program, const sandbox::Limits& limits);

  /// All of a verdict but the student and the sources. `runs` is empty for a program that did not compile.
  Verdict verdictOf(const build::Program& program, const std::vector<TestRun>& runs) const;

 private:
  build::Program buildWhole(const build::BuildRequest& request);
  SourceFiles referenceFiles() const;
  TestRun runScoredTest(const build::Program& program, std::size_t index, const sandbox::Limits& limits);
  double deriveTimeLimit();

  ExecutionContext& bench_;
  package::Problem problem_;
  GradingOptions options_;
  sandbox::Limits limits_;
  std::vector<TestData> tests_;
  const build::Program* ownGrader_ = nullptr;
  Memo<build::Program> programs_;
};

}  // namespace judge::grading
