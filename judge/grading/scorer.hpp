#pragma once

#include "grading/test_runner.hpp"

namespace judge::grading {

/// Scores what runTests() gave: all of a verdict but the student, the sources and the deductions.
Verdict verdictOf(const PreparedProblem& prepared, const build::Program& program,
                  const std::vector<TestRun>& runs);

}  // namespace judge::grading
