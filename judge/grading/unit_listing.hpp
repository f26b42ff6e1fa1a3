#pragma once

#include "grading/problem_setup.hpp"

namespace judge::grading {

/// Adds the tests that the reference solution runs to `problem`, which is that of `setup`, with their points
/// and secrecy. A fault of the tests or the reference, or a missing framework, is an OperatorError.
void addUnitTests(const ProblemSetup& setup, package::Problem& problem);

}  // namespace judge::grading
