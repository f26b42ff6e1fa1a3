#pragma once

#include "grading/problem_setup.hpp"

// `extra_limits` in grading.yaml.

namespace judge::grading {

/// `limits`, with what the problem adds for this program's language.
sandbox::Limits withExtraLimits(const ProblemSetup& setup, const build::Program& program,
                                sandbox::Limits limits);

/// Throws OperatorError if it names a language that the judge does not know.
void checkExtraLimits(const ProblemSetup& setup);

}  // namespace judge::grading
