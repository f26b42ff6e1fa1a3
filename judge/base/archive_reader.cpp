#include "base/archive_reader.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <cstring>
#include <fstream>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/units.hpp"

namespace judge::inline base {
namespace {

constexpr std::size_t kLongestEntryName = 1024;
constexpr std::int64_t kLargestDictionary = 320 * kMiB;

std::int64_t reservedBytes() {
  std::ifstream sizes("/proc/self/statm");
  std::int64_t pages = 0;
  for (int field = 0; field < 6; ++field) sizes >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

/// An archive states the size of its dictionary, and libarchive has no limit for that. The dictionary is
/// reserved in one step, long before it fills.
template <class Step>
auto withinMemory(const fs::path& file, const Step& step) {
  const std::int64_t before = reservedBytes();
  const auto result = step();
  if (reservedBytes() - before > kLargestDictionary) {
    throw OperatorError(
        "{}: takes more than the limit of {} MiB of memory to unpack; pack it with the usual settings", file,
        kLargestDictionary / kMiB);
  }
  return result;
}

}  // namespace

ArchiveReader::ArchiveReader(const fs::path& file, const std::string& encoding)
    : file_(file), fd_(openForReading(file)), archive_(archive_read_new(), archive_read_free) {
  // Only a zip with its directory is read, so that a download that was cut short cannot pass for whole.
  // The other filters would start outside programs.
  for (const auto support :
       {archive_read_support_format_zip_seekable, archive_read_support_format_7zip,
        archive_read_support_format_rar, archive_read_support_format_rar5, archive_read_support_format_tar,
        archive_read_support_filter_gzip, archive_read_support_filter_bzip2, archive_read_support_filter_xz,
        archive_read_support_filter_zstd}) {
    support(archive_.get());
  }
  if (!encoding.empty() &&
      archive_read_set_format_option(archive_.get(), nullptr, "hdrcharset", encoding.c_str()) != ARCHIVE_OK) {
    throw OperatorError("{}: cannot read its names as {}", file, encoding);
  }
  const auto open = [&] { return archive_read_open_fd(archive_.get(), fd_.get(), 1 << 16); };
  if (withinMemory(file, open) != ARCHIVE_OK) fail();
}

archive_entry* ArchiveReader::next() {
  archive_entry* entry = nullptr;
  const int status = withinMemory(file_, [&] { return archive_read_next_header(archive_.get(), &entry); });
  if (status == ARCHIVE_EOF) return nullptr;
  if (status != ARCHIVE_OK && status != ARCHIVE_WARN) fail();
  if (archive_entry_pathname(entry) == nullptr) {
    throw OperatorError("{}: the name of an entry is in an unknown encoding", file_);
  }
  for (const char* name :
       {archive_entry_pathname(entry), archive_entry_symlink(entry), archive_entry_hardlink(entry)}) {
    if (name != nullptr && std::strlen(name) > kLongestEntryName)
      throw OperatorError("{}: holds a name over the limit of {} bytes", file_, kLongestEntryName);
  }
  return entry;
}

std::int64_t ArchiveReader::read(char* buffer, std::size_t capacity) {
  return withinMemory(file_, [&] { return archive_read_data(archive_.get(), buffer, capacity); });
}

std::string ArchiveReader::lastFault() const {
  const char* cause = archive_error_string(archive_.get());
  return cause == nullptr ? "no cause given" : std::string(trimmed(cause));
}

void ArchiveReader::fail() const {
  throw OperatorError("{}: damaged, encrypted or not an archive ({})", file_, lastFault());
}

}  // namespace judge::inline base
