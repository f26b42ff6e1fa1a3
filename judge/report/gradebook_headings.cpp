#include "report/gradebook_headings.hpp"

#include <algorithm>

#include "base/data.hpp"
#include "base/text.hpp"
#include "base/yaml.hpp"

namespace judge::report {
namespace {

/// Without letter case, spaces or underscores.
std::string headingKey(std::string_view heading) {
  return joined(splitWords(replaced(foldedText(heading), "_", " ")), "");
}

}  // namespace

std::optional<std::string> canvasTitle(const std::string& written) {
  const std::string heading = foldedText(written);
  const std::size_t open = heading.find_last_not_of("0123456789", heading.size() - 2);
  if (!heading.ends_with(')') || open == std::string::npos || heading[open] != '(' ||
      open + 2 == heading.size())
    return {};
  return heading.substr(0, open);
}

std::vector<std::size_t> columnsTitled(const SheetRow& row, const std::string& title) {
  std::vector<std::size_t> columns;
  const std::string wanted = headingKey(title);
  for (std::size_t i = 0; i < row.cells.size() && !wanted.empty(); ++i) {
    if (headingKey(row.at(i)) == wanted || headingKey(canvasTitle(row.at(i)).value_or("")) == wanted)
      columns.push_back(i);
  }
  return columns;
}

std::vector<std::size_t> columnsOfKind(const SheetRow& row, const std::string& kind) {
  static const Yaml kHeadings = Yaml::parse(dataFile("report/gradebook.yaml"), "gradebook.yaml");
  std::vector<std::string> keys;
  keys.reserve(row.cells.size());
  for (const std::string& cell : row.cells) keys.push_back(headingKey(cell));
  std::vector<std::size_t> columns;
  for (const std::string& known : kHeadings[kind].texts()) {
    const auto found = std::ranges::find(keys, headingKey(known));
    if (found != keys.end()) columns.push_back(found - keys.begin());
  }
  return columns;
}

}  // namespace judge::report
