#include "grading/unit_source.hpp"

#include <fmt/core.h>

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
      needsSemicolon = syntax == Syntax::Java ? needsSemicolon || text == "="
                                              : (needsSemicolon || kNeedSemicolon.contains(text)) &&
                                                    !(text == "{" && tokens[at - 1].text == ")");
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

/// Adds to `removed` what only the removed declarations use. `usedOutside` has the words of other files.
void removeUnused(const std::string& text, const std::vector<Declaration>& declarations, WordSet usedOutside,
                  const std::vector<bool>& isTest, std::vector<bool>& removed) {
  std::vector<WordSet> words;
  std::vector<std::string_view> names;
  std::size_t passed = 0;
  for (const Declaration& one : declarations) {
    // Between two stand the headings of classes.
    usedOutside.merge(wordsIn(std::string_view(text).substr(passed, one.begin - passed)));
    passed = one.end;
    const std::size_t begin = one.tokens.front().offset;
    words.push_back(wordsIn(std::string_view(text).substr(begin, one.tokens.back().end() - begin)));
    names.push_back(offeredName(one));
  }
  // Frameworks call these though no test names them.
  const auto isHook = [&](std::size_t index) {
    static const Pattern kName(
        R"((?i)\A(?:main\z|__\w+__\z|load_tests|pytest_|(?:test_|suite)?(?:set_?up|tear_?down)))");
    static const WordSet kMarks = wordSet(
        "autouse Before After BeforeClass AfterClass BeforeEach AfterEach BeforeAll AfterAll Rule ClassRule "
        "RegisterExtension Override override Parameters Parameter DataPoint DataPoints");
    return kName.find(names[index]) || declarations[index].tokens.front().text == "package" ||
           std::ranges::any_of(kMarks, [&](const auto& mark) { return words[index].contains(mark); });
  };
  for (bool again = true; std::exchange(again, false);) {
    for (std::size_t index = 0; index < declarations.size(); ++index) {
      if (removed[index] || isTest[index] || declarations[index].tokens.front().inDirective || isHook(index))
        continue;
      bool wasUsed = false;
      bool isUsed = usedOutside.contains(names[index]);
      for (std::size_t other = 0; other < declarations.size(); ++other) {
        // A bare @MethodSource names the method that has the test's own name.
        if (words[other].contains(names[index]) &&
            (names[other] != names[index] || words[other].contains("MethodSource")))
          (removed[other] ? wasUsed : isUsed) = true;
      }
      if (wasUsed && !isUsed) again = removed[index] = true;
    }
  }
}

/// What stands in the place of text that is cut out.
std::string gapFor(std::string_view cut, bool keepsLines) {
  std::string gap(keepsLines ? std::ranges::count(cut, '\n') : 0, '\n');
  return gap;
}

/// The tests that the files hold.
struct HeldTests {
  std::vector<const package::UnitCase*> visible;
  std::vector<const package::UnitCase*> secret;
  std::vector<const package::UnitCase*> skipped;
};

