#pragma once

#include <cstdint>

#include "base/files.hpp"

namespace judge::inline base {

/// This process's private temporary folder. It goes when the process ends or is interrupted; after a SIGKILL,
/// a later process removes it. If something else has removed it, this makes another.
fs::path temporaryFolder();

/// A new, unused path in it.
fs::path temporaryPath();

/// Changes when the folder had to be made anew, and so all that was kept there is lost. It costs one lstat.
std::uint64_t temporaryFolderGeneration();

/// Removes all that a folder holds, whatever its depth and permissions. Reports nothing.
void emptyFolder(const fs::path& folder);

/// The same, and then the folder.
void removeTree(const fs::path& folder);

/// An empty private folder that is removed with its owner.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder() { removeTree(path_); }

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace judge::inline base
