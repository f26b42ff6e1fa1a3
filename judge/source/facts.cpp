#include "source/facts.hpp"

#include "base/files.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "source/cells.hpp"

namespace judge::source {
namespace {

/// Empty before the first token and after the last.
std::string_view textAt(const Tokens& tokens, std::size_t index) {
  return index < tokens.size() ? tokens[index].text : "";
}

/// For each "(", the token after its ")".
std::vector<std::string_view> tokensAfterParameters(const Tokens& tokens) {
  std::vector<std::string_view> after(tokens.size());
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].text == "(") open.push_back(i);
    if (tokens[i].text != ")" || open.empty()) continue;
    after[open.back()] = textAt(tokens, i + 1);
    open.pop_back();
  }
  return after;
}

void addFactsOfC(const Tokens& tokens, Facts& facts) {
  static const WordSet keywords = wordSet("if for while switch catch return sizeof");
  static const WordSet statements = wordSet("return else do case throw new");
  static const WordSet mains = wordSet("main _tmain wmain");
  const std::vector<std::string_view> after = tokensAfterParameters(tokens);
  int depth = 0;
  int conditions = 0;
  bool isExtern = false;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string_view token = tokens[i].text;
    const std::string_view next = textAt(tokens, i + 1);
    if (const std::string path = includedPath(tokens[i]); !path.empty())
      facts.includes.insert(includedFileName(path));
    if (token == "{" || token == "(") ++depth;
    if (token == "}" || token == ")") --depth;
    if (token == "#") conditions += next.starts_with("if") ? 1 : next == "endif" ? -1 : 0;
    isExtern = token == "extern" || (isExtern && token != ";" && token != "{");
    if (!tokens[i].isWord()) continue;
    if (next == "(" && !keywords.contains(token)) {
      const bool isDeclared =
          depth == 0 || (tokens[i - 1].isWord() && !statements.contains(tokens[i - 1].text));
      const std::string_view body = after[i + 1];
      const bool isDefined = body == "{" || body == "noexcept" || (depth == 0 && body == "const");
      (isDefined ? facts.defines : isDeclared ? facts.uses : facts.calls).emplace(token);
      facts.canStart = facts.canStart || mains.contains(token);
      facts.mustStart = facts.mustStart || (mains.contains(token) && conditions == 0);
    } else if ((depth == 0 || isExtern) && next.find_first_of("=[;,") == 0) {
      (isExtern ? facts.uses : facts.defines).emplace(token);
    }
  }
}

/// Whether the parameters from `at` on are one array of strings.
bool takesStrings(const Tokens& tokens, std::size_t at) {
  constexpr std::size_t kLongestParameter = 24;
  std::string parameter;
  for (std::size_t i = at; i < at + kLongestParameter && textAt(tokens, i) != ")"; ++i)
    parameter += textAt(tokens, i);
  const auto has = [&](const char* text) { return parameter.find(text) != std::string::npos; };
  return has("String") && (has("[") || has("...")) && !has(",");
}

void addFactsOfJava(const Tokens& tokens, Facts& facts) {
  static const WordSet typeKeywords = wordSet("class interface enum record");
  std::string package;
  std::vector<std::string> classes;  // Those that are open, unless they lie in a block.
  std::size_t depth = 0;
  std::string_view declared;
  bool isPublic = false;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string_view token = tokens[i].text;
    const std::string_view previous = textAt(tokens, i - 1);
    isPublic = token == "public" || (isPublic && token != ";" && (token != "}" || depth > 1));
    if (token == "package" && package.empty()) {
      for (; i + 1 < tokens.size() && tokens[i + 1].text != ";"; ++i) package += tokens[i + 1].text;
      package += '.';
    } else if (token == "{") {
      if (depth++ == classes.size() && !declared.empty()) classes.emplace_back(declared);
      declared = "";
    } else if (token == "}" && depth > 0) {
      classes.resize(std::min(classes.size(), --depth));
    } else if (tokens[i].kind != TokenKind::Identifier) {
      continue;
    } else if (typeKeywords.contains(previous)) {
      facts.defines.emplace(declared = token);
      if (depth == 0 && isPublic && facts.publicClass.empty()) facts.publicClass = token;
    } else if (previous == "void" && token == "main") {
      constexpr std::size_t kMostMains = 100;
      facts.canStart = true;
      const bool takesArguments = takesStrings(tokens, i + 2);
      if (depth == classes.size() && (takesArguments || textAt(tokens, i + 2) == ")") &&
          facts.mains.size() < kMostMains)
        facts.mains.push_back({depth == 0 ? "" : package + joined(classes, "$"), takesArguments});
    } else if (classes.empty() || classes.front() != token) {
      facts.uses.emplace(token);
    }
  }
}

