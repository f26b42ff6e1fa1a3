#pragma once

#include "base/files.hpp"

namespace judge::statement {

/// Markdown with tables, footnotes and TeX between dollar signs, as HTML that loads and runs nothing.
/// Pictures come from the folder of `file`. What it has to leave out is added to `warnings`. A text that
/// takes over 2 s of CPU time or 512 MiB to convert is an OperatorError.
std::string markdownHtml(const std::string& markdown, const fs::path& file,
                         std::vector<std::string>& warnings);

}  // namespace judge::statement
