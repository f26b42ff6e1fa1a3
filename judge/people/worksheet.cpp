#include "people/worksheet.hpp"

#include <algorithm>

#include "base/pattern.hpp"
#include "base/text.hpp"
#include "base/words.hpp"
#include "people/roster.hpp"

namespace judge::people {
namespace {

constexpr std::string_view kDueHeadings = "duedate fälligkeitsdatum abgabetermin abgabeende";
constexpr std::string_view kUnlockedHeadings = "gradecanbechanged bewertungkanngeändertwerden";

WorksheetRow::Status statusIn(const std::string& cell) {
  using enum WorksheetRow::Status;
  const std::string words = squashed(cell);
  if (words.starts_with("submitted") || words.starts_with("zurbewertung")) return Submitted;
  if (words.starts_with("draft") || words.starts_with("entwurf")) return Draft;
  return words.starts_with("reopened") || words.starts_with("erneutgeöffnet") ? Reopened : Other;
}

/// It is the last part of the status.
std::string extensionIn(const std::string& status) {
  static const Pattern granted(R"((?i)(?:extension granted|verlänger)[^:]*:\s*(.+))");
  const auto match = granted.find(status);
  return match ? match->groups[1] : "";
}

}  // namespace

Worksheet worksheetIn(const Sheet& table) {
  const auto column = [&](std::string_view headings) {
    return columnHeaded(table.rows.front(), headings).value_or(std::string::npos);
  };
  const std::size_t status = column("status");
  const std::size_t due = column(kDueHeadings);
  const std::size_t marked = column(kMarkedHeadings);
  const std::size_t grade = column(kGradeHeadings);
  const std::size_t maximum = column(kMaximumHeadings);
  const std::size_t unlocked = column(kUnlockedHeadings);
  Worksheet sheet{listIn(table, true)};
  for (const Listed& person : sheet.list.people) {
    WorksheetRow& said = sheet.rows.emplace_back();
    if (person.participant.empty()) continue;
    const SheetRow& row = table.rows[person.row];
    const auto timeAt = [&](std::size_t at) { return row.at(at) == "-" ? "" : printableLine(row.at(at)); };
    said = {.status = statusIn(row.at(status)),
            .due = timeAt(due),
            .extension = printableLine(extensionIn(row.at(status))),
            .marked = timeAt(marked),
            .isLocked = isOneOf(squashed(row.at(unlocked)), {"no", "nein"})};
    const std::optional<double> points = sheetNumber(row.at(grade));
    const std::optional<double> most = sheetNumber(row.at(maximum));
    if (points && most && *most > 0) said.share = *points / *most;
  }
  return sheet;
}

std::optional<Worksheet> readWorksheet(const fs::path& file, const std::string& encoding) {
  // A pipe has given all that it had.
  if (!fs::is_regular_file(file)) return std::nullopt;
  const Sheet table = readRosterTable(file, encoding);
  if (table.rows.empty() || !columnHeaded(table.rows.front(), "identifier id")) return std::nullopt;
  Worksheet sheet = worksheetIn(table);
  if (std::ranges::all_of(sheet.list.people, &std::string::empty, &Listed::participant)) return std::nullopt;
  return sheet;
}

}  // namespace judge::people
