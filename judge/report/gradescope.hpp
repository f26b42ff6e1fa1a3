#pragma once

#include "report/audience.hpp"

namespace judge::report {

/// Gradescope's results.json. It has no secret and no hidden test, which would hide the total from the
/// student; staff read stdout. A JE has no score, so that Gradescope reports a failed autograder and not a
/// zero.
std::string gradescopeResults(const Verdict& verdict);

/// The same when there is no verdict at all.
std::string gradescopeFailure(const std::string& cause);

}  // namespace judge::report
