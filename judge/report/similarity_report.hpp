#pragma once

#include "base/files.hpp"
#include "model/similarity.hpp"

namespace judge::report {

/// Writes similarity.json and similarity.html, and returns what to say on the terminal. A folder that cannot
/// be written, or that holds somebody else's file of either name, is an OperatorError.
std::string publishSimilarity(const std::vector<Similarity>& problems, const fs::path& out, bool linksReport);

}  // namespace judge::report
