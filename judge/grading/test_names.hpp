#pragma once

#include <string>

// How grading.yaml names tests: `*` and `?` are wildcards, and brackets are part of a name.

namespace judge::grading {

bool matchesWholeName(const std::string& pattern, const std::string& name);

/// As `test_pop` does for `test_stack.py::test_pop[2]`.
bool matchesEndOfName(const std::string& pattern, const std::string& name);

}  // namespace judge::grading
