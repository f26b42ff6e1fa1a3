#pragma once

#include "report/summary_json.hpp"

namespace judge::report {

/// What --fail-under or --expect found.
struct CheckOutcome {
  bool passed = true;
  std::string headline;
  std::vector<std::string> details;
};

/// Whether the class earned at least `percent` of its possible points. A JE, an unbounded problem, a manual
/// mark that is missing and an excused student count on neither side.
CheckOutcome checkScoreAtLeast(const ClassResults& results, double percent);

/// Whether every verdict and score is as it was in `file`; the details are the marks that moved.
CheckOutcome checkUnchanged(const ClassResults& results, EarlierResults earlier, const std::string& file);

}  // namespace judge::report
