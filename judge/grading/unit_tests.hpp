#pragma once

#include "grading/test_kinds.hpp"

namespace judge::grading {

/// One test case of a framework, run in a process of its own.
struct UnitTest {
  static Judged run(const TestContext& context);
};

/// The test cases that the reference solution runs, with their points and secrecy. It must pass each when
/// that runs alone. A fault of the tests, or a missing framework, is an OperatorError.
std::vector<package::TestCase> listUnitTests(Grader& grader);

}  // namespace judge::grading
