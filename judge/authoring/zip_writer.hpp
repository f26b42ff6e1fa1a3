#pragma once

#include <map>

#include "job/blob.hpp"

namespace judge::authoring {

struct ZipEntry {
  job::Blob content;
  bool executable = false;
};

/// By path inside the zip.
using ZipEntries = std::map<std::string, ZipEntry>;

/// Makes or replaces `zip` atomically, with every entry under `folder`. Equal entries give equal bytes.
void writeZip(const fs::path& zip, const std::string& folder, const ZipEntries& entries);

}  // namespace judge::authoring
