#include "report/gradebook_index.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace judge::report {

std::string idKey(std::string_view id) {
  std::string key = foldedText(trimmed(id));
  if (key.ends_with(".0") && parseNumber(key)) key.resize(key.size() - 2);
  if (!key.empty()) key.erase(0, std::min(key.find_first_not_of('0'), key.size() - 1));
  return key;
}

std::string nameKey(const std::string& name) {
  std::string spaced = foldedText(name);
  std::ranges::replace_if(
      spaced, [](char c) { return c == ',' || c == '.' || c == '-' || c == '_'; }, ' ');
  std::vector<std::string> words = splitWords(spaced);
  std::ranges::sort(words);
  return joined(words, " ");
}

RowIndex rowsById(const GradebookLayout& layout, std::size_t column) {
  RowIndex index;
  for (const std::size_t row : layout.studentRows) {
    const std::string cell = layout.sheet.rows[row].at(column);
    if (cell.empty()) continue;
    index[idKey(cell)].push_back(row);
    const std::size_t number = cell.find_last_not_of("0123456789") + 1;
    if (const std::size_t at = cell.find('@'); at != std::string::npos && at > 0) {
      index[idKey(cell.substr(0, at))].push_back(row);
    } else if (column == layout.participantColumn && number > 0 && number < cell.size()) {
      index[idKey(cell.substr(number))].push_back(row);
    }
  }
  return index;
}

RowIndex rowsByName(const GradebookLayout& layout) {
  RowIndex index;
  for (const std::size_t row : layout.studentRows) index[nameKey(layout.nameAt(row))].push_back(row);
  index.erase("");
  return index;
}

RowIndex rowsByTeam(const GradebookLayout& layout) {
  RowIndex index;
  if (!layout.teamColumn) return index;
  for (const std::size_t row : layout.studentRows)
    index[nameKey(layout.sheet.rows[row].at(*layout.teamColumn))].push_back(row);
  index.erase("");
  return index;
}

}  // namespace judge::report
