#include "grading/unit_declarations.hpp"

#include <algorithm>

namespace judge::grading {
namespace {

using source::Syntax;
using source::Token;
using source::TokenKind;

/// Where the declaration that starts at `first` ends. A brace that only opens a scope ends it, as `isScope`.
std::size_t endOfBraced(const source::Tokens& tokens, std::size_t first, Syntax syntax, bool& isScope) {
  static const WordSet kScopes = wordSet("namespace extern TEST_SUITE");
  static const WordSet kNeedSemicolon = wordSet("= class struct enum union");
  int depth = 0;
  bool needsSemicolon = false;
  bool mayBeScope = false;
  for (std::size_t at = first; at < tokens.size(); ++at) {
    const std::string_view text = tokens[at].text;
    if (tokens[first].inDirective && at > first && tokens[at].startsLine) return at;
    if (tokens[at].inDirective) continue;
    if (depth == 0) {
      mayBeScope = mayBeScope ||
                   (syntax == Syntax::Java ? text == "class" || text == "interface" : kScopes.contains(text));
      needsSemicolon = syntax == Syntax::Java ? needsSemicolon || text == "="
                                              : (needsSemicolon || kNeedSemicolon.contains(text)) &&
                                                    !(text == "{" && tokens[at - 1].text == ")");
      isScope =
          text == "}" ||
          (text == "{" && mayBeScope &&
           (syntax == Syntax::Java || tokens[at - 1].text != ")" || tokens[first].text == "TEST_SUITE"));
      if (isScope || text == ";") return at + 1;
    }
    // A macro's call may need no semicolon.
    if (syntax == Syntax::C && depth == 0 && at > first + 2 && tokens[first + 1].text == "(" &&
        tokens[at - 1].text == ")" && tokens[at].startsLine && tokens[at].kind == TokenKind::Identifier &&
        tokens[first].text != "TEST_CASE")
      return at;
    if (text == "(" || text == "{") ++depth;
    if ((text == ")" || text == "}") && --depth == 0 && text == "}" && !needsSemicolon &&
        (at + 1 == tokens.size() || tokens[at + 1].text != ";"))
      return at + 1;
  }
  return tokens.size();
}

std::size_t endOfIndented(const std::string& text, const source::Tokens& tokens, std::size_t first,
                          bool& isScope) {
  const auto columnOf = [&](const Token& token) {
    return token.offset - (text.rfind('\n', token.offset) + 1);
  };
  std::size_t heading = first;
  for (std::size_t at = first + 1; at < tokens.size(); ++at) {
    if (!tokens[at].startsLine) continue;
    isScope = tokens[heading].text == "class";
    if (tokens[heading].text == "@") {
      heading = at;
    } else if (isScope || columnOf(tokens[at]) <= columnOf(tokens[first])) {
      return at;
    }
  }
  return tokens.size();
}

}  // namespace

std::string_view Declaration::name() const {
  static const WordSet kAfterName = wordSet("( = [ { : ; ,");
  int depth = 0;
  bool isAnnotation = false;
  for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
    const Token& token = tokens[at];
    depth += static_cast<int>(token.text == "(" || token.text == "<") -
             static_cast<int>(token.text == ")" || token.text == ">") - (token.text == ">>" ? 2 : 0);
    if (token.kind == TokenKind::Identifier && depth == 0 && !isAnnotation &&
        kAfterName.contains(tokens[at + 1].text))
      return token.text;
    isAnnotation = token.text == "@" || (isAnnotation && (token.text == "." || tokens[at + 1].text == "."));
  }
  return {};
}

WordSet namesOfferedInC(const Declaration& one) {
  static const WordSet kAfterName = wordSet("( = [ { : ; , }");
  const std::string_view first = one.textAt(0);
  if (first == "#") {
    const bool isMacro =
        one.textAt(1) == "define" && one.tokens.size() > 2 && one.tokens[2].kind == TokenKind::Identifier;
    return isMacro ? wordSet(one.textAt(2)) : WordSet();
  }
  WordSet names;
  const bool isEnum = first == "enum" || one.textAt(1) == "enum";
  int depth = 0;
  int angles = 0;
  bool isPastName = false;
  for (std::size_t at = 0; at < one.tokens.size(); ++at) {
    const std::string_view text = one.textAt(at);
    if (one.tokens[at].kind == TokenKind::Identifier && kAfterName.contains(one.textAt(at + 1)) && at > 0 &&
        (isEnum || (depth == 0 && angles == 0 && !isPastName)))
      names.emplace(text);
    depth += static_cast<int>(text == "(" || text == "{" || text == "[") -
             static_cast<int>(text == ")" || text == "}" || text == "]");
    if (depth == 0 && !isPastName) angles += text == "<" ? 1 : text == ">" ? -1 : text == ">>" ? -2 : 0;
    if (depth == 0 && angles == 0) isPastName = text == "=" || text == ":" || (isPastName && text != ",");
  }
  if (!names.empty() || one.textAt(1) != "(") return names;
  const auto body = std::ranges::find(one.tokens, "{", &Token::text);
  if (first.ends_with("TEMPLATE_DEFINE")) return wordSet(one.textAt(body - one.tokens.begin() - 2));
  if (first.starts_with("INSTANTIATE_")) return wordSet(one.textAt(one.textAt(2) == "," ? 3 : 4));
  return one.tokens.size() > 2 && one.tokens[2].kind == TokenKind::Identifier ? wordSet(one.textAt(2))
                                                                              : WordSet();
}

std::vector<Declaration> declarationsOf(const SourceFile& file, const source::Tokens& tokens) {
  const Syntax syntax = source::syntaxOf(file.name);
  const auto endOfLine = [&](std::size_t offset) {
    return std::min(file.text.find('\n', offset), file.text.size());
  };
  std::vector<Declaration> declarations;
  std::size_t begin = 0;
  bool followsScope = false;
  for (std::size_t first = 0; first < tokens.size();) {
    bool isScope = false;
    const std::size_t next = syntax == Syntax::Python ? endOfIndented(file.text, tokens, first, isScope)
                                                      : endOfBraced(tokens, first, syntax, isScope);
    std::size_t end = tokens[next - 1].end();
    if (next == tokens.size() || tokens[next].startsLine) end = endOfLine(end);
    if (!isScope)
      declarations.push_back({std::span(tokens).subspan(first, next - first), begin, end,
                              followsScope && syntax == Syntax::Python});
    followsScope = isScope;
    begin = end;
    first = next;
  }
  return declarations;
}

}  // namespace judge::grading
