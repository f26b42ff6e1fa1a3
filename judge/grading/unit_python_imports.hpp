#pragma once

#include "base/source_file.hpp"

namespace judge::grading {

/// The libraries that test files import before any other code of the teacher's runs. For `from a import b`
/// that is `a` and `a.b`, which may be no module.
std::vector<std::string> leadingImportsOf(SourceFiles tests, const SourceFiles& provided,
                                          const SourceFiles& solution);

}  // namespace judge::grading
