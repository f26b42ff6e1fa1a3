#include <fmt/core.h>

#include "support/verdicts.hpp"

namespace judge::grading {
namespace {

const std::string kFeedback = R"(
  void leave(char** argv, const char* name, const char* text) {
    char path[4096];
    sprintf(path, "%s%s", argv[3], name);
    FILE* file = fopen(path, "a");
    fputs(text, file);
    fclose(file);
  })";

VerdictCase printing(const char* word, const char* verdict, const char* mentions = "") {
  return {std::string("prints-") + word, "sum.c", cProgram(fmt::format("puts(\"{}\");", word)), verdict,
          mentions};
}

class Checkers : public testing::Test {
 protected:
  void writeProblem(const std::string& type, const std::string& checker, const std::string& limits = "",
                    int tests = 1) {
    course_.write(
        {{"problems/sum/problem.yaml",
          fmt::format("problem_format_version: 2025-09\nname: Sum\ntype: {}\n"
                      "limits: {{time_limit: 0.3, time_resolution: 0.1, validation_time: 0.5, {}}}\n",
                      type, limits)}});
    if (!checker.empty())
      course_.write({{"problems/sum/output_validator/check.c", cProgram(checker, kFeedback)}});
    for (int test = 0; test < tests; ++test) {
      const std::string name = fmt::format("problems/sum/data/secret/{:03}", test);
      course_.write({{name + ".in", fmt::format("1 2 {}\n", test)}, {name + ".ans", "3\n"}});
    }
  }

  Course course_;
};

TEST_F(Checkers, AFaultyOneGivesAJudgeErrorThatIsNeverCached) {
  writeProblem("scoring", R"(
    char word[16] = "";
    if (scanf("%15s", word) != 1) return 43;
    if (!strcmp(word, "crash")) abort();
    if (!strcmp(word, "spin")) for (;;) {}
    if (!strcmp(word, "zero")) return 0;
    if (!strcmp(word, "noisy")) for (int i = 0; i < 1 << 17; i++) puts("message");
    if (!strcmp(word, "half")) leave(argv, "score_multiplier.txt", "0.5\n");
    if (!strcmp(word, "junk")) leave(argv, "score.txt", "many");
    if (!strcmp(word, "excess")) leave(argv, "score.txt", "101");
    if (!strcmp(word, "wrong")) return leave(argv, "judgemessage.txt", "not a sum\n"), 43;
    return 42;)");
  const std::vector<VerdictCase> cases{printing("right", "AC"),
                                       printing("noisy", "AC"),
                                       printing("half", "AC"),
                                       printing("wrong", "WA", "not a sum"),
                                       printing("crash", "JE", "SIGABRT"),
                                       printing("spin", "JE", "the checker went over the limit of 0.5 s"),
                                       printing("zero", "JE", "exit code 0, not 42 or 43"),
                                       printing("junk", "JE", "not a number"),
                                       printing("excess", "JE", "101 points")};
  EXPECT_EQ(expectVerdicts(course_, cases).exitCode, 3);
  EXPECT_EQ(std::stod(jsonAt(verdictFile(course_, "prints-half"), "/score")), 50);
  removeTree(course_ / "submissions/prints-spin");
  course_.judge({"grade"});
  EXPECT_EQ(jsonAt(verdictFile(course_, "prints-wrong"), "/cached"), "true");
  EXPECT_EQ(jsonAt(verdictFile(course_, "prints-crash"), "/cached"), "false");
}

TEST_F(Checkers, OneThatDoesNotCompileStopsTheGradingBeforeItStarts) {
  writeProblem("pass-fail", "syntax error");
  course_.write({{"submissions/correct/sum.c", sumProgram()}});
  const CommandResult result = course_.judge({"grade"});
  EXPECT_EQ(result.exitCode, 2);
  EXPECT_THAT(result.err, HasSubstr("output_validator: does not compile"));
  EXPECT_FALSE(fs::exists(course_ / "results/summary.json"));
}

TEST_F(Checkers, BuildAndRunScriptsWork) {
  writeProblem("pass-fail", "");
  course_.write({{"problems/sum/output_validator/build", "#!/bin/sh\r\ncc -o check check.c\r\n"},
                 {"problems/sum/output_validator/run", "exec \"$(dirname \"$0\")/check\" \"$@\"\n"},
                 {"problems/sum/output_validator/check.c", cProgram("return getchar() == '3' ? 42 : 43;")}});
  expectVerdicts(course_, {printing("3", "AC"), printing("4", "WA")});
}

TEST_F(Checkers, TestlibExitCodesAndMessagesCount) {
  writeProblem("scoring", R"(
    /* registerTestlibCmd */
    char word[16];
    if (fscanf(fopen(argv[2], "r"), "%15s", word) != 1 || fgetc(fopen(argv[3], "r")) != '3') return 3;
    if (!strcmp(word, "wrong")) return fputs("wrong answer 1st numbers differ", stderr), 1;
    if (!strcmp(word, "format")) return 2;
    if (!strcmp(word, "fail")) return fputs("FAIL bad answer", stderr), 3;
    if (!strcmp(word, "points")) return fputs("points 12.5 close", stderr), 7;
    if (!strcmp(word, "partial")) return fputs("partially correct (3) close", stderr), 3;)");
  expectVerdicts(
      course_, {printing("right", "AC"), printing("wrong", "WA", "numbers differ"), printing("format", "WA"),
                printing("fail", "JE", "bad answer"), printing("points", "AC"), printing("partial", "AC")});
  EXPECT_EQ(std::stod(jsonAt(verdictFile(course_, "prints-points"), "/score")), 12.5);
  EXPECT_EQ(std::stod(jsonAt(verdictFile(course_, "prints-partial"), "/score")), 3);
}

/// Prints the first line of the program's output on stderr, and exits with the number on the second. The
/// answer itself gets `forAnswer`.
std::string testlibEcho(const std::string& forAnswer) {
  return cProgram(R"(/* registerTestlibCmd */
    char said[200], code[16];
    FILE* output = fopen(argv[2], "r");
    if (!fgets(said, sizeof said, output) || !fgets(code, sizeof code, output)) { )" +
                  forAnswer + R"( }
    for (char* at = said; *at; at++) fputc(*at == '|' ? '\n' : *at, stderr);
    return atoi(code);)");
}

VerdictCase saying(const char* student, const char* said, int code, const char* verdict,
                   const char* mentions = "") {
  return {student, "sum.py", fmt::format("print('{}')\nprint({})\n", said, code), verdict, mentions};
}

class Testlib : public testing::Test {
 protected:
  void writeChecker(const std::string& forAnswer) {
    course_.write({{"problems/sum/1.in", "1 2\n"},
                   {"problems/sum/1.out", "3\n"},
                   {"problems/sum/2.in", "1 2\n"},
                   {"problems/sum/2.out", "3\n"},
                   {"problems/sum/checker.c", testlibEcho(forAnswer)}});
  }
  double scoreOf(const std::string& student) const {
    return std::stod(jsonAt(verdictFile(course_, student), "/score"));
  }

