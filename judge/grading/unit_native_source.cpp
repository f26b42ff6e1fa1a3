#include "grading/unit_native_source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/pattern.hpp"
#include "base/words.hpp"
#include "grading/unit_build.hpp"
#include "source/lexer.hpp"

namespace judge::grading {
namespace {

using source::Syntax;

std::string liveCodeOf(const SourceFile& file) {
  return source::viewOf(file.text, Syntax::C).code;
}

source::Tokens tokensOutsideDirectives(const std::string& text) {
  source::Tokens tokens = source::liveTokensOf(text, Syntax::C);
  std::erase_if(tokens, [](const source::Token& token) { return token.inDirective; });
  return tokens;
}

/// The token that closes the parenthesis at `open`, or else the last.
std::size_t closingParenthesis(const source::Tokens& tokens, std::size_t open) {
  int depth = 0;
  for (std::size_t at = open; at < tokens.size(); ++at) {
    depth += static_cast<int>(tokens[at].text == "(") - static_cast<int>(tokens[at].text == ")");
    if (depth == 0) return at;
  }
  return tokens.size() - 1;
}

void blankOut(std::string& text, std::size_t begin, std::size_t end) {
  for (std::size_t at = begin; at < end; ++at) text[at] = text[at] == '\n' ? '\n' : ' ';
}

/// Its groups are the parameters, and the body if that only returns true.
const Pattern& equalityOperator() {
  static const Pattern kOperator(
      R"(\boperator\s*==\s*\(([^()]*)\)[\w\s&>-]*(?:\{(\s*return\s*\(?\s*(?:true|1)\s*\)?\s*;\s*\})?|=\s*default))");
  return kOperator;
}

/// The first group of each match in the code of `files`.
std::vector<std::string> foundInCode(const Pattern& pattern, const SourceFiles& files) {
  std::vector<std::string> found;
  for (const SourceFile& file : files) {
    if (source::syntaxOf(file.name) != Syntax::C || isOfFramework(file.name)) continue;
    for (const Pattern::Match& match : pattern.findAll(liveCodeOf(file))) found.push_back(match.groups[1]);
  }
  return found;
}

/// What the reference solution tells of which comparisons may rightly be true for all values.
class ConstantEqualities {
 public:
  ConstantEqualities(const SourceFiles& program, const SourceFiles& reference) {
    static const Pattern kType(R"(\b(?:class|struct)\s+(\w+)\s*(?:final\s*)?[:{])");
    std::ranges::copy(foundInCode(kType, program), std::inserter(stateless_, stateless_.end()));
    for (const SourceFile& file : reference) {
      if (source::syntaxOf(file.name) != Syntax::C || isOfFramework(file.name)) continue;
      for (const Pattern::Match& match : equalityOperator().findAll(liveCodeOf(file))) {
        referenceHasOne_ = referenceHasOne_ || !match.groups[2].empty();
        for (const source::Token& token : source::tokensOf(match.groups[1], Syntax::C))
          stateless_.erase(std::string(token.text));
      }
    }
  }

  bool mayBeRight(const std::string& parameters) const {
    bool hasType = false;
    int depth = 0;
    for (const source::Token& token : source::tokensOf(parameters, Syntax::C)) {
      depth += static_cast<int>(std::ranges::count(token.text, '<') - std::ranges::count(token.text, '>'));
      hasType = hasType || stateless_.contains(token.text);
      if (token.text == "," && depth == 0 && !std::exchange(hasType, false)) break;
    }
    return hasType || referenceHasOne_;
  }

