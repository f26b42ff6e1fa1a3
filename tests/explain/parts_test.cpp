#include <set>

#include "base/catalogue.hpp"
#include "base/data.hpp"
#include "base/pattern.hpp"
#include "base/yaml.hpp"
#include "explain/budget.hpp"
#include "explain/cover.hpp"
#include "explain/difference.hpp"
#include "explain/edits.hpp"
#include "explain/reduction.hpp"
#include "support/support.hpp"

namespace judge::explain {
namespace {

TEST(Reduction, KeepsTheCountsOfUsualFormatsRight) {
  const std::pair<const char*, const char*> cases[] = {
      {"4\n5 6 7 8\n", "2\n5 6\n"},                           // A list.
      {"4 5 6 7 8\n", "3 5 6 7\n"},                           // A list behind its count.
      {"2\n1 2\n3 4\n", "1\n1\n3\n"},                         // Two lists of one length.
      {"9 3\n1 2 5\n2 3 5\n3 4 5\n", "9 2\n1 2 5\n3 4 5\n"},  // Edges.
      {"2 3\nabc\ndef\n", "2 2\nac\ndf\n"},                   // A grid.
      {"3\n1 2 3\n4 5 6\n7 8 9\n", "2\n1 3\n7 9\n"},          // A square.
      {"hello\n", "hel\n"},
      {"-9223372036854775808\n", "-4611686018427387904\n"}};
  for (const auto& [input, wanted] : cases) {
    std::vector<std::string> made;
    for (const auto& make : reductionsOf(input)) made.push_back(make());
    EXPECT_THAT(made, Contains(wanted)) << input;
    EXPECT_THAT(made, Not(Contains(input)));
  }
  EXPECT_THAT(reductionsOf(""), IsEmpty());
  EXPECT_THAT(reductionsOf("0\n"), IsEmpty());
}

TEST(Difference, IsNamedWithTheByteThatShowsIt) {
  const grading::ComparisonRules words;
  const grading::ComparisonRules exact{.caseSensitive = true, .spaceSensitive = true};
  const grading::ComparisonRules numbers{.numbersOnly = true};
  const struct {
    const char* output;
    const char* answer;
    grading::ComparisonRules rules;
    const char* key;
    std::size_t offset;
  } cases[] = {{"12", "12\n", exact, "missing-line-end", 1},
               {"12\n", "1\n2\n", words, "missing-line-end", 0},
               {"1 2\n", "1\n2\n", exact, "missing-line-end", 1},
               {"1\n\n", "1\n", exact, "extra-line-end", 2},
               {"1 \n9\n", "1\n2\n", exact, "extra-space", 1},
               {"A\nAA\n", " A\nAA\n", exact, "missing-space", 0},
               {"Height:  A\nAA\n", " A\nAA\n", exact, "wrong-word", 0},
               {"a:1\n", "a: 1\n", words, "missing-space", 1},
               {"1 2\n", "1\t2\n", exact, "missing-tab", 1},
               {"1\t\n", "1\n", exact, "extra-tab", 1},
               {"1 Yes\n", "1 yes\n", exact, "letter-case", 2},
               {"x=2.500000\n", "x=2.50\n", words, "decimals", 6},
               {"3\n", "3.14\n", words, "decimals", 0},
               {"0:1:5\n", "00:01:05\n", words, "leading-zeros", 1},
               {"Soma 4\n", "3\n", words, "text-for-number", 0},
               {"-nan\n", "3\n", words, "wrong-word", 0},
               {"1\n", "1\n2\n", words, "ends-early", 0},
               {"1\n2\n", "1\n", exact, "goes-on", 2},
               {"5 1\n", "5 12\n", words, "wrong-word", 2},
               {"2.4\n", "3.50\n", words, "wrong-word", 0},
               {"Sum: 7 and 4\n", "7 5\n", numbers, "wrong-word", 11}};
  for (const auto& [output, answer, rules, key, offset] : cases) {
    const OutputDifference difference = differenceOf(output, answer, rules).value();
    EXPECT_EQ(difference.key, key) << output;
    EXPECT_EQ(difference.offset, offset) << output;
    EXPECT_NE(renderMessages({{key}}, "zh"),
              renderMessages({{difference.key + "-at", difference.values}}, "zh"));
  }
  EXPECT_FALSE(differenceOf("Yes ", "yes\n", words));
}

TEST(Edits, UndoTheUsualSlips) {
  using source::Syntax;
  const struct {
    Syntax syntax;
    const char* before;
    const char* after;
    OutputHint hint = {};
  } cases[] = {
      {Syntax::C, "for (i = 0; i < n; i++)", "for (i = 0; i <= n; i++)"},
      {Syntax::C, "  int a, sum;\r", "  int a, sum = 0;"},
      {Syntax::C, "int total = 0;", "long long total = 0;"},
      {Syntax::C, "#define N 9", "#define N 10"},
      {Syntax::C, "if (a = b) x();", "if (a == b) x();"},
      {Syntax::C, R"(scanf("%d", n);)", R"(scanf("%d", &n);)"},
      {Syntax::C, R"(printf("%d", n);)", R"(printf("%d\n", n);)"},
      {Syntax::C,
       R"(printf("T %d:%d %f", a, b, c);)",
       R"(printf("%02d:%02d %.1f%%\n", a, b, c);)",
       {.wantedLine = "01:30 2.5%"}},
      {Syntax::C, R"(x(); printf("n? "); y();)", "x();  y();"},
      {Syntax::Python, "n = int(input('n? '))", "n = int(input(''))"},
      {Syntax::Python, "for i in range(1, n):", "for i in range(1, n + 1):"},
      {Syntax::Java, R"(System.out.println("Yes");)", R"(System.out.println("yes");)", {"Yes", "yes"}}};
  for (const auto& [syntax, before, after, hint] : cases) {
    std::vector<std::string> made;
    for (const LineEdit& edit : editsOf(std::string("\n") + before + "\n", syntax, hint))
      made.push_back(edit.line == 2 ? edit.after : "");
    EXPECT_THAT(made, Contains(after));
  }
  EXPECT_THAT(editsOf("// a < 1\n", Syntax::C, {}), IsEmpty());
}

TEST(Cover, IsSmallestWhereTakingTheLargestSetFirstIsNot) {
  EXPECT_THAT(smallestCover({{1, 2, 4, 5}, {}, {1, 2, 3}, {4, 5, 6}, {3}}), ElementsAre(2, 3));
  EXPECT_THAT(smallestCover({{}, {}}), IsEmpty());
}

TEST(Budget, CountsQuickRunsAlikeAndSlowOnesByTheirTime) {
  const auto runsUntilSpent = [](double cpuMs) {
    Budget budget(1000, 1);
    int runs = 0;
    for (; !budget.isSpent(); ++runs) budget.charge({}, 0, {.cpuMs = cpuMs});
    return runs;
  };
  EXPECT_EQ(runsUntilSpent(1), runsUntilSpent(40));
  EXPECT_EQ(runsUntilSpent(500), 2);
  EXPECT_TRUE(Budget(0).isSpent());
}

TEST(Messages, HaveTheSamePlaceholdersInEveryLanguage) {
  const Yaml catalogue = Yaml::parse(dataFile("messages.yaml"), "messages.yaml");
  const auto placeholdersIn = [](const Yaml& text) {
    std::set<std::string> names;
    for (const auto& match : Pattern(R"(\{\w+\})").findAll(text.text())) names.insert(match.groups[0]);
    return names;
  };
  for (const auto& [key, texts] : catalogue.entries()) {
    EXPECT_EQ(placeholdersIn(texts["zh"]), placeholdersIn(texts["en"])) << key;
    EXPECT_TRUE(Pattern(R"(\p{Han})").find(texts["zh"].text())) << key;
  }
  for (const Yaml& crash : Yaml::parse(dataFile("explain/crashes.yaml"), "crashes.yaml").items()) {
    EXPECT_THAT(renderMessages({{crash["means"].text(), {{"line", "23"}}}}, "zh"), HasSubstr("23"));
  }
}

TEST(Messages, AreStoredWithOnlyTheValuesThatTheyShow) {
  const std::vector<Message> stored{{"prompt-text", {{"text", R"(\x1b)"}}}};
  EXPECT_TRUE(withShownValues({{"prompt-text", {{"text", "\x1b"}, {"wanted", "42"}}}}) == stored);
}

TEST(Messages, KeepAStudentsTextAsText) {
  EXPECT_THAT(renderMessages({{"prompt-text", {{"text", "{line}\x1b[2J\n"}}}}, "en"),
              HasSubstr(R"(`{line}\x1b[2J\)"));
}

}  // namespace
}  // namespace judge::explain
