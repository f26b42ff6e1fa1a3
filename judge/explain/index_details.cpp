#include "explain/index_details.hpp"

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "source/code_view.hpp"

namespace judge::explain {
namespace {

/// `dist[r]` and `c`, of `dist[r][c]`.
struct Subscript {
  std::string array;
  std::string index;
};

/// The place of the bracket that the one at `close` closes.
std::optional<std::size_t> openingOf(const std::string& code, std::size_t close) {
  int depth = 0;
  for (std::size_t at = close + 1; at-- > 0;) {
    if (code[at] == ']') ++depth;
    if (code[at] == '[' && --depth == 0) return at;
  }
  return std::nullopt;
}

/// GCC's column is that of the opening bracket in C, and of the closing one in C++.
std::optional<Subscript> subscriptAt(const std::string& code, int column) {
  if (column < 1 || column > std::ssize(code)) return std::nullopt;
  const std::size_t at = column - 1;
  std::size_t close = at;
  while (code[at] == '[' && close < code.size() && (code[close] != ']' || openingOf(code, close) != at))
    ++close;
  if (code[close] != ']') return std::nullopt;
  const std::optional<std::size_t> open = openingOf(code, close);
  std::optional<std::size_t> first = open;
  while (first && *first > 0 && code[*first - 1] == ']') first = openingOf(code, *first - 1);
  if (!first) return std::nullopt;
  std::size_t start = *first;
  while (start > 0 && source::isIdentifierByte(code[start - 1])) --start;
  if (start == *first) return std::nullopt;
  return Subscript{code.substr(start, *open - start),
                   std::string(trimmed(code.substr(*open + 1, close - *open - 1)))};
}

/// The line of a comparison of `name` that closely follows the access, if none comes just before it.
std::optional<int> lateCheckOf(const std::string& name, const SourcePlace& place, const OwnSources& sources) {
  constexpr int kNearLines = 2;
  static const Pattern identifier(R"(\A[A-Za-z_]\w*\z)");
  static const Pattern loop(R"(\b(for|while)\b)");
  if (!identifier.find(name)) return std::nullopt;
  const Pattern comparison(fmt::format(R"((?<![\w.]){0}\s*[<>](?![<>])|(?<![<>-])[<>]=?\s*{0}\b)", name));
  const std::string code = sources.codeAt(place.file, place.line);
  std::string before = code.substr(0, place.column);
  for (int back = 1; back <= kNearLines; ++back)
    before += " " + sources.codeAt(place.file, place.line - back);
  if (comparison.find(before)) return std::nullopt;
  for (int line = place.line; line <= place.line + kNearLines; ++line) {
    const std::string after =
        line == place.line ? code.substr(place.column) : sources.codeAt(place.file, line);
    if (loop.find(after)) break;
    if (comparison.find(after)) return line;
  }
  return std::nullopt;
}

}  // namespace

void addIndexDetails(Finding& finding, const std::string& report, const OwnSources& sources) {
  static const Pattern numbers(
      R"((?:[Ii]ndex |__n \(which is )(-?\d{1,20})(?: out of bounds for (?:length (\d+)|type '[^\[\n]*\[(\d+)\])?)"
      R"(|\) >= this->size\(\) \(which is (\d+)))");
  const auto match = numbers.find(report);
  if (!match) return;
  const std::string& index = match->groups[1];
  const std::string size = match->groups[2] + match->groups[3] + match->groups[4];
  const SourcePlace& place = finding.place;
  const auto subscript = subscriptAt(sources.codeAt(place.file, place.line), place.column);
  const std::string access = fmt::format("{}[{}]", subscript ? subscript->array : "", index);
  addDetail(finding, subscript ? "index-of-array" : "index-value", {{"access", access}, {"index", index}});
  if (const auto check = subscript ? lateCheckOf(subscript->index, place, sources) : std::nullopt) {
    addDetail(finding, "late-check", {{"name", subscript->index}, {"check", std::to_string(*check)}});
  } else if (!size.empty()) {
    addDetail(finding, "index-range", {{"size", size}});
  }
}

}  // namespace judge::explain
