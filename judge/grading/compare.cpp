#include "grading/compare.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"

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
    ++offset;
    line += static_cast<int>(byte == '\n');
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

bool isWithinTolerance(const TokenPair& pair, const ComparisonRules& rules) {
  if (std::max(pair.got.size(), pair.expected.size()) >= kKeptTokenBytes) return false;
  const std::optional<double> got = parseNumber(pair.got);
  const std::optional<double> expected = parseNumber(pair.expected);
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

std::optional<Difference> firstDifference(const job::Blob& output, const job::Blob& answer,
                                          const ComparisonRules& rules) {
  if (output == answer) return std::nullopt;
  ByteStream got(output);
  ByteStream expected(answer);
  for (TokenPair pair; got.peek() != ByteStream::kEnd || expected.peek() != ByteStream::kEnd;) {
    got.skipShared(expected);
    while (got.atSpace() || expected.atSpace()) {
      if (rules.spaceSensitive && got.peek() != expected.peek()) {
        return Difference{fmt::format("line {}: expected {}, got {}", got.line, shownByte(expected.peek()),
                                      shownByte(got.peek())),
                          got.offset, expected.offset};
      }
      if (got.atSpace()) got.take();
      if (expected.atSpace()) expected.take();
    }
    const std::uint64_t gotStart = got.offset;
    const std::uint64_t expectedStart = expected.offset;
    readTokens(got, expected, rules.caseSensitive, pair);
    if (!pair.differsAt || isWithinTolerance(pair, rules)) continue;
    const std::size_t into = *pair.differsAt < kShownTokenBytes ? 0 : *pair.differsAt;
    const std::string column = into == 0 ? "" : fmt::format(" (they differ at character {})", into + 1);
    return Difference{
        fmt::format("line {}: expected {}, got {}{}", pair.got.empty() ? expected.line : got.line,
                    shownToken(pair.expected), shownToken(pair.got), column),
        gotStart + into, expectedStart + into};
  }
  return std::nullopt;
}

}  // namespace judge::grading
