#pragma once

#include <string>
#include <vector>

#include "base/source_file.hpp"
#include "model/annotation.hpp"

namespace judge::source {

/// Finds the habits in sources of the language with this Kattis code. If `lenient`, it also changes `files`
/// so that the habits work, keeping every line's number. With `keepsLayout`, a build file says where headers
/// are.
std::vector<Annotation> treatHabits(SourceFiles& files, const std::string& language, bool lenient,
                                    bool keepsLayout = false);

}  // namespace judge::source
