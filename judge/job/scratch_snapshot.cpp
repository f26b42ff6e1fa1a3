#include "job/scratch_snapshot.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <functional>

#include "base/error.hpp"
#include "base/temp_folder.hpp"

namespace judge::job {
namespace {

/// With a file's content, since its times are too coarse to show a quick change.
std::string stateOf(const fs::path& path, const struct stat& status) {
  std::string identity = fmt::format("{} {} ", status.st_ino, status.st_mode);
  if (!S_ISREG(status.st_mode)) return identity;
  return fmt::format("{}{} {} ", identity, status.st_mtim.tv_sec, status.st_mtim.tv_nsec) + readFile(path);
}

/// `visit` says whether to look inside. What is mounted in the folder is not the program's.
void walkScratch(const fs::path& path, dev_t device,
                 const std::function<bool(const fs::path&, const struct stat&)>& visit) {
  struct stat status {};
  if (lstat(path.c_str(), &status) != 0) throw JudgeError("{}: {}", path.string(), lastError());
  if ((device != 0 && status.st_dev != device) || !visit(path, status) || !S_ISDIR(status.st_mode)) return;
  for (const fs::path& entry : listFolder(path)) walkScratch(entry, status.st_dev, visit);
}

}  // namespace

ScratchSnapshot::ScratchSnapshot(std::vector<fs::path> folders) : folders_(std::move(folders)) {
  try {
    for (const fs::path& folder : folders_) {
      walkScratch(folder, 0, [&](const fs::path& path, const struct stat& status) {
        return entries_.emplace(path, stateOf(path, status)).second;
      });
    }
    isWhole_ = true;
  } catch (const std::exception&) {
    entries_.clear();  // The program has locked something.
  }
}

bool ScratchSnapshot::restore() const try {
  if (!isWhole_) return false;
  std::size_t unchanged = 0;
  bool isClean = true;
  for (const fs::path& folder : folders_) {
    walkScratch(folder, 0, [&](const fs::path& path, const struct stat& status) {
      if (const auto entry = entries_.find(path); entry != entries_.end()) {
        unchanged += entry->second == stateOf(path, status);
        return true;
      }
      removeTree(path);
      isClean = isClean && !fs::exists(fs::symlink_status(path));
      return false;
    });
  }
  return isClean && unchanged == entries_.size();
} catch (const std::exception&) {
  return false;
}

}  // namespace judge::job
