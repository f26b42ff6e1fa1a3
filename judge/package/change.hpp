#pragma once

#include <map>
#include <set>

#include "base/files.hpp"

// Changes a problem's folder wholly or not at all, whatever ends the process or fills the disk.

namespace judge::package {

/// Names are relative to the problem's folder.
struct Change {
  std::map<std::string, fs::path> files;  ///< For each file to write, another that has its content.
  std::set<std::string> removals;
};

/// Waits until no other judge changes these problems, and keeps the others out while the result lives. Take
/// it before reading what is to be changed.
std::vector<UniqueFd> lockProblems(const std::vector<fs::path>& problems);

/// Needs the lock. After an OperatorError, the folder is as it was.
void applyChange(const fs::path& root, const Change& change);

/// Completes a change that a killed judge had begun to put in place.
void finishInterruptedChange(const fs::path& root);

/// Removes a file, and the folders that this leaves empty below the top one.
void removeWithEmptyFolders(const fs::path& root, fs::path name);

}  // namespace judge::package
