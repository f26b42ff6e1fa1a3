#pragma once

#include "base/files.hpp"

namespace judge::statement {

/// Markdown with tables, footnotes and TeX between dollar signs, as HTML that loads and runs nothing.
/// Pictures come from the folder of `file`. What it has to leave out is added to `warnings`.
std::string markdownHtml(const std::string& markdown, const fs::path& file,
                         std::vector<std::string>& warnings);

}  // namespace judge::statement
