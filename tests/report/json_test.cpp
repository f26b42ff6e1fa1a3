#include "base/text.hpp"
#include "base/yaml.hpp"
#include "report/published.hpp"
#include "report/summary_json.hpp"
#include "report/verdict_json.hpp"

namespace judge::report {
namespace {

/// These stop compiling when a field is added, so that it cannot be left out of the JSON unnoticed.
auto fieldsOf(const TestResult& test) {
  const auto& [name, verdict, secret, cpu, wall, memory, exitCode, signal, message, errors, cached, evidence,
               partial, teamMessage] = test;
  return std::tie(name, verdict, secret, cpu, wall, memory, exitCode, signal, message, errors, cached,
                  evidence, partial, teamMessage);
}

auto fieldsOf(const Counterexample& example) {
  const auto& [input, expected, output, message, svg, picture] = example;
  return std::tie(input, expected, output, message, svg, picture);
}

auto fieldsOf(const Verdict& whole) {
  const auto& [student, problem, language, sources, sha256, verdict, message, score, maxScore, passed, total,
               time, memory, isolation, cpu, cached, compile, habits, groups, tests, explanation, gap, luck,
               repair, deductions] = whole;
  const auto& [rule, points, breachFile, breachLine, breach] = deductions.at(0);
  const auto& [name, file, line, advice, adapted] = habits.at(0);
  const auto& [group, groupVerdict, groupScore, groupMax] = groups.at(0);
  const auto& [ok, compilerMessage, compileCached] = compile;
  const auto& [summary, explainedFile, explainedLine, example, cause, alsoFails] = explanation.value();
  return std::tuple(std::tie(student, problem, language, sources, sha256, verdict, message, score, maxScore),
                    std::tie(passed, total, time, memory, isolation, cpu, cached, gap.value().command),
                    std::tie(name, file, line, advice, adapted, group, groupVerdict, groupScore, groupMax),
                    std::tie(ok, compilerMessage, compileCached, summary, explainedFile, explainedLine),
                    std::tie(cause, alsoFails, luck.value().summary, luck->file, luck->line),
                    std::tie(rule, points, breachFile, breachLine, breach),
                    std::tie(repair.value().file, repair->line, repair->before, repair->after));
}

TEST(VerdictJson, LosesNothing) {
  Verdict verdict = explainedVerdict("写错 \"quoted\"");
  verdict.message = "a cause";
  verdict.deductions = {{"leaks", 2.5, "sum.c", 3, "never freed"}};
  verdict.score = 100.0 / 3;
  verdict.maxScore.reset();
  verdict.tests[1] = {"secret/1", Result::RTE, true, 0.1 + 0.2, 1e-7, 1LL << 40, {}, 11, "a\nb", "c"};
  verdict.testGap = TestGap{{"1", "2", "3", "4", "5", "6"}, "judge add"};
  verdict.explanation->cause = "index";
  verdict.explanation->alsoFails = {"a", "b"};
  verdict.luck = Luck{"unset", "a.c", 3};
  verdict.repair = Repair{"b.c", 4, "a < b", "a <= b"};
  const Verdict read = verdictFromJson(verdictToJson(verdict), "sum.json");
  EXPECT_TRUE(fieldsOf(read) == fieldsOf(verdict));
  ASSERT_EQ(read.tests.size(), 3);
  for (std::size_t i = 0; i < 3; ++i) EXPECT_TRUE(fieldsOf(read.tests[i]) == fieldsOf(verdict.tests[i])) << i;
  EXPECT_TRUE(fieldsOf(read.explanation->counterexample.value()) ==
              fieldsOf(*verdict.explanation->counterexample));
  EXPECT_TRUE(fieldsOf(read.testGap->counterexample) == fieldsOf(verdict.testGap->counterexample));
}

TEST(VerdictJson, NamesAFileThatIsCutShort) {
  const std::string json = verdictToJson(sampleVerdict("correct", Result::AC));
  EXPECT_THAT(operatorErrorOf([&] { verdictFromJson(json.substr(0, 200), "sum.json"); }),
              HasSubstr("sum.json: not a verdict"));
}

TEST(OutlineJson, LosesNothing) {
  const ClassOutline outline{
      {{"maze", {}}, {"sum", 12.5}}, {{"key", "名字", "007"}}, {{"a/b.txt", "key", "why"}}};
  EXPECT_TRUE(outlineFromJson(outlineToJson(outline), "outline.json") == outline);
}

Yaml gradescopeOf(const Verdict& verdict, int exitCode) {
  const TempFolder folder;
  const VerdictFlags flags{.gradescope = folder.path() / "results/results.json"};
  EXPECT_EQ(captured([&] { return publishVerdict(verdict, flags, {}, true); }).exitCode, exitCode);
  return Yaml::load(flags.gradescope);
}

TEST(Gradescope, GetsTheScoreAndPlainTextWithNoSecretAndNoHiddenTest) {
  const Yaml results = gradescopeOf(hostileVerdict("hostile"), 1);
  EXPECT_EQ(results["score"].number(), 50);
  EXPECT_EQ(results["output_format"].text(), "text");
  EXPECT_THAT(results["output"].text(), Not(HasSubstr(kSecret)));
  std::vector<std::string> tests;
  for (const Yaml& test : results["tests"].items()) {
    const bool secret = test["output"].text().find(kSecret) != std::string::npos;
    tests.push_back(test["status"].text() + " " + test["visibility"].text() + (secret ? " secret" : ""));
  }
  EXPECT_THAT(tests, ElementsAre("failed visible", "failed visible", "passed visible", "failed visible"));
}

TEST(Gradescope, GetsNoScoreForAJudgeError) {
  const Yaml results = gradescopeOf(sampleVerdict("unlucky", Result::JE), 3);
  EXPECT_FALSE(results["score"]);
  EXPECT_FALSE(results["tests"]);
  EXPECT_EQ(gradescopeOf(sampleVerdict("correct", Result::AC), 0)["score"].number(), 100);
}

}  // namespace
}  // namespace judge::report