  Course course_;
};

TEST_F(Testlib, TheResultIsFoundAmongLogLinesAndQuotedOutput) {
  writeChecker("return 0;");
  expectVerdicts(course_, {saying("log-then-zero", "reading|partially correct (0) none", 0, "WA"),
                           saying("unended-log", "ok so far|reading...partially correct (0) none", 0, "WA"),
                           saying("log-then-half", "reading|partially correct (50) half", 50, "AC"),
                           saying("log-then-points", "points 3 4|points 25.0 half", 7, "AC"),
                           saying("log-then-ok", "points 3 4|ok fine", 0, "AC"),
                           saying("quotes-a-result", "wrong answer found partially correct (1) ", 1, "WA"),
                           saying("wrong-with-code-zero", "wrong answer no", 0, "WA"),
                           saying("log-then-failure", "ok so far|FAIL no answer", 3, "JE")});
  EXPECT_EQ(scoreOf("log-then-half"), 50);
  EXPECT_EQ(scoreOf("log-then-points"), 50);
  EXPECT_EQ(scoreOf("log-then-ok"), 100);
  EXPECT_EQ(jsonAt(verdictFile(course_, "log-then-zero"), "/tests/0/message"), "partially correct (0) none");
}

TEST_F(Testlib, TheScaleOfPointsIsThatOfTheAnswerOrIsStated) {
  writeChecker(R"(return fputs("points 1.0", stderr), 7;)");
  expectVerdicts(course_, {saying("half", "points 0.5", 7, "AC"), saying("whole", "points 1.0", 7, "AC")});
  EXPECT_EQ(scoreOf("half"), 50);
  EXPECT_EQ(scoreOf("whole"), 100);

  writeChecker("return 0;");
  expectVerdicts(course_, {saying("half", "points 0.5", 7, "JE", "checker_scale: 1"),
                           saying("whole", "points 1.0", 7, "JE")});
  for (const auto& [scale, score] : std::map<std::string, double>{{"1", 50}, {"100", 0.5}, {"points", 1}}) {
    course_.write({{"problems/sum/grading.yaml", "checker_scale: " + scale}});
    course_.judge({"grade"});
    EXPECT_EQ(scoreOf("half"), score) << scale;
  }
}

TEST_F(Testlib, NoOutputCallsPartialCreditPlainlyAccepted) {
  writeChecker("return 0;");
  const CommandResult graded = expectVerdicts(course_, {saying("close", "partially correct (1) x", 1, "AC")});
  EXPECT_THAT(graded.out + graded.err, HasSubstr("1 of them with partial credit"));
  EXPECT_THAT(course_.read("results/junit.xml"), HasSubstr(R"(type="partial")"));
  const std::vector<std::string> run{"run", "sum", "submissions/close/sum.py", "--public"};
  EXPECT_THAT(course_.judge(run).out, HasSubstr("AC (partial credit), score 1 / 100"));
  EXPECT_THAT(course_.judge(run).out, HasSubstr("AC, partial"));
  EXPECT_EQ(jsonAt(verdictFile(course_, "close"), "/tests/0/partial"), "true");
}

TEST_F(Checkers, WhatATestlibInteractorPassesOnIsComparedWithTheAnswer) {
  writeProblem("interactive", R"(/* registerInteraction */
    FILE* tout = fopen(argv[2], "w");
    puts("1 2");
    fflush(stdout);
    for (int reply; scanf("%d", &reply) == 1;) fprintf(tout, "%d\n", reply);)");
  const VerdictCase right{"correct", "sum.c", sumProgram(), "AC"};
  expectVerdicts(course_, {right, printing("4", "WA"), {"silent", "sum.c", cProgram(""), "WA"}});
  course_.write({{"problems/sum/data/secret/000.ans", ""}});
  expectVerdicts(course_, {printing("4", "JE", "no answer to compare")});
}

TEST_F(Checkers, OneReadsTheFilesOfItsOwnFolder) {
  const std::string body = R"(return getchar() == fgetc(fopen("table.txt", "r")) ? 42 : 43;)";
  writeProblem("scoring", body);
  course_.write(
      {{"problems/sum/output_validator/table.txt", "3"}, {"problems/sum/output_validator/score.txt", "1"}});
  expectVerdicts(course_, {printing("3", "AC"), printing("4", "WA")});
  EXPECT_EQ(std::stod(jsonAt(verdictFile(course_, "prints-3"), "/score")), 100);

  removeTree(course_ / "problems/sum");
  course_.addSumProblem();
  course_.write({{"problems/sum/checker.c", cProgram(body)}, {"problems/sum/table.txt", "4"}});
  expectVerdicts(course_, {printing("3", "WA"), printing("4", "AC")});
}

TEST_F(Checkers, TheStudentReadsOnlyTheMessageForTheTeam) {
  writeProblem("pass-fail", R"(
    leave(argv, "judgemessage.txt", "for-judges");
    if (getchar() == '4') leave(argv, "teammessage.txt", "for-the-team");
    return 43;)");
  course_.write({{"problems/sum/data/sample/1.in", "1 2\n"}, {"problems/sum/data/sample/1.ans", "3\n"}});
  expectVerdicts(course_, {printing("4", "WA", "for-judges"), printing("5", "WA", "for-judges")});
  EXPECT_THAT(course_.read("results/feedback/prints-4.html"), HasSubstr("for-the-team"));
  for (const char* student : {"prints-4", "prints-5"})
    EXPECT_THAT(course_.read(fmt::format("results/feedback/{}.html", student)), Not(HasSubstr("for-judges")));
  course_.judge({"grade", "--public"});
  EXPECT_THAT(verdictFile(course_, "prints-4"),
              testing::AllOf(HasSubstr("for-the-team"), Not(HasSubstr("for-judges"))));
}

TEST_F(Checkers, OnlyAnIncludedDriverThatForksLetsAProgramFork) {
  writeProblem("pass-fail", "");
  course_.write({{"problems/sum/include/python3/main.py",
                  "import os\nif os.fork() == 0: import sum\nelse: os.wait()\n"},
                 {"problems/sum/include/c/note.h", "// No fork here.\n"}});
  expectVerdicts(course_,
                 {{"python", "sum.py", "print(3)", "AC"},
                  {"c", "sum.c", cProgram(R"(printf("%d\n", 2 - fork());)", "#include <unistd.h>"), "AC"}});
}

TEST_F(Checkers, IncludedCodeIsGoneWhenAProgramRunsButIncludedDataStays) {
  writeProblem("pass-fail", "");
  course_.write({{"problems/sum/include/default/key.h", "#define KEY 3\n"},
                 {"problems/sum/include/default/Key.java", "class Key {}\n"},
                 {"problems/sum/include/default/data.txt", "3\n"}});
  const std::string looks = R"(
import glob
found = [f for f in glob.glob('*') + glob.glob('../*/*') if f.endswith(('.h', '.java'))]
print(found or open('data.txt').read()))";
  writeFile(course_ / "problems/sum/include/c/key.h", "#define KEY 3\n");
  expectVerdicts(
      course_, {{"python", "sum.py", looks, "AC"},
                {"c", "sum.c",
                 cProgram(R"(printf("%d\n", fopen("key.h", "r") ? 0 : KEY);)", "#include \"key.h\""), "AC"}});
}

