#include "grading/unit_source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <utility>

#include "base/pattern.hpp"
#include "base/text.hpp"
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
  std::string_view textAt(std::size_t index) const { return index < tokens.size() ? tokens[index].text : ""; }
};

/// What a declaration in C or C++ gives to others. A macro's call gives the suite, group or matcher that it
/// serves.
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

/// What stands in the place of text that is cut out.
std::string gapFor(std::string_view cut, bool keepsLines) {
  std::string gap(keepsLines ? std::ranges::count(cut, '\n') : 0, '\n');
  return gap;
}

/// Unity's runner names each test, as RUN_TEST(name) or RUN_TEST_CASE(group, name), and each group.
void removeCallsOfOthers(const std::vector<const package::UnitCase*>& kept, bool keepsLines,
                         std::string& text) {
  static const Pattern kCall(
      R"([ \t]*\bRUN_TEST(_CASE|_GROUP)?\s*\(\s*(\w+)\s*(?:,\s*([A-Za-z_]\w*))?[^;\n)]*\s*\)[ \t]*;?(?:[ \t]*\r?\n)?)");
  std::vector<Pattern::Match> calls = kCall.findAll(text);
  std::ranges::reverse(calls);
  for (const Pattern::Match& call : calls) {
    const auto isCalled = [&](const package::UnitCase* unit) {
      const std::string name =
          unit->selector.substr(0, unit->selector.find(call.groups[1] == "_GROUP" ? '.' : '\n'));
      return name == call.groups[2] || name == call.groups[2] + "." + call.groups[3];
    };
    if (std::ranges::none_of(kept, isCalled))
      text.replace(call.begin, call.end - call.begin, gapFor(call.groups[0], keepsLines));
  }
}

/// GoogleTest names each TYPED_TEST_P of a suite once more, which must be only those that are left.
std::string withTypedTestsThatRemain(const std::string& text, bool keepsLines) {
  static const Pattern kList(R"((\bREGISTER_TYPED_TEST_(?:SUITE|CASE)_P\s*\(\s*(\w+))[^)]*)");
  static const Pattern kTest(R"(\bTYPED_TEST_P\s*\(\s*(\w+)\s*(,\s*\w+))");
  return kList.replaceAll(text, [&](const Pattern::Groups& list) {
    std::string remaining = list[1];
    for (const Pattern::Match& test : kTest.findAll(source::viewOf(text, Syntax::C).code)) {
      if (test.groups[1] == list[2]) remaining += replaced(test.groups[2], "\n", "");
    }
    return remaining + gapFor(list[0], keepsLines);
  });
}

/// The words by which a declaration may use others. In C, a runner's calls of tests that go do not count.
WordSet wordsUsedBy(const SourceFile& file, const Declaration& one,
                    const std::vector<const package::UnitCase*>& visible) {
  const std::size_t begin = one.tokens.front().offset;
  std::string text = file.text.substr(begin, one.tokens.back().end() - begin);
  if (source::syntaxOf(file.name) != Syntax::C) return wordsIn(text);
  removeCallsOfOthers(visible, false, text);
  WordSet words;
  for (const Token& token : source::tokensOf(text, Syntax::C)) words.emplace(token.text);
  return words;
}

/// Adds to `removed` what only the removed declarations use.
void removeUnused(const SourceFile& file, const std::vector<Declaration>& declarations,
                  const std::vector<const package::UnitCase*>& visible, const std::vector<bool>& isTest,
                  std::vector<bool>& removed) {
  const bool isC = source::syntaxOf(file.name) == Syntax::C;
  std::vector<WordSet> words;
  std::vector<WordSet> names;
  for (std::size_t index = 0; index < declarations.size(); ++index) {
    const Declaration& one = declarations[index];
    words.push_back(wordsUsedBy(file, one, visible));
    names.push_back(!isC                              ? wordSet(one.name())
                    : isTest[index] || removed[index] ? WordSet()
                                                      : namesOfferedInC(one));
  }
  // Frameworks call these though no test names them.
  const auto isHook = [&](std::size_t index) {
    static const Pattern kName(
        R"((?i)\A(?:main\z|__\w+__\z|load_tests|pytest_|(?:test_|suite)?(?:set_?up|tear_?down)))");
    static const WordSet kMarks = wordSet(
        "autouse Before After BeforeClass AfterClass BeforeEach AfterEach BeforeAll AfterAll Rule ClassRule "
        "RegisterExtension Override");
    static const WordSet kInC = wordSet("main setUp tearDown suiteSetUp suiteTearDown PrintTo");
    if (isC) return kInC.contains(declarations[index].name());
    return kName.find(declarations[index].name()) ||
           std::ranges::any_of(kMarks, [&](const auto& mark) { return words[index].contains(mark); });
  };
  for (bool again = true; std::exchange(again, false);) {
    for (std::size_t index = 0; index < declarations.size(); ++index) {
      if (removed[index] || isTest[index] || isHook(index)) continue;
      bool wasUsed = false;
      bool isUsed = false;
      for (std::size_t other = 0; other < declarations.size(); ++other) {
        for (const std::string& name : names[index]) {
          if (words[other].contains(name) && !names[other].contains(name))
            (removed[other] ? wasUsed : isUsed) = true;
        }
      }
      if (wasUsed && !isUsed) again = removed[index] = true;
    }
  }
}

