#pragma once

#include "base/files.hpp"

namespace judge::inline base {

/// A new, unused path in this process's private temporary folder. That folder goes when the process ends
/// or is interrupted; after a SIGKILL, a later process removes it.
fs::path temporaryPath();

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
