#include "base/text.hpp"
#include "package/digest.hpp"
#include "package/sample_package.hpp"

namespace judge::package {
namespace {

SamplePackage::Files withOnePair(const std::string& grading, SamplePackage::Files files = {}) {
  files.insert({{"grading.yaml", grading}, {"1.in", "1\n"}, {"1.out", "2\n"}});
  return files;
}

}  // namespace

TEST(GradingFile, SetsPointsLimitsAndTheComparison) {
  const SamplePackage folder(
      withOnePair("points: 20\ntime_limit: 2.5\nmemory_limit: 128\ncompare: exact\n"
                  "languages: {C: {standard: c90}}\n",
                  {{"2.in", "1\n"}, {"2.out", "2\n"}}));
  const Problem problem = folder.load();
  EXPECT_EQ(maxScore(problem), 20);
  EXPECT_EQ(scoreOf(problem, "PF"), 10);
  EXPECT_EQ(problem.limits.timeSeconds, 2.5);
  EXPECT_EQ(problem.limits.memoryBytes, 128 * kMiB);
  EXPECT_THAT(problem.tests[0].checkerArgs, ElementsAre("case_sensitive", "space_change_sensitive"));
  EXPECT_THAT(problem.languages, ElementsAre("c"));
}

TEST(GradingFile, OnlyABareFolderIsComparedByLinesUnasked) {
  const auto flagsOf = [](const SamplePackage& folder) {
    return joined(folder.load().tests.back().checkerArgs, " ");
  };
  const auto bare = [&](const std::string& grading, const SamplePackage::Files& files = {}) {
    return flagsOf(SamplePackage(withOnePair(grading, files)));
  };
  const std::string lines = "case_sensitive compare_lines";
  EXPECT_EQ(flagsOf(SamplePackage(SamplePackage::Files{{"1.in", "1"}, {"1.out", "1"}})), lines);
  EXPECT_EQ(bare("tests: [{stdout: x}]"), lines);
  EXPECT_EQ(bare("compare: {tolerance: 0.1}"), lines + " float_tolerance 0.1");
  EXPECT_EQ(bare("compare: words"), "");
  EXPECT_EQ(bare("points: 1", {{"checker.py", ""}}), "");
  EXPECT_EQ(bare("points: 1", {{"domjudge-problem.ini", "timelimit = 2"}}), "");
  EXPECT_EQ(flagsOf(SamplePackage({{"problem.yaml", kCurrent}}, {"secret/1"})), "");
  EXPECT_EQ(flagsOf(SamplePackage({{"problem.yaml", kCurrent}, {"grading.yaml", "compare: {tolerance: 0.1}"}},
                                  {"secret/1"})),
            "float_tolerance 0.1");
}

TEST(GradingFile, TheLinesOfANewProblemNeverHideItsCheckerOrTolerance) {
  const Problem checked = SamplePackage(withOnePair("compare: lines", {{"checker.py", ""}})).load();
  EXPECT_THAT(checked.tests[0].checkerArgs, IsEmpty());
  EXPECT_THAT(checked.warnings, ElementsAre(HasSubstr("'compare' has no effect")));
  const SamplePackage package(
      {{"problem.yaml", kCurrent},
       {"grading.yaml", "compare: lines"},
       {"data/secret/test_group.yaml", "output_validator_args: [float_tolerance, '0.1']"}},
      {"secret/1"});
  EXPECT_THAT(package.load().warnings, Contains(HasSubstr("replaces the package's tolerance")));
}

TEST(GradingFile, AnotherDefaultComparisonIsAnotherDigest) {
  const SamplePackage folder(SamplePackage::Files{{"1.in", "1"}, {"1.out", "1"}});
  Problem byWords = folder.load();
  byWords.tests[0].checkerArgs.clear();
  EXPECT_NE(digestOf(byWords), digestOf(folder.load()));
}

TEST(GradingFile, ScalesAPackageWithItsGroupsAndPromises) {
  const SamplePackage package({{"problem.yaml", kCurrentScoring},
                               {"grading.yaml", "points: 10\nfeedback: all\n"},
                               {"data/secret/a/test_group.yaml", "max_score: 30"},
                               {"data/secret/b/test_group.yaml", "max_score: 70"},
                               {"submissions/other/a.py", ""},
                               {"submissions/submissions.yaml", "other/a.py: {score: 30}"}},
                              {"secret/a/1", "secret/b/1"});
  const Problem problem = package.load();
  const ScoreSheet sheet = scoreCredits(problem, marksOf("PF"));
  EXPECT_EQ(sheet.score, 3);
  EXPECT_EQ(sheet.groups.at(1).maxScore, 7);
  EXPECT_DOUBLE_EQ(problem.examples.at(0).expectations.at(0).score->first, 3);
  EXPECT_FALSE(problem.tests[1].secret);
}

TEST(GradingFile, ListedTestsCountBesideThePairs) {
  const std::string tests = "tests:\n- {name: a, stdout: x, points: 3}\n";
  const Problem bare = SamplePackage(withOnePair("points: 20\n" + tests)).load();
  EXPECT_EQ(scoreOf(bare, "PF"), 5);
  EXPECT_EQ(scoreOf(bare, "FP"), 15);

  const Problem passFail =
      SamplePackage({{"problem.yaml", kCurrent}, {"grading.yaml", tests}}, {"secret/1"}).load();
  EXPECT_EQ(maxScore(passFail), 100);
  EXPECT_EQ(scoreOf(passFail, "FP"), 75);

  const Problem scoring = SamplePackage({{"problem.yaml", kCurrentScoring}, {"grading.yaml", tests}},
                                        {"sample/1", "secret/1", "secret/2"})
                              .load();
  EXPECT_EQ(scoreOf(scoring, "FPFP"), 80);
  EXPECT_EQ(
      scoreOf(SamplePackage(SamplePackage::Files{{"problem.yaml", kCurrent}, {"grading.yaml", tests}}).load(),
              "P"),
      100);
}

TEST(GradingFile, FilesThatItNamesAreNoPairsOrCheckers) {
  const SamplePackage folder({{"grading.yaml",
                               "provide: [check.c]\ntests:\n"
                               "- {name: a, args: [-l, ''], stdin_file: a.in, stdout_file: a.out}\n"
                               "- {files: [inputs/input.txt], expect_files: {r.txt: expected/r.txt}}\n"},
                              {"check.c", ""},
                              {"a.in", "1\r\n"},
                              {"a.out", "2\n"},
                              {"inputs/input.txt", ""},
                              {"expected/r.txt", ""},
                              {"solution/input.txt", ""}});
  const Problem problem = folder.load();
  EXPECT_THAT(namesOf(problem.tests), ElementsAre("a", "test-2"));
  EXPECT_THAT(problem.warnings, IsEmpty());
  EXPECT_TRUE(problem.checkers.empty());
  EXPECT_EQ(readFile(problem.tests[0].input), "1\n");
  EXPECT_THAT(problem.tests[0].args, ElementsAre("-l", ""));
  EXPECT_EQ(problem.reference->name, "solution");
  EXPECT_THAT(problem.examples.at(0).expectations.at(0).tests, ElementsAre(0, 1));
  EXPECT_THAT(listProblems(folder.path()), ElementsAre(folder.path()));
}

TEST(GradingFile, UnitTestsAreAddedLater) {
  const SamplePackage folder(
      {{"grading.yaml", "points: 8\nfeedback: none\nunit_tests: {framework: pytest, files: t.py}"},
       {"t.py", "text"},
       {"solution.py", ""}});
  Problem problem = folder.load();
  EXPECT_EQ(problem.rules.unitTests->framework, Framework::Pytest);
  EXPECT_EQ(maxScore(problem), 8);
  addTests(problem, {{.name = "a", .secret = false}, {.name = "b", .points = 3}});
  EXPECT_EQ(scoreOf(problem, "FP"), 6);
  EXPECT_TRUE(problem.tests[0].secret);
}

TEST(GradingFile, WarnsOfTestsThatAnythingPasses) {
  const SamplePackage folder(
      withOnePair("compare: numbers\ntests: [{name: idle}, {name: word, stdout: none}]"));
  EXPECT_THAT(folder.load().warnings,
              ElementsAre(HasSubstr("'idle' expects nothing"), HasSubstr("'word' has no number")));
}

TEST(GradingFile, EachMistakeNamesItsLine) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"point: 3", "unknown key 'point'; did you mean 'points'?"},
      {"points: 0", "points: expected a number above 0"},
      {"time_limit: 2s", "time_limit: expected a number"},
      {"compare: same", "compare: expected one of words, lines, exact, numbers"},
      {"compare: {tolerence: 1}", "unknown key 'tolerence'; did you mean 'tolerance'?"},
      {"provide: [1.inn]", "provide: there is no file '1.inn'; did you mean '1.in'?"},
      {"submit: [../a.c]", "submit: '../a.c' leads out"},
      {"build: make", "build: needs 'program'"},
      {"build: {run: ''}", "build: needs 'run'"},
      {"build: ninja", "build: expected one of make, cmake"},
      {"tests: [{exit_code: 256}]", "exit_code: expected 0 to 255"},
      {"tests: [{stdin: a, stdin_file: 1.in}]", "stdin_file: a test has stdin or stdin_file, not both"},
      {"tests: [{stderr_contains: ''}]", "stderr_contains: an empty text checks nothing"},
      {"tests: [{stderr_contains: [a, '']}]", "stderr_contains: an empty text checks nothing"},
      {"tests: [{stderr_contains: []}]", "stderr_contains: an empty text checks nothing"},
      {"tests: [{stderr: }]", "stderr: needs a text"},
      {"tests: [{stderr: " + std::string(20'000, 'x') + "}]", "stderr: is over the limit"},
      {"extra_limits: {time: 2}", "extra_limits: needs 'languages'"},
      {"tests: [{name: a}, {name: a}]", "tests: two tests are named 'a'"},
      {"tests: [{args: a < b}]", "args: no shell reads this"},
      {"deductions: {leaks: 110%}", "leaks: expected a share"},
      {"deductions: {forbidden: {names: 'a, b'}}", "names: expected one name"}};
  for (const auto& [line, message] : mistakes) {
    EXPECT_THAT(SamplePackage(withOnePair("feedback: all\n" + line)).error(),
                HasSubstr("grading.yaml:2: " + message));
  }
  EXPECT_THAT(SamplePackage(withOnePair("", {{"grading.yml", ""}})).error(), HasSubstr("must be named"));
  EXPECT_THAT(SamplePackage(withOnePair("compare: exact", {{"checker.py", ""}})).error(),
              HasSubstr("has a checker"));
}

}  // namespace judge::package
