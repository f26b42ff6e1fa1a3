#include "sandbox/supervisor/own_folders.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <memory>
#include <optional>
#include <string_view>

#include "sandbox/supervisor/proc.hpp"

namespace judge::sandbox {
namespace {

/// So that the judge can still name every file by its path.
constexpr int kMaxDepth = 32;
constexpr std::size_t kMaxPathBytes = 3 * kKiB;

struct Allowance {
  std::int64_t bytes;
  int entries;
  std::optional<dev_t> onlyDevice;
};

dev_t deviceOf(int fd) {
  struct stat status {};
  fstat(fd, &status);
  return status.st_dev;
}

/// Opens a folder that its program has locked, for as long as we look into it.
class Unlocked {
 public:
  explicit Unlocked(int folder) : link_(linkTo(folder)) {
    struct stat status {};
    if (fstat(folder, &status) != 0 || (status.st_mode & kNeeded) == kNeeded) return;
    if (faccessat(AT_FDCWD, link_.c_str(), R_OK | X_OK, AT_EACCESS) == 0) return;
    if (chmod(link_.c_str(), status.st_mode | kNeeded) == 0) mode_ = status.st_mode;
  }
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked() {
    if (mode_) chmod(link_.c_str(), *mode_);
  }

 private:
  static constexpr mode_t kNeeded = S_IRUSR | S_IXUSR;

  std::string link_;
  std::optional<mode_t> mode_;
};

/// A part that hides from us counts as over the limit.
bool fitsIn(Allowance& left, int handle, int depth, std::size_t pathBytes) {
  const Unlocked unlocked(handle);
  const int folder = openat(handle, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return errno != EACCES;
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(fdopendir(folder), closedir);
  while (const dirent* entry = listing ? readdir(listing.get()) : nullptr) {
    const std::string_view name = entry->d_name;
    struct stat status {};
    if (name == "." || name == "..") continue;
    if (fstatat(folder, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0) continue;
    if (left.onlyDevice && status.st_dev != *left.onlyDevice) continue;
    if (S_ISREG(status.st_mode)) left.bytes -= status.st_size;
    if (left.bytes < 0 || --left.entries < 0 || depth > kMaxDepth || pathBytes > kMaxPathBytes) return false;
    if (!S_ISDIR(status.st_mode)) continue;
    const UniqueFd inner(openat(folder, entry->d_name, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    if (inner && !fitsIn(left, inner.get(), depth + 1, pathBytes + name.size() + 1)) return false;
  }
  return true;
}

}  // namespace

OwnFolders::OwnFolders(const Setup& setup) : setup_(setup) {
  const std::string temporary = temporaryFolderOf(setup);
  if (setup.isolation == Isolation::Landlock) {
    check(mkdir(temporary.c_str(), S_IRWXU), "make the temporary folder");
    check(chmod(privateRootOf(setup).c_str(), S_IRUSR | S_IXUSR), "protect the private root");
  }
  check(chdir((setup.box + "/work").c_str()), "enter the scratch folder");
  scratch_ = UniqueFd(check(open(".", O_PATH | O_CLOEXEC), "open the scratch folder"));
  temporary_ = UniqueFd(check(open(temporary.c_str(), O_PATH | O_CLOEXEC), "open the temporary folder"));
}

bool OwnFolders::hold(int fd) const {
  // Under namespaces each is a file system of its own, and what is mounted in /tmp is not the program's.
  if (setup_.isolation == Isolation::Namespaces)
    return deviceOf(fd) == deviceOf(scratch()) || deviceOf(fd) == deviceOf(temporary());
  const std::string path = targetOf(linkTo(fd));
  return isUnder(path, setup_.box + "/work") || isUnder(path, temporaryFolderOf(setup_));
}

bool OwnFolders::areOverLimit() const {
  Allowance left{setup_.scratchBytes, setup_.scratchEntries};
  if (!fitsIn(left, scratch(), 0, 0)) return true;
  if (setup_.isolation == Isolation::Namespaces) left.onlyDevice = deviceOf(temporary());
  return !fitsIn(left, temporary(), 0, 0);
}

}  // namespace judge::sandbox
