#pragma once

#include "explain/finding.hpp"
#include "explain/search.hpp"
#include "grading/test_runner.hpp"

namespace judge::explain {

/// A program, and a run of it that failed.
struct Symptoms {
  const grading::PreparedProblem& grader;
  const grading::Graded& graded;
  const OwnSources& sources;
  const FailedRun& failure;
  const Warn& warn;

  /// The same program and limits on another input.
  grading::TestRun runOn(const job::Blob& input) const {
    grading::TestData data = failure.data;
    data.input = input;
    return grading::runTest(grader, graded.program, data);
  }
};

/// Why a program did not build: the line of the first error, or the name that the linker lacks.
Finding buildFailureOf(const grading::Graded& graded);

/// The likeliest cause of the failure, of those below.
std::optional<Finding> diagnose(const Symptoms& symptoms);

/// For a wrong answer: no output, a prompt, debug lines, spacing, letter case, decimals, or numbers that are
/// off by one. With the line that printed it.
std::optional<Finding> nearMissIn(const Symptoms& symptoms);

/// For any other wrong answer: the first wrong word, with the line that printed it.
std::optional<Finding> wrongWordIn(const Symptoms& symptoms);

/// Adds the line that printed the byte at `offset` of the failed run's output, with the sentence `note`, if a
/// traced run prints the same. Without an offset, the line at which a traced run is stopped.
Finding withTracedLine(Finding finding, const Symptoms& symptoms, std::optional<std::size_t> offset,
                       const std::string& note);

/// The same for the first wrong byte, in a program that prints something else there in each build.
Finding withLineOfFirstDifference(const Finding& finding, const Symptoms& symptoms);

/// For C and C++: what sanitizers and the compiler's warnings show.
std::optional<Finding> undefinedBehaviourIn(const Symptoms& symptoms);

/// The same for a program that passes every test.
std::optional<Finding> luckIn(const grading::PreparedProblem& grader, const grading::Graded& graded,
                              const Warn& warn);

}  // namespace judge::explain
