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

std::size_t columnAt(const std::string& text, std::size_t offset) {
  return offset - (text.rfind('\n', offset) + 1);
}

std::size_t endOfIndented(const std::string& text, const source::Tokens& tokens, std::size_t first,
                          const WordSet& wholeClasses, bool& isScope) {
  const auto nextLine = [&](std::size_t at) {
    for (++at; at < tokens.size() && !tokens[at].startsLine;) ++at;
    return at;
  };
  std::size_t heading = first;
  while (tokens[heading].text == "@" && nextLine(heading) < tokens.size()) heading = nextLine(heading);
  const std::size_t body = nextLine(heading);
  std::size_t end = body;
  while (end < tokens.size() && columnAt(text, tokens[end].offset) > columnAt(text, tokens[first].offset))
    end = nextLine(end);
  if (tokens[heading].text != "class" || body == end) return end;
  const std::string name(tokens[heading + 1].text);
  const auto usesAmong = [&](std::span<const Token> some) {
    return std::ranges::count(some, name, &Token::text);
  };
  isScope = !wholeClasses.contains(name) ||
            usesAmong(tokens) > usesAmong(std::span(tokens).subspan(first, end - first));
  return isScope ? body : end;
}

/// The comments that are indented under a Python declaration are its own. It ends at `end` without them.
std::size_t endWithComments(const std::string& text, std::size_t column, std::size_t end) {
  for (std::size_t at = 0; (at = text.find_first_not_of(" \t\r\n", end)) != std::string::npos &&
                           text[at] == '#' && columnAt(text, at) > column;)
    end = std::min(text.find('\n', at), text.size());
  return end;
}

bool isPythonImport(const Declaration& one) {
  return one.textAt(0) == "import" || one.textAt(0) == "from";
}

WordSet namesImportedBy(const Declaration& one) {
  static const WordSet kBeforeName = wordSet("import as ( ,");
  WordSet names;
  for (std::size_t at = 1; at < one.tokens.size(); ++at) {
    if (one.textAt(at) == "*") return {};
    if (one.tokens[at].kind == TokenKind::Identifier && kBeforeName.contains(one.textAt(at - 1)))
      names.emplace(one.textAt(at));
  }
  return names;
}

/// The variables that its lines begin with.
WordSet namesSetBy(const Declaration& one) {
  static const WordSet kAfterName = wordSet("= += . [ : ,");
  WordSet names;
  bool isTarget = false;
  for (std::size_t at = 0; at < one.tokens.size(); ++at) {
    isTarget =
        one.tokens[at].startsLine || (isTarget && (one.textAt(at) == "," || one.textAt(at - 1) == ","));
    if (isTarget && one.tokens[at].kind == TokenKind::Identifier && kAfterName.contains(one.textAt(at + 1)))
      names.emplace(one.textAt(at));
  }
  return names;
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

std::vector<WordSet> namesOfferedInPython(const std::vector<Declaration>& declarations) {
  static const WordSet kDefinitions = wordSet("@ def async class");
  static const WordSet kBranches = wordSet("if elif else try except finally");  // None stands by itself.
  WordSet imported;
  for (const Declaration& one : declarations) {
    if (isPythonImport(one)) imported.merge(namesImportedBy(one));
  }
  std::vector<WordSet> offered;
  for (const Declaration& one : declarations) {
    WordSet& names = offered.emplace_back();
    if (isPythonImport(one)) {
      names = namesImportedBy(one);
    } else if (kDefinitions.contains(one.textAt(0))) {
      names = wordSet(one.name());
    } else if (!kBranches.contains(one.textAt(0))) {
      names = namesSetBy(one);
      // What is done to a module, as to sys.path, may serve any test.
      std::erase_if(names, [&](const std::string& name) { return imported.contains(name); });
    }
  }
  return offered;
}

std::vector<Declaration> declarationsOf(const SourceFile& file, const source::Tokens& tokens,
                                        const WordSet& wholeClasses) {
  const Syntax syntax = source::syntaxOf(file.name);
  const auto endOfLine = [&](std::size_t offset) {
    return std::min(file.text.find('\n', offset), file.text.size());
  };
  std::vector<Declaration> declarations;
  std::size_t begin = 0;
  bool followsScope = false;
  for (std::size_t first = 0; first < tokens.size();) {
    bool isScope = false;
    const std::size_t next = syntax == Syntax::Python
                                 ? endOfIndented(file.text, tokens, first, wholeClasses, isScope)
                                 : endOfBraced(tokens, first, syntax, isScope);
    std::size_t end = tokens[next - 1].end();
    if (next == tokens.size() || tokens[next].startsLine) end = endOfLine(end);
    if (syntax == Syntax::Python && !isScope)
      end = endWithComments(file.text, columnAt(file.text, tokens[first].offset), end);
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
