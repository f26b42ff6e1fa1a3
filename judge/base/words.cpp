#include "base/words.hpp"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>

#include "base/encoding.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"

namespace judge::inline base {
namespace {

enum class Glyph { Other, Digit, Lower, Upper, Ideograph };

/// Canvas counts to 7, and then takes a random id.
constexpr int kNumberOfRandomSuffix = 8;

Glyph glyphOf(UChar32 c) {
  if (c < 0) return Glyph::Other;
  if (u_isdigit(c)) return Glyph::Digit;
  // An undecoded byte must not vanish from a name, or "René" would be "Ren".
  if (u_hasBinaryProperty(c, UCHAR_IDEOGRAPHIC) || u_charType(c) == U_PRIVATE_USE_CHAR)
    return Glyph::Ideograph;
  if (u_isupper(c)) return Glyph::Upper;
  return (U_GET_GC_MASK(c) & (U_GC_L_MASK | U_GC_M_MASK)) != 0 ? Glyph::Lower : Glyph::Other;
}

bool continuesWord(Glyph previous, Glyph next) {
  return (previous == next && next != Glyph::Ideograph) || (previous == Glyph::Upper && next == Glyph::Lower);
}

}  // namespace

std::vector<Word> wordsOf(std::string_view name) {
  std::vector<Word> spans;
  const auto* data = reinterpret_cast<const std::uint8_t*>(name.data());
  Glyph previous = Glyph::Other;
  for (std::size_t next = 0; next < name.size();) {
    const std::size_t start = next;
    UChar32 c = 0;
    U8_NEXT(data, next, name.size(), c);
    const Glyph glyph = glyphOf(c);
    if (glyph != Glyph::Other) {
      if (!continuesWord(previous, glyph)) spans.push_back({.begin = start});
      spans.back().end = next;
    }
    previous = glyph;
  }
  for (Word& word : spans) {
    word.text = foldedText(name.substr(word.begin, word.end - word.begin));
    word.text.erase(0, std::min(word.text.find_first_not_of('0'), word.text.size() - 1));
  }
  std::erase_if(spans, [](const Word& word) { return word.text.empty(); });
  return spans;
}

std::string squashed(const std::vector<Word>& words, std::size_t first, std::size_t end) {
  std::string text;
  for (std::size_t i = first; i < end; ++i) {
    if (i > first && words[i].isNumber() && words[i - 1].isNumber()) text += '.';
    text += words[i].text;
  }
  return text;
}

std::string squashed(std::string_view name) {
  const std::vector<Word> words = wordsOf(name);
  return squashed(words, 0, words.size());
}

std::vector<std::string> namePartsOf(std::string_view name) {
  std::vector<std::string> parts;
  const std::vector<Word> words = wordsOf(name);
  const Word* previous = nullptr;
  for (const Word& word : words) {
    if (previous == nullptr || previous->end != word.begin || previous->isNumber() != word.isNumber()) {
      parts.emplace_back();
    }
    parts.back() += word.text;
    previous = &word;
  }
  return parts;
}

std::string withoutSeparators(std::string_view text) {
  constexpr std::string_view kSeparators = " -_+.,";
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(kSeparators)));
  return std::string(text.substr(0, text.find_last_not_of(kSeparators) + 1));
}

std::string sharedPrefix(const std::vector<std::string>& names, std::string_view separators) {
  std::string prefix = names.empty() ? "" : names.front();
  for (const std::string& name : names) prefix.erase(std::ranges::mismatch(prefix, name).in1, prefix.end());
  return prefix.substr(0, prefix.find_last_of(separators) + 1);
}

Resubmission resubmissionOf(const std::string& stem) {
  static const Pattern suffix(
      R"((?: ?[(（]([0-9]{1,3})[)）]|-([1-9][0-9]?)|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\z)");
  const bool mayHaveOne = stem.find_first_of("-(") != std::string::npos || stem.ends_with("）");
  const auto match = mayHaveOne ? suffix.find(stem) : std::nullopt;
  if (!match || match->begin == 0) return {stem};
  const std::string number = match->groups[1] + match->groups[2];
  return {.base = stem.substr(0, match->begin),
          .number = number.empty() ? kNumberOfRandomSuffix : std::stoi(number),
          .isCertain = match->groups[2].empty()};
}

WordSet wordSet(std::string_view spacedWords) {
  const std::vector<std::string> words = splitWords(spacedWords);
  return {words.begin(), words.end()};
}

}  // namespace judge::inline base
