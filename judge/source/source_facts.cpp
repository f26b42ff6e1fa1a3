#include "source/source_facts.hpp"

#include "base/text.hpp"

namespace judge::source {
namespace {

/// Identifiers, and every other character that is not a space.
std::vector<std::string_view> piecesOf(std::string_view code) {
  std::vector<std::string_view> tokens;
  for (std::size_t at = 0, end = 0; at < code.size(); at = end) {
    end = at + 1;
    while (isIdentifierByte(code[at]) && end < code.size() && isIdentifierByte(code[end])) ++end;
    if (static_cast<unsigned char>(code[at]) > ' ') tokens.push_back(code.substr(at, end - at));
  }
  return tokens;
}

/// For each "(", the token after its ")".
std::vector<std::string_view> tokensAfterParameters(const std::vector<std::string_view>& tokens) {
  std::vector<std::string_view> after(tokens.size());
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    if (tokens[i] == "(") open.push_back(i);
    if (tokens[i] != ")" || open.empty()) continue;
    after[open.back()] = tokens[i + 1];
    open.pop_back();
  }
  return after;
}

bool endsType(std::string_view token) {
  static const WordSet statements = wordSet("return else do case throw new");
  return isIdentifierByte(token[0]) && !statements.contains(token);
}

void addFactsOfC(const CodeView& view, SourceFacts& facts) {
  static const WordSet keywords = wordSet("if for while switch catch return sizeof");
  static const WordSet mains = wordSet("main _tmain wmain");
  static const WordSet bodyStarts = wordSet("{ noexcept");
  for (const Pattern::Match& include : quotedIncludes(view))
    facts.includes.insert(includedFileName(include.groups[0]));
  const std::vector<std::string_view> tokens = piecesOf(view.code);
  const std::vector<std::string_view> after = tokensAfterParameters(tokens);
  int depth = 0;
  int conditions = 0;
  bool isExtern = false;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    const std::string_view previous = i > 0 ? tokens[i - 1] : ";";
    const std::string_view token = tokens[i];
    if (token == "{" || token == "(") ++depth;
    if (token == "}" || token == ")") --depth;
    if (previous == "#") conditions += token.starts_with("if") ? 1 : token == "endif" ? -1 : 0;
    isExtern = token == "extern" || (isExtern && token != ";" && token != "{");
    if (!isIdentifierByte(token[0])) continue;
    if (tokens[i + 1] == "(" && !keywords.contains(token)) {
      const bool isDeclared = depth == 0 || endsType(previous);
      const bool isDefined = bodyStarts.contains(after[i + 1]) || (depth == 0 && after[i + 1] == "const");
      (isDefined ? facts.defines : isDeclared ? facts.uses : facts.calls).emplace(token);
      facts.canStart = facts.canStart || mains.contains(token);
      facts.mustStart = facts.mustStart || (mains.contains(token) && conditions == 0);
    } else if ((depth == 0 || isExtern) && tokens[i + 1].find_first_of("=[;,") == 0) {
      (isExtern ? facts.uses : facts.defines).emplace(token);
    }
  }
}

void addFactsOfJava(const CodeView& view, SourceFacts& facts) {
  static const WordSet typeKeywords = wordSet("class interface enum record");
  const std::vector<std::string_view> tokens = piecesOf(view.code);
  for (std::size_t i = 1; i < tokens.size(); ++i) {
    if (!isIdentifierByte(tokens[i][0])) continue;
    (typeKeywords.contains(tokens[i - 1]) ? facts.defines : facts.uses).emplace(tokens[i]);
    facts.canStart = facts.canStart || (tokens[i - 1] == "void" && tokens[i] == "main");
  }
}

void addImports(const CodeView& view, SourceFacts& facts) {
  static const Pattern statement(
      R"((?:^|[;:])[ \t]*+(?:from\s++([\w.]++)\s++)?(?:import|(?:pub )?mod|uses?|require)\b(?![ \t]*+=)([^;\n]*))");
  for (const Pattern::Match& line : statement.findAll(view.code)) {
    const std::string& source = line.groups[1];
    const std::string package = source.substr(source.find_last_of('.') + 1);
    for (const std::string_view token : piecesOf(source)) facts.uses.emplace(token);
    for (const std::string_view token : piecesOf(line.groups[2])) {
      facts.uses.insert((package.empty() ? "" : package + ".").append(token));
    }
  }
  facts.canStart = true;
}

}  // namespace

SourceFacts factsOf(std::string_view source, Syntax syntax) {
  SourceFacts facts;
  const CodeView view = viewOf(source, syntax);
  if (syntax == Syntax::C) {
    addFactsOfC(view, facts);
  } else if (syntax == Syntax::Java) {
    addFactsOfJava(view, facts);
  } else {
    addImports(view, facts);
  }
  return facts;
}

std::vector<Pattern::Match> quotedIncludes(const CodeView& view) {
  static const Pattern include(R"re(^[ \t]*+#[ \t]*+include[ \t]*+"([^"\n]++)")re");
  std::vector<Pattern::Match> names;
  for (const Pattern::Match& line : include.findAll(view.text)) {
    const std::string& name = line.groups[1];
    names.push_back({line.end - 1 - name.size(), line.end - 1, {name}});
  }
  return names;
}

std::string includedFileName(const std::string& include) {
  return lowerAscii(include.substr(include.find_last_of("/\\") + 1));
}

}  // namespace judge::source
