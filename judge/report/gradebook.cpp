#include "report/gradebook.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "report/wording.hpp"

namespace judge::report {
namespace {

/// With a decimal point or comma. None for "1,000", which has two readings.
std::optional<double> sheetNumber(const std::string& text) {
  const std::size_t mark = text.find_last_of(".,");
  if (mark == std::string::npos) return parseNumber(text);
  const std::string whole = replaced(text.substr(0, mark), text[mark] == '.' ? "," : ".", "");
  if (whole.size() == mark && text.size() - mark == 4) return std::nullopt;
  return parseNumber(whole + "." + text.substr(mark + 1));
}

/// As both sites read it.
SheetStyle styleForUpload(const SheetStyle& saved) {
  return {.separator = saved.separator == ';' ? ';' : ',',
          .encoding = {.bom = saved.encoding.bom || saved.encoding.name != "UTF-8"},
          .lineEnd = saved.lineEnd == "\n" ? "\n" : "\r\n"};
}

}  // namespace

Gradebook::Gradebook(const fs::path& file, const std::string& column, const ClassOutline& outline)
    : layout_(readGradebookLayout(file, column, outline)), match_(matchStudents(layout_, outline)) {
  if (match_.studentOfRow.empty()) {
    throw OperatorError("{}: no student of the class has a row there ({})", layout_.file,
                        match_.doubts.empty() ? "the class is empty" : match_.doubts.front());
  }
  for (const auto& [row, student] : match_.studentOfRow) {
    for (const GradebookLayout::Target& target : layout_.targets) maximumAt(row, target.column);
  }
}

std::pair<std::string, int> Gradebook::maximumCell(std::size_t row, std::size_t column) const {
  if (!layout_.maximumRow && !layout_.maximumColumn) return {};
  const SheetRow& source = layout_.sheet.rows[layout_.maximumRow.value_or(row)];
  return {foldedText(source.at(layout_.maximumRow ? column : *layout_.maximumColumn)), source.line};
}

std::optional<double> Gradebook::maximumAt(std::size_t row, std::size_t column) const {
  const auto [text, line] = maximumCell(row, column);
  // An assignment in Canvas may have no points, but Moodle gives the maximum in every row.
  if (text.empty() && !layout_.maximumColumn) return std::nullopt;
  const std::optional<double> maximum = sheetNumber(text);
  if (!maximum || *maximum < 0) {
    throw OperatorError("{}:{}: cannot read '{}' as the maximum of '{}'; write it like 100 or 12.5",
                        layout_.file, line, printableLine(text), printableLine(layout_.headingOf(column)));
  }
  return *maximum > 0 ? maximum : std::nullopt;
}

std::string Gradebook::markText(double mark, std::size_t row, std::size_t column) const {
  // Moodle reads only the decimal mark of the teacher's language, which the maximum shows.
  const std::string maximum = maximumCell(row, column).first;
  const std::size_t at = maximum.find_last_of(".,");
  const bool comma = at == std::string::npos ? layout_.sheet.style.separator == ';' : maximum[at] == ',';
  return replaced(decimalText(mark), ".", comma ? "," : ".");
}

std::string Gradebook::fillColumn(const GradebookLayout::Target& target, const ClassResults& results,
                                  Sheet& sheet, std::vector<std::string>& leftOver) const {
  const std::string heading = layout_.headingOf(target.column);
  const auto possible =
      target.problem ? results.outline().problems[*target.problem].maxScore : results.maxTotal();
  std::size_t count = 0;
  std::size_t changed = 0;
  std::string scaling;
  for (const auto& [row, student] : match_.studentOfRow) {
    auto mark = target.problem ? results.row(student)[*target.problem].score : results.totalOf(student);
    const std::string old = sheet.rows[row].at(target.column);
    if (const bool excused = lowerAscii(old) == "ex"; !mark || excused) {
      leftOver.push_back(fmt::format("{}, {}: {}", results.outline().students[student].key, heading,
                                     excused ? "excused" : "a judge error left no score"));
      continue;
    }
    if (const auto maximum = maximumAt(row, target.column);
        maximum && possible > 0.0 && maximum != possible) {
      *mark *= *maximum / *possible;
      scaling = fmt::format(", scaled from {} to {} points", decimalText(*possible), decimalText(*maximum));
    }
    std::vector<std::string>& cells = sheet.rows[row].cells;
    cells.resize(std::max(cells.size(), sheet.rows.front().cells.size()));
    cells[target.column] = markText(*mark, row, target.column);
    ++count;
    if (sheetNumber(old) && sheetNumber(old) != sheetNumber(cells[target.column])) ++changed;
  }
  return fmt::format("{} in '{}'{}{}", counted(count, "mark"), heading, scaling,
                     changed == 0 ? "" : ", changing " + counted(changed, "earlier mark"));
}

Gradebook::Filled Gradebook::fill(const ClassResults& results) const {
  Sheet sheet{layout_.sheet.rows, styleForUpload(layout_.sheet.style)};
  std::vector<std::string> leftOver = match_.doubts;
  std::vector<std::string> places;
  places.reserve(layout_.targets.size());
  for (const GradebookLayout::Target& target : layout_.targets)
    places.push_back(fillColumn(target, results, sheet, leftOver));
  for (const std::size_t row : layout_.studentRows) {
    if (match_.studentOfRow.contains(row)) continue;
    const std::string name = layout_.nameAt(row);
    leftOver.push_back(fmt::format("line {}, {}: no work was found for this row", sheet.rows[row].line,
                                   name.empty() ? sheet.rows[row].at(0) : name));
  }
  return {formatSheet(sheet), printableLine(joined(places, "; ")), leftOver};
}

}  // namespace judge::report
