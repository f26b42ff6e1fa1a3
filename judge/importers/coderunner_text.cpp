#include "importers/coderunner_text.hpp"

#include <algorithm>
#include <cmath>

#include "base/pattern.hpp"

namespace judge::importers::coderunner {
namespace {

std::string withoutLastSpaces(const std::string& text) {
  return text.substr(0, text.find_last_not_of(" \t\n\r\v") + 1);
}

/// As as_compared() in coderunner.py does to the output.
std::string asCompared(const std::string& expected, bool isNear) {
  std::string text;
  for (const std::string& line : splitLines(withoutLastSpaces(expected))) {
    if (isNear && withoutLastSpaces(line).empty()) continue;
    for (const unsigned char c : withoutLastSpaces(line)) {
      if (isNear && c == ' ' && text.ends_with(' ')) continue;
      text += c >= ' '    ? std::string(1, static_cast<char>(c))
              : c == '\t' ? "\\t"
              : c == '\r' ? "\\r"
                          : fmt::format("\\x{:02x}", c);
    }
    text += '\n';
  }
  return text;
}

/// PCRE takes some characters literally that mean something to ICU.
std::string pcreForIcu(const std::string& pattern) {
  static const Pattern part(
      R"((?s)\\Q.*?(?:\\E|\z)|\\[xpP]\{\w+\}|\\.|\{\d+,?\d*\}|(\[\^?+)(\]?+(?:\[:\w+:\]|\\.|[^\]])*+)\]|([{}])|(\(\?P<))");
  static const Pattern inClass(R"((?s)\[:\w+:\]|\\.|([\[\]&:{}$]|(?<=-)-))");
  return part.replaceAll(pattern, [](const Pattern::Groups& found) {
    if (!found[4].empty()) return std::string("(?<");
    if (found[1].empty()) return (found[3].empty() ? "" : "\\") + found[0];
    const auto escape = [](const Pattern::Groups& member) {
      return (member[1].empty() ? "" : "\\") + member[0];
    };
    return found[1] + inClass.replaceAll(found[2], escape) + "]";
  });
}

std::string checkedPattern(std::string pattern, const std::string& what) try {
  const Pattern compiled(pattern);
  return pattern;
} catch (const JudgeError&) {
  throw OperatorError("{} is a regular expression that cannot be read here", what);
}

std::string fenced(const char* heading, const std::string& text) {
  if (trimmed(text).empty()) return "";
  return fmt::format("\n{}:\n\n    {}\n", heading, replaced(withoutLastSpaces(text), "\n", "\n    "));
}

/// One block of HTML, in which nothing is read as Markdown or as a formula. An empty line would end it.
std::string htmlBlock(const std::string& html) {
  static const Pattern renamed(R"((?i)<(/?)(?:h1|h5|h6)\b)");
  static const Pattern link(R"re((?is)<a\s[^<>]*?href="(https?:[^"<>]*)"[^<>]*+>([^<>]*+)</a>)re");
  std::string text = renamed.replaceAll(html, [](const Pattern::Groups& tag) { return "<" + tag[1] + "h4"; });
  text = link.replaceAll(text, [](const Pattern::Groups& found) {
    return found[1] == found[2] ? found[1] : fmt::format("{} ({})", found[2], found[1]);
  });
  std::string block = "<div>";
  for (const std::string& line : splitLines(replaced(text, "$", "&#36;")))
    block += (trimmed(line).empty() ? "&#32;" : line) + "\n";
  return block + "</div>\n";
}

}  // namespace

Json expectationOf(const Case& test, const std::string& grader) {
  if (grader == "RegexGrader") {
    return {{"stdout_matches", checkedPattern("(?s)" + pcreForIcu(withoutLastSpaces(test.expected)),
                                              fmt::format("the expected output of test {}", test.number))}};
  }
  const std::string text = asCompared(test.expected, grader == "NearEqualityGrader");
  Json keys{{"stdout", text}};
  // CodeRunner compares with PHP's ==, for which the texts 5 and 5.0 are equal. Long integers stay exact.
  constexpr double kLargestExact = 9e15;
  const auto number = parseNumber(trimmed(text));
  if (number && (std::abs(*number) < kLargestExact || text.find_first_of(".eE") != std::string::npos))
    keys["compare"] = {{"mode", "words"}, {"tolerance", 0}};
  return keys;
}

std::string separatorPattern(const std::string& splitter) {
  static const Pattern delimited(R"((?s)\A\s*([^\w\s\\(\[{<])(.+)\1([ims]*)\s*\z)");
  const auto found = delimited.find(splitter);
  // These would mean something else to Python.
  static const Pattern unlike(R"(\\[^\WdDsSwWnrt]|\(\?[^:=!]|[*+?}]\+|\[:)");
  if (!found || unlike.find(found->groups[2])) throw OperatorError("its test splitter is not supported");
  checkedPattern(pcreForIcu(found->groups[2]), "its test splitter");
  return fmt::format("(?a{}){}", found->groups[3], found->groups[2]);
}

std::string codeIn(const std::string& answer) {
  const auto isShallow = [](int depth, Json::parse_event_t, const Json&) { return depth <= 2; };
  const Json wrapped = Json::parse(answer, isShallow, false);
  const Json code = wrapped.is_object() ? wrapped.value("answer_code", Json()) : Json();
  return code.is_array() && !code.empty() && code[0].is_string() ? code[0].get<std::string>() : answer;
}

std::string statementOf(const Question& question) {
  const std::string text = replaced(question["questiontext"], "@@PLUGINFILE@@/", "pictures/");
  std::string page = fmt::format("# {}\n\n{}", joined(splitWords(question["name"]), " "),
                                 question["questiontextformat"] == "markdown"     ? text + "\n"
                                 : question["questiontextformat"] == "plain_text" ? fenced("Task", text)
                                                                                  : htmlBlock(text));
  for (const Case& test : question.cases) {
    if (!test.isExample) continue;
    page += "\n## For example\n" + fenced("Test", test.code) + fenced("Input", test.input) +
            fenced("Result", test.expected);
  }
  return page;
}

}  // namespace judge::importers::coderunner
