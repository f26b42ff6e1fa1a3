#pragma once

#include "grading/test_kinds.hpp"

// Programs of a package that grading needs, other than its checkers.

namespace judge::grading {

/// Makes the input and the answer that a package left to its generator and its reference solution, and writes
/// them where the test expects them. A program that fails is an OperatorError.
void makeMissingFiles(Grader& grader, const package::TestCase& test);

/// Runs the legacy package's own grader. Its failure throws JudgeError.
package::Graded runOwnGrader(const Grader& grader, const build::Program* program,
                             const package::TestGroup& group, const std::vector<package::Graded>& members);

}  // namespace judge::grading
