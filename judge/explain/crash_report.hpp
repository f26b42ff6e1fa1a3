#pragma once

#include "explain/finding.hpp"

namespace judge::explain {

/// Reads what a sanitizer, a failed `assert`, Python or Java wrote to stderr as the program died. Nothing if
/// that names no line of the student's.
std::optional<Finding> crashIn(const std::string& errors, const OwnSources& sources);

}  // namespace judge::explain
