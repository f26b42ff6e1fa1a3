#include "base/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <random>

#include "base/error.hpp"
#include "base/text.hpp"

namespace judge::inline base {
namespace {

UniqueFd createFile(const fs::path& file) {
  const auto create = [&] { return open(file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666); };
  UniqueFd fd(create());
  if (!fd && errno == ENOENT) {
    std::error_code error;
    fs::create_directories(file.parent_path(), error);
    fd = UniqueFd(create());
    if (!fd && error) errno = error.value();
  }
  return fd;
}

bool writeBytes(const fs::path& file, std::string_view bytes) {
  const UniqueFd fd = createFile(file);
  while (fd && !bytes.empty()) {
    const ssize_t written = write(fd.get(), bytes.data(), bytes.size());
    if (written < 0) return false;
    bytes.remove_prefix(written);
  }
  return static_cast<bool>(fd);
}

/// A path that cannot be written is the operator's choice; a full disk is not.
[[noreturn]] void failToWrite(const fs::path& file, int cause) {
  const std::string message =
      fmt::format("cannot write {}: {}", file, std::generic_category().message(cause));
  if (cause == EACCES || cause == EROFS || cause == EISDIR || cause == ENOTDIR)
    throw OperatorError("{}", message);
  throw JudgeError("{}", message);
}

}  // namespace

UniqueFd openForReading(const fs::path& file) {
  UniqueFd fd(open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status {};
  if (!fd || fstat(fd.get(), &status) != 0) throw OperatorError("{}: {}", file, lastError());
  if (!S_ISREG(status.st_mode)) throw OperatorError("{}: not a regular file", file);
  return fd;
}

std::size_t readSome(int fd, char* buffer, std::size_t capacity) {
  const ssize_t count = read(fd, buffer, capacity);
  if (count < 0) throw JudgeError("cannot read a file: {}", lastError());
  return count;
}

std::string readStart(const fs::path& file, std::size_t bytes) {
  const UniqueFd fd = openForReading(file);
  std::string content;
  std::array<char, 1 << 14> buffer;
  while (const std::size_t count =
             readSome(fd.get(), buffer.data(), std::min(buffer.size(), bytes - content.size()))) {
    content.append(buffer.data(), count);
  }
  return content;
}

std::string readFile(const fs::path& file, std::size_t maxBytes) {
  std::string content = readStart(file, std::max(maxBytes, maxBytes + 1));
  if (content.size() > maxBytes)
    throw OperatorError("{}: larger than the limit of {} KiB", file, maxBytes / 1024);
  return content;
}

void writeFile(const fs::path& file, std::string_view bytes) {
  if (!writeBytes(file, bytes)) failToWrite(file, errno);
}

void writeAtomically(const fs::path& file, std::string_view bytes) {
  const fs::path temporary = temporarySibling(file);
  if (writeBytes(temporary, bytes) && rename(temporary.c_str(), file.c_str()) == 0) return;
  const int cause = errno;
  unlink(temporary.c_str());
  failToWrite(file, cause);
}

fs::path temporarySibling(const fs::path& file) {
  static std::atomic<std::uint64_t> next = std::uint64_t{std::random_device()()} << 32;
  return file.parent_path() / fmt::format(".{:016x}.tmp", next++);
}

std::vector<fs::path> listFolder(const fs::path& folder) {
  std::error_code error;
  const fs::directory_iterator first(folder, error);
  if (error) throw OperatorError("{}: {}", folder, error.message());
  std::vector<fs::path> entries(first, fs::directory_iterator());
  std::sort(entries.begin(), entries.end());
  return entries;
}

std::vector<fs::path> listFolderIfAny(const fs::path& folder) {
  return fs::is_directory(folder) ? listFolder(folder) : std::vector<fs::path>();
}

bool entryExists(const fs::path& path) {
  return fs::exists(fs::symlink_status(path));
}

void requireNewOrEmptyFolder(const fs::path& folder) {
  if (entryExists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder)))
    throw OperatorError("{}: exists already; name a new or an empty folder", folder);
}

bool isWithin(const fs::path& path, const fs::path& folder) {
  const fs::path relative = path.lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

std::string extensionOf(const std::string& name) {
  return name.substr(stemOf(name).size());
}

std::string stemOf(const std::string& name) {
  return name.substr(0, name.find_last_of('.'));
}

std::string lowerExtension(const fs::path& file) {
  return lowerAscii(file.extension().native());
}

}  // namespace judge::inline base
