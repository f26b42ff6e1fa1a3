#pragma once

#include <set>
#include <vector>

namespace judge::explain {

/// The fewest of the sets that together hold every item that any holds, by index. Of equally few, those that
/// come first. For a very tangled choice it settles for the best that it has found.
std::vector<std::size_t> smallestCover(const std::vector<std::set<std::size_t>>& sets);

}  // namespace judge::explain