/// The tests that the files hold.
struct HeldTests {
  std::vector<const package::UnitCase*> visible;
  std::vector<const package::UnitCase*> secret;
  std::vector<const package::UnitCase*> skipped;
};

/// Adds the visible tests that remain to `kept`.
std::string withoutSecretTests(const SourceFile& file, const HeldTests& tests, bool keepsLines,
                               std::vector<const package::UnitCase*>& kept) {
  const source::Tokens tokens = source::tokensOf(file.text, source::syntaxOf(file.name));
  const std::vector<Declaration> declarations = declarationsOf(file, tokens);
  const auto indexOf = [&](const package::UnitCase* unit) -> std::size_t {
    const auto holds = [&](const Declaration& one) {
      return unit->file == file.name && one.holds(unit->firstLine);
    };
    return std::ranges::find_if(declarations, holds) - declarations.begin();
  };
  std::vector<bool> removed(declarations.size() + 1);
  std::vector<bool> isTest = removed;
  for (const package::UnitCase* unit : tests.visible) isTest[indexOf(unit)] = true;
  for (const package::UnitCase* unit : tests.skipped) removed[indexOf(unit)] = !isTest[indexOf(unit)];
  // A visible test may share its code with secret cases, if those have an INSTANTIATE_ of their own.
  const auto instantiationOf = [&](const package::UnitCase* unit) -> std::size_t {
    const auto makesIt = [&](const Declaration& one) {
      const std::string suite = fmt::format("{}/{}", one.textAt(2), one.textAt(4));
      return one.textAt(0).starts_with("INSTANTIATE_") &&
             (unit->selector.starts_with(suite + ".") || unit->selector.starts_with(suite + "/"));
    };
    return std::ranges::find_if(declarations, makesIt) - declarations.begin();
  };
  std::vector<bool> isOfVisible(removed.size());
  for (const package::UnitCase* unit : tests.visible) isOfVisible[instantiationOf(unit)] = true;
  isOfVisible.back() = true;
  for (const package::UnitCase* unit : tests.secret) {
    const bool hasOwn = isTest[indexOf(unit)] && !isOfVisible[instantiationOf(unit)];
    removed[hasOwn ? instantiationOf(unit) : indexOf(unit)] = true;
  }
  removed.back() = false;
  removeUnused(file, declarations, tests.visible, isTest, removed);
  std::ranges::copy_if(tests.visible, std::back_inserter(kept),
                       [&](const auto* unit) { return unit->file == file.name && !removed[indexOf(unit)]; });

  std::string text;
  std::size_t copied = 0;
  for (std::size_t index = 0; index < declarations.size(); ++index) {
    const Declaration& one = declarations[index];
    if (!removed[index]) continue;
    text += file.text.substr(copied, one.begin - copied);
    const std::size_t lineStart = file.text.rfind('\n', one.tokens.front().offset) + 1;
    std::string gap = gapFor(std::string_view(file.text).substr(one.begin, one.end - one.begin), keepsLines);
    if (one.opensBlock)
      gap.replace(
          0, 1, fmt::format("\n{}pass", file.text.substr(lineStart, one.tokens.front().offset - lineStart)));
    text += gap;
    copied = one.end;
  }
  return text + file.text.substr(copied);
}

