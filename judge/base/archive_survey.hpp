#pragma once

#include "base/archive.hpp"

namespace judge::inline base {

/// Checks the sizes that the archive declares before anything is written, and returns its names' encoding,
/// or nothing if they must keep their bytes. `kept` is what earlier archives have used of the limits.
std::string surveyArchive(const fs::path& archive, const ArchiveLimits& limits, const ArchiveOptions& options,
                          ArchiveUse kept);

void requireWithinLimits(const fs::path& archive, const ArchiveLimits& limits, const ArchiveUse& use);

/// The stored name as a relative path.
fs::path entryPath(const char* name);
bool isSkippedEntry(const fs::path& name, const ArchiveOptions& options);

std::string sizeInWords(std::int64_t bytes);

}  // namespace judge::inline base
