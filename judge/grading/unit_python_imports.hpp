#pragma once

#include "base/source_file.hpp"

namespace judge::grading {

/// The modules that test files import before they do anything else, and which are none of `ownFiles`. For
/// `from a import b` that is `a` and `a.b`, which may be no module.
std::vector<std::string> leadingImportsOf(const SourceFiles& tests, const SourceFiles& ownFiles);

}  // namespace judge::grading
