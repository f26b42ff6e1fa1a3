#pragma once

#include <set>

#include "base/files.hpp"
#include "sandbox/protocol.hpp"

namespace judge::sandbox {

/// The paths that match any of the patterns, which may hold wildcards.
std::set<fs::path> existingMatches(const std::vector<std::string>& patterns);

/// Fills in what programs may read: the system's toolchain and `extra` (which may hold wildcards), without
/// whatever of `hidden` lies inside those.
void setVisibility(Setup& setup, const std::vector<std::string>& extra, const std::vector<fs::path>& hidden);

/// What else must be readable for an installed program to run: nothing if it is the system's, else the file,
/// and the folders of code under its prefix if it has one to itself.
std::vector<std::string> installationOf(const fs::path& program);

}  // namespace judge::sandbox
