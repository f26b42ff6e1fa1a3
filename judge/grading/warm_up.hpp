#pragma once

#include "grading/prepared_problem.hpp"

namespace judge::grading {

/// Starts the hosts that all students' work in this language would share, so that the first need not wait.
void warmUp(const PreparedProblem& prepared, const build::Language& language);

}  // namespace judge::grading