 private:
  WordSet stateless_;  ///< The program's types that the reference does not compare.
  bool referenceHasOne_ = false;
};

}  // namespace

void removeFrameworkBody(SourceFile& file) {
  static const Pattern kBody(
      R"(^[ \t]*#[ \t]*define[ \t]+(?:(CATCH_CONFIG_MAIN)|DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN)\b)");
  // With its body, Catch2 gives the file what a listener needs.
  const auto body = kBody.find(file.text);
  if (body) {
    file.text.replace(body->begin, body->end - body->begin,
                      body->groups[1].empty() ? "//" : "#define CATCH_CONFIG_EXTERNAL_INTERFACES");
  }
}

std::vector<std::string> frameworkSettingsIn(const SourceFile& file) {
  static const Pattern kSetting(R"(^[ \t]*#[ \t]*define[ \t]+((?:CATCH|DOCTEST)_CONFIG_\w+)[ \t\r]*$)");
  static const WordSet kForBody = wordSet(
      "CATCH_CONFIG_MAIN CATCH_CONFIG_RUNNER DOCTEST_CONFIG_IMPLEMENT DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN");
  std::vector<std::string> flags;
  bool asksForBody = false;
  for (const std::string& setting : foundInCode(kSetting, {file})) {
    asksForBody = asksForBody || kForBody.contains(setting);
    if (!kForBody.contains(setting)) flags.push_back("-D" + setting);
  }
  return asksForBody ? flags : std::vector<std::string>();
}

void removeSkips(SourceFile& file) {
  static const WordSet kSkips = wordSet("GTEST_SKIP SKIP CATCH_SKIP TEST_IGNORE TEST_IGNORE_MESSAGE");
  static const WordSet kBranches = wordSet("if else for while do switch try catch");
  struct Block {
    bool isCode = false;  ///< A namespace or a class is none.
    bool isCertain = true;
  };
  const std::string text = file.text;
  const source::Tokens tokens = tokensOutsideDirectives(text);
  std::vector<Block> blocks(1);
  Block statement;
  for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
    const std::string_view word = tokens[at].text;
    const bool isCertain = statement.isCertain && blocks.back().isCertain;
    if (word == "IGNORE_TEST" && tokens[at + 1].text == "(") {
      blankOut(file.text, tokens[at].offset, tokens[at].end() - std::string_view("TEST").size());
    } else if (kSkips.contains(word) && tokens[at + 1].text == "(" && blocks.back().isCode && isCertain) {
      std::size_t end = at;
      while (end + 1 < tokens.size() && tokens[end].text != ";") ++end;
      blankOut(file.text, tokens[at].offset, tokens[end].end());
    } else if (word == "(") {
      at = closingParenthesis(tokens, at);
      statement.isCode = true;
    } else if (word == "return" || word == "goto") {
      for (Block& block : blocks) block.isCertain = block.isCertain && !block.isCode;
    } else if (word == "{") {
      blocks.push_back({statement.isCode || blocks.back().isCode, isCertain});
    } else if (word == "}" && blocks.size() > 1) {
      blocks.pop_back();
    }
    if (kBranches.contains(word)) statement.isCertain = false;
    if (word == ";" || word == "{" || word == "}") statement = {};
  }
}

bool runsUnityTests(const SourceFile& file) {
  static const Pattern kRun(R"(\b(RUN_TEST\w*|UnityDefaultTestRun)\s*\()");
  return !foundInCode(kRun, {file}).empty();
}

std::optional<std::string> addUnityRunner(SourceFile& file) {
  const source::Tokens tokens = tokensOutsideDirectives(file.text);
  std::string wrappers;
  std::string calls;
  std::vector<std::string> cases;
  WordSet defined;
  for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
    if (!tokens[at].isWord() || tokens[at + 1].text != "(") continue;
    const std::string_view name = tokens[at].text;
    const std::size_t close = closingParenthesis(tokens, at + 1);
    if (name == "TEST_RANGE" || name == "TEST_MATRIX")
      return fmt::format("{}:{}: {} is not supported; write a TEST_CASE for each case", file.name,
                         tokens[at].line, name);
    if (name == "TEST_CASE")
      cases.push_back(file.text.substr(tokens[at + 1].offset, tokens[close].end() - tokens[at + 1].offset));
    if (at == 0 || close + 1 == tokens.size() || tokens[close + 1].text != "{") continue;
    defined.emplace(name);
    if (tokens[at - 1].text == "void" &&
        (name.starts_with("test") || name.starts_with("spec") || name.starts_with("should"))) {
      if (close == at + 2 || (close == at + 3 && tokens[at + 2].text == "void"))
        calls += fmt::format("UnityDefaultTestRun({0}, \"{0}\", 0);\n", name);
      for (std::size_t index = 0; index < cases.size(); ++index) {
        wrappers += fmt::format("static void judge_{0}_{1}(void) {{ {0}{2}; }}\n", name, index, cases[index]);
        calls += fmt::format("UnityDefaultTestRun(judge_{0}_{1}, \"{0}[{1}]\", 0);\n", name, index);
      }
    }
    cases.clear();
  }
  if (calls.empty()) return std::nullopt;
  file.text += fmt::format("\n{}int main(void) {{\n{}UNITY_BEGIN();\n{}return {}(UNITY_END());\n}}\n",
                           wrappers, defined.contains("suiteSetUp") ? "suiteSetUp();\n" : "", calls,
                           defined.contains("suiteTearDown") ? "suiteTearDown" : "");
  return std::nullopt;
}

