#pragma once

#include "base/files.hpp"

namespace judge::authoring {

std::string randomUuid();

inline const std::vector<std::string> kLabKinds{"stdio", "unit", "command"};
inline const std::vector<std::string> kLabLanguages{"c", "cpp", "java", "python3"};

/// Writes a small problem into a folder that is missing or empty: a lab of one of those kinds and languages,
/// or with no `kind` a Kattis package, all but its data/.
void writeNewProblem(const fs::path& folder, const std::string& kind, const std::string& language);

}  // namespace judge::authoring
