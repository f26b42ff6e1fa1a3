#include "base/text.hpp"

#include <fmt/core.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <charconv>
#include <cmath>
#include <numeric>

namespace judge::inline base {
namespace {

constexpr std::string_view kWhiteSpace = " \t\n\v\f\r";

bool isUnsafeCharacter(UChar32 c) {
  const bool reordersOrBreaks = (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
  return (c >= 0x80 && c < 0xa0) || reordersOrBreaks || c == 0xfffe || c == 0xffff;
}

std::size_t editDistance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t best = std::min({row[i] + 1, row[i - 1] + 1, diagonal + (letter != to[i - 1])});
      diagonal = std::exchange(row[i], best);
    }
  }
  return row.back();
}

}  // namespace

std::string printable(std::string_view bytes) {
  std::string text;
  text.reserve(bytes.size());
  const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
  for (std::size_t next = 0; next < bytes.size();) {
    const std::size_t start = next;
    UChar32 c = 0;
    U8_NEXT(data, next, bytes.size(), c);
    if (c >= ' ' && c <= '~') {
      text += static_cast<char>(c);
      continue;
    }
    if (c == '\r' && bytes.substr(next).starts_with('\n')) continue;
    if ((c < 0x20 && c != '\n' && c != '\t') || c == 0x7f) {
      for (std::size_t i = start; i < next; ++i) text += fmt::format("\\x{:02x}", data[i]);
    } else if (isUnsafeCharacter(c)) {
      text += fmt::format("\\u{:04x}", c);
    } else {
      text.append(bytes, start, next - start);
    }
  }
  return text;
}

std::string printableLine(std::string_view bytes) {
  return replaced(replaced(printable(bytes), "\n", "\\n"), "\t", "\\t");
}

std::string shortened(std::string_view bytes, std::size_t maxBytes) {
  if (bytes.size() <= maxBytes) return std::string(bytes);
  std::size_t end = maxBytes;
  while (end > 0 && maxBytes - end < 3 && U8_IS_TRAIL(bytes[end])) --end;
  return std::string(bytes.substr(0, end)) + "...";
}

bool isOneOf(std::string_view word, const std::vector<std::string>& words) {
  return std::ranges::find(words, word) != words.end();
}

std::string lowerAscii(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return lower;
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(kWhiteSpace)));
  return text.substr(0, text.find_last_not_of(kWhiteSpace) + 1);
}

std::vector<std::string> splitWords(std::string_view text) {
  std::vector<std::string> words;
  for (text = trimmed(text); !text.empty(); text = trimmed(text.substr(words.back().size()))) {
    words.emplace_back(text.substr(0, text.find_first_of(kWhiteSpace)));
  }
  return words;
}

std::vector<std::string> splitLines(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    lines.emplace_back(line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0)));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
  }
  return lines;
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  return boost::join(parts, separator);
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  if (contains(text, from)) boost::replace_all(text, from, to);
  return text;
}

std::optional<double> parseNumber(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  long double value = 0;  // Wider than the result, so that 1e-400 is 0 and not an error.
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const auto number = static_cast<double>(value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::optional<std::string> nearestWord(std::string_view word, const std::vector<std::string>& candidates) {
  std::optional<std::string> nearest;
  std::size_t best = std::max<std::size_t>(2, word.size() / 3) + 1;
  for (const std::string& candidate : candidates) {
    const std::size_t distance = editDistance(lowerAscii(word), lowerAscii(candidate));
    if (distance < best && distance < word.size()) {
      best = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string didYouMean(std::string_view word, const std::vector<std::string>& candidates) {
  const auto nearest = nearestWord(word, candidates);
  return nearest ? fmt::format("; did you mean '{}'?", *nearest) : "";
}

std::string escapedHtml(const std::string& text) {
  return replaced(replaced(replaced(text, "&", "&amp;"), "<", "&lt;"), ">", "&gt;");
}

std::string shellWord(const std::string& text) {
  const bool isPlain = !text.empty() && std::ranges::all_of(text, [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '/' || c == '.' || c == '-' || c == '_';
  });
  return isPlain ? text : "'" + replaced(text, "'", R"('\'')") + "'";
}

}  // namespace judge::inline base
