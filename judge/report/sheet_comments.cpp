#include "report/sheet_comments.hpp"

#include <algorithm>

#include "base/pattern.hpp"
#include "base/text.hpp"
#include "report/grades_csv.hpp"
#include "report/marks.hpp"

namespace judge::report {
namespace {

std::string wordsOfComment(std::string cell) {
  for (const auto& [from, to] :
       {std::pair("<br>", ""), {"&lt;", "<"}, {"&gt;", ">"}, {"&#92;", "\\"}, {"&amp;", "&"}, {"\u00a0", ""}})
    cell = replaced(cell, from, to);
  return joined(splitWords(cell.substr(cell.starts_with('\'') ? 1 : 0)), "");
}

/// The words before and after the sentence on lateness, which is our last.
std::pair<std::string, std::string> aroundLateness(const std::string& cell) {
  static const Pattern lateness(
      R"([0-9]+days?late\(handedin[-0-9:]+,due[-0-9:]+\):(?:[0-9]+freelatedays?used,)?)"
      R"([0-9.]+%off(?:,asitispastthelastday)?)");
  const std::string words = wordsOfComment(cell);
  const auto match = lateness.find(words);
  if (!match) return {words, ""};
  return {words.substr(0, match->begin), words.substr(match->end)};
}

}  // namespace

std::string commentCell(const Mark& mark) {
  const std::string html = escapedHtml(joined(commentLines(mark), "\n"));
  return spreadsheetText(replaced(replaced(html, "\n", "<br>"), "\t", " "));
}

bool isSameComment(const std::string& one, const std::string& other) {
  return wordsOfComment(one) == wordsOfComment(other);
}

bool isOwnComment(const std::string& cell, const Mark& mark) {
  // What is left of a paragraph from Moodle's editor, even of one that holds only a picture or a recording.
  static const Pattern paragraphEnd(R"((?<! ) {3}(?! )| {3}\z)");
  const bool isEdited = paragraphEnd.find(cell).has_value();
  if (wordsOfComment(cell).empty()) return !isEdited;
  const auto [before, after] = aroundLateness(cell);
  const std::string current = aroundLateness(commentCell(mark)).first;
  if (!after.empty()) return false;
  if (before.empty() || before == current) return true;
  if (isEdited || (!current.empty() && before.starts_with(current))) return false;
  return std::ranges::any_of(mark.items, [&start = before](const MarkItem& item) {
    return start.starts_with(wordsOfComment(item.item + ":"));
  });
}

}  // namespace judge::report
