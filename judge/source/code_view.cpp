#include "source/code_view.hpp"

#include <algorithm>
#include <vector>

#include "base/files.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "base/words.hpp"

namespace judge::source {
namespace {

constexpr std::size_t kLongestRawDelimiter = 16;

void blankOut(std::string& text, std::size_t begin, std::size_t end) {
  std::replace_if(
      text.begin() + begin, text.begin() + end, [](char c) { return c != '\n'; }, ' ');
}

/// Where `closer` next stands with no backslash before it; a line's end stops the search if `endsWithLine`.
std::size_t unescapedPlace(std::string_view source, std::size_t at, std::string_view closer,
                           bool endsWithLine) {
  while (at < source.size() && !source.substr(at).starts_with(closer) &&
         !(endsWithLine && source[at] == '\n')) {
    at += source[at] == '\\' ? 2 : 1;
  }
  return std::min(at, source.size());
}

/// The end of the comment that starts at `at`, or `at`.
std::size_t endOfComment(std::string_view source, std::size_t at, Syntax syntax) {
  const std::string_view rest = source.substr(at);
  if (syntax != Syntax::Python && rest.starts_with("/*")) {
    return std::min(source.find("*/", at + 2), source.size() - 2) + 2;
  }
  if (!rest.starts_with(syntax == Syntax::Python ? "#" : "//")) return at;
  return syntax == Syntax::C ? unescapedPlace(source, at, "\n", true)
                             : std::min(source.find('\n', at), source.size());
}

/// Blanks what the quote at `at` encloses, and returns the place after it.
std::size_t blankLiteral(std::string_view source, std::size_t at, Syntax syntax, std::string& code) {
  std::string closer(1, source[at]);
  if (syntax != Syntax::C && source.substr(at).starts_with(std::string(3, source[at])))
    closer.append(2, source[at]);
  const std::size_t begin = at + closer.size();
  const std::size_t delimiter = source.substr(begin, kLongestRawDelimiter + 1).find('(');
  const bool isRaw =
      syntax == Syntax::C && at > 0 && source.substr(at - 1, 2) == "R\"" && delimiter != std::string::npos;
  if (isRaw) closer = ")" + std::string(source.substr(begin, delimiter)) + closer;
  const std::size_t end = isRaw ? std::min(source.find(closer, begin), source.size())
                                : unescapedPlace(source, begin, closer, closer.size() == 1);
  blankOut(code, begin, end);
  return end + closer.size();
}

/// Knows only the conditions by which students make their code portable, and `#if 0`.
void blankOtherPlatforms(CodeView& view) {
  static const Pattern directive(R"(^[ \t]*+#[ \t]*+(ifdef|ifndef|if|elif|else|endif)\b(.*))");
  static const Pattern windowsOnly(
      R"(\A(?:[\s()|]|defined|_{0,2}WIN(?:32|64|DOWS)_{0,2}|_MSC_VER|__MINGW(?:32|64)__|0|>=?\s*\d+)++\z)");
  static const Pattern holdsHere(
      R"(\A[\s(]*+(?:!.*(?:WIN32|_MSC_VER)|[^!&]*__(?:linux|unix|GNUC)__)[^&]*\z)");
  struct Branch {
    std::size_t begin;
    bool isDead;
    bool restIsDead;
  };
  std::vector<Branch> open;
  int deadBranches = 0;
  for (const Pattern::Match& line : directive.findAll(view.code)) {
    const std::string& word = line.groups[1];
    bool followsLive = false;
    if (!word.starts_with("if")) {
      if (open.empty()) continue;
      if (open.back().isDead && --deadBranches == 0) {
        blankOut(view.code, open.back().begin, line.begin);
        blankOut(view.text, open.back().begin, line.begin);
      }
      followsLive = open.back().restIsDead;
      open.pop_back();
    }
    if (word == "endif") continue;
    const std::string condition = (word == "ifndef" ? "!" : "") + line.groups[2];
    const bool isDead = followsLive || (word != "else" && windowsOnly.find(condition));
    deadBranches += isDead ? 1 : 0;
    open.push_back({line.end, isDead, followsLive || holdsHere.find(condition)});
  }
}

}  // namespace

CodeView viewOf(std::string_view source, Syntax syntax) {
  CodeView view{std::string(source), std::string(source)};
  if (syntax == Syntax::Unknown) return view;
  for (std::size_t at = 0; at < source.size();) {
    const char c = source[at];
    if (isIdentifierByte(c)) {
      const bool isNumber = c >= '0' && c <= '9';
      while (at < source.size() && (isIdentifierByte(source[at]) || (isNumber && source[at] == '\''))) ++at;
    } else if (c == '"' || c == '\'') {
      at = blankLiteral(source, at, syntax, view.code);
    } else if (const std::size_t end = endOfComment(source, at, syntax); end > at) {
      blankOut(view.text, at, end);
      blankOut(view.code, at, end);
      at = end;
    } else {
      ++at;
    }
  }
  if (syntax == Syntax::C && view.code.find("endif") != std::string::npos) blankOtherPlatforms(view);
  return view;
}

bool isIdentifierByte(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         static_cast<unsigned char>(c) >= 0x80;
}

std::size_t closingBracket(std::string_view code, std::size_t open) {
  const char closer = code[open] == '(' ? ')' : '}';
  int depth = 0;
  for (std::size_t at = open; at < code.size(); ++at) {
    if (code[at] == code[open]) ++depth;
    if (code[at] == closer && --depth == 0) return at;
  }
  return code.size();
}

}  // namespace judge::source
