#pragma once

#include "grading/problem_setup.hpp"

namespace judge::grading {

/// The test cases that the reference solution runs, with their points and secrecy. It must pass each when
/// that runs alone. A fault of the tests, or a missing framework, is an OperatorError.
std::vector<package::TestCase> listUnitTests(const ProblemSetup& setup);

}  // namespace judge::grading
