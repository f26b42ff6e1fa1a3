#include "grading/unit_source.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "base/pattern.hpp"
#include "grading/unit_build.hpp"
#include "source/facts.hpp"

namespace judge::grading {
namespace {

using source::Syntax;
using source::Token;
using source::TokenKind;

/// A function, a test, a variable or a directive. What encloses them, such as a class or a namespace, is
/// none.
struct Declaration {
  std::span<const Token> tokens;
  std::size_t begin = 0;  ///< With the comments before it.
  std::size_t end = 0;
  bool opensBlock = false;  ///< Whether it is the first in a Python class.

  /// The first identifier before its parameters, value or body, outside annotations and their arguments.
  std::string_view name() const {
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
  bool holds(int line) const { return tokens.front().line <= line && line <= tokens.back().line; }
};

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
      needsSemicolon =
          (needsSemicolon || kNeedSemicolon.contains(text)) && !(text == "{" && tokens[at - 1].text == ")");
      isScope =
          text == "}" ||
          (text == "{" && mayBeScope &&
           (syntax == Syntax::Java || tokens[at - 1].text != ")" || tokens[first].text == "TEST_SUITE"));
      if (isScope || text == ";") return at + 1;
    }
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

/// Also those in strings, by which JUnit and pytest name a source of arguments.
WordSet wordsIn(std::string_view text) {
  static const Pattern kWord(R"(\w+)");
  WordSet words;
  for (const Pattern::Match& match : kWord.findAll(text)) words.insert(match.groups[0]);
  return words;
}

/// What a declaration gives to others: its name, or for INSTANTIATE_TEST_SUITE_P the suite that it feeds.
std::string_view offeredName(const Declaration& declaration) {
  const std::string_view name = declaration.name();
  return name.starts_with("INSTANTIATE_") && declaration.tokens.size() > 4 ? declaration.tokens[4].text
                                                                           : name;
}

/// Adds to `removed` what only the removed declarations use.
void removeUnused(const std::string& text, const std::vector<Declaration>& declarations,
                  const std::vector<bool>& isTest, std::vector<bool>& removed) {
  std::vector<WordSet> words;
  std::vector<std::string_view> names;
  for (const Declaration& one : declarations) {
    const std::size_t begin = one.tokens.front().offset;
    words.push_back(wordsIn(std::string_view(text).substr(begin, one.tokens.back().end() - begin)));
    names.push_back(offeredName(one));
  }
  // Frameworks call these by their names alone.
  static const WordSet kHooks =
      wordSet("main setUp tearDown setUpClass tearDownClass __init__ TEST_SETUP TEST_TEAR_DOWN");
  for (bool again = true; std::exchange(again, false);) {
    for (std::size_t index = 0; index < declarations.size(); ++index) {
      if (removed[index] || isTest[index] || declarations[index].tokens.front().inDirective ||
          kHooks.contains(names[index]))
        continue;
      bool wasUsed = false;
      bool isUsed = false;
      for (std::size_t other = 0; other < declarations.size(); ++other) {
        if (words[other].contains(names[index]) && names[other] != names[index])
          (removed[other] ? wasUsed : isUsed) = true;
      }
      if (wasUsed && !isUsed) again = removed[index] = true;
    }
  }
}

/// Adds the tests that remain to `kept`.
std::string withoutSecretTests(const SourceFile& file, const std::vector<package::TestCase>& tests,
                               std::vector<package::TestCase>& kept) {
  const source::Tokens tokens = source::tokensOf(file.text, source::syntaxOf(file.name));
  const std::vector<Declaration> declarations = declarationsOf(file, tokens);
  const auto indexOf = [&](const package::TestCase& test) -> std::size_t {
    return std::ranges::find_if(declarations,
                                [&](const auto& one) { return one.holds(test.unitCase()->firstLine); }) -
           declarations.begin();
  };
  std::vector<bool> removed(declarations.size() + 1);
  std::vector<bool> isTest = removed;
  for (const package::TestCase& test : tests) {
    isTest[indexOf(test)] = true;
    if (test.secret) removed[indexOf(test)] = true;
  }
  removeUnused(file.text, declarations, isTest, removed);
  std::ranges::copy_if(tests, std::back_inserter(kept),
                       [&](const auto& test) { return !removed[indexOf(test)]; });

  std::string text;
  std::size_t copied = 0;
  for (std::size_t index = 0; index < declarations.size(); ++index) {
    const Declaration& one = declarations[index];
    if (!removed[index]) continue;
    text += file.text.substr(copied, one.begin - copied);
    const std::size_t lineStart = file.text.rfind('\n', one.tokens.front().offset) + 1;
    if (one.opensBlock)
      text += "\n" + file.text.substr(lineStart, one.tokens.front().offset - lineStart) + "pass";
    copied = one.end;
  }
  return text + file.text.substr(copied);
}

/// Unity's runner names each test, as RUN_TEST(name) or RUN_TEST_CASE(group, name).
void removeCallsOfOthers(const std::vector<package::TestCase>& kept, std::string& text) {
  static const Pattern kCall(
      R"([ \t]*\bRUN_TEST(?:_CASE)?\s*\(\s*(\w+)\s*(?:,\s*([A-Za-z_]\w*))?[^;\n]*;(?:[ \t]*\r?\n)?)");
  std::vector<Pattern::Match> calls = kCall.findAll(text);
  std::ranges::reverse(calls);
  for (const Pattern::Match& call : calls) {
    const auto isCalled = [&](const package::TestCase& test) {
      return test.unitCase()->selector == call.groups[1] ||
             test.unitCase()->selector == call.groups[1] + "." + call.groups[2];
    };
    if (std::ranges::none_of(kept, isCalled)) text.erase(call.begin, call.end - call.begin);
  }
}

/// Whether the files that are kept need one that holds no test.
bool isNeeded(const SourceFile& helper, const SourceFiles& kept) {
  static const WordSet kAlways = wordSet("conftest.py __init__.py pytest.ini");
  const fs::path path = helper.name;
  if (kAlways.contains(path.filename().string()) || path.extension() == ".jar" || isOfFramework(helper.name))
    return true;
  if (source::syntaxOf(helper.name) == Syntax::C && source::factsOf(helper).canStart) return true;
  return std::ranges::any_of(kept, [&](const SourceFile& file) {
    const bool isCode = source::syntaxOf(helper.name) != Syntax::Unknown;
    return isCode ? wordsIn(file.text).contains(path.stem().string())
                  : file.text.find(path.filename().string()) != std::string::npos;
  });
}

}  // namespace

WordSet identifiersOf(const SourceFiles& files) {
  WordSet identifiers;
  for (const SourceFile& file : files) {
    const Syntax syntax = source::syntaxOf(file.name);
    if (syntax == Syntax::Unknown || isOfFramework(file.name)) continue;
    for (const Token& token : source::tokensOf(file.text, syntax)) {
      if (token.kind == TokenKind::Identifier) identifiers.emplace(token.text);
    }
  }
  return identifiers;
}

std::pair<int, int> linesOfTest(const SourceFile& file, const std::string& name, int line) {
  const source::Tokens tokens = source::tokensOf(file.text, source::syntaxOf(file.name));
  std::vector<Declaration> found = declarationsOf(file, tokens);
  // Unity gives the line of RUN_TEST, and JUnit none.
  const bool isByName = line == 0 || std::ranges::any_of(found, [&](const Declaration& one) {
                          return one.holds(line) && one.name() == "main";
                        });
  const std::string whole = name.substr(0, name.find_first_of("[ "));
  const std::string function = whole.substr(whole.rfind('.') + 1);
  std::erase_if(found, [&](const Declaration& one) {
    return isByName ? one.name() != function || one.tokens.back().text != "}" : !one.holds(line);
  });
  if (found.size() != 1) return {};
  return {found[0].tokens.front().line, found[0].tokens.back().line};
}

VisibleUnitTests visibleUnitTests(const package::Problem& problem) {
  VisibleUnitTests visible;
  const SourceFiles& files = problem.rules.unitTests->files;
  const auto isLost = [](const package::TestCase& test) {
    return test.unitCase() != nullptr && test.secret && test.unitCase()->firstLine == 0;
  };
  if (std::ranges::any_of(problem.tests, isLost)) return visible;
  SourceFiles helpers;
  for (const SourceFile& file : files) {
    std::vector<package::TestCase> own;
    std::ranges::copy_if(problem.tests, std::back_inserter(own), [&](const auto& test) {
      return test.unitCase() != nullptr && test.unitCase()->file == file.name;
    });
    if (own.empty()) helpers.push_back(file);
    if (!std::ranges::all_of(own, &package::TestCase::secret))
      visible.files.push_back({file.name, withoutSecretTests(file, own, visible.tests)});
  }
  if (visible.tests.empty()) return {};
  for (std::size_t before = 0; std::exchange(before, visible.files.size()) != visible.files.size();) {
    for (const SourceFile& helper : helpers) {
      if (std::ranges::count(visible.files, helper.name, &SourceFile::name) == 0 &&
          isNeeded(helper, visible.files))
        visible.files.push_back(helper);
    }
  }
  for (SourceFile& file : visible.files) {
    if (source::syntaxOf(file.name) == Syntax::C && !isOfFramework(file.name))
      removeCallsOfOthers(visible.tests, file.text);
  }
  return visible;
}

}  // namespace judge::grading
