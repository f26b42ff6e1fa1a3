#include "base/temp_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <atomic>
#include <cstdlib>
#include <mutex>

#include "base/error.hpp"
#include "base/interrupt.hpp"

namespace judge::inline base {
namespace {

constexpr std::string_view kTempPrefix = "judge-tmp.";
constexpr const char* kTempLock = "in-use";

/// Returns whether it got anywhere. A program can nest folders deeper than a path can name, so deep ones
/// move up to `top` for the next pass.
bool removeEntries(const fs::path& folder, const fs::path& top, int depth) {
  bool progress = false;
  std::error_code ignored;
  for (fs::directory_iterator entry(folder, ignored), end; entry != end; entry.increment(ignored)) {
    const fs::path& path = entry->path();
    if (fs::is_directory(entry->symlink_status(ignored))) {
      chmod(path.c_str(), 0700);
      progress |= depth < 8 ? removeEntries(path, top, depth + 1)
                            : rename(path.c_str(), temporarySibling(top / "deep").c_str()) == 0;
    }
    progress |= fs::remove(path, ignored);
  }
  return progress;
}

bool isOwnFolder(const fs::path& path) {
  struct stat status {};
  return lstat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

/// A live process holds the lock in its folder, so a free lock marks what a killed one left.
void removeAbandoned(const fs::path& parent) {
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(parent, unreadable)) {
    if (!entry.path().filename().string().starts_with(kTempPrefix) || !isOwnFolder(entry)) continue;
    const UniqueFd lock(open((entry.path() / kTempLock).c_str(), O_RDWR | O_CLOEXEC));
    if (lock && flock(lock.get(), LOCK_EX | LOCK_NB) == 0) removeTree(entry);
  }
}

class ProcessFolder {
 public:
  ProcessFolder() {
    removeAbandoned(parent_);
    const std::lock_guard lock(mutex_);
    make();
  }
  ~ProcessFolder() { removeAll(); }

  /// With its generation.
  std::pair<fs::path, std::uint64_t> current() {
    std::unique_lock lock(mutex_);
    if (!isInPlace()) {
      lock.unlock();
      stopIfInterrupted();
      lock.lock();
      if (!isInPlace()) make();
    }
    return {paths_.back(), paths_.size()};
  }

 private:
  /// While the lock is open, no other file can have its inode.
  bool isInPlace() const {
    struct stat named {};
    return lstat((paths_.back() / lockName_).c_str(), &named) == 0 && named.st_ino == lockStatus_.st_ino &&
           named.st_dev == lockStatus_.st_dev;
  }

  void make() {
    std::error_code reportedBelow;
    fs::create_directories(parent_, reportedBelow);
    // Paths into the lost folder may still be in use, so its name must stay ours and private.
    if (!paths_.empty() && mkdir(paths_.back().c_str(), 0700) != 0 && isOwnFolder(paths_.back()))
      chmod(paths_.back().c_str(), 0700);
    std::string name = (parent_ / kTempPrefix).string() + "XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
      throw JudgeError("cannot make a temporary folder in {}: {}", parent_, lastError());
    }
    const fs::path& path = paths_.emplace_back(name);
    // The lock gets its name only once it is held.
    lock_ = UniqueFd(open((path / "new").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
    const bool isHeld = flock(lock_.get(), LOCK_EX) == 0;
    fstat(lock_.get(), &lockStatus_);
    lockName_ = isHeld ? kTempLock : "new";
    fs::rename(path / "new", path / lockName_);
  }

  void removeAll() {
    const std::lock_guard lock(mutex_);
    for (const fs::path& path : paths_) {
      // Other threads may still be writing: under another name they cannot add to it.
      const fs::path doomed = path.string() + ".old";
      if (isOwnFolder(path)) removeTree(rename(path.c_str(), doomed.c_str()) == 0 ? doomed : path);
    }
  }

  const fs::path parent_ = fs::canonical(fs::temp_directory_path());
  std::mutex mutex_;
  std::vector<fs::path> paths_;  ///< The last is in use.
  UniqueFd lock_;
  std::string lockName_;
  struct stat lockStatus_ {};
  OnInterrupt cleanUp_{[this] { removeAll(); }};
};

ProcessFolder& processFolder() {
  static ProcessFolder folder;
  return folder;
}

}  // namespace

fs::path temporaryFolder() {
  return processFolder().current().first;
}

fs::path temporaryPath() {
  static std::atomic<std::uint64_t> count = 0;
  return temporaryFolder() / std::to_string(count++);
}

std::uint64_t temporaryFolderGeneration() {
  return processFolder().current().second;
}

void emptyFolder(const fs::path& folder) {
  chmod(folder.c_str(), 0700);
  while (removeEntries(folder, folder, 0)) {
  }
}

void removeTree(const fs::path& folder) {
  std::error_code ignored;
  if (fs::is_directory(fs::symlink_status(folder, ignored))) emptyFolder(folder);
  fs::remove(folder, ignored);
}

TempFolder::TempFolder() : path_(temporaryPath()) {
  fs::create_directory(path_);
}

}  // namespace judge::inline base
