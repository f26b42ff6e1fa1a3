#include "source/cells.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/files.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"

namespace judge::source {
namespace {

constexpr std::string_view kCellHeadingStart = "# %% [cell ";

/// 0 if the line is no heading.
int numberInHeading(std::string_view line) {
  if (!line.starts_with(kCellHeadingStart)) return 0;
  int number = 0;
  std::from_chars(line.data() + kCellHeadingStart.size(), line.data() + line.size(), number);
  return std::max(0, number);
}

}  // namespace

bool isNotebookName(const std::string& name) {
  return lowerAscii(extensionOf(name)) == kNotebookExtension;
}

std::string moduleNameOf(const std::string& name) {
  return isNotebookName(name) ? name.substr(0, name.size() - kNotebookExtension.size()) + ".py" : name;
}

bool holdsCells(const SourceFile& file) {
  return isNotebookName(file.name) && (file.text.empty() || isCellHeading(file.text));
}

std::string cellText(int number, const std::string& code) {
  // A line of the student's must not pass for a heading.
  const std::string lines = replaced("\n" + code, fmt::format("\n{}", kCellHeadingStart), "\n# %%  [cell ");
  return fmt::format("{}{}]{}{}", kCellHeadingStart, number, lines, lines.ends_with('\n') ? "" : "\n");
}

bool isCellHeading(std::string_view line) {
  return numberInHeading(line) > 0;
}

std::vector<Cell> cellsOf(std::string_view script) {
  std::vector<Cell> cells;
  if (!isCellHeading(script)) return cells;
  for (int line = 1; !script.empty(); ++line) {
    const std::string_view text = script.substr(0, std::min(script.find('\n'), script.size() - 1) + 1);
    script.remove_prefix(text.size());
    if (const int number = numberInHeading(text); number > 0) {
      cells.push_back({number, line, text, script.substr(0, 0)});
    } else {
      cells.back().code = {cells.back().code.data(), cells.back().code.size() + text.size()};
    }
  }
  return cells;
}

Place placeIn(const SourceFile& file, int line) {
  return placeIn(file.name, holdsCells(file) ? cellsOf(file.text) : std::vector<Cell>(), line);
}

Place placeIn(const std::string& name, const std::vector<Cell>& cells, int line) {
  const auto next = std::ranges::upper_bound(cells, line, {}, &Cell::headingLine);
  if (next == cells.begin()) return {name, line};
  return {name, line, next[-1].number, std::max(1, line - next[-1].headingLine)};
}

std::string withCellPlaces(std::string text, const SourceFiles& files) {
  for (const SourceFile& file : files) {
    if (text.empty() || !holdsCells(file)) continue;
    const std::string stem = file.name.substr(0, file.name.size() - kNotebookExtension.size());
    if (!contains(text, stem)) continue;
    const Pattern named(fmt::format(
        R"re((?<![\w./-])(?:/(?!usr/)[^\s"]*/)?\Q{}\E\.(?:py|(?i:ipynb))("?)(?:, line |:)(\d{{1,9}}))re",
        replaced(stem, R"(\E)", R"(\E\\E\Q)")));
    // That is how an ImportError names a module.
    text = replaced(std::move(text), "(" + moduleNameOf(file.name) + ")", "(" + file.name + ")");
    const std::vector<Cell> cells = cellsOf(file.text);
    const auto lines = std::ranges::count(file.text, '\n');
    text = named.replaceAll(text, [&](const Pattern::Groups& groups) {
      const Place place = placeIn(file.name, cells, std::stoi(groups[2]));
      if (place.cell == 0 || place.line > lines) return groups[0];
      return fmt::format("{}{}, cell {}, line {}", file.name, groups[1], place.cell, place.cellLine);
    });
  }
  return text;
}

}  // namespace judge::source
