#include "report/gradebook_layout.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "report/gradebook_headings.hpp"

namespace judge::report {
namespace {

constexpr std::size_t kRowsToSearchForHeading = 50;

std::optional<std::size_t> firstColumnOfKind(const SheetRow& heading, const std::string& kind) {
  const std::vector<std::size_t> columns = columnsOfKind(heading, kind);
  return columns.empty() ? std::nullopt : std::optional(columns.front());
}

/// Course sites refuse a title above the heading, and blank rows.
void keepTableOnly(GradebookLayout& layout, const std::string& column) {
  std::vector<SheetRow>& rows = layout.sheet.rows;
  std::erase_if(rows, [](const SheetRow& row) { return row.isBlank(); });
  std::size_t heading = 0;
  std::size_t mostKnown = 0;
  for (std::size_t i = 0; i < std::min(rows.size(), kRowsToSearchForHeading); ++i) {
    if (std::ranges::count_if(rows[i].cells, [](const auto& cell) { return !trimmed(cell).empty(); }) < 2)
      continue;
    std::size_t known = columnsTitled(rows[i], column).size();
    for (const char* kind : {"id", "name", "name_part", "grade"})
      known += columnsOfKind(rows[i], kind).size();
    if (known <= mostKnown) continue;
    mostKnown = known;
    heading = i;
  }
  if (mostKnown == 0) {
    throw OperatorError(
        "{}: no row has headings such as Student, ID or Identifier; give the sheet that the course site "
        "exports, and --gradebook-column if it is in another language",
        layout.file);
  }
  rows.erase(rows.begin(), rows.begin() + heading);
}

void findStudentRows(GradebookLayout& layout) {
  const std::vector<SheetRow>& rows = layout.sheet.rows;
  for (std::size_t i = 1; i < rows.size(); ++i) {
    const auto isFilled = [&](std::size_t column) { return !rows[i].at(column).empty(); };
    if (std::ranges::any_of(
            rows[i].cells, [](const auto& cell) { return lowerAscii(trimmed(cell)) == "points possible"; })) {
      layout.maximumRow = i;
    } else if (std::ranges::any_of(layout.idColumns, isFilled) ||
               std::ranges::any_of(layout.nameColumns, isFilled)) {
      layout.studentRows.push_back(i);
    }
  }
}

[[noreturn]] void askForColumn(const GradebookLayout& layout, const std::string& cause,
                               const std::vector<std::size_t>& choices = {}) {
  const SheetRow& heading = layout.sheet.rows.front();
  std::vector<std::string> names;
  for (std::size_t i = 0; i < heading.cells.size(); ++i) {
    if (choices.empty() || std::ranges::count(choices, i) > 0) names.push_back("'" + heading.at(i) + "'");
  }
  throw OperatorError("{}:{}: {}; give --gradebook-column one of {}", layout.file, heading.line, cause,
                      printableLine(shortened(joined(names, ", "), 1000)));
}

std::vector<GradebookLayout::Target> findTargets(const GradebookLayout& layout, const std::string& column,
                                                 const ClassOutline& outline) {
  const SheetRow& heading = layout.sheet.rows.front();
  if (!column.empty()) {
    const std::vector<std::size_t> named = columnsTitled(heading, column);
    if (named.size() != 1)
      askForColumn(layout, fmt::format("{} columns are called '{}'", named.size(), column), named);
    return {{named.front()}};
  }
  std::vector<GradebookLayout::Target> targets;
  for (std::size_t problem = 0; problem < outline.problems.size(); ++problem) {
    const std::vector<std::size_t> named = columnsTitled(heading, outline.problems[problem].name);
    if (named.size() == 1) targets.push_back({named.front(), problem});
  }
  if (targets.size() == outline.problems.size()) return targets;
  if (!targets.empty()) askForColumn(layout, "only some of the problems have a column of their own");

  std::vector<std::size_t> choices = columnsOfKind(heading, "grade");
  for (std::size_t i = 0; i < heading.cells.size(); ++i) {
    if (canvasTitle(heading.at(i))) choices.push_back(i);
  }
  if (choices.size() != 1) askForColumn(layout, "cannot tell which column takes the marks", choices);
  return {{choices.front()}};
}

}  // namespace

std::string GradebookLayout::nameAt(std::size_t row) const {
  std::string name;
  for (const std::size_t column : nameColumns) name += " " + sheet.rows[row].at(column);
  return std::string(trimmed(name));
}

GradebookLayout readGradebookLayout(const fs::path& file, const std::string& column,
                                    const ClassOutline& outline) {
  GradebookLayout layout{.file = file.string(), .sheet = readSheet(file)};
  keepTableOnly(layout, column);
  const SheetRow& heading = layout.sheet.rows.front();
  layout.idColumns = columnsOfKind(heading, "id");
  layout.participantColumn = firstColumnOfKind(heading, "participant").value_or(0);
  if (std::ranges::count(layout.idColumns, layout.participantColumn) == 0)
    layout.idColumns.push_back(layout.participantColumn);
  layout.nameColumns = columnsOfKind(heading, "name");
  layout.nameColumns.resize(std::min<std::size_t>(layout.nameColumns.size(), 1));
  if (layout.nameColumns.empty()) layout.nameColumns = columnsOfKind(heading, "name_part");
  layout.maximumColumn = firstColumnOfKind(heading, "maximum");
  layout.teamColumn = firstColumnOfKind(heading, "team");
  if (!layout.maximumColumn && firstColumnOfKind(heading, "scale")) {
    throw OperatorError(
        "{}:{}: this assignment is graded on a scale of words; set it to points, and export it again",
        layout.file, heading.line);
  }
  findStudentRows(layout);
  layout.targets = findTargets(layout, column, outline);
  for (const GradebookLayout::Target& target : layout.targets) {
    if (std::ranges::count(layout.idColumns, target.column) +
            std::ranges::count(layout.nameColumns, target.column) ==
        0)
      continue;
    throw OperatorError("{}:{}: the column '{}' names the students; give --gradebook-column another",
                        layout.file, heading.line, printableLine(heading.at(target.column)));
  }
  return layout;
}

}  // namespace judge::report