/// Adds the visible tests that remain to `kept`.
std::string withoutSecretTests(const SourceFile& file, const HeldTests& tests, const WordSet& usedOutside,
                               bool keepsLines, std::vector<const package::UnitCase*>& kept) {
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
  for (const package::UnitCase* unit : tests.secret) removed[indexOf(unit)] = true;
  removed.back() = false;
  removeUnused(file.text, declarations, usedOutside, isTest, removed);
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

/// The words that remain in the other Java files that name the class of `file`, as its subclasses do.
WordSet wordsOfUsers(const SourceFile& file, const SourceFiles& files, const HeldTests& tests) {
  WordSet words;
  std::vector<const package::UnitCase*> kept;
  const std::string stem = fs::path(file.name).stem();
  for (const SourceFile& other : files) {
    if (source::syntaxOf(other.name) != Syntax::Java || other.name == file.name ||
        other.text.find(stem) == std::string::npos)
      continue;
    WordSet remaining = wordsIn(withoutSecretTests(other, tests, {}, false, kept));
    if (remaining.contains(stem)) words.merge(remaining);
  }
  return words;
}

/// Whether a Java class that holds no test runs a visible one: as its heir, or as a suite with a set-up.
bool runsVisibleTest(const SourceFile& file, const HeldTests& tests) {
  static const Pattern kSuiteWithSetUp(
      R"((?s)\A(?=.*\b(?:SuiteClasses|TestSuite)\b).*\b(?:BeforeClass|AfterClass|ClassRule|TestSetup)\b)");
  if (source::syntaxOf(file.name) != Syntax::Java) return false;
  const WordSet members = kSuiteWithSetUp.find(file.text) ? wordsIn(file.text) : WordSet();
  return std::ranges::any_of(tests.visible, [&](const package::UnitCase* unit) {
    return wordsIn(unit->selector).contains(fs::path(file.name).stem().string()) ||
           members.contains(fs::path(unit->file).stem().string());
  });
}

/// A JUnit 4 suite would bring along the set-up and the parameters of classes whose tests are all secret.
std::string withoutSecretMembers(const std::string& text, const HeldTests& tests, bool keepsLines) {
  static const Pattern kMember(R"(\bimport\s+[\w.]+\.(\w+);|\b(?:\w+\.)*(\w+)\.class\b\s*,?)");
  if (text.find("SuiteClasses") == std::string::npos) return text;
  return kMember.replaceAll(text, [&](const Pattern::Groups& member) {
    const auto isOfIt = [&](const package::UnitCase* unit) {
      return wordsIn(unit->selector).contains(member[1] + member[2]);
    };
    const bool goes =
        std::ranges::any_of(tests.secret, isOfIt) && std::ranges::none_of(tests.visible, isOfIt);
    return goes ? gapFor(member[0], keepsLines) : member[0];
  });
}

/// Unity's runner names each test, as RUN_TEST(name) or RUN_TEST_CASE(group, name).
void removeCallsOfOthers(const std::vector<const package::UnitCase*>& kept, bool keepsLines,
                         std::string& text) {
  static const Pattern kCall(
      R"([ \t]*\bRUN_TEST(?:_CASE)?\s*\(\s*(\w+)\s*(?:,\s*([A-Za-z_]\w*))?[^;\n]*;(?:[ \t]*\r?\n)?)");
  std::vector<Pattern::Match> calls = kCall.findAll(text);
  std::ranges::reverse(calls);
  for (const Pattern::Match& call : calls) {
    const auto isCalled = [&](const package::UnitCase* unit) {
      const std::string name = unit->selector.substr(0, unit->selector.find('\n'));
      return name == call.groups[1] || name == call.groups[1] + "." + call.groups[2];
    };
    if (std::ranges::none_of(kept, isCalled))
      text.replace(call.begin, call.end - call.begin, gapFor(call.groups[0], keepsLines));
  }
}

/// Whether the files that are kept need one that holds no test.
bool isNeeded(const SourceFile& helper, const SourceFiles& kept) {
  static const WordSet kAlways = wordSet(
      "conftest.py __init__.py pytest.ini pyproject.toml tox.ini setup.cfg junit-platform.properties");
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
    SourceFile cut = file;
    if (isCode)
      cut.text = withoutSecretTests(file, held, wordsOfUsers(file, rules.files, held), keepsLines, kept);
    if (source::syntaxOf(file.name) == Syntax::Java)
      cut.text = withoutSecretMembers(cut.text, held, keepsLines);
    const bool isVisibleText =
        !isCode && std::ranges::count(held.visible, file.name, &package::UnitCase::file) > 0;
    (kept.size() > before || isVisibleText || runsVisibleTest(cut, held) ? visible : helpers)
        .push_back(std::move(cut));
  }
  for (bool again = true; std::exchange(again, false);) {
    for (const SourceFile& helper : helpers) {
      if (std::ranges::count(visible, helper.name, &SourceFile::name) > 0 || !isNeeded(helper, visible))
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
    if (source::syntaxOf(file->name) == Syntax::C && !isOfFramework(file->name))
      removeCallsOfOthers(kept, keepsLines, file->text);
    ordered.push_back(*file);
  }
  return ordered;
}

}  // namespace judge::grading