const std::string kInteractor = R"(
  setbuf(stdout, NULL);
  for (int query; puts("ask") >= 0 && scanf("%d", &query) == 1;) {
    if (query < 0) return leave(argv, "judgemessage.txt", "illegal query"), 43;
    if (query == 3) return 42;
    if (query == 4) for (int i = 0; i < 100000; i++) puts("a long story");
  }
  return 43;)";

std::string talking(const std::string& body) {
  return cProgram("setbuf(stdout, NULL);" + body);
}

TEST_F(Checkers, AnInteractiveVerdictDoesNotDependOnWhichSideEndsFirst) {
  writeProblem("[scoring, interactive]", kInteractor, "", 200);
  expectVerdicts(course_,
                 {{"aborts-after-rejection", "sum.c",
                   talking("puts(\"-1\"); while (getchar() != EOF) {} abort();"), "WA", "illegal query"},
                  {"spins-after-rejection", "sum.c", talking("puts(\"-1\"); for (;;) getchar();"), "WA"}});
  for (const char* student : {"aborts-after-rejection", "spins-after-rejection"}) {
    const std::string tests = jsonAt(verdictFile(course_, student), "/tests");
    int wrongAnswers = 0;
    for (std::size_t at = 0; (at = tests.find(R"("verdict":"WA")", at)) != std::string::npos; ++at)
      ++wrongAnswers;
    EXPECT_EQ(wrongAnswers, 200) << student;
  }
}

