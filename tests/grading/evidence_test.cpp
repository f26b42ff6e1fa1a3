#include "grading/evidence.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "support/verdicts.hpp"

namespace judge::grading {
namespace {

/// With "..." at a cut and "^" at the difference.
std::string drawn(const std::optional<Excerpt>& excerpt) {
  if (!excerpt) return "none";
  std::string text = excerpt->text;
  if (excerpt->differsAt) text.insert(*excerpt->differsAt, "^");
  return (excerpt->isCutBefore ? "..." : "") + text + (excerpt->isCutAfter ? "..." : "");
}

Evidence evidenceFor(const std::string& output, const std::string& answer,
                     const ComparisonRules& rules = {}) {
  const job::Blob got(output);
  const job::Blob expected(answer);
  return evidenceOf({}, expected, got, firstDifference(got, expected, rules));
}

TEST(Evidence, MarksTheDifferenceThatTheComparisonFound) {
  const Evidence words = evidenceFor("YES  1.0001 25\n", "yes\n1 26\n", {.absoluteTolerance = 0.1});
  EXPECT_EQ(drawn(words.output), "YES  1.0001 ^25\n");
  EXPECT_EQ(drawn(words.expected), "yes\n1 ^26\n");
  EXPECT_EQ(drawn(evidenceFor("1\n", "1\n2\n").output), "1\n^");
  EXPECT_EQ(drawn(evidenceFor("1\r\n", "1\n", {.spaceSensitive = true}).output), "1^␍\n");
}

TEST(Evidence, CutsALongTextRoundTheDifference) {
  std::string answer;
  for (int line = 1; line <= 50'000; ++line) answer += std::to_string(line) + "\n";
  std::string output = answer;
  output[output.find("\n40000\n") + 1] = 'x';
  const TempFolder folder;
  writeFile(folder.path() / "answer", answer);
  const job::Blob inFile = job::Blob::ofFile(folder.path() / "answer");
  const job::Blob got(output);
  const Evidence evidence = evidenceOf(inFile, inFile, got, firstDifference(got, inFile, {}));
  EXPECT_EQ(drawn(evidence.output),
            "...39995\n39996\n39997\n39998\n39999\n^x0000\n40001\n40002\n40003\n40004\n...");
  EXPECT_THAT(drawn(evidence.expected), HasSubstr("39999\n^40000\n"));
  EXPECT_EQ(evidence.expected.value().firstLine, 39995);
  EXPECT_THAT(drawn(evidence.input), testing::EndsWith("\n39\n40\n..."));
  EXPECT_THAT(drawn(evidenceFor(std::string(9000, 'a') + "b", std::string(9001, 'a')).output),
              testing::EndsWith("aa^b"));
}

TEST(Evidence, IsAlwaysASmallTruePartOfTheText) {
  std::mt19937 random(14);
  for (int round = 0; round < 300; ++round) {
    std::string text;
    const std::size_t lineLength = 1 + random() % (round % 2 == 0 ? 5 : 900);
    for (std::size_t left = random() % 2000; left > 0; --left)
      text += random() % lineLength == 0 ? "\n" : random() % 2 == 0 ? "a" : "错";
    std::size_t at = random() % (text.size() + 1);
    const Excerpt excerpt = excerptOf(job::Blob(text), at);
    while ((text[at] & 0xc0) == 0x80) --at;
    const std::size_t start = at - excerpt.differsAt.value();
    ASSERT_EQ(excerpt.text, text.substr(start, excerpt.text.size())) << round;
    EXPECT_LE(excerpt.text.size(), 1024);
    EXPECT_EQ(excerpt.isCutBefore, start > 0);
    EXPECT_EQ(excerpt.isCutAfter, start + excerpt.text.size() < text.size());
    EXPECT_EQ(excerpt.firstLine, 1 + std::ranges::count(text.substr(0, start), '\n'));
  }
}

TEST(Evidence, ComesWithEachFailedTestAndHoldsTheStartOfAnEndlessOutput) {
  const Course course;
  course.write({{"problems/sum/1.in", "1 2\n"}, {"problems/sum/1.ans", "3\n"}});
  expectVerdicts(course, {{"correct", "sum.c", sumProgram(), "AC"},
                          {"subtracts", "sum.c", sumProgram("a - b"), "WA"},
                          {"endless", "sum.c", cProgram("for (;;) puts(\"3\");"), "OLE"}});
  const auto at = [&](const char* student, const char* field) {
    return jsonAt(verdictFile(course, student), fmt::format("/tests/0/evidence/{}", field));
  };
  EXPECT_THAT(verdictFile(course, "correct"), Not(HasSubstr("evidence")));
  EXPECT_EQ(at("subtracts", "input/text"), "1 2\n");
  EXPECT_EQ(at("subtracts", "expected/text"), "3\n");
  EXPECT_EQ(at("subtracts", "output"), R"({"differs_at":0,"text":"-1\n"})");
  EXPECT_THAT(at("endless", "output/text"), testing::StartsWith("3\n3\n3\n"));
  EXPECT_EQ(at("endless", "output/cut_after"), "true");
}

}  // namespace
}  // namespace judge::grading
