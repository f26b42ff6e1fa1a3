#pragma once

#include "base/files.hpp"

namespace judge::authoring {

std::string randomUuid();

/// Writes a small package, all but its data/, into a folder that is missing or empty.
void writeNewProblem(const fs::path& folder);

}  // namespace judge::authoring
