#include "report/grades_csv.hpp"

#include <algorithm>

#include "base/csv.hpp"
#include "base/text.hpp"
#include "report/marks.hpp"
#include "report/wording.hpp"

namespace judge::report {
namespace {

constexpr int kGradeDecimals = 4;
constexpr std::size_t kLongestPlainNumber = 11;  // Excel shows a longer one as 1.2E+11.

bool startsFormula(std::string_view text) {
  static constexpr std::array<std::string_view, 8> kSigns{"=", "+", "-", "@", "＝", "＋", "－", "＠"};
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \"")));
  return std::ranges::any_of(kSigns, [&](std::string_view sign) { return text.starts_with(sign); });
}

bool changesIfReadAsNumber(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789";
  if (text.find_first_of(kDigits) != 0 || text.find_first_not_of("0123456789.,-/:eE% ") != std::string::npos)
    return false;
  return text.starts_with('0') || text.size() > kLongestPlainNumber ||
         text.find_first_not_of(kDigits) != std::string::npos;
}

std::string pointsCell(std::optional<double> points) {
  return points ? decimalText(*points, kGradeDecimals) : "";
}

std::string notesCell(const ClassResults& results, std::size_t student) {
  std::vector<std::string> notes;
  for (std::size_t problem = 0; problem < results.problemCount(); ++problem) {
    const Result verdict = results.row(student)[problem].verdict;
    if (verdict != Result::JE && verdict != Result::Missing) continue;
    notes.push_back(results.outline().problems[problem].name + ": " + std::string(meaningOf(verdict)));
  }
  if (!results.marks().empty()) {
    const Mark& mark = results.marks()[student];
    for (const MarkItem& item : mark.items) {
      if (item.by == MarkItem::By::Override) notes.push_back(item.item + ": override");
      if (item.by == MarkItem::By::Manual && !item.points && !mark.isExcused)
        notes.push_back(item.item + ": not marked yet");
    }
    notes.push_back(mark.isExcused ? "excused" : latenessText(mark));
    std::erase(notes, "");
  }
  for (const auto& entry : results.unmatchedOf(results.outline().students[student].key)) {
    notes.push_back("not graded: " + unmatchedText(entry));
  }
  return spreadsheetText(joined(notes, ". "));
}

/// The headings between the id and the total.
std::vector<std::string> partHeadings(const ClassResults& results) {
  std::vector<std::string> headings;
  if (results.marks().empty()) {
    for (const auto& problem : results.outline().problems) headings.push_back(spreadsheetText(problem.name));
  } else {
    for (const MarkItem& item : results.marks().front().items) headings.push_back(spreadsheetText(item.item));
    headings.insert(headings.end(), {"late_days", "late_penalty"});
  }
  return headings;
}

void addParts(std::vector<std::string>& cells, const ClassResults& results, std::size_t student) {
  if (results.marks().empty()) {
    for (const ResultCell& cell : results.row(student)) cells.push_back(pointsCell(cell.score));
  } else {
    const Mark& mark = results.marks()[student];
    for (const MarkItem& item : mark.items) cells.push_back(pointsCell(item.points));
    cells.insert(cells.end(), {std::to_string(mark.lateDays), pointsCell(mark.latePenalty)});
  }
}

}  // namespace

std::string spreadsheetText(std::string_view text) {
  const std::string line = printableLine(text);
  std::string safe;
  for (std::size_t i = 0; i < line.size(); ++i) {
    // Where the list separator is a semicolon, Excel starts a new cell after each one.
    const bool startsCell = i == 0 || line[i - 1] == ';';
    if (startsCell && startsFormula(std::string_view(line).substr(i))) safe += '\'';
    safe += line[i];
  }
  // Quotes do not keep "007" as text, and a tab after it does without showing.
  return changesIfReadAsNumber(safe) ? safe + '\t' : safe;
}

std::string gradesCsv(const ClassResults& results) {
  Sheet sheet;
  sheet.style.encoding.bom = true;
  std::vector<std::string> heading = partHeadings(results);
  heading.insert(heading.begin(), {"student", "name", "id"});
  heading.insert(heading.end(), {"total", "notes"});
  sheet.rows.push_back({heading});

  for (std::size_t i = 0; i < results.studentCount(); ++i) {
    const auto& student = results.outline().students[i];
    std::vector<std::string> cells{spreadsheetText(student.key), spreadsheetText(student.name),
                                   spreadsheetText(student.id)};
    addParts(cells, results, i);
    cells.insert(cells.end(), {pointsCell(results.totalOf(i)), notesCell(results, i)});
    sheet.rows.push_back({std::move(cells)});
  }
  for (const auto& entry : results.unmatchedOf("")) {
    std::vector<std::string> cells(heading.size());
    cells.back() = spreadsheetText("not graded: " + unmatchedText(entry));
    sheet.rows.push_back({std::move(cells)});
  }
  return formatSheet(sheet);
}

}  // namespace judge::report
