#include <fmt/core.h>

#include "support/verdicts.hpp"

namespace judge::cli {
namespace {

class Commands : public testing::Test {
 protected:
  Commands() {
    course_.addSumProblem();
    course_.write(
        {{"submissions/correct/sum.c", sumProgram()}, {"submissions/multiplies/sum.c", sumProgram("a * b")}});
  }

  /// A problem with a sample and two pass-fail groups of three tests, whose inputs are "1 1" to "7 7".
  void useGroups(const std::string& limits = "time_limit: 1") {
    removeTree(course_ / "problems");
    course_.write({{"problems/sum/problem.yaml",
                    "problem_format_version: 2025-09\nname: Sum\ntype: scoring\nlimits: {" + limits + "}\n"},
                   {"problems/sum/data/secret/a/test_group.yaml", "max_score: 40\n"},
                   {"problems/sum/data/secret/b/test_group.yaml", "max_score: 60\n"}});
    for (int n = 1; n <= 7; ++n) {
      const std::string name = fmt::format("problems/sum/data/{}/{}",
                                           n == 1  ? "sample"
                                           : n < 5 ? "secret/a"
                                                   : "secret/b",
                                           n);
      course_.write({{name + ".in", fmt::format("{0} {0}\n", n)}, {name + ".ans", std::to_string(2 * n)}});
    }
  }

  static std::string testVerdicts(const std::string& verdict) {
    std::string all;
    for (int test = 0; test < 7; ++test) all += jsonAt(verdict, fmt::format("/tests/{}/verdict", test)) + " ";
    return all;
  }

