#include <fmt/core.h>

#include "base/text.hpp"
#include "report/terminal.hpp"
#include "report/wording.hpp"

namespace judge::report {
namespace {

/// The verdict, and the score aligned to the right.
std::string alignedCell(const ResultCell& cell, std::size_t scoreWidth) {
  if (!cell.score || cell.verdict == Result::Missing) return std::string(nameOf(cell.verdict));
  return fmt::format("{:<3} {:>{}}", nameOf(cell.verdict), decimalText(*cell.score), scoreWidth);
}

}  // namespace

std::string classTable(const ClassResults& results, const Palette& palette) {
  std::size_t scoreWidth = 1;
  for (const ResultCell& cell : results.cells()) {
    scoreWidth = std::max(scoreWidth, decimalText(cell.score.value_or(0)).size());
  }
  TextTable table;
  std::vector<TextTable::Cell> heading{{"student"}};
  for (const auto& problem : results.outline().problems) heading.push_back({printableLine(problem.name)});
  heading.push_back({.text = "total", .align = TextTable::Align::Right});
  table.addRow(heading);
  for (std::size_t student = 0; student < results.studentCount(); ++student) {
    std::vector<TextTable::Cell> row{{printableLine(results.outline().students[student].key)}};
    for (const ResultCell& cell : results.row(student))
      row.push_back({alignedCell(cell, scoreWidth), cell.verdict});
    row.push_back({.text = totalText(results.totalOf(student)), .align = TextTable::Align::Right});
    table.addRow(std::move(row));
  }
  return table.text(palette);
}

std::string listText(const std::string& title, const std::vector<std::string>& items) {
  std::string text = title + "\n";
  for (const std::string& item : items) text += "  " + printableLine(item) + "\n";
  return text;
}

}  // namespace judge::report
