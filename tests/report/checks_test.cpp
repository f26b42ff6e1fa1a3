#include "base/encoding.hpp"
#include "base/text.hpp"
#include "report/published.hpp"

namespace judge::report {
namespace {

TEST(FailUnder, ComparesTheShareOfPointsAndCountsMissingWork) {
  const std::vector verdicts{sampleVerdict("correct", Result::AC), sampleVerdict("wrong", Result::WA)};
  ClassOutline outline = outlineOf(verdicts);
  outline.students.push_back({"absent"});
  Published results;
  results.flags.failUnder = 50;
  EXPECT_EQ(results.publish(verdicts, outline).exitCode, 0);
  results.flags.failUnder = 50.01;
  const CommandResult run = results.publish(verdicts, outline);
  EXPECT_EQ(run.exitCode, 1);
  EXPECT_THAT(run.out, HasSubstr("the class scored 50%, which is too little"));
  EXPECT_EQ(
      results.publish({sampleVerdict("wrong", Result::WA), sampleVerdict("unlucky", Result::JE)}).exitCode,
      3);
}

TEST(Expect, ListsEachMarkThatMoved) {
  Published results;
  const std::vector before{sampleVerdict("fixed", Result::WA), sampleVerdict("left", Result::AC),
                           sampleVerdict("same", Result::WA), sampleVerdict("slower", Result::WA)};
  results.publish(before);
  results.flags.expect = results / "summary.json";
  EXPECT_EQ(results.publish(before).exitCode, 0);
  const CommandResult run =
      results.publish({sampleVerdict("fixed", Result::AC), sampleVerdict("joined", Result::CE),
                       sampleVerdict("same", Result::WA), sampleVerdict("slower", Result::TLE)});
  EXPECT_EQ(run.exitCode, 1);
  EXPECT_THAT(run.out, HasSubstr("4 marks moved\n"
                                 "  fixed, sum: WA 50/100 -> AC 100/100\n"
                                 "  joined, sum: absent -> CE 0/100\n"
                                 "  slower, sum: WA 50/100 -> TLE 50/100\n"
                                 "  left, sum: AC 100/100 -> absent\n"));
  EXPECT_THAT(results.read("summary.md"), HasSubstr("Marks that moved"));
}

TEST(Expect, ReadsTheFileAsWindowsSavesIt) {
  Published results;
  const std::vector verdicts{sampleVerdict("正确", Result::AC)};
  results.publish(verdicts);
  const std::string saved = replaced(results.read("summary.json"), "\n", "\r\n");
  results.flags.expect = results.beside("expected.json");
  for (const char* encoding : {"UTF-8", "UTF-16LE"}) {
    writeFile(results.flags.expect, encodeText(saved, {encoding, true}));
    EXPECT_EQ(results.publish(verdicts).exitCode, 0) << encoding;
  }
}

TEST(Expect, RefusesABadFileBeforeWritingAnything) {
  const std::string result = R"({"student":"a","problem":"sum","verdict":"AC","score":1,"max_score":1})";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "line 1"},
      {"{\n\"schema\": 1,\n<<<<<<< HEAD\n", "line 3"},
      {R"({"schema":2,"results":[]})", "its schema is 2"},
      {R"({"schema":1})", "'results' not found"},
      {R"({"schema":1,"results":[1]})", "must list objects"},
      {R"({"schema":1,"results":[)" + result + "," + result + "]}", "a, sum is there twice"},
      {R"({"schema":1,"results":[)" + replaced(result, "AC", "OK") + "]}", "unknown verdict 'OK'"},
      {R"({"schema":1,"results":[)" + result + R"(,{"student":null}]})", "result 2 needs student"},
      {"[" + replaced(std::string(100'000, 'x'), "x", "[],"), "too many values"},
      {std::string(100'000, '['), "nested more than 16"}};
  for (const auto& [text, cause] : cases) {
    Published results;
    results.flags.expect = results.beside("expected.json");
    writeFile(results.flags.expect, text);
    const CommandResult run = results.publish({sampleVerdict("correct", Result::AC)});
    EXPECT_EQ(run.exitCode, 2);
    EXPECT_THAT(run.err, HasSubstr("expected.json: not a summary.json"));
    EXPECT_THAT(run.err, HasSubstr(cause));
    EXPECT_FALSE(fs::exists(results / ""));
  }
}

}  // namespace
}  // namespace judge::report