/// Reads Python's imports, and what looks like one in a language that we do not know.
void addImports(const Tokens& tokens, Syntax syntax, Facts& facts) {
  static const WordSet ofOthers = wordSet("mod use uses require");
  static const WordSet statementEnds = wordSet("; : pub");
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string_view first = tokens[i].text;
    const bool imports =
        first == "import" || first == "from" || (syntax == Syntax::Unknown && ofOthers.contains(first));
    const bool startsStatement = tokens[i].startsLine || statementEnds.contains(textAt(tokens, i - 1));
    if (!imports || !startsStatement || textAt(tokens, i + 1) == "=") continue;
    std::string package;
    bool isInPath = first == "from";
    for (; i + 1 < tokens.size() && !tokens[i + 1].startsLine && tokens[i + 1].text != ";"; ++i) {
      const std::string word(tokens[i + 1].text);
      isInPath = isInPath && word != "import";
      if (tokens[i + 1].kind != TokenKind::Identifier) continue;
      facts.uses.insert(isInPath ? word : package + word);
      if (isInPath) package = shortened(word, 255) + ".";
    }
  }
}

/// For a language that the lexer does not know: the files that strings name, and those that it loads by one.
void addQuotedPaths(const SourceFile& file, Facts& facts) {
  static const Pattern quoted(
      R"((\b(?:require|include|import|from|load|source)\w*+[^"'`\n;]{0,60}+)?["'`]([\w./\\ +-]{1,255}+)["'`])");
  for (const Pattern::Match& match : quoted.findAll(printable(file.text))) {
    const std::string name = includedFileName(match.groups[2]);
    facts.namedFiles.insert(name);
    // A bare name in JavaScript is that of an installed module.
    const bool isInstalled = usualExtensionOf(file.name) == ".js" && !match.groups[2].starts_with('.');
    if (match.groups[1].empty() || isInstalled) continue;
    (usualExtensionOf(name) == usualExtensionOf(file.name) ? facts.includes : facts.uses).insert(name);
  }
}

/// For a language in which files see each other with no import, and one of them has a main function.
void addDeclarations(const Tokens& tokens, Facts& facts) {
  static const WordSet functions = wordSet("func fun");
  static const WordSet types = wordSet("class struct interface enum record object type typealias");
  static const WordSet values = wordSet("var val const");
  std::string_view opener;  // Of the line, if it may declare a function.
  int depth = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string_view token = tokens[i].text;
    const std::string_view previous = textAt(tokens, i - 1);
    const bool isCalled = textAt(tokens, i + 1) == "(";
    if (tokens[i].startsLine || token == "{" || token == "=") opener = "";
    if (functions.contains(token) || token == "static") opener = token;
    depth += token == "{" ? 1 : token == "}" ? -1 : 0;
    if (!tokens[i].isWord() || functions.contains(token)) continue;
    const bool isFunction = isCalled && !opener.empty();
    // Go lists constants in brackets, one a line.
    const bool isValue =
        depth == 0 && (values.contains(previous) || (tokens[i].startsLine && textAt(tokens, i + 1) == "="));
    if (isFunction && lowerAscii(token) == "main") facts.canStart = facts.mustStart = true;
    (isFunction || isValue || types.contains(previous) ? facts.defines : facts.uses).emplace(token);
  }
}

