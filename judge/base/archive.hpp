#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <string>

#include "base/files.hpp"

namespace judge::inline base {

struct ArchiveLimits {
  std::int64_t bytes;  ///< Unpacked, in total.
  std::int64_t entries;
  std::int64_t fileBytes = std::numeric_limits<std::int64_t>::max();
};

struct ArchiveUse {
  std::int64_t bytes = 0;
  std::int64_t entries = 0;
};

struct ArchiveOptions {
  /// Of the names that the archive does not mark as UTF-8. If empty, it is found from all of them together.
  /// If that is not sure, or a name does not fit it, they keep their bytes.
  std::string encoding;
  /// Takes the place of detection, but unlike `encoding` leaves alone an archive whose names are all UTF-8.
  std::string likelyEncoding;
  /// Entries to leave packed. They weigh a sixteenth against the limits.
  std::function<bool(const fs::path& entry)> skip;
  /// If set, it hears of each entry that cannot be unpacked, and the others still are.
  std::function<void(const fs::path& entry, const std::string& cause)> onBadEntry;
  /// If set, it counts what this and earlier archives gave, and the limits hold for all of them together.
  ArchiveUse* used = nullptr;
};

/// Whether the name ends like that of a zip, 7z, RAR or tar archive; and the name without that ending.
bool hasArchiveName(const fs::path& file);
std::string withoutArchiveEnding(const std::string& name);

/// Unpacks into the folder `into` and writes nothing outside it. Executable bits and relative links that stay
/// inside are kept. An archive that is damaged, encrypted or over a limit is an OperatorError that names it,
/// and so is one with an entry that leads out, lies over 32 folders deep or comes twice.
void unpackArchive(const fs::path& archive, const fs::path& into, const ArchiveLimits& limits,
                   const ArchiveOptions& options = {});

}  // namespace judge::inline base
