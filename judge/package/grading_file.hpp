#pragma once

#include "package/problem.hpp"

namespace judge::package {

struct Reading;

/// What a problem's grading.yaml changes once the rest of the problem has been read.
struct GradingChanges {
  std::optional<double> timeSeconds;
  std::optional<std::int64_t> memoryBytes;
  std::optional<std::vector<std::string>> comparison;  ///< As flags of the default comparison.
  std::vector<std::string> languages;
  std::vector<TestCase> tests;
};

/// Reads grading.yaml, if there is one, into `problem.rules` and `reading.changes`. It comes first, since the
/// files that it names are no pairs of input and answer.
void readGradingFile(Reading& reading);
void applyGradingFile(Reading& reading);

/// Gives the pairs of input and answer, and those to come, the kind of their problem. It is the last step of
/// reading.
void settleTestKinds(Problem& problem);

/// Adds tests that count beside the problem's own, each with its `points`. The best score stays as it was,
/// and `feedback` applies to them. What the example submissions promise of all tests covers them too.
void addTests(Problem& problem, std::vector<TestCase> tests);

}  // namespace judge::package
