#pragma once

#include "base/words.hpp"
#include "package/problem.hpp"

// What the text of unit tests tells: where each test stands, and what may be shown of it.

namespace judge::grading {

/// The identifiers of the files that are code, apart from a framework's.
WordSet identifiersOf(const SourceFiles& files);

/// The first and last line of the test `name`, which its framework places at `line`; zeros if unknown.
std::pair<int, int> linesOfTest(const SourceFile& file, const std::string& name, int line);

struct VisibleUnitTests {
  SourceFiles files;
  std::vector<package::TestCase> tests;  ///< Those that the files still hold.
};

/// The test files without the secret tests, and without the helpers and data that only those use. There are
/// none if a secret test cannot be found in them. `problem` is that of a PreparedProblem.
VisibleUnitTests visibleUnitTests(const package::Problem& problem);

}  // namespace judge::grading
