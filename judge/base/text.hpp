#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace judge::inline base {

/// Valid UTF-8 that is safe in a terminal and in XML. Tabs and line feeds stay and CRLF becomes LF; bytes
/// that are not UTF-8, other controls and marks that reorder text are spelled out, as in `\x1b`.
std::string printable(std::string_view bytes);

/// The same on one line: tabs and line feeds are spelled out too.
std::string printableLine(std::string_view bytes);

/// At most the first `maxBytes`, cut between characters, with "..." where something was cut.
std::string shortened(std::string_view bytes, std::size_t maxBytes);

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool isOneOf(std::string_view word, const std::vector<std::string>& words);

std::string lowerAscii(std::string_view text);
std::string_view trimmed(std::string_view text);
std::vector<std::string> splitWords(std::string_view text);

/// Without their line ends, LF or CRLF.
std::vector<std::string> splitLines(std::string_view text);

std::string joined(const std::vector<std::string>& parts, std::string_view separator);
std::string replaced(std::string text, std::string_view from, std::string_view to);

/// The whole text as a finite decimal number, with an optional sign and exponent.
std::optional<double> parseNumber(std::string_view text);

/// "1 test", "2 tests".
std::string counted(std::size_t count, std::string_view noun);

/// The candidate that `word` most likely misspells, if one is close.
std::optional<std::string> nearestWord(std::string_view word, const std::vector<std::string>& candidates);

/// "; did you mean 'x'?", or nothing.
std::string didYouMean(std::string_view word, const std::vector<std::string>& candidates);

/// As the text of an HTML element. Quotes stay as they are.
std::string escapedHtml(const std::string& text);

/// As one word of a shell line.
std::string shellWord(const std::string& text);

}  // namespace judge::inline base
