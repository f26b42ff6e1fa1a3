#include "report/markdown.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "report/marks.hpp"
#include "report/terminal.hpp"
#include "report/wording.hpp"

namespace judge::report {
namespace {

std::string markdownSection(std::string_view title, const std::vector<std::string>& items) {
  if (items.empty()) return "";
  std::string text = fmt::format("\n### {}\n\n", markdownText(title));
  for (const std::string& item : items) text += "- " + markdownText(item) + "\n";
  return text;
}

std::string markdownTable(const ClassResults& results) {
  std::string text = "\n";
  const auto rows = markRows(results);
  for (const auto& row : rows) {
    for (const TextTable::Cell& cell : row) text += "| " + markdownText(cell.text) + " ";
    text += "|\n";
    if (&row != &rows.front()) continue;
    for (const TextTable::Cell& cell : row)
      text += cell.align == TextTable::Align::Right ? "| ---: " : "| --- ";
    text += "|\n";
  }
  return text;
}

std::string lossSections(const ClassResults& results) {
  std::vector<std::string> failures;
  std::vector<std::string> deductions;
  for (std::size_t i = 0; i < results.cells().size(); ++i) {
    const ResultCell& cell = results.cells()[i];
    if (cell.verdict != Result::JE && !cell.cause.empty())
      failures.push_back(fmt::format("{}: {}, {}", results.labelAt(i), nameOf(cell.verdict), cell.cause));
    for (const std::string& text : cell.deductions) deductions.push_back(results.labelAt(i) + ": " + text);
  }
  return markdownSection("Not accepted", failures) + markdownSection("Deductions", deductions);
}

}  // namespace

std::string markdownText(std::string_view text) {
  constexpr std::string_view kEscaped = "\\`*_[]|~#$";
  // Addresses and mentions are found after escapes are read, so only a gap stops them.
  static const std::map<char, std::string> kEntities{
      {'<', "&lt;"}, {'>', "&gt;"}, {'&', "&amp;"}, {'@', "@&#8203;"}};
  std::string safe;
  for (const char c : printableLine(trimmed(text))) {
    const bool startsList =
        (safe.empty() && (c == '-' || c == '+')) ||
        ((c == '.' || c == ')') && safe.find_first_not_of("0123456789") == std::string::npos);
    const bool makesLink = (c == '/' && safe.ends_with(':')) || (c == '.' && safe.ends_with("www"));
    if (startsList || makesLink || kEscaped.find(c) != std::string::npos) safe += '\\';
    safe += kEntities.contains(c) ? kEntities.at(c) : std::string(1, c);
  }
  return safe;
}

std::string classMarkdown(const ClassResults& results, const std::vector<CheckOutcome>& checks) {
  std::string text =
      fmt::format("## Grading results{}\n\n{}.\n",
                  results.title().empty() ? "" : ": " + markdownText(results.title()), results.overview());
  for (const CheckOutcome& check : checks) {
    text += fmt::format("\n**{}** {}\n", check.passed ? "Passed:" : "Failed:", markdownText(check.headline));
    text += markdownSection("Marks that moved", check.details);
  }
  for (const ClassResults::Warning& warning : results.warnings())
    text += markdownSection(warning.title, warning.items);
  return text + markdownTable(results) + lossSections(results);
}

std::string verdictMarkdown(const Verdict& verdict) {
  std::string text = fmt::format("## {}: {}\n\n", markdownText(verdict.problem), headlineOf(verdict));
  // An indented block has no closing mark that the text could forge.
  for (const std::string& line : splitLines(verdictText(verdict, Palette()))) text += "    " + line + "\n";
  return text;
}

}  // namespace judge::report
