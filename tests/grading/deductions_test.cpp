#include <fmt/core.h>

#include "base/text.hpp"
#include "support/verdicts.hpp"

namespace judge::grading {
namespace {

/// Adds two numbers, and then runs `statements`, which stand on line 7.
std::string adderThen(const std::string& statements) {
  return "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\nint main(void) {\n  int a, b;\n"
         "  if (scanf(\"%d %d\", &a, &b) == 2) printf(\"%d\\n\", a + b);\n" +
         statements + "\n  return 0;\n}\n";
}

/// "17 leaks sum.c:7": the score, and each deduction's rule and place.
std::string deductionsOf(const Course& course, const std::string& student) {
  const std::string verdict = verdictFile(course, student);
  std::string all = jsonAt(verdict, "/score");
  for (int at = 0; at < 3; ++at) {
    const auto field = [&](const char* name) {
      return jsonAt(verdict, fmt::format("/deductions/{}/{}", at, name));
    };
    if (field("rule") != "(absent)")
      all += fmt::format(" {} {}:{}", field("rule"), field("file"), field("line"));
  }
  return all;
}

class Deductions : public testing::Test {
 protected:
  void SetUp() override {
    course_.write({{"problems/sum/1.in", "1 2\n"},
                   {"problems/sum/1.out", "3\n"},
                   {"problems/sum/sample.in", "2 2\n"},
                   {"problems/sum/sample.out", "4\n"}});
  }

  /// Each case has a student, a file, its text, and what deductionsOf() must give.
  void expectDeductions(const std::string& rules, const std::vector<std::array<std::string, 4>>& cases) {
    course_.write({{"problems/sum/grading.yaml", "points: 20\n" + rules}});
    for (const auto& [student, file, text, result] : cases)
      writeFile(course_ / "submissions" / student / file, text);
    const CommandResult graded = course_.judge({"grade"});
    ASSERT_EQ(graded.exitCode, 0) << graded.out << graded.err;
    for (const auto& [student, file, text, result] : cases)
      EXPECT_EQ(deductionsOf(course_, student), result) << student;
  }

