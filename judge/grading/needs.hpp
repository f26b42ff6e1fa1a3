#pragma once

#include "grading/test_runner.hpp"

// A test with `needs` earns nothing unless those tests pass.

namespace judge::grading {

/// A name that no test has, or tests that need each other, is an OperatorError.
void checkNeeds(const package::Problem& problem);

/// Turns the runs of the tests whose needs are not met into skipped ones.
void applyNeeds(const package::Problem& problem, std::vector<TestRun>& runs);

}  // namespace judge::grading
