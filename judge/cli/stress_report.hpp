#pragma once

#include "model/verdict.hpp"

namespace judge::cli {

/// What came of `judge stress`.
struct StressReport {
  std::string problem;
  std::uint32_t seed = 0;
  double seconds = 0;
  std::size_t tried = 0;
  std::int64_t largestBytes = 0;
  std::size_t shrinkSteps = 0;
  bool fullyShrunk = false;
  Result verdict = Result::AC;
  std::optional<Counterexample> counterexample;
  std::string addedAs;  ///< The new test's input file, or empty.
};

void printStressReport(const StressReport& report, bool asJson, bool quiet);

}  // namespace judge::cli
