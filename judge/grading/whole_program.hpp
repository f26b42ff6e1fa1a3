#pragma once

#include "grading/test_kinds.hpp"

namespace judge::grading {

/// A test that grading.yaml lists: of the exit code, stdout, stderr and the files that the program leaves.
struct WholeProgramTest {
  static Judged run(const TestContext& context);
};

}  // namespace judge::grading
