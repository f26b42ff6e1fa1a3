#include "grading/unit_source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/pattern.hpp"
#include "base/text.hpp"
#include "grading/unit_build.hpp"
#include "grading/unit_declarations.hpp"
#include "source/facts.hpp"

namespace judge::grading {
namespace {

using source::Syntax;
using source::Token;
using source::TokenKind;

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

/// The words of the other files that may use a file, with and without their secret tests.
struct OutsideWords {
  WordSet whole;
  WordSet remaining;
};

/// Adds to `removed` what only the removed declarations use.
void removeUnused(const SourceFile& file, const std::vector<Declaration>& declarations,
                  const std::vector<const package::UnitCase*>& visible, const std::vector<bool>& isTest,
                  const OutsideWords& outside, std::vector<bool>& removed) {
  WordSet usedOutside = outside.remaining;
  const bool isC = source::syntaxOf(file.name) == Syntax::C;
  std::vector<WordSet> words;
  std::vector<WordSet> names;
  std::size_t passed = 0;
  for (std::size_t index = 0; index < declarations.size(); ++index) {
    const Declaration& one = declarations[index];
    // Between two stand the headings of classes.
    if (!isC) usedOutside.merge(wordsIn(std::string_view(file.text).substr(passed, one.begin - passed)));
    passed = one.end;
    words.push_back(wordsUsedBy(file, one, visible));
    names.push_back(!isC                              ? wordSet(one.name())
                    : isTest[index] || removed[index] ? WordSet()
                                                      : namesOfferedInC(one));
  }
  if (source::syntaxOf(file.name) == Syntax::Python) names = namesOfferedInPython(declarations);
  // Frameworks call these though no test names them.
  const auto isHook = [&](std::size_t index) {
    static const Pattern kName(
        R"((?i)\A(?:main\z|__\w+__\z|load_tests|pytest_|(?:test_|suite)?(?:set_?up|tear_?down)))");
    static const WordSet kMarks = wordSet(
        "autouse Before After BeforeClass AfterClass BeforeEach AfterEach BeforeAll AfterAll Rule ClassRule "
        "RegisterExtension Override Parameters Parameter DataPoint DataPoints");
    static const WordSet kInC = wordSet("main setUp tearDown suiteSetUp suiteTearDown PrintTo");
    if (isC) return kInC.contains(declarations[index].name());
    return kName.find(declarations[index].name()) || declarations[index].tokens.front().text == "package" ||
           std::ranges::any_of(kMarks, [&](const auto& mark) { return words[index].contains(mark); });
  };
  for (bool again = true; std::exchange(again, false);) {
    for (std::size_t index = 0; index < declarations.size(); ++index) {
      if (removed[index] || isTest[index] || isHook(index)) continue;
      bool wasUsed = std::ranges::any_of(
          names[index], [&](const std::string& name) { return outside.whole.contains(name); });
      bool isUsed = std::ranges::any_of(names[index],
                                        [&](const std::string& name) { return usedOutside.contains(name); });
      for (std::size_t other = 0; other < declarations.size(); ++other) {
        for (const std::string& name : names[index]) {
          // A bare @MethodSource names the method that has the test's own name.
          if (words[other].contains(name) &&
              (!names[other].contains(name) || words[other].contains("MethodSource")))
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

/// The words that only the names of secret tests have, such as those of their Python classes.
WordSet wordsOfSecretNames(const HeldTests& tests) {
  WordSet words;
  for (const package::UnitCase* unit : tests.secret) words.merge(wordsIn(unit->selector));
  for (const package::UnitCase* unit : tests.visible) {
    for (const std::string& word : wordsIn(unit->selector)) words.erase(word);
  }
  return words;
}

/// `cut` without the names in its `from` imports that only the rest of `whole` used, since they may be secret
/// data.
std::string withoutIdleImports(const std::string& cut, const std::string& whole, bool keepsLines) {
  static const Pattern kImport(R"(^(from[ \t]+[\w.]+[ \t]+import[ \t]*)(\([^)#]*\)|[\w, \t]+(?=[#\r\n])))");
  static const Pattern kItem(R"((?:\w+\s+as\s+)?(\w+))");
  return kImport.replaceAll(cut, [&](const Pattern::Groups& line) {
    const std::vector<Pattern::Match> items = kItem.findAll(line[2]);
    std::vector<std::string> used;
    for (const Pattern::Match& item : items) {
      const Pattern word(fmt::format(R"(\b{}\b)", item.groups[1]));
      if (word.findAll(cut).size() > 1 || word.findAll(whole).size() == 1) used.push_back(item.groups[0]);
    }
    if (used.empty() || used.size() == items.size()) return line[0];
    const std::string names = joined(used, ", ") + gapFor(line[2], keepsLines);
    return line[1] + (line[2].starts_with('(') ? fmt::format("({})", names) : names);
  });
}

/// Adds the visible tests that remain to `kept`.
std::string withoutSecretTests(const SourceFile& file, const HeldTests& tests, const OutsideWords& outside,
                               bool keepsLines, std::vector<const package::UnitCase*>& kept) {
  const source::Tokens tokens = source::tokensOf(file.text, source::syntaxOf(file.name));
  const WordSet secretNames =
      source::syntaxOf(file.name) == Syntax::Python ? wordsOfSecretNames(tests) : WordSet();
  const std::vector<Declaration> declarations = declarationsOf(file, tokens, secretNames);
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
  // A Python class with only secret tests goes whole, with its parameters and its set-up.
  WordSet goneClasses;
  for (std::size_t index = 0; index < declarations.size(); ++index) {
    const Declaration& one = declarations[index];
    const auto heading = std::ranges::find_if(
        one.tokens, [](const Token& token) { return token.startsLine && token.text != "@"; });
    if (heading == one.tokens.end() || heading->text != "class") continue;
    const std::string name(one.textAt(heading - one.tokens.begin() + 1));
    if (!secretNames.contains(name)) continue;
    removed[index] = true;
    goneClasses.insert(name);
  }
  for (const package::UnitCase* unit : tests.secret) {
    const auto isGone = [&](const std::string& word) { return goneClasses.contains(word); };
    // It inherits the code of a visible test.
    if (isTest[indexOf(unit)] && std::ranges::any_of(wordsIn(unit->selector), isGone)) continue;
    const bool hasOwn = isTest[indexOf(unit)] && !isOfVisible[instantiationOf(unit)];
    removed[hasOwn ? instantiationOf(unit) : indexOf(unit)] = true;
  }
  removed.back() = false;
  removeUnused(file, declarations, tests.visible, isTest, outside, removed);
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
  text += file.text.substr(copied);
  return source::syntaxOf(file.name) == Syntax::Python ? withoutIdleImports(text, file.text, keepsLines)
                                                       : text;
}

/// The words that remain in the other Java files that name the class of `file`, as its subclasses do.
WordSet wordsOfJavaUsers(const SourceFile& file, const SourceFiles& files, const HeldTests& tests) {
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

/// A Python file with no test, such as conftest.py, serves the other files.
OutsideWords wordsOfUsers(const SourceFile& file, const SourceFiles& files, const HeldTests& tests) {
  if (source::syntaxOf(file.name) != Syntax::Python) return {{}, wordsOfJavaUsers(file, files, tests)};
  OutsideWords words;
  for (const auto* some : {&tests.visible, &tests.secret}) {
    if (std::ranges::count(*some, file.name, &package::UnitCase::file) > 0) return words;
  }
  std::vector<const package::UnitCase*> kept;
  for (const SourceFile& other : files) {
    if (source::syntaxOf(other.name) != Syntax::Python || other.name == file.name) continue;
    words.whole.merge(wordsIn(other.text));
    words.remaining.merge(wordsIn(withoutSecretTests(other, tests, {}, false, kept)));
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

/// Whether `text` has `name` as a whole, and not as a part of a longer name. With `isAlone`, no folder may be
/// written before it.
bool hasWholeName(std::string_view text, const std::string& name, bool isAlone = false) {
  const auto isInName = [&](std::size_t at) {
    return at < text.size() && (source::isIdentifierByte(text[at]) || text[at] == '-');
  };
  for (std::size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
    const bool hasFolder = at > 1 && text[at - 1] == '/' && isInName(at - 2);
    if (!isInName(at - 1) && !isInName(at + name.size()) && !(isAlone && hasFolder)) return true;
  }
  return false;
}

/// Whether `text` names the data file `path`. If others of `all` have its name, it must name the folder that
/// sets it apart too, since they may be a secret test's.
bool namesData(std::string_view text, const fs::path& path, const SourceFiles& all) {
  fs::path ending = path.filename();
  const auto endsAlike = [&](const SourceFile& other) {
    return other.name != path.string() && other.name.ends_with("/" + ending.string());
  };
  const auto isAtTop = [&](const SourceFile& other) {
    return other.name != path.string() && other.name == ending.string();
  };
  std::string folder;
  for (fs::path rest = path.parent_path();
       std::ranges::any_of(all, endsAlike) || std::ranges::any_of(all, isAtTop); rest = rest.parent_path()) {
    if (rest.empty()) return hasWholeName(text, ending, std::ranges::any_of(all, endsAlike));
    folder = rest.filename();
    ending = folder / ending;
  }
  if (hasWholeName(text, ending)) return true;
  // The path may be put together as the test runs. A number in the code is no folder's name.
  if (folder.empty() || !hasWholeName(text, path.filename(), true)) return false;
  if (!parseNumber(folder)) return hasWholeName(text, folder);
  return text.find(fmt::format("\"{}\"", folder)) != std::string_view::npos ||
         text.find(fmt::format("'{}'", folder)) != std::string_view::npos;
}

/// Whether the files that are kept need one of `all` that holds no test.
bool isNeeded(const SourceFile& helper, const SourceFiles& all, const SourceFiles& kept) {
  static const WordSet kAlways = wordSet(
      "conftest.py __init__.py pytest.ini pyproject.toml tox.ini setup.cfg junit-platform.properties");
  const fs::path path = helper.name;
  if (kAlways.contains(path.filename().string()) || path.extension() == ".jar" || isOfFramework(helper.name))
    return true;
  if (source::syntaxOf(helper.name) == Syntax::C) {
    static const Pattern kHook(
        R"(\b(?:AddGlobalTestEnvironment|\w+_REGISTER_LISTENER|CATCH_CONFIG_MAIN|DOCTEST_CONFIG_IMPLEMENT\w*)\b)");
    static const Pattern kOfUnity(R"(\b(?:RUN_TEST\w*|setUp|tearDown)\s*\()");
    const bool isWhole = std::ranges::count(all, helper) > 0;  // It never held a test.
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
    // A word in a library or a comment needs nothing.
    if (isOfFramework(file.name) || file.name.ends_with(".jar")) return false;
    const Syntax syntax = source::syntaxOf(file.name);
    const std::string text = syntax == Syntax::Unknown ? file.text : source::viewOf(file.text, syntax).text;
    const bool isCode = source::syntaxOf(helper.name) != Syntax::Unknown;
    return isCode ? wordsIn(text).contains(path.stem().string()) || hasWholeName(text, path.filename())
                  : namesData(text, path, all);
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
      if (hasFile(visible, helper.name) || !isNeeded(helper, rules.files, visible)) continue;
      visible.push_back(helper);
      again = true;
    }
  }
  const auto mayRemain = [&](const package::UnitCase* unit) {
    return unit->firstLine == 0 && (unit->file.empty() || hasFile(visible, unit->file));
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
