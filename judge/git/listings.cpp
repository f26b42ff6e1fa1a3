#include "git/listings.hpp"

#include <algorithm>
#include <charconv>

#include "base/text.hpp"

namespace judge::git {
namespace {

constexpr std::int64_t kLatestSeconds = 32'503'680'000;  ///< The year 3000.

template <class Number>
Number numberIn(std::string_view text) {
  Number number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

}  // namespace

Commit commitIn(const std::string& line) {
  const std::size_t comma = line.find(',');
  const std::vector<std::string> ids = splitWords(line.substr(0, comma));
  std::vector<std::string> date = splitWords(line.substr(comma + 1));
  if (ids.size() < 2) throw JudgeError("git lists a commit that cannot be read");
  date.resize(2);
  const int zone = std::clamp(numberIn<int>(replaced(date[1], "+", "")), -1200, 1400);
  return {ids[0],
          ids[1],
          {ids.begin() + 2, ids.end()},
          std::clamp<std::int64_t>(numberIn<std::int64_t>(date[0]), 0, kLatestSeconds),
          (zone / 100 * 60 + zone % 100) * 60};
}

TreeEntry treeEntryIn(const std::string& record) {
  const std::size_t tab = record.find('\t');
  const std::vector<std::string> words = splitWords(record.substr(0, tab));
  const std::optional<double> bytes = words.size() != 4 ? std::nullopt
                                      : words[3] == "-" ? 0.0
                                                        : parseNumber(words[3]);
  if (!bytes) throw JudgeError("lacks some of its files, as a partial clone does");
  TreeEntry entry{words[0], words[2], static_cast<std::int64_t>(std::clamp(*bytes, 0.0, 1e15)),
                  record.substr(tab + 1)};
  const auto leadsOut = [](const fs::path& part) { return part.empty() || part == "." || part == ".."; };
  if (!entry.path.is_relative() || std::any_of(entry.path.begin(), entry.path.end(), leadsOut))
    throw JudgeError("has a path that leads out of its folder, '{}'",
                     shortened(printableLine(entry.path.native()), 100));
  return entry;
}

}  // namespace judge::git
