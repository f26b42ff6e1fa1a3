#pragma once

#include "report/class_results.hpp"
#include "report/problem_tally.hpp"

namespace judge::report {

/// One problem's part of report.html: its score histogram, the pass rate of each test, and the submissions
/// that fail alike.
std::string problemHtml(const ClassResults& results, std::size_t problem, const ProblemTally& tally,
                        const Spool& spool);

}  // namespace judge::report
