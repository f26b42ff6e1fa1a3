#include "sandbox/supervisor/scratch_size.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include <cerrno>
#include <memory>
#include <string_view>

#include "sandbox/limits.hpp"

namespace judge::sandbox {
namespace {

struct Allowance {
  std::int64_t bytes;
  int entries = kMaxScratchEntries;
};

bool fitsIn(Allowance& left, int parent, const char* name, int depth) {
  const int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (folder < 0) return errno != EACCES;
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(fdopendir(folder), closedir);
  while (const dirent* entry = listing ? readdir(listing.get()) : nullptr) {
    const std::string_view entryName = entry->d_name;
    struct stat status {};
    if (entryName == "." || entryName == "..") continue;
    if (fstatat(folder, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0) continue;
    if (S_ISREG(status.st_mode)) left.bytes -= status.st_size;
    if (left.bytes < 0 || --left.entries < 0 || depth > 32) return false;
    if (S_ISDIR(status.st_mode) && !fitsIn(left, folder, entry->d_name, depth + 1)) return false;
  }
  return true;
}

}  // namespace

bool scratchIsOverLimit(std::int64_t maxBytes) {
  Allowance left{maxBytes};
  return !fitsIn(left, AT_FDCWD, ".", 0);
}

bool scratchDiskHasUnder(std::uint64_t bytes) {
  struct statvfs disk {};
  return statvfs(".", &disk) == 0 && disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < bytes;
}

}  // namespace judge::sandbox
