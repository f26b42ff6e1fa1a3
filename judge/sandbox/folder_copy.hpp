#pragma once

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <system_error>
#include <vector>

#include "base/unique_fd.hpp"
#include "sandbox/limits.hpp"

// Carries a folder from one sandbox to another, with the modes and times that a build relies on. A copy holds
// only folders, regular files and links that stay inside it, so whoever uses it is led nowhere else. The
// judge and as-student share this header, and no library.

namespace judge::sandbox {

struct CopiedEntry {
  std::string name;
  mode_t mode = 0;
  std::int64_t seconds = 0;  ///< When a file was written.
  std::int64_t nanoseconds = 0;
  std::string content;  ///< A link's target.

  bool operator==(const CopiedEntry&) const = default;

  template <class Self, class Io>
  static void members(Self& self, Io& io) {
    io(self.name, self.mode, self.seconds, self.nanoseconds, self.content);
  }
};

/// Each folder comes before what it holds.
using FolderCopy = std::vector<CopiedEntry>;

/// The link may climb, but only at its start and only through the real folders that it lies in.
inline bool linkStaysInside(const std::string& name, const std::filesystem::path& target) {
  auto depth = std::ranges::count(name, '/');
  bool hasDescended = false;
  for (const std::filesystem::path& part : target) {
    if (part == ".." && (hasDescended || --depth < 0)) return false;
    hasDescended = hasDescended || (part != ".." && part != ".");
  }
  return !target.empty() && target.is_relative();
}

/// Whether a copy that came from a sandbox is one that copyOfFolder could have made.
inline bool isWellFormed(const FolderCopy& copy) {
  std::set<std::string> names;
  std::set<std::string> folders{""};
  return std::ranges::all_of(copy, [&](const CopiedEntry& entry) {
    const std::size_t start = entry.name.rfind('/') + 1;
    const std::string last = entry.name.substr(start);
    if (!folders.contains(entry.name.substr(0, start)) || last.empty() || last == "." || last == ".." ||
        last.find('\0') != std::string::npos || !names.insert(entry.name).second)
      return false;
    if (S_ISDIR(entry.mode)) folders.insert(entry.name + "/");
    return S_ISLNK(entry.mode) ? linkStaysInside(entry.name, entry.content.c_str())
                               : S_ISDIR(entry.mode) || S_ISREG(entry.mode);
  });
}

inline long checkCopying(long result, const std::filesystem::path& path) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), "cannot copy " + path.string());
  return result;
}

/// Throws if the folder holds more than a student's sandbox can.
inline FolderCopy copyOfFolder(const std::filesystem::path& folder) {
  namespace fs = std::filesystem;
  FolderCopy copy;
  std::int64_t room = kScratchBytes;
  fs::permissions(folder, fs::perms::owner_all, fs::perm_options::add);
  for (const fs::path& path : fs::recursive_directory_iterator(folder)) {
    struct stat status {};
    if (lstat(path.c_str(), &status) != 0) continue;
    // The program may have locked it.
    const mode_t needed = S_ISDIR(status.st_mode) ? S_IRWXU : S_ISREG(status.st_mode) ? S_IRUSR : 0;
    if ((status.st_mode & needed) != needed) chmod(path.c_str(), status.st_mode | needed);
    CopiedEntry entry{path.lexically_relative(folder), status.st_mode | needed};
    if (S_ISLNK(status.st_mode)) entry.content = fs::read_symlink(path);
    if (needed == 0 && !(S_ISLNK(status.st_mode) && linkStaysInside(entry.name, entry.content))) continue;
    if (S_ISREG(status.st_mode)) room -= status.st_size;
    if (room < 0 || std::ssize(copy) == kMaxScratchEntries)
      throw std::runtime_error(
          "the submission's folder is over the limit on the size or number of its files");
    if (S_ISREG(status.st_mode)) {
      entry.seconds = status.st_mtim.tv_sec;
      entry.nanoseconds = status.st_mtim.tv_nsec;
      entry.content.resize(status.st_size);
      const UniqueFd file(open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
      entry.content.resize(checkCopying(read(file.get(), entry.content.data(), entry.content.size()), path));
    }
    copy.push_back(std::move(entry));
  }
  return copy;
}

inline void setModeAndTime(const std::filesystem::path& file, const CopiedEntry& entry) {
  if (!std::filesystem::is_regular_file(std::filesystem::symlink_status(file))) return;
  const timespec written{entry.seconds, entry.nanoseconds};
  const std::array<timespec, 2> times{written, written};
  checkCopying(chmod(file.c_str(), entry.mode & ACCESSPERMS), file);
  checkCopying(utimensat(AT_FDCWD, file.c_str(), times.data(), 0), file);
}

/// Makes in `folder` the changes that turn `before` into `after`, and leaves all else in it alone.
inline void applyChanges(const std::filesystem::path& folder, const FolderCopy& before,
                         const FolderCopy& after) {
  namespace fs = std::filesystem;
  std::map<std::string, const CopiedEntry*> left;
  for (const CopiedEntry& entry : after) left[entry.name] = &entry;
  for (const CopiedEntry& old : before) {
    const auto now = left.find(old.name);
    if (now == left.end()) {
      fs::remove_all(folder / old.name);
    } else if (const CopiedEntry& entry = *now->second; entry == old) {
      left.erase(now);
    } else if (S_ISREG(old.mode) && S_ISREG(entry.mode) && entry.content == old.content) {
      // The grader may have written to it meanwhile.
      setModeAndTime(folder / entry.name, entry);
      left.erase(now);
    }
  }
  for (const CopiedEntry& entry : after) {
    if (!left.contains(entry.name)) continue;
    const fs::path path = folder / entry.name;
    if (S_ISDIR(entry.mode) && fs::is_directory(fs::symlink_status(path))) continue;
    fs::remove_all(path);
    fs::create_directories(path.parent_path());  // Another command may have removed it.
    if (S_ISDIR(entry.mode)) fs::create_directory(path);
    if (S_ISLNK(entry.mode)) fs::create_symlink(entry.content, path);
    if (!S_ISREG(entry.mode)) continue;
    const UniqueFd file(static_cast<int>(
        checkCopying(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR), path)));
    for (std::string_view rest = entry.content; !rest.empty();)
      rest.remove_prefix(checkCopying(write(file.get(), rest.data(), rest.size()), path));
    setModeAndTime(path, entry);
  }
}

}  // namespace judge::sandbox
