#include "base/archive.hpp"

#include <archive_entry.h>
#include <fcntl.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/archive_reader.hpp"
#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "base/units.hpp"

namespace judge::inline base {
namespace {

constexpr int kMaxEntryDepth = 32;
constexpr int kSkippedEntryDiscount = 16;

/// A fault of one entry, which need not spoil the others.
struct BadEntry : std::runtime_error {
  using std::runtime_error::runtime_error;
};

std::string sizeInWords(std::int64_t bytes) {
  return bytes % kMiB == 0 ? fmt::format("{} MiB", bytes / kMiB) : fmt::format("{} bytes", bytes);
}

/// The stored name as a relative path.
fs::path entryPath(const char* name) {
  return fs::path(replaced(name, "\\", "/")).relative_path().lexically_normal();
}

/// One name that does not fit must not lose the others.
bool hasAllNamesIn(const fs::path& archive, const std::string& encoding) try {
  for (ArchiveReader reader(archive, encoding); reader.next() != nullptr;) {
  }
  return true;
} catch (const OperatorError&) {
  return false;
}

class Unpacker {
 public:
  Unpacker(fs::path archive, const fs::path& into, const ArchiveLimits& limits, const ArchiveOptions& options,
           ArchiveUse& used)
      : archive_(std::move(archive)),
        into_(fs::canonical(into)),
        limits_(limits),
        options_(options),
        used_(used) {}

  void run() {
    ArchiveReader reader(archive_, survey());
    while (archive_entry* entry = reader.next()) {
      const fs::path name = entryPath(archive_entry_pathname(entry));
      if (!isSkipped(name)) attempt(name, [&] { unpack(reader, entry, name); });
    }
    // Links come last, so that nothing is written through one.
    for (const auto& link : links_) attempt(link.first, [&] { makeLink(link.first, link.second); });
    for (const auto& link : links_) attempt(link.first, [&] { keepLinkInside(link.first); });
  }

 private:
  bool isSkipped(const fs::path& name) const {
    return name.empty() || name == "." || (options_.skip && options_.skip(name));
  }

  void requireWithinLimits(const ArchiveUse& use) const {
    if (use.bytes > limits_.bytes)
      throw OperatorError("{}: unpacks to more than the limit of {}", archive_, sizeInWords(limits_.bytes));
    if (use.entries > limits_.entries)
      throw OperatorError("{}: holds more than the limit of {} files", archive_, limits_.entries);
  }

  /// Checks the sizes that the archive declares before anything is written, and returns its names' encoding,
  /// or nothing if they must keep their bytes.
  std::string survey() const {
    ArchiveReader reader(archive_, "");
    std::string otherNames;
    ArchiveUse kept = used_;
    ArchiveUse skipped;
    while (archive_entry* entry = reader.next()) {
      const char* name = archive_entry_pathname(entry);
      if (!isUtf8(name) && std::ssize(otherNames) < kMiB) otherNames.append(name).append("\n");
      const std::int64_t size = std::clamp<std::int64_t>(archive_entry_size(entry), 0, kGiB * kMiB);
      ArchiveUse& use = isSkipped(entryPath(name)) || size > limits_.fileBytes ? skipped : kept;
      use.bytes += size;
      ++use.entries;
      requireWithinLimits({kept.bytes + skipped.bytes / kSkippedEntryDiscount,
                           kept.entries + skipped.entries / kSkippedEntryDiscount});
    }
    if (options_.encoding.empty() && otherNames.empty()) return "";
    const Encoding found = encodingOf(otherNames, options_.likelyEncoding);
    const std::string encoding = !options_.encoding.empty() ? options_.encoding
                                 : found.isSure             ? found.name
                                                            : "";
    return !encoding.empty() && hasAllNamesIn(archive_, encoding) ? encoding : "";
  }

  void attempt(const fs::path& name, const std::function<void()>& step) const {
    std::string cause;
    try {
      step();
      return;
    } catch (const BadEntry& fault) {
      cause = fault.what();
    } catch (const fs::filesystem_error& fault) {
      if (fault.code() == std::errc::no_space_on_device) throw;
      cause = "cannot be unpacked: " + fault.code().message();
    }
    if (!options_.onBadEntry) throw OperatorError("{}: {} {}", archive_, printableLine(name.string()), cause);
    options_.onBadEntry(name, cause);
  }

  void makeFolders(const fs::path& name) {
    fs::path folder = into_;
    for (const fs::path& part : name) {
      folder /= part;
      const fs::file_status status = fs::symlink_status(folder);
      if (fs::is_directory(status)) continue;
      if (fs::exists(status)) throw BadEntry("lies under a link or a file");
      ++impliedFolders_;
      requireWithinLimits({0, impliedFolders_ / 2});
      fs::create_directory(folder);
    }
  }