/// Whether the files that are kept need one that holds no test. `isWhole` says that it never held one.
bool isNeeded(const SourceFile& helper, bool isWhole, const SourceFiles& kept) {
  static const WordSet kAlways = wordSet(
      "conftest.py __init__.py pytest.ini pyproject.toml tox.ini setup.cfg junit-platform.properties");
  const fs::path path = helper.name;
  if (kAlways.contains(path.filename().string()) || path.extension() == ".jar" || isOfFramework(helper.name))
    return true;
  if (source::syntaxOf(helper.name) == Syntax::C) {
    static const Pattern kHook(
        R"(\b(?:AddGlobalTestEnvironment|\w+_REGISTER_LISTENER|CATCH_CONFIG_MAIN|DOCTEST_CONFIG_IMPLEMENT\w*)\b)");
    static const Pattern kOfUnity(R"(\b(?:RUN_TEST\w*|setUp|tearDown)\s*\()");
    const source::Facts facts = source::factsOf(helper);
    const auto needsItsCode = [&](const SourceFile& file) {
      if (isOfFramework(file.name)) return false;
      const source::Facts other = source::factsOf(file);
      return std::ranges::any_of(other.uses, [&](const std::string& name) {
        return facts.defines.contains(name) && !other.defines.contains(name);
      });
    };
    if (facts.canStart || kHook.find(helper.text) || (isWhole && kOfUnity.find(helper.text)) ||
        std::ranges::any_of(kept, needsItsCode))
      return true;
  }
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
  const auto hasName = [&](const Declaration& one) {
    if (source::syntaxOf(file.name) != Syntax::C) return one.name() == function;
    if (whole != function) return whole == fmt::format("{}.{}", one.textAt(2), one.textAt(4));
    return namesOfferedInC(one).contains(function);
  };
  std::erase_if(found, [&](const Declaration& one) {
    return isByName ? !hasName(one) || one.tokens.back().text != "}" : !one.holds(line);
  });
  if (found.size() != 1) return {};
  return {found[0].tokens.front().line, found[0].tokens.back().line};
}

std::optional<SourceFiles> visibleUnitTests(const package::UnitTests& rules,
                                            const std::vector<package::TestCase>& tests, bool keepsLines) {
  HeldTests held;
  for (const package::TestCase& test : tests) {
    if (test.unitCase() != nullptr) (test.secret ? held.secret : held.visible).push_back(test.unitCase());
  }
  for (const package::UnitCase& unit : rules.ignored) held.skipped.push_back(&unit);
  std::vector<const package::UnitCase*> kept;
  SourceFiles visible;
  SourceFiles helpers;
  for (const SourceFile& file : rules.files) {
    const std::size_t before = kept.size();
    const bool isCode = source::syntaxOf(file.name) != Syntax::Unknown && !isOfFramework(file.name);
    SourceFile cut{file.name, isCode ? withoutSecretTests(file, held, keepsLines, kept) : file.text};
    const bool isVisibleText =
        !isCode && std::ranges::count(held.visible, file.name, &package::UnitCase::file) > 0;
    (kept.size() > before || isVisibleText ? visible : helpers).push_back(std::move(cut));
  }
  for (bool again = true; std::exchange(again, false);) {
    for (const SourceFile& helper : helpers) {
      const bool isWhole = std::ranges::count(rules.files, helper) > 0;
      if (std::ranges::count(visible, helper.name, &SourceFile::name) > 0 ||
          !isNeeded(helper, isWhole, visible))
        continue;
      visible.push_back(helper);
      again = true;
    }
  }
  const auto mayRemain = [&](const package::UnitCase* unit) {
    return unit->firstLine == 0 &&
           (unit->file.empty() || std::ranges::count(visible, unit->file, &SourceFile::name) > 0);
  };
  if (std::ranges::any_of(held.secret, mayRemain)) return std::nullopt;
  SourceFiles ordered;  // Their order is that of the tests.
  for (const SourceFile& whole : rules.files) {
    const auto file = std::ranges::find(visible, whole.name, &SourceFile::name);
    if (file == visible.end()) continue;
    if (source::syntaxOf(file->name) == Syntax::C && !isOfFramework(file->name)) {
      removeCallsOfOthers(kept, keepsLines, file->text);
      file->text = withTypedTestsThatRemain(file->text, keepsLines);
    }
    ordered.push_back(*file);
  }
  return ordered;
}

}  // namespace judge::grading
