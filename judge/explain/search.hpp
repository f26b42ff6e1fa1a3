#pragma once

#include "explain/fresh_inputs.hpp"
#include "grading/test_runner.hpp"

namespace judge::explain {

/// An input, and how a program fails on it.
struct FailedRun {
  grading::TestData data;
  grading::TestRun run;

  Result verdict() const { return run.result.verdict; }
  const job::Blob& output() const { return run.outcome.output; }
  bool isSecret() const { return data.test.secret; }
};

/// A run under the problem's limits. Each `attempt` is a job of its own, which no other answers from the
/// cache.
grading::TestRun runAgain(const grading::PreparedProblem& prepared, const build::Program& program,
                          const grading::TestData& data, int attempt);

/// Where to look.
struct SearchHints {
  /// The search settles for another verdict only if it finds none of these. If empty, any will do.
  std::set<Result> verdicts;
  std::set<std::string> failedTests;  ///< Their generator commands get more new seeds than the others.
  bool isForStudent = false;          ///< Then it also passes over the beginning of a secret input.
  std::size_t rounds = 1000;  ///< The most times that inputs of the tests' shape grow from small to large.
};

/// Looks for a small input that one program fails. What it finds is valid, is in no secret test, is passed
/// by the reference, and has failed more than once.
class FailureSearch {
 public:
  FailureSearch(const FreshInputs& inputs, const build::Program& program, Budget& budget, Voters voters = {})
      : inputs_(inputs), program_(program), budget_(budget), jury_{std::move(voters)} {}

  /// Tries small inputs first.
  std::optional<FailedRun> find(std::uint32_t seed, const SearchHints& hints = {});
  /// Keeps the verdict as it is.
  FailedRun shrink(FailedRun failure);
  /// The failure on an input that another search found.
  std::optional<FailedRun> failureOn(const grading::TestData& data);

  std::size_t tried = 0;  ///< Valid inputs that find() got a verdict for.
  std::int64_t largestBytes = 0;
  std::size_t shrinkSteps = 0;
  bool fullyShrunk = false;  ///< Whether shrink() ran out of candidates, and not of budget.

 private:
  /// Gets the inputs of a batch, and says whether the search is over.
  using BatchTrial = std::function<bool(std::vector<grading::TestData> batch, bool areSamples)>;

  void tryGenerated(std::uint32_t seed, const SearchHints& hints, const BatchTrial& findsWanted);
  void tryShaped(std::uint32_t seed, const SearchHints& hints, const BatchTrial& findsWanted);
  /// The verdict is Skipped if the run proves nothing.
  grading::TestRun probe(const grading::TestData& data);
  /// Runs it again under the problem's own limits.
  bool confirm(FailedRun& failure);
  std::optional<FailedRun> firstSimpler(const FailedRun& failure, std::size_t& position);

  const FreshInputs& inputs_;
  const build::Program& program_;
  Budget& budget_;
  Jury jury_;
  std::set<std::string> seen_;
};

}  // namespace judge::explain
