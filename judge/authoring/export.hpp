#pragma once

#include "package/problem.hpp"

namespace judge::authoring {

struct ExportResult {
  std::size_t files = 0;
  std::vector<std::string> warnings;
};

/// Writes a zip that needs nothing outside itself: links become copies, and tests get LF line ends. A bare
/// folder becomes a 2025-09 package with the same limits and scores.
ExportResult exportProblem(const package::Problem& problem, const fs::path& zip);

}  // namespace judge::authoring