TEST_F(Checkers, AnInteractiveProgramEarnsItsOwnFailure) {
  writeProblem("interactive", kInteractor);
  expectVerdicts(course_,
                 {{"correct", "sum.c", talking("if (getchar() == 'a') puts(\"3\");"), "AC"},
                  {"leaves-early", "sum.c", talking("puts(\"4\");"), "WA"},
                  {"crashes-first", "sum.c", talking("abort();"), "RTE"},
                  {"crashes-after-answer", "sum.c", talking("puts(\"3\"); abort();"), "RTE"},
                  {"never-reads", "sum.c", talking("for (;;) puts(\"1\");"), "TLE"},
                  {"never-flushes", "sum.c", cProgram("puts(\"3\"); while (getchar() != EOF) {}"), "TLE"}},
                 {"-j", "4"});
}

TEST_F(Checkers, AValidatorMayCloseItsOutputAndGoOn) {
  writeProblem("interactive", R"(puts("1 2"); fclose(stdout); return getchar() == '3' ? 42 : 43;)");
  expectVerdicts(course_,
                 {{"reads-to-the-end", "sum.c", talking("while (getchar() != EOF) {} puts(\"3\");"), "AC"}});
}

TEST_F(Checkers, EachPassGetsTheInputThatTheCheckerWrote) {
  writeProblem("multi-pass", R"(
    int number;
    if (scanf("%d", &number) != 1) return 43;
    leave(argv, "judgemessage.txt", "pass;");
    if (number == 3) leave(argv, "nextpass.in", "10 20\n");
    return number == 3 || number == 30 ? 42 : 43;)",
               "validation_passes: 2");
  expectVerdicts(course_, {{"correct", "sum.c", sumProgram(), "AC", "pass;pass;"},
                           {"fails-second-pass", "sum.c", sumProgram("a + 2"), "WA"},
                           printing("3", "JE", "asked for pass 3")});
}

}  // namespace
}  // namespace judge::grading
