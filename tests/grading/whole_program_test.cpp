#include <fmt/core.h>

#include "base/text.hpp"
#include "support/verdicts.hpp"

namespace judge::grading {
namespace {

/// Copies the file argv[1] to argv[2], and prints its size.
const std::string kCopier = cProgram(R"(
  FILE* in = fopen(argv[1], "r");
  if (!in) return fprintf(stderr, "cannot open %s\n", argv[1]), 2;
  FILE* out = fopen(argv[2], "w");
  int size = 0;
  for (int c; (c = getc(in)) != EOF; ++size) putc(c, out);
  printf("%d bytes\n", size);)");

std::string testVerdictsOf(const Course& course, const std::string& student) {
  const std::string verdict = verdictFile(course, student);
  std::string all;
  for (int test = 0; test < std::stoi(jsonAt(verdict, "/total")); ++test) {
    all += jsonAt(verdict, fmt::format("/tests/{}/verdict", test)) + " ";
  }
  return all + jsonAt(verdict, "/score");
}

TEST(WholeProgram, IsJudgedByItsExitCodeStreamsAndFiles) {
  const Course course;
  course.write({{"problems/sum/grading.yaml", R"(
points: 20
compare: exact
tests:
  - {name: prints, args: [poem.txt, x], files: [inputs/poem.txt], stdout: "4 bytes\n", points: 2, visible: true}
  - {name: refuses, args: [nothing.txt, x], exit_code: 2, stderr_contains: nothing.txt}
  - {name: writes, args: [poem.txt, copy.txt], files: {poem.txt: inputs/poem.txt}, expect_files: {copy.txt: expected.txt}}
)"},
                {"problems/sum/inputs/poem.txt", "Ode\n"},
                {"problems/sum/expected.txt", "\xEF\xBB\xBFOde\r\n"},
                {"submissions/ready-made/sum/main.c", cProgram(R"(fopen("copy.txt", "r");)")},
                {"submissions/ready-made/sum/copy.txt", "Ode\n"}});
  const std::vector<std::array<std::string, 3>> students{
      {"right", kCopier, "AC AC AC 20"},
      {"idle", cProgram(""), "WA WA WA 0"},
      {"exits-with-1", replaced(kCopier, ", 2;", ", 1;"), "AC WA AC 15"},
      {"silent", replaced(kCopier, "stderr", "stdout"), "AC WA AC 15"},
      {"lower-case", replaced(kCopier, "putc(c,", "putc(c | (c > 64) * 32,"), "AC AC WA 15"},
      {"always-2", replaced(kCopier, "size);", "size); return 2;"), "RTE AC RTE 5"},
      {"aborts", cProgram("abort();"), "RTE RTE RTE 0"}};
  for (const auto& [student, source, result] : students)
    course.write({{"submissions/" + student + "/sum.c", source}});
  ASSERT_EQ(course.judge({"grade"}).exitCode, 0);
  for (const auto& [student, source, result] : students)
    EXPECT_EQ(testVerdictsOf(course, student), result) << student;
  EXPECT_EQ(testVerdictsOf(course, "ready-made"), "WA WA WA 0");
  EXPECT_EQ(jsonAt(verdictFile(course, "exits-with-1"), "/tests/1/message"), "expected exit code 2, got 1");
  EXPECT_EQ(jsonAt(verdictFile(course, "lower-case"), "/tests/2/message"),
            "in the file copy.txt, line 1: expected Ode, got ode");

  course.write({{"problems/sum/expected.txt", "ode\n"}});
  ASSERT_EQ(course.judge({"grade"}).exitCode, 0);
  EXPECT_EQ(testVerdictsOf(course, "lower-case"), "AC AC AC 20");
  EXPECT_EQ(jsonAt(verdictFile(course, "lower-case"), "/cached"), "true");
}

TEST(WholeProgram, EachProblemHasItsOwnLanguageSettings) {
  const Course course;
  const std::string program =
      "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d%d\", &a, &b);\n"
      "for (int i = 0; i < 1; i++) printf(\"%d\", a + b); return 0; }\n";
  for (const char* problem : {"old", "sum", "linked"}) {
    course.addSumProblem(problem);
    course.write({{fmt::format("submissions/a/{}.c", problem), program}});
  }
  course.write({{"problems/old/grading.yaml", "languages: {c: {standard: c90}}"},
                {"problems/linked/grading.yaml", "languages: {c: {libraries: [m, absent]}}"},
                {"problems/sum/grading.yaml", "languages: [c]"}});
  expectVerdicts(course, {{"a", "", "", "AC"}, {"b", "sum.py", "print(3)", "CE", "only c"}});
  EXPECT_EQ(jsonAt(verdictFile(course, "a", "old"), "/verdict"), "CE");
  EXPECT_THAT(jsonAt(verdictFile(course, "a", "linked"), "/message"), HasSubstr("-labsent"));

  course.write({{"problems/sum/grading.yaml", "points: 5\nlanguages: [c, python]"}});
  const CommandResult refused = course.judge({"grade"});
  EXPECT_EQ(refused.exitCode, 2);
  EXPECT_THAT(refused.err,
              HasSubstr("grading.yaml:2: python: is no language; the judge knows c, cpp, python3"));
}

TEST(WholeProgram, TheStudentWritesOnlyTheSubmittedFiles) {
  const Course course;
  course.addSumProblem();
  course.addSumProblem("other");
  const std::string add = "#include \"add.h\"\nint add(int a, int b) { return a + b; }\n";
  course.write({{"problems/sum/grading.yaml", "submit: [add.c]\nprovide: [add.h, main.c]"},
                {"problems/sum/add.h", "int add(int, int);\n"},
                {"problems/sum/main.c", "#include \"add.h\"\n" + sumProgram("add(a, b)")},
                {"problems/sum/solution.c", add},
                {"submissions/own-driver/try.c", "#include \"add.h\"\n" + sumProgram("add(1, 1)")},
                {"submissions/own-driver/add.h", "broken"},
                {"submissions/changed-driver/main.c", sumProgram()},
                {"attempt.c", add}});
  expectVerdicts(course, {{"plain", "add.c", add, "AC"},
                          {"capital", "Add.C", add, "AC"},
                          {"own-driver", "add.c", add, "AC"},
                          {"changed-driver", "add.c", replaced(add, "a + b", "-1"), "WA"},
                          {"driver-only", "sum/main.c", sumProgram(), "CE", "asks for the file add.c"}});
  EXPECT_THAT(course.judge({"run", "sum", "attempt.c"}).out, HasSubstr("score 100 / 100"));
  EXPECT_THAT(course.judge({"run", "sum", "submissions/own-driver"}).out, HasSubstr("score 100 / 100"));
}

TEST(WholeProgram, AMakefileBuildsIt) {
  if (!isInstalled("make")) GTEST_SKIP() << "make is not installed";
  const Course course;
  course.addSumProblem();
  const std::string makefile = "total: src/sum.c\n\tgcc -DPLUS=+ -o total src/sum.c\n";
  const std::string source = sumProgram("a PLUS b");
  const std::string outside = course / "outside";
  course.write({{"problems/sum/grading.yaml", "build: make\nprogram: total\n"},
                {"submissions/right/test.c", cProgram("")}});
  const std::vector<VerdictCase> cases{
      {"right", "Makefile", makefile, "AC"},
      {"from-windows", "makefile", replaced(makefile, "\n", "\r\n"), "AC"},
      {"help-first", "Makefile", "help:\n\techo make total\n" + makefile, "AC"},
      {"sanitized", "Makefile", replaced(makefile, "gcc", "gcc -fsanitize=address"), "AC"},
      {"other-name", "Makefile", replaced(makefile, "-o total", "-o a.out"), "CE", "no program named total"},
      {"spaces", "Makefile", replaced(makefile, "\t", "  "), "CE", "missing separator"},
      {"text", "Makefile", "total:\n\techo 3 > total\n", "CE", "no program named total"},
      {"bad-script", "Makefile", "total:\n\techo '#!/absent' > total\n", "CE", "no program named total"},
      {"object", "Makefile", replaced(makefile, "-o", "-c -o"), "CE", "no program named total"},
      {"escapes", "Makefile", makefile + "\t-touch " + outside + "\n", "AC"},
      {"none", "", "", "CE", "there is no Makefile"}};
  for (const VerdictCase& one : cases) course.write({{"submissions/" + one.student + "/src/sum.c", source}});
  expectVerdicts(course, cases);
  EXPECT_FALSE(fs::exists(outside));

  course.write(
      {{"problems/sum/grading.yaml", "build: make\nprogram: total\nprovide: Makefile\nsubmit: src/sum.c"},
       {"problems/sum/Makefile", replaced(makefile, "\n", "\r\n")},
       {"submissions/spaces/GNUmakefile", "broken"}});
  expectVerdicts(course, {{"spaces", "", "", "AC"}, {"none", "", "", "AC"}});
}

}  // namespace
}  // namespace judge::grading
