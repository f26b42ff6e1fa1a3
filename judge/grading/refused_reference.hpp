#pragma once

#include "grading/prepared_problem.hpp"

namespace judge::grading {

/// A warning if the reference solution fails a test after a call that the sandbox refused, so that the
/// teacher hears of it before any student does. Only a problem with a grading.yaml pays for these runs.
std::optional<std::string> refusedReferenceWarning(const PreparedProblem& prepared);

}  // namespace judge::grading