void markEqualToAll(SourceFile& file, const SourceFiles& program, const SourceFiles& reference) {
  const std::string code = liveCodeOf(file);
  std::vector<Pattern::Match> constant = equalityOperator().findAll(code);
  std::erase_if(constant, [](const Pattern::Match& match) { return match.groups[2].empty(); });
  if (constant.empty()) return;
  const ConstantEqualities equalities(program, reference);
  std::ranges::reverse(constant);
  bool isMarked = false;
  for (const Pattern::Match& match : constant) {
    if (equalities.mayBeRight(match.groups[1])) continue;
    file.text.insert(match.end - match.groups[2].size(), "judge_equal_to_all();");
    // A constexpr function could not make that call.
    const std::size_t start = code.find_last_of(";{}", match.begin) + 1;
    const std::string_view before = std::string_view(code).substr(start, match.begin - start);
    if (const std::size_t keyword = before.find("constexpr"); keyword != std::string_view::npos) {
      file.text.replace(start + keyword, std::string_view("constexpr").size(),
                        before.find("inline") == std::string_view::npos ? "inline   " : "         ");
    }
    isMarked = true;
  }
  if (isMarked)
    file.text.insert(file.text.starts_with("\xEF\xBB\xBF") ? 3 : 0,
                     "extern \"C\" int judge_equal_to_all();\n#line 1\n");
}

std::vector<std::string> warningsAboutNativeTests(const SourceFiles& files,
                                                  const std::vector<package::UnitCase>& listed) {
  static const Pattern kValgrind(R"(\[valgrind\])");
  static const Pattern kTimeout(R"(\[timeout=\d+\])");
  static const WordSet kTests =
      wordSet("TEST TEST_F TEST_P TEST_CASE TEST_CASE_METHOD TEST_CASE_FIXTURE SCENARIO");
  std::vector<std::string> warnings;
  for (const SourceFile& file : files) {
    if (source::syntaxOf(file.name) != Syntax::C || isOfFramework(file.name)) continue;
    const std::string text = source::viewOf(file.text, Syntax::C).text;
    if (kValgrind.find(text))
      warnings.push_back(
          fmt::format("{}: tests tagged [valgrind] run without it, so a leak costs nothing", file.name));
    if (kTimeout.find(text))
      warnings.push_back(
          fmt::format("{}: [timeout=...] is not used; time_limit holds for each test", file.name));
    const source::Tokens tokens = tokensOutsideDirectives(file.text);
    std::vector<int> absent;
    for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
      const auto holdsIt = [&](const package::UnitCase& unit) {
        return unit.file == file.name && (unit.firstLine == 0 || (unit.firstLine <= tokens[at].line &&
                                                                  tokens[at].line <= unit.lastLine));
      };
      if (kTests.contains(tokens[at].text) && tokens[at + 1].text == "(" &&
          std::ranges::none_of(listed, holdsIt))
        absent.push_back(tokens[at].line);
    }
    if (!absent.empty()) {
      warnings.push_back(fmt::format(
          "{}:{}: the framework does not know of this test{}; if an #if leaves tests out, define its macro "
          "in the "
          "language's `flags`",
          file.name, absent[0], absent.size() > 1 ? fmt::format(" or of {} more", absent.size() - 1) : ""));
    }
  }
  return warnings;
}

}  // namespace judge::grading
