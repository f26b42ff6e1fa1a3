#pragma once

#include <set>
#include <string>
#include <vector>

namespace judge::build {

using HeaderSet = std::set<std::string>;

/// The standard headers that a C++ source includes before it does anything else. Reading any of them first,
/// in any order, leaves the program's meaning as it is.
HeaderSet leadingHeaders(std::string_view text);

/// Roughly the milliseconds that precompiling saves each program.
int costOf(const HeaderSet& headers);

/// The costliest of `sets` that holds nothing beyond `included`, or an empty set.
HeaderSet bestSubset(const std::vector<HeaderSet>& sets, const HeaderSet& included);

/// The sets that pay to precompile for programs with these leading headers, beyond those already `built`.
std::vector<HeaderSet> setsWorthBuilding(const std::vector<HeaderSet>& programs, std::vector<HeaderSet> built,
                                         int workers);

}  // namespace judge::build
