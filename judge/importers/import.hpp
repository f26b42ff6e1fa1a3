#pragma once

#include "base/files.hpp"

// importers/ turns what other systems export into problems of our own. It runs nothing of theirs.
// `format.hpp` says what a format has to give.

namespace judge::importers {

struct Import {
  std::vector<fs::path> problems;
  std::vector<std::string> warnings;  ///< What was left out, and what the teacher has still to do.
  std::vector<std::string> refusals;  ///< One for each problem that was not imported.
};

/// Writes the problems of a file, a folder or a zip as folders: one problem as `out`, several inside it. A
/// problem that the judge reads as it stands is copied. `out` must be missing or empty.
Import importProblems(const fs::path& path, const fs::path& out, const std::string& encoding);

}  // namespace judge::importers
