#pragma once

#include "base/files.hpp"

namespace judge::package {

struct Import {
  std::vector<fs::path> problems;
  std::vector<std::string> warnings;  ///< What was left out, and cannot change a verdict.
  std::vector<std::string> refusals;  ///< One for each problem that was not imported.
};

/// Writes the problems of an FPS file, or of a zip of them, as bare folders: one problem as `out`, several
/// inside it. Any other problem that the judge reads is copied. `out` must be missing or empty.
Import importProblems(const fs::path& source, const fs::path& out, const std::string& encoding);

}  // namespace judge::package
