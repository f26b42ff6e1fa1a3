#pragma once

#include "report/checks.hpp"

namespace judge::report {

/// One line that Markdown shows as it is: no markup, HTML, link or mention.
std::string markdownText(std::string_view text);

/// summary.md. What needs attention comes first, since CI may cut the end off.
std::string classMarkdown(const ClassResults& results, const std::vector<CheckOutcome>& checks);

std::string verdictMarkdown(const Verdict& verdict);

}  // namespace judge::report