  Course course_;
};

TEST_F(Deductions, ALeakIsMemoryThatNoPointerLeadsTo) {
  expectDeductions(
      "deductions: {leaks: 10%}",
      {{"freed", "sum.c", adderThen("free(realloc(calloc(2, 4), 1 << 20)); fopen(\"x\", \"w\");"), "20"},
       {"global", "sum.c", adderThen("static void** kept; kept = malloc(8); *kept = malloc(1);"), "20"},
       {"exits", "sum.c", adderThen("char* held = malloc(8); exit(0);"), "20"},
       {"local", "sum.c", adderThen("char* lost = malloc(8);"), "18 leaks sum.c:7"},
       {"library", "sum.c", adderThen("strdup(\"x\"); fclose(stderr);"), "18 leaks sum.c:7"},
       {"cycle", "sum.cpp", adderThen("void** ring = new void*; *ring = ring;"), "18 leaks sum.cpp:7"},
       {"on-secret", "sum.c", adderThen("if (a == 1) malloc(77000 + b);"), "18 leaks sum.c:7"},
       {"python", "sum.py", "print(sum(map(int, input().split())))", "20"}});
  EXPECT_THAT(verdictFile(course_, "local"), HasSubstr("the test sample loses 8 bytes"));
  EXPECT_EQ(jsonAt(verdictFile(course_, "on-secret"), "/deductions/0/message"),
            "memory that is allocated here is never freed");
  EXPECT_EQ(jsonAt(verdictFile(course_, "local"), "/verdict"), "AC");
}

TEST_F(Deductions, WhatTheLibraryKeepsForItselfIsNoLeak) {
  const std::string headers =
      "#define _GNU_SOURCE\n#include <dlfcn.h>\n#include <err.h>\n#include <locale.h>\n#include <pthread.h>\n"
      "#include <pwd.h>\n#include <sys/mman.h>\n#include <time.h>\n#include <unistd.h>\n"
      "void* work(void* unused) { usleep(10000); return 0; }\n";
  const std::string uses =
      "strerror(-1); strsignal(999); setlocale(LC_ALL, \"C.UTF-8\"); getpwuid(0); time_t now = 0; "
      "ctime(&now); "
      "dlopen(\"libm.so.6\", RTLD_NOW); dlopen(\"none\", RTLD_NOW); tmpfile(); putenv(strdup(\"PATH=x\")); "
      "pthread_key_t key; pthread_key_create(&key, free); pthread_setspecific(key, malloc(1)); "
      "*(void**)mmap(0, 8, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = malloc(1); "
      "pthread_t thread; pthread_create(&thread, 0, work, 0); ";
  const auto program = [&](const std::string& end) { return headers + adderThen(uses + "\n" + end); };
  const std::string leak = "18 leaks sum.c:18";
  expectDeductions("deductions: {leaks: 10%}",
                   {{"returns", "sum.c", program("pthread_join(thread, 0);"), "20"},
                    {"ends-in-errx", "sum.c",
                     program("pthread_join(thread, 0); char* held = malloc(1); errx(0, \"x\");"), "20"},
                    {"ends-in-a-thread", "sum.c", program("pthread_exit(0);"), "20"},
                    {"leaks-too", "sum.c", program("pthread_join(thread, 0); getcwd(0, 0);"), leak},
                    {"leaks-before-a-thread-ends", "sum.c", program("malloc(1); pthread_exit(0);"), leak}});
}

TEST_F(Deductions, EachRuleCostsOnceAndTheScoreStopsAtZero) {
  expectDeductions(
      "deductions:\n  warnings: 3\n  forbidden: {names: [goto, qsort], headers: [math.h], cost: 90%}",
      {{"clean", "sum.c", adderThen("/* goto */ (void)\"qsort\";"), "20"},
       {"unused", "sum.c", adderThen("int unused;\nint other;"), "17 warnings sum.c:7"},
       {"jumps", "sum.c", adderThen("goto end;\ngoto end;\nend:"), "2 forbidden sum.c:7"},
       {"both", "sum.c", "#include <math.h>\n" + adderThen("int unused;"),
        "0 warnings sum.c:8 forbidden sum.c:1"},
       {"broken", "sum.c", adderThen("goto nowhere;"), "0"}});
  const std::string line =
      "sum.c:7: 18 points off (forbidden): goto is not allowed in this problem; see also sum.c:8";
  EXPECT_THAT(course_.read("results/junit.xml"), HasSubstr(line));
  EXPECT_THAT(course_.read("results/summary.md"), HasSubstr("18 points off (forbidden)"));
  const CommandResult run =
      course_.judge({"run", "sum", "submissions/jumps/sum.c", "--public", "--gradescope", "g.json"});
  EXPECT_THAT(run.out, HasSubstr(line));
  EXPECT_THAT(course_.read("g.json"), HasSubstr(line));
  EXPECT_EQ(jsonAt(course_.read("g.json"), "/score"), "2");
}

TEST_F(Deductions, TheTeachersFilesCostNothing) {
  course_.write({{"problems/sum/main.c",
                  "void work(void);\n" + adderThen("int unused; malloc(1); work(); goto end; end:")}});
  expectDeductions(
      "submit: work.c\nprovide: main.c\ndeductions: {leaks: 1, warnings: 2, forbidden: {names: goto}}",
      {{"clean", "work.c", "void work(void) {}", "20"},
       {"leaky", "work.c", "#include <stdlib.h>\nvoid work(void) { *(char*)malloc(1) = 0; }",
        "19 leaks work.c:2"}});
}

TEST_F(Deductions, AMakefileNeedsNoFlagsForThem) {
  if (!isInstalled("make")) GTEST_SKIP() << "make is not installed";
  course_.write({{"submissions/a/Makefile", "sum:\n\tcd src && gcc -O2 -Werror -o ../sum sum.c\n"}});
  expectDeductions("build: make\nprogram: sum\ndeductions: {leaks: 1, warnings: 2}",
                   {{"a", "src/sum.c", adderThen("char* lost = malloc(1);"),
                     "17 leaks src/sum.c:7 warnings src/sum.c:7"}});
}

TEST_F(Deductions, VerifyRefusesAReferenceThatLosesPoints) {
  course_.write({{"problems/sum/grading.yaml", "deductions: {forbidden: {names: printf}}"},
                 {"problems/sum/solution.c", adderThen("")}});
  const CommandResult result = course_.judge({"verify", "sum"});
  EXPECT_EQ(result.exitCode, 1);
  EXPECT_THAT(result.out + result.err, HasSubstr("loses points for forbidden, at solution.c:6"));
}

}  // namespace
}  // namespace judge::grading
