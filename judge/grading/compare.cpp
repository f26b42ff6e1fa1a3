#include "grading/compare.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "package/grading_rules.hpp"

namespace judge::grading {
namespace {

constexpr std::size_t kKeptTokenBytes = 4096;
constexpr std::size_t kShownTokenBytes = 40;

bool isSpaceByte(int byte) {
  return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

class ByteStream {
 public:
  static constexpr int kEnd = -1;

  explicit ByteStream(const job::Blob& blob) : rest_(blob.bytesInMemory()) {
    if (!blob.file().empty()) file_ = openForReading(blob.file());
  }

  int peek() {
    if (rest_.empty() && file_) refill();
    return rest_.empty() ? kEnd : static_cast<unsigned char>(rest_[0]);
  }
  bool atSpace() { return isSpaceByte(peek()); }
  bool inToken() {
    const int byte = peek();
    return byte != kEnd && !isSpaceByte(byte);
  }

  /// From between two tokens on both sides, passes the whole tokens that both hold next, byte for byte.
  void skipShared(ByteStream& other) {
    const auto differs =
        std::mismatch(rest_.begin(), rest_.end(), other.rest_.begin(), other.rest_.end()).first;
    auto end = differs;
    while (end != rest_.begin() && (end == differs || !isSpaceByte(*end))) --end;
    if (end == rest_.begin()) return;
    const auto lines = std::count(rest_.begin(), end, '\n');
    const std::size_t shared = end - rest_.begin();
    for (ByteStream* stream : {this, &other}) {
      stream->rest_.remove_prefix(shared);
      stream->line += lines;
      stream->offset += shared;
    }
  }

  /// Only after peek() has shown a byte.
  char take() {
    const char byte = rest_[0];
    rest_.remove_prefix(1);
    line += static_cast<int>(byte == '\n');
    ++offset;
    return byte;
  }

  std::int64_t line = 1;
  std::uint64_t offset = 0;

 private:
  void refill() {
    buffer_.resize(1 << 16);
    rest_ = {buffer_.data(), readSome(file_.get(), buffer_.data(), buffer_.size())};
  }

  std::string_view rest_;
  UniqueFd file_;
  std::string buffer_;
};

/// One token from each side, of which only the starts are kept.
struct TokenPair {
  std::string got;
  std::string expected;
  std::optional<std::size_t> differsAt;
};

void readTokens(ByteStream& output, ByteStream& answer, bool caseSensitive, TokenPair& pair) {
  const auto next = [&](ByteStream& stream, std::string& kept) -> int {
    if (!stream.inToken()) return ByteStream::kEnd;
    const unsigned char byte = stream.take();
    if (kept.size() < kKeptTokenBytes) kept += static_cast<char>(byte);
    return !caseSensitive && byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
  };
  pair.got.clear();
  pair.expected.clear();
  pair.differsAt.reset();
  for (std::size_t at = 0; output.inToken() || answer.inToken(); ++at) {
    if (next(output, pair.got) != next(answer, pair.expected) && !pair.differsAt) pair.differsAt = at;
  }
}

bool isWithinTolerance(std::string_view gotText, std::string_view expectedText,
                       const ComparisonRules& rules) {
  if (std::max(gotText.size(), expectedText.size()) >= kKeptTokenBytes) return false;
  const std::optional<double> got = parseNumber(gotText);
  const std::optional<double> expected = parseNumber(expectedText);
  if (!got || !expected) return false;
  const double error = std::abs(*got - *expected);
  return (rules.absoluteTolerance && error <= *rules.absoluteTolerance) ||
         (rules.relativeTolerance && error <= *rules.relativeTolerance * std::abs(*expected));
}

std::string shownToken(const std::string& token) {
  return token.empty() ? "the end of the output" : printableLine(shortened(token, kShownTokenBytes));
}

std::string shownByte(int byte) {
  if (byte == ByteStream::kEnd) return "the end of the output";
  if (byte == ' ' || byte == '\n') return byte == ' ' ? "a space" : "a line break";
  return "'" + printableLine(std::string(1, static_cast<char>(byte))) + "'";
}

/// Passes the spacing before the next word on both sides, byte for byte if it counts.
std::optional<Difference> differenceInSpacing(ByteStream& got, ByteStream& expected, bool counts) {
  while (got.atSpace() || expected.atSpace()) {
    if (counts && got.peek() != expected.peek()) {
      return Difference{fmt::format("line {}: expected {}, got {}", got.line, shownByte(expected.peek()),
                                    shownByte(got.peek())),
                        got.offset, expected.offset};
    }
    if (got.atSpace()) got.take();
    if (expected.atSpace()) expected.take();
  }
  return std::nullopt;
}

/// The same, where the spacing at the end of a line or of the text does not count.
std::optional<Difference> differenceInLayout(ByteStream& got, ByteStream& expected) {
  const auto takeBlanks = [](ByteStream& stream) {
    std::string blanks;
    while (stream.atSpace() && stream.peek() != '\n') blanks += stream.take();
    return blanks;
  };
  std::string gotBlanks = takeBlanks(got);
  std::string expectedBlanks = takeBlanks(expected);
  while (got.peek() == '\n' && expected.peek() == '\n') {
    got.take();
    expected.take();
    gotBlanks = takeBlanks(got);
    expectedBlanks = takeBlanks(expected);
  }
  if (got.inToken() && expected.inToken() && gotBlanks == expectedBlanks) return std::nullopt;
  const auto byteAt = [](ByteStream& stream, const std::string& blanks, std::size_t at) -> int {
    return at < blanks.size() ? blanks[at] : stream.peek();
  };
  if (!got.inToken()) gotBlanks.clear();
  if (!expected.inToken()) expectedBlanks.clear();
  const std::size_t same = std::ranges::mismatch(gotBlanks, expectedBlanks).in1 - gotBlanks.begin();
  Difference difference{
      fmt::format("line {}: expected {}, got {}", got.line, shownByte(byteAt(expected, expectedBlanks, same)),
                  shownByte(byteAt(got, gotBlanks, same))),
      got.offset - gotBlanks.size() + same, expected.offset - expectedBlanks.size() + same};
  differenceInSpacing(got, expected, false);
  // Where one text has ended, only a word in the other is a difference, and the caller names that.
  if (!got.inToken() || !expected.inToken()) return std::nullopt;
  return difference;
}

std::optional<Difference> differenceInWords(ByteStream& got, ByteStream& expected,
                                            const ComparisonRules& rules) {
  for (TokenPair pair; got.peek() != ByteStream::kEnd || expected.peek() != ByteStream::kEnd;) {
    got.skipShared(expected);
    if (auto difference = rules.byLines ? differenceInLayout(got, expected)
                                        : differenceInSpacing(got, expected, rules.spaceSensitive)) {
      return difference;
    }
    const std::uint64_t outputOffset = got.offset;
    const std::uint64_t answerOffset = expected.offset;
    readTokens(got, expected, rules.caseSensitive, pair);
    if (!pair.differsAt || isWithinTolerance(pair.got, pair.expected, rules)) continue;
    const std::size_t into = *pair.differsAt < kShownTokenBytes ? 0 : *pair.differsAt;
    const std::string column = into == 0 ? "" : fmt::format(" (they differ at character {})", into + 1);
    return Difference{
        fmt::format("line {}: expected {}, got {}{}", pair.got.empty() ? expected.line : got.line,
                    shownToken(pair.expected), shownToken(pair.got), column),
        outputOffset + into, answerOffset + into};
  }
  return std::nullopt;
}

/// A number in a text. Equal values have equal `digits` and `exponent`, however long and however spelled.
struct Numeral {
  std::string text;  ///< Empty once the text has ended.
  std::uint64_t offset = 0;
  std::string digits;  ///< With the sign, and no zeros at either end.
  std::int64_t exponent = 0;
};

/// Finds the numbers among labels. Digits that end a name, as in x1, are part of the label.
class NumberStream {
 public:
  explicit NumberStream(ByteStream& bytes) : bytes_(bytes) {}

  Numeral next() {
    do {
      for (; at_ < word_.size(); ++at_) {
        if (isDigit(at_) && !inName_) return takeNumeral();
        const char byte = static_cast<char>(word_[at_] | ' ');
        const bool isLetter = byte >= 'a' && byte <= 'z';
        // The x of 3x4 begins no name.
        const bool afterNumber = at_ == numberEnd_;
        if (isLetter && afterNumber) ++numberEnd_;
        inName_ = (isLetter && !afterNumber) || (inName_ && (isDigit(at_) || word_[at_] == '_'));
      }
    } while (takeWord());
    return {.offset = bytes_.offset};
  }

 private:
  bool isDigit(std::size_t at) const { return at < word_.size() && word_[at] >= '0' && word_[at] <= '9'; }
  bool isAt(std::size_t at, std::string_view bytes) const {
    return at < word_.size() && bytes.find(word_[at]) != std::string_view::npos;
  }
  std::string takeDigits() {
    const std::size_t first = at_;
    while (isDigit(at_)) ++at_;
    return word_.substr(first, at_ - first);
  }

  bool takeWord() {
    while (bytes_.atSpace()) bytes_.take();
    word_.clear();
    while (bytes_.inToken()) word_ += bytes_.take();
    at_ = 0;
    numberEnd_ = std::string::npos;
    inName_ = false;
    return !word_.empty();
  }

  Numeral takeNumeral() {
    constexpr std::size_t kLongestExponent = 15;
    std::size_t first = at_;
    // Not the last of "...", the end of a sentence, the second dot of 1.2.3, or a dash in a date or a rule.
    const bool afterPoint = isAt(first - 1, ".") && !isAt(first - 2, ".") &&
                            (first < 2 || std::isalnum(static_cast<unsigned char>(word_[first - 2])) == 0);
    if (afterPoint) at_ = --first;
    const bool isNegative = isAt(first - 1, "-") && !isAt(first - 2, "-") && !isDigit(first - 2);
    if (isNegative) --first;

    Numeral numeral{.offset = bytes_.offset - word_.size() + first, .digits = takeDigits()};
    if (isAt(at_, ".") && isDigit(at_ + 1)) {
      ++at_;
      const std::string fraction = takeDigits();
      numeral.digits += fraction;
      numeral.exponent = -static_cast<std::int64_t>(fraction.size());
    }
    if (const std::size_t power = at_ + (isAt(at_ + 1, "+-") ? 2 : 1); isAt(at_, "eE") && isDigit(power)) {
      at_ = power;
      numeral.exponent +=
          std::stoll(takeDigits().substr(0, kLongestExponent)) * (isAt(power - 1, "-") ? -1 : 1);
    }
    numeral.text = word_.substr(first, at_ - first);
    numberEnd_ = at_;

    std::string& digits = numeral.digits;
    digits.erase(0, digits.find_first_not_of('0'));
    for (; digits.ends_with('0'); digits.pop_back()) ++numeral.exponent;
    if (digits.empty()) numeral.exponent = 0;
    if (isNegative && !digits.empty()) digits.insert(0, 1, '-');
    return numeral;
  }

  ByteStream& bytes_;
  std::string word_;
  std::size_t at_ = 0;
  std::size_t numberEnd_ = std::string::npos;  ///< With the letters that follow it.
  bool inName_ = false;
};

std::optional<Difference> differenceInNumbers(ByteStream& got, ByteStream& expected,
                                              const ComparisonRules& rules) {
  NumberStream gotNumbers(got);
  NumberStream expectedNumbers(expected);
  while (true) {
    const Numeral mine = gotNumbers.next();
    const Numeral right = expectedNumbers.next();
    if (mine.text.empty() && right.text.empty()) return std::nullopt;
    const bool isSame = mine.text.empty() == right.text.empty() && mine.digits == right.digits &&
                        mine.exponent == right.exponent;
    if (isSame || isWithinTolerance(mine.text, right.text, rules)) continue;
    return Difference{
        fmt::format("line {}: expected {}, got {}", mine.text.empty() ? expected.line : got.line,
                    shownToken(right.text), shownToken(mine.text)),
        mine.offset, right.offset};
  }
}

}  // namespace

ComparisonRules comparisonRules(const std::vector<std::string>& flags) {
  ComparisonRules rules;
  for (std::size_t at = 0; at < flags.size(); ++at) {
    const std::string& flag = flags[at];
    const bool isAbsolute = flag == "float_absolute_tolerance" || flag == "float_tolerance";
    const bool isRelative = flag == "float_relative_tolerance" || flag == "float_tolerance";
    if (flag == "case_sensitive") {
      rules.caseSensitive = true;
    } else if (flag == "space_change_sensitive") {
      rules.spaceSensitive = true;
    } else if (flag == package::kCompareLinesFlag) {
      rules.byLines = true;
    } else if (flag == package::kCompareNumbersFlag) {
      rules.numbersOnly = true;
    } else if (isAbsolute || isRelative) {
      const std::optional<double> tolerance = ++at < flags.size() ? parseNumber(flags[at]) : std::nullopt;
      if (!tolerance || *tolerance < 0) throw JudgeError("{} needs a number that is not negative", flag);
      if ((isAbsolute && rules.absoluteTolerance) || (isRelative && rules.relativeTolerance)) {
        throw JudgeError("{} sets a tolerance that is already set", flag);
      }
      if (isAbsolute) rules.absoluteTolerance = tolerance;
      if (isRelative) rules.relativeTolerance = tolerance;
    } else {
      throw JudgeError("the default comparison has no flag '{}'{}", flag,
                       didYouMean(flag, {"case_sensitive", "space_change_sensitive", "float_tolerance",
                                         "float_absolute_tolerance", "float_relative_tolerance"}));
    }
  }
  return rules;
}

bool isBinaryAnswer(const job::Blob& answer) {
  constexpr std::size_t kBytesThatShowText = 8 * kKiB;
  const std::string start = answer.text(kBytesThatShowText);
  return start.find('\0') != std::string::npos && !encodingOf(start).bom;
}

std::optional<Difference> firstDifference(const job::Blob& output, const job::Blob& answer,
                                          const ComparisonRules& rules) {
  if (output == answer) return std::nullopt;
  ByteStream got(output);
  ByteStream expected(answer);
  // What looks like spacing at the end of a line is data there, such as a count of 10 or 32.
  if (rules.byLines && isBinaryAnswer(answer))
    return differenceInWords(got, expected, {.caseSensitive = true, .spaceSensitive = true});
  return rules.numbersOnly ? differenceInNumbers(got, expected, rules)
                           : differenceInWords(got, expected, rules);
}

}  // namespace judge::grading
