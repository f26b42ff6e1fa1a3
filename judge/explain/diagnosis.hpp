#pragma once

#include "explain/finding.hpp"
#include "explain/search.hpp"

namespace judge::explain {

/// A program, and a run of it that failed.
struct Evidence {
  grading::Grader& grader;
  const grading::Graded& graded;
  const OwnSources& sources;
  const FailedRun& failure;
  const Warn& warn;

  /// The same program and limits on another input.
  grading::TestRun runOn(const job::Blob& input) const {
    grading::TestData data = failure.data;
    data.input = input;
    return grader.runTest(graded.program, data, grader.limits());
  }
};

/// The likeliest cause of the failure, of those below.
std::optional<Finding> diagnose(const Evidence& evidence);

/// For a wrong answer: no output, a prompt, debug lines, or numbers that are off by one.
std::optional<Finding> nearMissIn(const Evidence& evidence);

/// For C and C++: what sanitizers and the compiler's warnings show.
std::optional<Finding> undefinedBehaviourIn(const Evidence& evidence);

}  // namespace judge::explain
