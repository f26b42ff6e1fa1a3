#pragma once

#include "report/audience.hpp"

namespace judge::report {

/// Gradescope's results.json. Students see no secret; for the teacher, a hidden test holds everything. A JE
/// has no score, so that Gradescope reports a failed autograder and not a zero.
std::string gradescopeResults(const Verdict& verdict, Audience audience);

}  // namespace judge::report
