#include "base/text.hpp"
#include "base/yaml.hpp"
#include "report/json_fields.hpp"
#include "report/published.hpp"
#include "report/summary_json.hpp"
#include "report/verdict_json.hpp"

namespace judge::report {
namespace {

/// These stop compiling when a field is added, so that fullVerdict() cannot leave it out unnoticed.
[[maybe_unused]] void nameEveryField(const Verdict& whole) {
  [[maybe_unused]] const auto& [student, problem, language, sources, sha256, verdict, message, score,
                                maxScore, passed, total, time, memory, isolation, cpu, cached, compile,
                                groups, tests, annotations, gap, graderOutput, graderLog, testsToCome] =
      whole;
  [[maybe_unused]] const auto& [test, testVerdict, secret, cpuMs, wallMs, memoryKib, exitCode, signal, says,
                                errors, testCached, evidence, partial, teamMessage, title, testScore, testMax,
                                visibility] = tests[0];
  [[maybe_unused]] const auto& [group, groupVerdict, groupScore, groupMax] = groups[0];
  [[maybe_unused]] const auto& [ok, compilerMessage, compileCached] = compile;
  [[maybe_unused]] const auto& [kind, name, place, messages, text, points, adapted, before, after, example,
                                alsoFails] = annotations[0];
  [[maybe_unused]] const auto& [input, expected, output, ending, svg, picture] = example.value();
  [[maybe_unused]] const auto& [given, wanted, got, arguments, file, byChecker, command, conversation,
                                givenFiles, moreFiles] = evidence.value();
  [[maybe_unused]] const auto& [part, line, cutBefore, cutAfter, differsAt, wholeBytes, all] = given.value();
}

TEST(VerdictJson, LosesNothing) {
  Verdict verdict = fullVerdict();
  verdict.score = 100.0 / 3;
  verdict.maxScore.reset();
  EXPECT_TRUE(verdictFromJson(verdictToJson(verdict), "sum.json") == verdict);
}

TEST(VerdictJson, KeepsTheNamesThatScriptsUse) {
  const std::string json = verdictToJson(fullVerdict());
  for (
      const char* part :
      {R"({"name":"gets","file":"sum.c","line":2,"advice":"use fgets","adapted":true})",
       R"({"rule":"forbidden","points":2.5,"file":"sum.c","line":3,"message":"sort is not allowed in this problem; see)",
       R"("explanation": {"summary":"it subtracts","file":"sum.c","line":3,"counterexample":{"input":"2 1\n",)",
       R"("luck": {"summary":"The program passes every test, but)",
       R"("repair": {"file":"sum.c","line":4,"before":"\ta < b","after":")"}) {
    EXPECT_THAT(json, HasSubstr(part));
  }
  EXPECT_THAT(verdictToJson(fullVerdict(), Audience::Student),
              HasSubstr(R"({"name":"secret/2","verdict":"WA"})"));
}

TEST(VerdictJson, RefusesAFieldThatIsMissingOrOfAnotherType) {
  const std::string json = verdictToJson(fullVerdict());
  for (const auto& [from, to] : {std::pair(R"("score": 50)", R"("points": 50)"),
                                 {R"("passed": 2)", R"("passed": "2")"},
                                 {R"("texts":[)", R"("texts":[],"other":[)"},
                                 {R"("differs_at":0)", R"("differs_at":999)"},
                                 {R"("luck": {)", R"("luck": 1, "other": {)"}}) {
    EXPECT_THAT(
        operatorErrorOf([&, from = from, to = to] { verdictFromJson(replaced(json, from, to), "sum.json"); }),
        HasSubstr("sum.json: not a verdict"))
        << to;
  }
}

TEST(VerdictJson, NamesAFileThatIsCutShort) {
  const std::string json = verdictToJson(sampleVerdict("correct", Result::AC));
  EXPECT_THAT(operatorErrorOf([&] { verdictFromJson(json.substr(0, 200), "sum.json"); }),
              HasSubstr("sum.json: not a verdict"));
}

TEST(OutlineJson, LosesNothing) {
  const Student member{"", "member", "5", "", Student::IdKind::Moodle};
  const ClassOutline outline{
      .problems = {{"maze", {}}, {"sum", 12.5}},
      .students = {{"key", "名字", "007"},
                   {"team", "", "9", "canvas/9", Student::IdKind::Canvas, {"a@b"}, {member}}},
      .unmatched = {{"a/b.txt", "key", "why"}},
      .times = {{"key", {"2026-03-01 10:00", true}}},
      .sheetTimes = {{"key", {"2026-03-01 10:00", true, 0.5}}},
      .downloaded = 1'800'000'000,
      .teams = {{"key", member}},
      .assignment = "/course/lab.yaml",
      .language = "zh",
      .siteTerms = {{"key", {"2026-03-04 23:59", true}}}};
  ClassOutline read;
  JsonFields::read(OrderedJson::parse(JsonFields::write(outline).dump()), read);
  EXPECT_TRUE(read == outline);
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