  void unpack(ArchiveReader& reader, archive_entry* entry, const fs::path& name) {
    ++used_.entries;
    if (*name.begin() == "..") throw BadEntry("leads out of the archive");
    if (std::distance(name.begin(), name.end()) > kMaxEntryDepth + 1) {
      throw BadEntry(fmt::format("lies deeper than the limit of {} folders", kMaxEntryDepth));
    }
    makeFolders(name.parent_path());
    if (archive_entry_filetype(entry) == AE_IFDIR || !name.has_filename()) {
      makeFolders(name);
    } else if (const char* target = archive_entry_symlink(entry)) {
      links_[name] = target;
    } else if (const char* original = archive_entry_hardlink(entry)) {
      if (!isWithin(into_ / entryPath(original), into_))
        throw BadEntry("is a link that leads out of the archive");
      fs::create_hard_link(into_ / entryPath(original), into_ / name);
    } else if (archive_entry_filetype(entry) != AE_IFREG) {
      throw BadEntry("is not a regular file");
    } else {
      unpackFile(reader, entry, into_ / name);
    }
  }

  void unpackFile(ArchiveReader& reader, archive_entry* entry, const fs::path& file) {
    if (archive_entry_is_encrypted(entry) != 0) throw BadEntry("is encrypted with a password");
    requireSmallEnough(archive_entry_size(entry));
    const mode_t mode = (archive_entry_perm(entry) & S_IXUSR) != 0 ? 0755 : 0644;
    const UniqueFd fd(open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
    if (!fd && errno != EEXIST) throw BadEntry("cannot be unpacked: " + lastError());
    try {
      if (!fd) throw BadEntry("comes twice in the archive");
      copyContent(reader, fd.get());
    } catch (const BadEntry&) {
      unlink(file.c_str());
      throw;
    }
  }

  void requireSmallEnough(std::int64_t bytes) const {
    if (bytes > limits_.fileBytes)
      throw BadEntry("is larger than the limit of " + sizeInWords(limits_.fileBytes));
  }

  /// Counts what really comes, since a declared size may be false.
  void copyContent(ArchiveReader& reader, int fd) {
    std::array<char, 1 << 16> buffer;
    const std::int64_t before = used_.bytes;
    while (const std::int64_t count = reader.read(buffer.data(), buffer.size())) {
      if (count < 0) throw BadEntry(fmt::format("is damaged ({})", reader.lastFault()));
      used_.bytes += count;
      requireSmallEnough(used_.bytes - before);
      requireWithinLimits(used_);
      if (write(fd, buffer.data(), count) != count) {
        throw JudgeError("cannot unpack {}: {} may be full", archive_, into_);
      }
    }
  }

  void makeLink(const fs::path& name, const fs::path& target) const {
    if (target.is_absolute()) throw BadEntry("is a link that leads out of the archive");
    fs::create_symlink(target, into_ / name);
  }

  /// Where a link leads is known only once all links exist.
  void keepLinkInside(const fs::path& name) const {
    const fs::path link = into_ / name;
    std::error_code loops;
    if (!fs::is_symlink(link, loops)) return;
    const fs::path target = fs::weakly_canonical(link.parent_path() / fs::read_symlink(link), loops);
    if (!loops && isWithin(target, into_)) return;
    fs::remove(link);
    throw BadEntry("is a link that leads out of the archive");
  }

  fs::path archive_;
  fs::path into_;
  const ArchiveLimits& limits_;
  const ArchiveOptions& options_;
  ArchiveUse& used_;
  std::int64_t impliedFolders_ = 0;
  std::map<std::string, std::string> links_;  // A path takes 50 bytes for each of its parts.
};

}  // namespace

std::string withoutArchiveEnding(const std::string& name) {
  const std::string lower = lowerAscii(name);
  for (const std::string_view ending :
       {".zip", ".7z", ".rar", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst"}) {
    if (lower.ends_with(ending)) return name.substr(0, name.size() - ending.size());
  }
  return name;
}

bool hasArchiveName(const fs::path& file) {
  return withoutArchiveEnding(file.native()).size() != file.native().size();
}

void unpackArchive(const fs::path& archive, const fs::path& into, const ArchiveLimits& limits,
                   const ArchiveOptions& options) {
  fs::create_directories(into);
  ArchiveUse used;
  Unpacker(archive, into, limits, options, options.used != nullptr ? *options.used : used).run();
}

}  // namespace judge::inline base
