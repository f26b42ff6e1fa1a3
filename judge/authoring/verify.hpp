#pragma once

#include "grading/problem_setup.hpp"

// authoring/ holds what a teacher does to a problem before any student sees it: `new`, `add`, `gen`, `verify`
// and `export`, each with a header of its name. Only cli/ calls them. They run programs through grading/, and
// try each change on a Draft, so that one that fails stores nothing.

namespace judge::authoring {

/// What a check of a problem found. Only errors fail it.
struct Findings {
  std::vector<std::string> errors;
  std::vector<std::string> warnings;
};

struct ExampleResult {
  std::string name;       ///< Such as "accepted/bfs.cpp".
  bool accepted = false;  ///< Whether it is meant to pass every test.
  Verdict verdict;
  std::vector<std::string> brokenPromises;
  bool barelyTimesOut = false;  ///< It misses the margin of `time_limit_to_tle`.
};

struct Verification {
  Findings findings;
  std::vector<ExampleResult> examples;  ///< Those that ran.
  std::vector<std::string> tests;       ///< Their names, those of unit tests included.
  double timeLimitSeconds = 0;
  /// The longest that an accepted submission took on a test, divided by its language's time factor.
  double slowestMs = 0;
  std::string slowestRun;  ///< Which submission and test that was; empty if none ran.
};

/// Checks all that a problem promises. `onExample` hears of each example submission that is done with.
Verification verifyProblem(grading::ExecutionContext& execution, const package::Problem& problem,
                           const grading::GradingOptions& options, const std::function<void()>& onExample);

}  // namespace judge::authoring