/// OCaml needs no import to name a module, which is its file's name with a capital.
void addModules(const Tokens& tokens, Facts& facts) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const bool isCapital = tokens[i].text[0] >= 'A' && tokens[i].text[0] <= 'Z';
    if (isCapital && (textAt(tokens, i + 1) == "." || isOneOf(textAt(tokens, i - 1), {"open", "include"})))
      facts.uses.emplace(tokens[i].text);
  }
}

void addFileUse(const Tokens& tokens, Facts& facts) {
  constexpr std::size_t kLongestPath = 255;
  bool isInFreopen = false;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string_view token = tokens[i].text;
    if (tokens[i].kind == TokenKind::String && token.size() <= kLongestPath) {
      const std::string_view open = token.substr(0, token.find_last_not_of("\"'") + 1);
      facts.namedFiles.insert(includedFileName(std::string(open.substr(open.find_last_of("\"'}") + 1))));
    }
    isInFreopen = token.starts_with("freopen") || (isInFreopen && token != ";");
    facts.redirectsInput =
        facts.redirectsInput || token == "setIn" || (token == "rdbuf" && textAt(tokens, i - 2) == "cin") ||
        (token == "stdin" &&
         (isInFreopen || (textAt(tokens, i + 1) == "=" && textAt(tokens, i + 2) == "open")));
  }
}

/// By the marks that nbconvert, Colab, VS Code and Jupytext leave.
bool isExportedNotebook(const SourceFile& file) {
  static const Pattern mark(R"(^(?:# In\[[ \d]*\]:|# %%|Automatically generated by Colab|# +jupytext:))");
  return lowerExtension(file.name) == ".py" && mark.find(printable(file.text));
}

}  // namespace

Facts factsOf(const SourceFile& file) {
  Facts facts;
  const Syntax syntax = syntaxOf(file.name);
  const Tokens tokens = liveTokensOf(file.text, syntax);
  addFileUse(tokens, facts);
  if (syntax == Syntax::C) {
    addFactsOfC(tokens, facts);
  } else if (syntax == Syntax::Java) {
    addFactsOfJava(tokens, facts);
  } else if (isLinkedByContent(file.name)) {
    addDeclarations(tokens, facts);
  } else {
    addImports(tokens, syntax, facts);
    facts.canStart = !tokens.empty() || includedFileName(file.name) != "__init__.py";
    facts.isExport = isExportedNotebook(file);
  }
  if (syntax != Syntax::Unknown) return facts;
  addQuotedPaths(file, facts);
  if (usualExtensionOf(file.name) == ".ml") addModules(tokens, facts);
  // Pascal and OCaml may spell a module otherwise than its file does.
  for (const std::string& name : isLinkedByContent(file.name) ? WordSet() : WordSet(facts.uses))
    facts.uses.insert(lowerAscii(name));
  return facts;
}

bool isLinkedByContent(const std::string& name) {
  return syntaxOf(name) == Syntax::C || syntaxOf(name) == Syntax::Java ||
         isOneOf(lowerExtension(name), {".go", ".cs", ".kt"});
}

std::string usualExtensionOf(const std::string& name) {
  const std::string extension = lowerAscii(extensionOf(moduleNameOf(name)));
  return extension == ".mjs" || extension == ".cjs" ? ".js" : extension == ".pp" ? ".pas" : extension;
}

std::string includedPath(const Token& token) {
  // Between <>, these mean the system's even if the student has a file of that name.
  static const WordSet standard = wordSet(
      "assert complex ctype errno fcntl fenv float getopt inttypes limits locale malloc math memory pthread "
      "setjmp signal stdarg stdbool stdc++ stddef stdint stdio stdlib string strings time unistd wchar");
  if (token.kind != TokenKind::HeaderName) return "";
  std::string path(token.text.substr(1, token.text.size() - 2));
  const bool mayBeOwn = syntaxOf(path) == Syntax::C && !standard.contains(stemOf(includedFileName(path)));
  return token.text[0] == '"' || mayBeOwn ? path : "";
}

std::string includedFileName(const std::string& path) {
  return lowerAscii(path.substr(path.find_last_of("/\\") + 1));
}

}  // namespace judge::source
