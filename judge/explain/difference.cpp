#include "explain/difference.hpp"

#include <algorithm>
#include <cmath>

#include "base/pattern.hpp"
#include "base/text.hpp"

namespace judge::explain {
namespace {

constexpr std::string_view kBlanks = " \t\r\n\v\f";
constexpr std::size_t kQuotedWordBytes = 40;

/// A place in the output or in the answer.
struct TextPlace {
  std::string_view text;
  std::size_t at = 0;

  bool atEnd() const { return at >= text.size(); }
  bool atBlank() const { return !atEnd() && kBlanks.find(text[at]) != std::string::npos; }
  bool inWord() const { return !atEnd() && !atBlank(); }
  std::string_view before() const { return text.substr(0, at); }

  /// The run of these characters that it is in, or at the end of.
  std::string_view runOf(std::string_view characters) const {
    const std::size_t start = before().find_last_not_of(characters) + 1;
    return text.substr(start, text.find_first_not_of(characters, at) - start);
  }
  /// The same for a run of any other characters.
  std::string_view runWithout(std::string_view characters) const {
    const std::size_t start = before().find_last_of(characters) + 1;
    return text.substr(start, text.find_first_of(characters, at) - start);
  }
  TextPlace afterBlanks() const { return {text, std::min(text.size(), text.find_first_not_of(kBlanks, at))}; }
};

std::string squeezed(std::string_view text) {
  return lowerAscii(joined(splitWords(text), ""));
}

std::string spacingKey(std::string_view got, std::string_view wanted) {
  const auto more = [&](char c) { return std::ranges::count(got, c) - std::ranges::count(wanted, c); };
  if (more('\n') != 0) return more('\n') < 0 ? "missing-line-end" : "extra-line-end";
  if (more('\t') < 0) return "missing-tab";
  if (more('\t') > 0) return "extra-tab";
  if (more(' ') == 0) return "other-spacing";
  return more(' ') < 0 ? "missing-space" : "extra-space";
}

/// Empty unless both are the same number, written in another way.
std::string numberFormKey(const TextPlace& got, const TextPlace& wanted) {
  const std::string_view ours = got.runOf("0123456789.");
  const std::string_view theirs = wanted.runOf("0123456789.");
  const auto a = parseNumber(ours);
  const auto b = parseNumber(theirs);
  if (!a || !b || std::max(ours.size(), theirs.size()) > 24) return "";
  const auto decimals = [](std::string_view number) {
    return number.size() - std::min(number.size(), number.find('.'));
  };
  if (decimals(ours) == decimals(theirs)) {
    const auto digits = [](std::string_view number) {
      return number.substr(std::min(number.size(), number.find_first_not_of('0')));
    };
    return ours != theirs && digits(ours) == digits(theirs) ? "leading-zeros" : "";
  }
  const double fewest = std::max<double>(1, std::min(decimals(ours), decimals(theirs))) - 1;
  return std::abs(*a - *b) <= 0.5001 * std::pow(10, -fewest) ? "decimals" : "";
}

bool hasLetters(std::string_view text) {
  static const Pattern letter(R"(\p{L})");
  static const Pattern notANumber(R"((?i)nan|inf|\de[-+]?\d)");
  return letter.find(text) && !notANumber.find(text);
}

}  // namespace

std::optional<OutputDifference> differenceOf(const std::string& output, const std::string& answer,
                                             const grading::ComparisonRules& rules) {
  const auto first = grading::firstDifference(job::Blob(output), job::Blob(answer), rules);
  if (!first) return std::nullopt;
  TextPlace got{output, first->outputOffset};
  TextPlace wanted{answer, first->answerOffset};
  const auto folded = [&](char c) { return rules.caseSensitive || c < 'A' || c > 'Z' ? c : c - 'A' + 'a'; };
  while (!got.atEnd() && !wanted.atEnd() && folded(output[got.at]) == folded(answer[wanted.at])) {
    ++got.at;
    ++wanted.at;
  }

  OutputDifference difference;
  const bool isBetweenWords = (!got.inWord() && !wanted.inWord()) || got.runWithout(kBlanks).empty() ||
                              wanted.runWithout(kBlanks).empty();
  const TextPlace gotWord = isBetweenWords ? got.afterBlanks() : got;
  const TextPlace wantedWord = isBetweenWords ? wanted.afterBlanks() : wanted;
  difference.got = gotWord.atEnd() && isBetweenWords ? "" : gotWord.runWithout(kBlanks);
  difference.wanted = wantedWord.atEnd() && isBetweenWords ? "" : wantedWord.runWithout(kBlanks);
  // Other text in the place of a line's indentation, such as a prompt, is no slip in spacing.
  const bool replacesIndent = got.inWord() && (got.at == 0 || output[got.at - 1] == '\n');
  const bool keepsLines = !replacesIndent && !difference.got.empty() && !difference.wanted.empty() &&
                          !spacingKey(got.runOf(kBlanks), wanted.runOf(kBlanks)).ends_with("line-end");
  const bool isSpacing = !rules.numbersOnly && (!got.inWord() || !wanted.inWord()) &&
                         ((isBetweenWords && (keepsLines || difference.got == difference.wanted)) ||
                          squeezed(output) == squeezed(answer));
  difference.isOfForm = true;
  if (isSpacing) {
    difference.key = spacingKey(got.runOf(kBlanks), wanted.runOf(kBlanks));
    difference.isBefore = !got.atBlank() && got.at > 0;
  } else if (lowerAscii(difference.got) == lowerAscii(difference.wanted) &&
             difference.got != difference.wanted) {
    difference.key = "letter-case";
  } else if (difference.key = numberFormKey(gotWord, wantedWord); difference.key.empty()) {
    difference.isOfForm = false;
    difference.isBefore = difference.got.empty();
    const bool isText = !rules.numbersOnly && hasLetters(difference.got) && !hasLetters(answer);
    difference.key = difference.got.empty()      ? "ends-early"
                     : isText                    ? "text-for-number"
                     : difference.wanted.empty() ? "goes-on"
                                                 : "wrong-word";
  }

  std::size_t at = isSpacing ? got.at : gotWord.at;
  if (difference.key == "ends-early") at = output.find_last_not_of(kBlanks) + 1;
  // A word that stops too soon is wrong at its last byte.
  if (at > 0 && (difference.isBefore || (!isSpacing && !gotWord.inWord()))) --at;
  if (at < output.size()) difference.offset = at;
  const TextPlace inAnswer = isSpacing ? wanted : wantedWord;
  difference.wantedLine =
      TextPlace{answer, std::min(inAnswer.at, answer.find_last_not_of(kBlanks) + 1)}.runWithout("\n");
  difference.values = {{"row", std::to_string(std::ranges::count(output.substr(0, at), '\n') + 1)},
                       {"got", shortened(difference.got, kQuotedWordBytes)},
                       {"wanted", shortened(difference.wanted, kQuotedWordBytes)}};
  return difference;
}

}  // namespace judge::explain
