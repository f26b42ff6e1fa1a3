#pragma once

#include "grading/prepared_problem.hpp"

namespace judge::grading {

/// Takes the problem's deductions off the score, each rule at most once. `handedIn` are the program's files
/// as they were handed in, and `request` made it. Throws JudgeError if a rule cannot be checked here.
void deduct(const PreparedProblem& prepared, const SourceFiles& handedIn, const build::BuildRequest& request,
            Verdict& verdict);

}  // namespace judge::grading
