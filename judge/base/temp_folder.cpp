#include "base/temp_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <atomic>
#include <cstdlib>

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

/// A live process holds the lock in its folder, so a free lock marks what a killed one left.
void removeAbandoned(const fs::path& parent) {
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(parent, unreadable)) {
    struct stat status {};
    if (!entry.path().filename().string().starts_with(kTempPrefix)) continue;
    if (lstat(entry.path().c_str(), &status) != 0 || status.st_uid != geteuid()) continue;
    const UniqueFd lock(open((entry.path() / kTempLock).c_str(), O_RDWR | O_CLOEXEC));
    if (S_ISDIR(status.st_mode) && lock && flock(lock.get(), LOCK_EX | LOCK_NB) == 0) removeTree(entry);
  }
}

class ProcessFolder {
 public:
  ProcessFolder() {
    const fs::path parent = fs::canonical(fs::temp_directory_path());
    removeAbandoned(parent);
    std::string name = (parent / kTempPrefix).string() + "XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
      throw JudgeError("cannot make a temporary folder in {}: {}", parent.string(), lastError());
    }
    path_ = name;
    // The lock gets its name only once it is held.
    lock_ = UniqueFd(open((path_ / "new").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
    if (flock(lock_.get(), LOCK_EX) == 0) fs::rename(path_ / "new", path_ / kTempLock);
  }
  ~ProcessFolder() { removeTree(path_); }

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
  UniqueFd lock_;
  OnInterrupt cleanUp_{[this] {
    // Other threads are still writing: under another name they cannot add to it.
    const fs::path doomed = path_.string() + ".old";
    if (rename(path_.c_str(), doomed.c_str()) == 0) removeTree(doomed);
  }};
};

}  // namespace

fs::path temporaryPath() {
  static const ProcessFolder folder;
  static std::atomic<std::uint64_t> count = 0;
  return folder.path() / std::to_string(count++);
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
