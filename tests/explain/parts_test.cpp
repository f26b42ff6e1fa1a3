#include <set>

#include "base/data.hpp"
#include "base/pattern.hpp"
#include "base/yaml.hpp"
#include "explain/budget.hpp"
#include "explain/messages.hpp"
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
  const Yaml catalogue = Yaml::parse(dataFile("explain/messages.yaml"), "messages.yaml");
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
    EXPECT_THAT(wordsOf({{crash["means"].text(), {{"line", "23"}}}}, "zh"), HasSubstr("23"));
  }
}

TEST(Messages, KeepAStudentsTextAsText) {
  EXPECT_THAT(wordsOf({{"prompt-text", {{"text", "{line}\x1b[2J\n"}}}}, "en"),
              HasSubstr(R"(`{line}\x1b[2J\)"));
}

}  // namespace
}  // namespace judge::explain
