#pragma once

#include "base/words.hpp"
#include "package/problem.hpp"

// What the text of unit tests tells: where each test stands, and what may be shown of it.

namespace judge::grading {

/// The identifiers of the files that are code, apart from a framework's.
WordSet identifiersOf(const SourceFiles& files);

/// The first and last line of the test `name`, which its framework places at `line`; zeros if unknown.
std::pair<int, int> linesOfTest(const SourceFile& file, const std::string& name, int line);

/// The test files without the secret and the skipped tests, and without the helpers and data that only those
/// use. Nothing if a secret test cannot be found in them. With `keepsLines`, what remains stays on its line.
std::optional<SourceFiles> visibleUnitTests(const package::UnitTests& rules,
                                            const std::vector<package::TestCase>& tests, bool keepsLines);

}  // namespace judge::grading