  Course course_;
};

TEST_F(Commands, GradePrintsTheTableAndExitsWithZeroWhateverTheScores) {
  const CommandResult result = course_.judge({"grade"});
  EXPECT_EQ(result.exitCode, 0);
  EXPECT_THAT(result.out, testing::ContainsRegex("multiplies +WA +33"));
  EXPECT_EQ(result.err, "");
  EXPECT_EQ(jsonAt(verdictFile(course_, "multiplies"), "/tests/0/message"), "line 1: expected 3, got 2");
}

TEST_F(Commands, RunShowsEachTestAndExitsWithOneUnlessAccepted) {
  EXPECT_EQ(course_.judge({"run", "sum", "submissions/correct/sum.c"}).exitCode, 0);
  const CommandResult wrong = course_.judge({"run", "problems/sum", "submissions/multiplies/sum.c"});
  EXPECT_EQ(wrong.exitCode, 1);
  EXPECT_THAT(wrong.out, HasSubstr("expected 45, got 200"));
}

TEST_F(Commands, AMistakeExitsWithTwoAndSuggestsTheNearestWord) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> mistakes{
      {{"grdae"}, "did you mean 'grade'"},
      {{"grade", "--time-limt", "2"}, "did you mean '--time-limit'"},
      {{"run", "sun", "submissions/correct/sum.c"}, "did you mean 'sum'"},
      {{"run", "sum", "absent.c"}, "absent.c: No such file"},
      {{"run", "sum", "problems/sum/1.in"}, "not a source file"},
      {{"run", "sum"}, "SOURCE is required"},
      {{"grade", "-j", "0"}, "from 1 to 1024"},
      {{"grade", "--time-limit", "nan"}, "not a number"},
      {{"grade", "--isolation", "docker"}, "namespaces"},
      {{"grade", "--problems", "absent"}, "absent"},
      {{}, "Usage"}};
  for (const auto& [args, cause] : mistakes) {
    const CommandResult result = course_.judge(args);
    EXPECT_EQ(result.exitCode, 2) << cause;
    EXPECT_THAT(result.err, HasSubstr(cause));
  }
}

TEST_F(Commands, EveryBrokenProblemIsReportedBeforeAnyGrading) {
  course_.write({{"problems/first/1.in", "1\n"}, {"problems/second/problem.yaml", "name: [\n"}});
  const CommandResult result = course_.judge({"grade"});
  EXPECT_EQ(result.exitCode, 2);
  EXPECT_THAT(result.err, testing::AllOf(HasSubstr("first/1.in"), HasSubstr("second/problem.yaml")));
  EXPECT_FALSE(fs::exists(course_ / "results"));
}

TEST_F(Commands, ABadSubmissionCostsOnlyItsOwnVerdict) {
  fs::create_directories(course_ / "submissions/dangling-link");
  fs::create_symlink("absent.c", course_ / "submissions/dangling-link/sum.c");
  fs::create_directories(course_ / "submissions/links-out");
  fs::create_symlink("../correct/sum.c", course_ / "submissions/links-out/sum.c");
  expectVerdicts(course_, {{"empty", "sum.c", "", "CE"},
                           {"binary", "sum.c", readFile("/bin/true"), "CE"},
                           {"dangling-link", "", "", "CE"},
                           {"links-out", "", "", "CE"},
                           {"correct", "", "", "AC"}});
}

TEST_F(Commands, WhatIsSkippedAfterATimeoutNeverDependsOnTheWorkers) {
  useGroups();
  course_.write(
      {{"spins.c", "int spin(void) { for (;;) {} }\n" + sumProgram("a == 3 ? spin() : a == 5 ? 0 : a + b")}});
  const auto graded = [&](const char* flag) {
    return course_.judge({"run", "sum", "spins.c", "--json", "--no-cache", "--time-limit", "0.1", flag}).out;
  };
  const std::string alone = graded("-j1");
  EXPECT_EQ(testVerdicts(alone), "AC AC TLE SKIPPED WA SKIPPED SKIPPED ");
  EXPECT_EQ(jsonAt(alone, "/verdict"), "TLE");
  EXPECT_EQ(withoutMeasurements(graded("-j8")), withoutMeasurements(alone));
  EXPECT_EQ(testVerdicts(graded("--all")), "AC AC TLE AC WA AC AC ");
}

TEST_F(Commands, AGroupScoresOnlyIfAllItsTestsPass) {
  useGroups();
  expectVerdicts(course_, {{"fails-last", "sum.c", sumProgram("a == 7 ? 0 : a + b"), "WA"}});
  const std::string verdict = verdictFile(course_, "fails-last");
  EXPECT_EQ(jsonAt(verdict, "/score"), "40");
  EXPECT_EQ(jsonAt(verdict, "/groups/1"), R"({"max_score":60,"name":"secret/b","score":0,"verdict":"WA"})");
}

TEST_F(Commands, AMissingTimeLimitComesFromTheAcceptedSolutions) {
  useGroups("time_resolution: 0.5");
  EXPECT_THAT(course_.judge({"grade"}).err, HasSubstr("pass --time-limit"));
  course_.write(
      {{"problems/sum/submissions/accepted/slow.c",
        "#include <time.h>\nint burn(void) { while (clock() < 0.3 * CLOCKS_PER_SEC) {} return 0; }\n" +
            sumProgram("a + b + (a == 7 ? burn() : 0)")}});
  course_.judge({"grade"});
  EXPECT_EQ(jsonAt(verdictFile(course_, "correct"), "/limits/time_ms"), "1000");
}

TEST_F(Commands, IncludedFilesReplaceTheStudents) {
  useGroups();
  course_.write({{"problems/sum/include/c/main.c", "int add(int, int);\n" + sumProgram("add(a, b)")}});
  expectVerdicts(course_, {{"writes-function", "sum.c", "int add(int a, int b) { return a + b; }", "AC"}});
}

TEST_F(Commands, ProgressAndColourAppearOnlyOnATerminal) {
  if (!isInstalled("script")) GTEST_SKIP() << "util-linux's script is not installed";
  CommandOptions options = course_.options();
  options.environment.insert({{"JUDGE", judgeProgram()}, {"NO_COLOR", ""}, {"TERM", "xterm"}});
  const std::vector<std::string> onTerminal{"script", "-qec", "\"$JUDGE\" grade", "/dev/null"};
  EXPECT_THAT(runCommand(onTerminal, options).out,
              testing::AllOf(HasSubstr("##] 2/2"), HasSubstr("\x1b[0m")));
  options.environment["NO_COLOR"] = "1";
  EXPECT_THAT(runCommand(onTerminal, options).out, Not(HasSubstr("\x1b[0m")));
}

TEST_F(Commands, DoctorTriesEachLanguageAndSaysHowToGetAMissingOne) {
  course_.write({{"judge.yaml", "languages: {java: {compiler: no-such-javac}}"}});
  const CommandResult result = course_.judge({"doctor"});
  EXPECT_EQ(result.exitCode, 0);
  EXPECT_THAT(result.out, testing::ContainsRegex("C\\+\\+ +ok"));
  EXPECT_THAT(result.out, testing::ContainsRegex("Java +missing.*apt install"));
}

TEST(Scripts, PrintTheCommandWhenTheyCannotInstall) {
  if (!isInstalled("dpkg-query")) GTEST_SKIP() << "this is not Debian or Ubuntu";
  const TempFolder folder;
  fs::copy_file(sourceFolder() / "scripts/install-packages", folder.path() / "install-packages");
  writeFile(folder.path() / "packages.txt", "build bash\nbuild no-such-package\nother unwanted\n");
  // A PATH with no sudo and no apt-get.
  for (const char* tool : {"bash", "cat", "dirname", "dpkg-query", "env"}) {
    fs::create_symlink(fs::path(fs::exists(fs::path("/usr/bin") / tool) ? "/usr/bin" : "/bin") / tool,
                       folder.path() / tool);
  }
  const CommandResult result =
      runCommand({folder.path() / "install-packages", "build"}, {.environment = {{"PATH", folder.path()}}});
  EXPECT_EQ(result.exitCode, 2);
  EXPECT_THAT(result.err, HasSubstr("sudo apt-get install --no-install-recommends no-such-package\n"));
}

}  // namespace
}  // namespace judge::cli
