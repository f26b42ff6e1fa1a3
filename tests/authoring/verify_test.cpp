#include <fmt/core.h>

#include "authoring/new_course.hpp"
#include "base/text.hpp"

namespace judge::authoring {
namespace {

constexpr const char* kComparingChecker = "[ \"$(cat)\" = \"$(cat \"$2\")\" ] && exit 42\n";

}  // namespace

TEST(Verify, PassesANewProblemAndShowsWhatEachTestCatches) {
  const NewCourse course;
  const CommandResult result = course.run({"verify"});
  EXPECT_TRUE(ended(result, 0, "p: verified, with 9 tests and 3 example submissions"));
  EXPECT_THAT(result.out, HasSubstr("secret/1-small/only-losses  W  .\n"));
  EXPECT_THAT(result.out, HasSubstr("times the slowest accepted run"));
  EXPECT_EQ(result.err, "");
  EXPECT_TRUE(ended(course.run({"verify", "q"}), 2, "no problem 'q'"));
  EXPECT_TRUE(ended(course.run({"new", "problems/p"}), 2, "exists already"));
}

TEST(Verify, FailsOnEachKindOfFault) {
  const std::string checker = "output_validator/run";
  const std::string promises = "submissions/submissions.yaml";
  const std::string metadata = "problem_format_version: 2025-09\ntype: scoring\n";
  const std::vector<std::pair<std::map<std::string, std::string>, std::string>> cases{
      {{{"problem.yaml", metadata + "nmae: x"}}, "problem.yaml:3: unknown key 'nmae'"},
      {{{"problem.yaml", metadata + "name: x"}}, "needs the key 'uuid'"},
      {{{"problem.yaml", metadata + "license: mine"}}, "the license 'mine'"},
      {{{"statement/problem.zh.md", "x"}}, "no name for the statement in 'zh'"},
      {{{"data/secret/1-small/one-day.in", "1\n700\n"}}, "secret/1-small/one-day: invalid input: line 2"},
      {{{"data/invalid_input/fine.in", "1\n1\n"}}, "invalid_input/fine: should be refused"},
      {{{"input_validators/zero/run", "exit 0"}}, "exited with 0, but 42"},
      {{{"input_validators/broken.c", "int"}}, "broken.c: does not compile"},
      {{{"data/sample/1.ans", "5\n"}}, "reference.cpp: expected only AC, got WA on sample/1"},
      {{{checker, "exit 42"}}, "the checker accepts empty output"},
      {{{checker, "[ -n \"$(cat)\" ] && exit 42\nexit 43"}}, "the checker accepts junk text"},
      {{{checker, kComparingChecker + std::string("exit 1")}},
       "on empty output, the checker ended with exit code 1"},
      {{{checker, "[ $(cat \"$2\") = 6 ] && exit 43\n" + std::string(kComparingChecker) + "exit 43"}},
       "sample/1: the checker refuses its answer"},
      {{{"data/invalid_output/a.in", "1\n1\n"},
        {"data/invalid_output/a.ans", "1"},
        {"data/invalid_output/a.out", "1"}},
       "invalid_output/a: the checker accepts"},
      {{{"data/valid_output/a.in", "1\n1\n"},
        {"data/valid_output/a.ans", "1"},
        {"data/valid_output/a.out", "2"}},
       "valid_output/a: the checker refuses"},
      {{{"submissions/run_time_error/quiet.c", "int main(){}"}},
       "quiet.c: expected RTE, but no test gave that"},
      {{{"submissions/rejected/broken.c", "int"}}, "broken.c: does not compile"},
      {{{"submissions/partially_accepted/quiet.c", "int main(){}"}}, "expected part of the score, got 0"},
      {{{promises, "'*/int-total.cpp': {score: [50, 60]}"}}, "expected a score of 50 to 60 in all, got 40"},
      {{{promises, "'*/int-total.cpp': {secret/2-large: {score: 60}}"}}, "of 60 in secret/2-large, got 0"},
      {{{promises, "'*/int-total.cpp': {secret/1-*: {required: [WA]}}"}}, "expected WA in secret/1-*"},
      {{{promises, "wrong_answer: {message: too long}"}}, "never said 'too long'"},
      {{{promises, "accepted/gone.c: {score: 1}"}}, "matches no submission"}};
  for (const auto& [files, fault] : cases) {
    const NewCourse course;
    course.store(files);
    EXPECT_TRUE(ended(course.run({"verify", "--quiet"}), 1, fault));
  }
}

TEST(Verify, RunsASkippedTestThatAPromiseNeeds) {
  const NewCourse course;
  course.store({{"submissions/rejected/slow.c",
                 "#include <stdio.h>\nint main(){int n;scanf(\"%d\",&n);while(n==20);return n==8;}"},
                {"submissions/submissions.yaml", "rejected: {required: [RTE]}"}});
  EXPECT_TRUE(ended(course.run({"verify", "--time-limit", "0.1"}), 0, "secret/1-small/only-losses  R"));
}

TEST(Verify, WarnsOfATimeoutThatALongerLimitWouldEnd) {
  const NewCourse course;
  course.store({{"submissions/time_limit_exceeded/near.c",
                 "#include <stdio.h>\n#include <time.h>\nint main(){int n;scanf(\"%d\",&n);"
                 "while(n==6&&clock()<CLOCKS_PER_SEC/5);}"},
                {"submissions/submissions.yaml", "time_limit_exceeded: {permitted: [WA, TLE]}"}});
  const std::string metadata = course.stored("problem.yaml");
  for (const std::string factor : {"1.1", "9"}) {
    course.store({{"problem.yaml",
                   fmt::format("{}  time_multipliers: {{time_limit_to_tle: {}}}\n", metadata, factor)}});
    const CommandResult result = course.run({"verify", "--time-limit", "0.1"});
    EXPECT_TRUE(ended(result, 0));
    EXPECT_EQ(result.err.find("near.c should time out even with") != std::string::npos, factor == "9")
        << result.err;
  }
}

TEST(Verify, NamesWhatItCannotRun) {
  const NewCourse course;
  course.store({{"submissions/accepted/a.cob", ""}, {"input_validators/format.ctd", ""}});
  const CommandResult result = course.run({"verify"});
  EXPECT_TRUE(ended(result, 0, "(1 more not run)"));
  EXPECT_THAT(result.err, HasSubstr("a.cob: not run"));
  EXPECT_THAT(result.err, HasSubstr("format.ctd: never run, since checktestdata is not installed"));
}

TEST(Verify, StartsAPythonSubmissionAndNotAnIncludedLibrary) {
  if (!isInstalled("python3")) GTEST_SKIP() << "needs python3";
  const NewCourse course;
  course.store({{"include/python3/library.py", "raise SystemExit(1)\n"},
                {"submissions/wrong_answer/zero.py", "print(0)\n"}});
  EXPECT_TRUE(ended(course.run({"verify"}), 0, "9 tests and 4 example submissions\n"));
}

}  // namespace judge::authoring
