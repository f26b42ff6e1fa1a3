#include "job/cache.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <ctime>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/record.hpp"
#include "base/temp_folder.hpp"

namespace judge::job {

struct Cache::StoredBlob {
  std::string name;
  std::string bytes;
  std::string fileHash;  ///< Set when the content is a file of its own.

  template <class Self, class Io>
  static void members(Self& self, Io& io) {
    io(self.name, self.bytes, self.fileHash);
  }
};

struct Cache::StoredOutcome {
  std::string writer;
  sandbox::Usage usage;
  StoredBlob output;
  std::string errorOutput;
  std::vector<StoredBlob> files;
  std::vector<sandbox::TerminalRead> reads;

  template <class Self, class Io>
  static void members(Self& self, Io& io) {
    io(self.writer, self.usage, self.output, self.errorOutput, self.files, self.reads);
  }
};

namespace {

constexpr std::size_t kHashDigits = 64;
constexpr std::int64_t kBlockBytes = 4 * kKiB;
constexpr std::time_t kHour = 3600;

struct CacheFile {
  std::string path;
  std::int64_t bytes;
  std::pair<std::time_t, long> used;
};

std::vector<CacheFile> listCacheFiles(const fs::path& folder) {
  std::vector<CacheFile> files;
  std::error_code gone;
  for (const char digit : std::string_view("0123456789abcdef")) {
    for (const auto& entry : fs::directory_iterator(folder / std::string(1, digit), gone)) {
      const std::string name = entry.path().filename();
      const bool isOurs = name.size() == kHashDigits || (name.starts_with('.') && name.ends_with(".tmp"));
      struct stat status {};
      if (!isOurs || lstat(entry.path().c_str(), &status) != 0) continue;
      const std::int64_t blocks = (status.st_size + kBlockBytes - 1) / kBlockBytes;
      files.push_back({entry.path(), blocks * kBlockBytes, {status.st_mtim.tv_sec, status.st_mtim.tv_nsec}});
    }
  }
  return files;
}

/// To the hour, so that a regrade does not write.
void markUsed(const fs::path& file) {
  struct stat status {};
  if (stat(file.c_str(), &status) == 0 && std::time(nullptr) - status.st_mtime > kHour) {
    utimensat(AT_FDCWD, file.c_str(), nullptr, 0);
  }
}

}  // namespace

Cache::Cache(const fs::path& folder, std::int64_t maxBytes)
    : folder_(folder.empty() ? folder : folder / "objects"),
      maxBytes_(maxBytes),
      writer_(temporarySibling({})) {
  if (folder.empty()) return;
  std::error_code error;
  fs::create_directories(folder, error);
  // Private, since it holds programs' output on secret tests.
  if (mkdir(folder_.c_str(), 0700) != 0 && errno != EEXIST) {
    throw OperatorError("{}: cannot use it as the cache: {}; choose another with --cache, or pass --no-cache",
                        folder.string(), error ? error.message() : lastError());
  }
}

Cache::~Cache() {
  if (folder_.empty()) removeTree(folder());
  if (bytesSinceTrim_ > 0) trim(maxBytes_);
}

fs::path Cache::folder() const {
  return folder_.empty() ? temporaryFolder() / writer_ : folder_;
}

fs::path Cache::pathOf(const std::string& hash) const {
  return folder() / hash.substr(0, 1) / hash;
}

bool Cache::contains(const std::string& key) const {
  return access(pathOf(key).c_str(), F_OK) == 0;
}

Cache::StoredBlob Cache::storeBlob(const std::string& name, const Blob& blob) {
  if (blob.file().empty()) return {name, blob.text(), ""};
  const fs::path temporary = temporarySibling(pathOf(blob.hash()));
  blob.shareAs(temporary);
  fs::rename(temporary, pathOf(blob.hash()));
  fs::remove(temporary);  // Renaming does nothing if both names are links to one file.
  bytesSinceTrim_ += blob.size();
  return {name, "", blob.hash()};
}

Blob Cache::loadBlob(const StoredBlob& stored) const {
  if (stored.fileHash.empty()) return Blob(stored.bytes);
  // Our own link, so that it stays if another judge trims the cache.
  const fs::path own = temporaryPath();
  if (!linkOrCopy(pathOf(stored.fileHash), own)) throw JudgeError("a cached file is gone");
  Blob blob = Blob::adopt(own);
  if (blob.hash() != stored.fileHash) throw JudgeError("a cached file is damaged");
  markUsed(pathOf(stored.fileHash));
  return blob;
}

std::vector<Outcome> Cache::load(const std::string& key) const {
  if (!contains(key)) return {};
  try {
    const std::string entry = readFile(pathOf(key));
    const std::string record = entry.substr(kHashDigits);
    if (!entry.starts_with(sha256(key + record))) return {};
    std::vector<Outcome> outcomes;
    for (StoredOutcome& stored : fromRecord<std::vector<StoredOutcome>>(record)) {
      Outcome outcome{stored.usage, loadBlob(stored.output), std::move(stored.errorOutput)};
      for (const StoredBlob& file : stored.files) outcome.files.emplace(file.name, loadBlob(file));
      outcome.reads = std::move(stored.reads);
      outcome.cached = stored.writer != writer_;
      outcomes.push_back(std::move(outcome));
    }
    markUsed(pathOf(key));
    return outcomes;
  } catch (const std::exception&) {
    return {};
  }
}

void Cache::store(const std::string& key, const std::vector<Outcome>& outcomes) {
  try {
    std::vector<StoredOutcome> stored;
    for (const Outcome& outcome : outcomes) {
      stored.push_back({writer_,
                        static_cast<const sandbox::Usage&>(outcome),
                        storeBlob("", outcome.output),
                        outcome.errorOutput,
                        {},
                        outcome.reads});
      for (const auto& [name, blob] : outcome.files) stored.back().files.push_back(storeBlob(name, blob));
    }
    const std::string record = toRecord(stored);
    writeAtomically(pathOf(key), sha256(key + record) + record);
    bytesSinceTrim_ += std::ssize(record) + kBlockBytes;
  } catch (const std::exception&) {
    return;  // A full or read-only cache costs time, never a verdict.
  }
  if (bytesSinceTrim_ > maxBytes_ / 4) trim(maxBytes_);
}

Cache::Size Cache::size() const {
  Size size;
  for (const CacheFile& file : listCacheFiles(folder())) size = {size.files + 1, size.bytes + file.bytes};
  return size;
}

void Cache::trim(std::int64_t maxBytes) {
  const std::unique_lock lock(trimming_, std::try_to_lock);
  if (!lock) return;
  bytesSinceTrim_ = 0;
  std::vector<CacheFile> files = listCacheFiles(folder());
  std::sort(files.begin(), files.end(), [](const auto& a, const auto& b) { return a.used > b.used; });
  std::int64_t kept = 0;
  for (const CacheFile& file : files) {
    kept += file.bytes;
    if (kept > maxBytes || maxBytes == 0) unlink(file.path.c_str());
  }
}

}  // namespace judge::job
