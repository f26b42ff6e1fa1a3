#pragma once

#include <map>

#include "base/files.hpp"
#include "report/class_results.hpp"

namespace judge::report {

/// The document of schemas/summary.schema.json.
std::string summaryToJson(const ClassResults& results);

/// The same without its results. It loses nothing.
std::string outlineToJson(const ClassOutline& outline);

/// Reads either document. Anything else is an OperatorError that names `file`.
ClassOutline outlineFromJson(std::string_view text, const std::string& file);

/// By student and problem.
using EarlierResults = std::map<std::pair<std::string, std::string>, ResultCell>;

/// The results in a summary.json of at most 256 MiB and 16 levels.
EarlierResults readEarlierResults(const fs::path& file);

}  // namespace judge::report
