#include "source/source_text.hpp"

#include <map>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "source/cells.hpp"
#include "source/lexer.hpp"
#include "source/notebook_file.hpp"

namespace judge::source {
namespace {

/// For a language that the lexer does not know: finds the next string, or the next comment as group 1.
const Pattern& commentPatternOf(const std::string& name) {
  static const std::map<std::string, Pattern> patterns = [] {
    const std::string character = R"('(?:\\.|[^'])')";
    const std::string quoted = R"('(?:\\.|[^'\n])*+'|`[^`]*+`)";
    const std::string slashes = R"(//.*|/\*(?s:.*?)(?:\*/|\z))";
    const std::string stars = R"(\(\*(?s:.*?)(?:\*\)|\z))";
    std::map<std::string, Pattern> all;
    const auto add = [&](const char* endings, const std::string& strings, const std::string& comments) {
      const Pattern pattern(fmt::format(R"re("(?:[^"\\]++|\\(?s:.))*+"?|{}|({}))re", strings, comments));
      for (const std::string& ending : splitWords(endings)) all.emplace(ending, pattern);
    };
    add(".go .js .mjs .cjs", quoted, slashes);
    add(".rs .cs .kt", character, slashes);
    add(".php", quoted, slashes + "|#.*");
    add(".rb .pypy .sh .mk makefile .yaml", quoted, R"(#(?!\{).*|^=begin(?s:.*?)(?:^=end|\z))");
    add(".hs", character, R"(--.*|\{-(?s:.*?)(?:-\}|\z))");
    add(".ml", character, stars);
    add(".pas .pp", "'[^'\n]*+'", R"(//.*|\{[^}]*+|)" + stars);
    add(".md", character, "(?s:.+)");
    add("other", quoted, R"((?:^\h*+|(?<=\h))(?:(?:#|--|;|%)\h.*|)" + slashes + R"()|^\h*+[#;].*)");
    return all;
  }();
  const auto found = patterns.find(lowerAscii(extensionOf(name).empty() ? stemOf(name) : extensionOf(name)));
  return found != patterns.end() ? found->second : patterns.at("other");
}

/// Where each comment begins, and its size. A docstring counts as one.
std::map<std::size_t, std::size_t> commentsIn(const std::string& name, const std::string& text) {
  std::map<std::size_t, std::size_t> comments;
  const Syntax syntax = syntaxOf(name);
  if (syntax == Syntax::Unknown) {
    for (const Pattern::Match& match : commentPatternOf(fs::path(name).filename()).findAll(text))
      comments.emplace(match.begin, match.groups[1].size());
    return comments;
  }
  // Whatever lies between live tokens, and so code under `#if 0` too.
  const Tokens tokens = liveTokensOf(text, syntax);
  std::size_t begin = 0;
  for (auto token = tokens.begin(), first = token; token != tokens.end(); ++token) {
    if (token->startsLine) first = token;
    // A docstring, or the title of a region, which only an editor reads.
    const bool standsAlone =
        (token == first || (token[-1].text == ":" && isOneOf(first->text, {"def", "class"}))) &&
        (token + 1 == tokens.end() || token[1].startsLine);
    if (syntax == Syntax::Python && token->kind == TokenKind::String && standsAlone) continue;
    if (token - first > 2 && first[1].text == "pragma" &&
        isOneOf(first[2].text, {"region", "endregion", "mark"}))
      continue;
    if (token->offset > begin + 1) comments.emplace(begin, token->offset - begin);
    begin = token->end();
  }
  comments.emplace(begin, text.size() - begin);
  return comments;
}

struct DecodedSource {
  std::string text;
  bool isSure = true;  ///< Of all but the comments.
};

/// `text` with spaces for its comments, which are made harmless in `text` itself.
std::string takeCode(const std::string& name, std::string& text) {
  // In GBK, Big5 and Shift-JIS a character may end in the byte of `\`, `{` or `}`. Read in another encoding,
  // it would make its comment swallow the next line, end early, or hold a bad escape.
  static const Pattern secondHalf(
      R"(\P{ASCII}(?:\\(?=[uUNx]|"""|'''|\h*+$)|[{}](?=(?:\P{ASCII}\{|[^{}'])*+\})))");
  std::string code = text;
  for (const Pattern::Match& match : secondHalf.findAll(text)) code[match.end - 1] = ' ';
  for (const auto& [begin, size] : commentsIn(name, code)) {
    text.replace(begin, size, code, begin, size);
    code.replace(begin, size, size, ' ');
  }
  return code;
}

DecodedSource decodedSource(const std::string& name, const std::string& bytes, std::string stated) {
  static const Pattern declaration(R"(\A(?:.*\n)??[ \t]*#.*?coding[:=][ \t]*([-\w.]+))");
  if (isNotebookName(name)) return {readNotebook(name, bytes, stated).script};
  const bool isPython = syntaxOf(name) == Syntax::Python;
  if (const auto own = isPython ? declaration.find(bytes) : std::nullopt;
      own && isKnownEncoding(own->groups[1]) && !lowerAscii(own->groups[1]).starts_with("utf"))
    stated = own->groups[1];
  const Encoding encoding = encodingOf(bytes, stated);
  std::string text = lossyText(bytes, encoding.name);
  // Python reads a file in the encoding that its first lines name, so they must not go on naming the old one.
  if (const auto own = isPython ? declaration.find(text) : std::nullopt)
    text.replace(own->end - own->groups[1].size(), own->groups[1].size(), "utf-8");
  // With a zero byte it is UTF-16, or no text at all and for the compiler to refuse.
  if (isUtf8(bytes) || bytes.find('\0') != std::string::npos) return {text};

  if (isAscii(takeCode(name, text))) return {text};

  // A comment may have been pasted into a file that is otherwise UTF-8. Two bytes of GBK can pass for UTF-8
  // too.
  static const Pattern wide(R"([^\x{0}-\x{7ff}])");
  std::string unicode = withLineFeeds(decodeText(bytes, {}));
  const std::string code = takeCode(name, unicode);
  const bool hasPairs = encoding.isSure && encodeText("中", encoding).size() == 2;
  const bool isUnicode = !isAscii(code) && !contains(code, "\uFFFD") && (!hasPairs || wide.find(code)) &&
                         !(isPython && declaration.find(text));
  return isUnicode ? DecodedSource{unicode} : DecodedSource{text, encoding.isSure};
}

}  // namespace

std::string decodeSource(const std::string& name, const std::string& bytes, const std::string& stated) {
  DecodedSource decoded = decodedSource(name, bytes, stated);
  if (!decoded.isSure) throw OperatorError("{}: {}", printableLine(name), kUnknownEncoding);
  return std::move(decoded.text);
}

std::string lossySource(const std::string& name, const std::string& bytes, const std::string& stated) {
  return decodedSource(name, bytes, stated).text;
}

}  // namespace judge::source
