#pragma once

#include <nlohmann/json.hpp>

#include "base/files.hpp"

namespace judge::importers {

/// The keys and values of a grading.yaml, in the order in which they were set.
using Settings = nlohmann::ordered_json;

/// Writes `folder`/grading.yaml for a person to edit. Each text, which must be UTF-8, is read back as it was.
void writeGradingFile(const fs::path& folder, const Settings& settings);

}  // namespace judge::importers
