#include "base/archive_survey.hpp"

#include <archive_entry.h>

#include <algorithm>

#include "base/archive_reader.hpp"
#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "base/units.hpp"

namespace judge::inline base {
namespace {

constexpr int kSkippedEntryDiscount = 16;

/// One name that does not fit must not lose the others.
bool hasAllNamesIn(const fs::path& archive, const std::string& encoding) try {
  for (ArchiveReader reader(archive, encoding); reader.next() != nullptr;) {
  }
  return true;
} catch (const OperatorError&) {
  return false;
}

}  // namespace

std::string sizeInWords(std::int64_t bytes) {
  return bytes % kMiB == 0 ? fmt::format("{} MiB", bytes / kMiB) : fmt::format("{} bytes", bytes);
}

fs::path entryPath(const char* name) {
  return fs::path(replaced(name, "\\", "/")).relative_path().lexically_normal();
}

bool isSkippedEntry(const fs::path& name, const ArchiveOptions& options) {
  return name.empty() || name == "." || (options.skip && options.skip(name));
}

void requireWithinLimits(const fs::path& archive, const ArchiveLimits& limits, const ArchiveUse& use) {
  if (use.bytes > limits.bytes) {
    throw OperatorError("{}: unpacks to more than the limit of {}", archive.string(),
                        sizeInWords(limits.bytes));
  }
  if (use.entries > limits.entries) {
    throw OperatorError("{}: holds more than the limit of {} files", archive.string(), limits.entries);
  }
}

std::string surveyArchive(const fs::path& archive, const ArchiveLimits& limits, const ArchiveOptions& options,
                          ArchiveUse kept) {
  ArchiveReader reader(archive, "");
  std::string otherNames;
  ArchiveUse skipped;
  while (archive_entry* entry = reader.next()) {
    const char* name = archive_entry_pathname(entry);
    if (!isUtf8(name) && std::ssize(otherNames) < kMiB) otherNames.append(name).append("\n");
    const std::int64_t size = std::clamp<std::int64_t>(archive_entry_size(entry), 0, kGiB * kMiB);
    ArchiveUse& use = isSkippedEntry(entryPath(name), options) || size > limits.fileBytes ? skipped : kept;
    use.bytes += size;
    ++use.entries;
    requireWithinLimits(archive, limits,
                        {kept.bytes + skipped.bytes / kSkippedEntryDiscount,
                         kept.entries + skipped.entries / kSkippedEntryDiscount});
  }
  if (options.encoding.empty() && otherNames.empty()) return "";
  const Encoding found = encodingOf(otherNames, options.likelyEncoding);
  const std::string encoding = !options.encoding.empty() ? options.encoding : found.isSure ? found.name : "";
  return !encoding.empty() && hasAllNamesIn(archive, encoding) ? encoding : "";
}

}  // namespace judge::inline base
