#pragma once

#include "report/class_results.hpp"
#include "report/problem_tally.hpp"

// The parts of report.html that speak of the class as a whole.

namespace judge::report {

/// The mean and median, the hardest problem, who handed in nothing, and what needs the teacher.
std::string classOverviewHtml(const ClassResults& results);

/// A problem's score histogram, the pass rate of each test, and the commonest mistakes.
std::string problemHtml(const ClassResults& results, std::size_t problem, const ProblemTally& tally,
                        const Spool& spool);

/// Where report.html shows this cell's submission.
std::string cellAddress(const ClassResults& results, std::size_t cell);

}  // namespace judge::report
