#include "git/checkout.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "base/hash.hpp"
#include "git/command.hpp"
#include "git/listings.hpp"
#include "source/project_files.hpp"

namespace judge::git {
namespace {

constexpr std::int64_t kMostTreeBytes = 256 * kMiB;
constexpr std::size_t kMostTreeEntries = 10'000;
constexpr std::ptrdiff_t kMostTreeDepth = 32;
constexpr std::int64_t kBytesWorthSharing = 64 * kKiB;

/// With the folders, or a tree of nothing but folders could go on for ever.
std::vector<TreeEntry> entriesOf(const Repository& repository, const std::string& commit) {
  const Finished listed = run({repository.folder(), {"ls-tree", "-r", "-t", "-l", "-z", commit}});
  if (!listed.isDone && !listed.wroteTooMuch) throw JudgeError("{}", listed.cause());
  std::vector<TreeEntry> entries;
  std::int64_t bytes = 0;
  std::ifstream records(listed.outputFile());
  for (std::string record; std::getline(records, record, '\0') && !records.eof();) {
    const TreeEntry entry = treeEntryIn(record);
    const fs::path& path = entry.path;
    if (std::any_of(path.begin(), path.end(), [](const fs::path& part) { return source::isToolsOwn(part); }))
      continue;
    if (std::distance(path.begin(), path.end()) > kMostTreeDepth)
      throw JudgeError("is deeper than the limit of {} folders", kMostTreeDepth);
    if ((bytes += entry.bytes) > kMostTreeBytes)
      throw JudgeError("holds more than the limit of {} MiB", kMostTreeBytes / kMiB);
    entries.push_back(entry);
    if (entries.size() > kMostTreeEntries) break;
  }
  if (listed.wroteTooMuch || entries.size() > kMostTreeEntries)
    throw JudgeError("holds more than the limit of {} files", kMostTreeEntries);
  return entries;
}

void copyBytes(std::istream& from, std::int64_t bytes, std::ostream& to) {
  std::string buffer(64 * kKiB, '\0');
  for (std::int64_t part = 0; bytes > 0; bytes -= part) {
    part = std::min(bytes, std::ssize(buffer));
    if (!from.read(buffer.data(), part) || !to.write(buffer.data(), part).flush())
      throw JudgeError("cannot be written out: {}", lastError());
  }
}

/// By our own hash, since an object in a clone need not have the id that it claims.
void share(const fs::path& file, const std::string& mode, const fs::path& shared) {
  const fs::path kept = shared / (mode + "-" + sha256OfFile(file));
  if (link(file.c_str(), kept.c_str()) == 0 || errno != EEXIST) return;
  const fs::path twin = temporarySibling(kept);
  if (link(kept.c_str(), twin.c_str()) == 0) fs::rename(twin, file);
}

void writeBlob(std::istream& blobs, const TreeEntry& entry, const fs::path& file, const fs::path& shared) {
  if (entryExists(file)) throw JudgeError("has '{}' twice", printableLine(entry.path.native()));
  if (entry.isLink()) {
    std::ostringstream target;
    if (entry.bytes < 4 * kKiB) copyBytes(blobs, entry.bytes, target);
    return fs::create_symlink(target.str(), file);
  }
  std::ofstream out(file, std::ios::binary);
  if (!out) throw JudgeError("cannot be written out: {}", lastError());
  copyBytes(blobs, entry.bytes, out);
  if (entry.mode == "100755") fs::permissions(file, fs::perms::owner_exec, fs::perm_options::add);
  if (entry.bytes >= kBytesWorthSharing) share(file, entry.mode, shared);
}

}  // namespace

std::vector<std::string> checkOut(const Repository& repository, const std::string& commit,
                                  const fs::path& into, const fs::path& shared) try {
  std::vector<TreeEntry> entries = entriesOf(repository, commit);
  std::vector<std::string> submodules;
  // Every folder is made before any link is, so that nothing is written through one.
  fs::create_directories(into);
  for (const TreeEntry& entry : entries) {
    fs::create_directories(into / (entry.isFile() || entry.isLink() ? entry.path.parent_path() : entry.path));
    if (entry.isSubmodule()) submodules.push_back(printableLine(entry.path.native()));
  }
  std::erase_if(entries, [](const TreeEntry& entry) { return !entry.isFile() && !entry.isLink(); });
  Command read{.repository = repository.folder(),
               .arguments = {"cat-file", "--batch", "--buffer"},
               .mostFileBytes = kMostTreeBytes + kMiB};
  for (const TreeEntry& entry : entries) read.input += entry.id + "\n";
  const Finished contents = run(read);
  if (!contents.isDone) throw JudgeError("{}", contents.cause());
  std::ifstream blobs(contents.outputFile(), std::ios::binary);
  for (const TreeEntry& entry : entries) {
    std::string heading;
    if (!std::getline(blobs, heading) || heading != fmt::format("{} blob {}", entry.id, entry.bytes))
      throw JudgeError("has a damaged file, '{}'", printableLine(entry.path.native()));
    writeBlob(blobs, entry, into / entry.path, shared);
    blobs.ignore();
  }
  return submodules;
} catch (const fs::filesystem_error& error) {
  throw JudgeError("cannot be written out: {}", error.code().message());
}

}  // namespace judge::git
