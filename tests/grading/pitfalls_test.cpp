// Ways in which other judges have given wrong verdicts, under each isolation.

#include <fmt/core.h>

#include "support/verdicts.hpp"

namespace judge::grading {
namespace {

const std::string kTouch =
    "void touch(volatile char* memory, long mib) { for (long at = 0; at < mib << 20; at += 4096) memory[at] "
    "= 1; }";
const std::string kRecurse =
    "int down(int levels) { volatile char frame[1024]; frame[0] = 1; return levels ? down(levels - 1) + "
    "frame[0] : 0; }\n";
const std::string kThreads = R"(#include <pthread.h>
#include <time.h>
void* burn(void* ms) {
  struct timespec used;
  do clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used); while (used.tv_nsec / 1000000 < (long)ms);
  return NULL;
}
void* rest(void* unused) { sleep(100); return unused; }
void together(int count, void* (*work)(void*), long ms) {
  pthread_t threads[300];
  for (int i = 0; i < count; i++) if (pthread_create(&threads[i], NULL, work, (void*)ms)) exit(1);
  for (int i = 0; i < count; i++) pthread_join(threads[i], NULL);
})";

VerdictCase inC(const char* student, const std::string& body, const char* verdict, const char* mentions = "",
                const std::string& before = "") {
  return {student, "sum.c", cProgram(body + "\nputs(\"3\");", before), verdict, mentions};
}

/// Fills the 8 MiB of output that a bare folder allows, with the "3\n" that follows, and `extra` bytes more.
std::string padOutput(int extra) {
  return fmt::format(
      "static char pad[(8 << 20) - 2 + {}]; memset(pad, ' ', sizeof pad); "
      "fwrite(pad, 1, sizeof pad, stdout);",
      extra);
}

class Pitfalls : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (!hasIsolation(GetParam())) GTEST_SKIP() << "this machine has no " << GetParam();
    course_.write({{"problems/sum/1.in", "1 2\n"}, {"problems/sum/1.ans", "3\n"}});
  }

  void expect(const std::vector<VerdictCase>& cases, std::vector<std::string> flags = {}) {
    flags.insert(flags.end(), {"--isolation", GetParam(), "-j", "3"});
    expectVerdicts(course_, cases, flags);
  }

  Course course_;
};

TEST_P(Pitfalls, MemoryIsWhatTheProgramTouches) {
  expect({inC("empty", "", "AC"),
          inC("reserves-much", "touch(global, 1);", "AC", "", kTouch + "char global[1 << 30];"),
          inC("fills-global", "touch(global, 300);", "MLE", "256 MiB", kTouch + "char global[1 << 30];"),
          inC("fills-heap", "touch(malloc(300 << 20), 300);", "MLE", "", kTouch),
          inC("asks-for-terabytes", "touch(malloc(1L << 44), 1);", "MLE", "", kTouch),
          inC("declares-terabytes", "touch(global, 1);", "MLE", "", kTouch + "char global[1L << 42];"),
          inC("recurses-deep", "if (down(100000) < 0) return 1;", "AC", "", kRecurse),
          inC("recurses-for-ever", "if (down(-1) < 0) return 1;", "MLE", "", kRecurse),
          inC("large-local", "char local[300 << 20]; touch(local, 300);", "MLE", "", kTouch),
          {"fills-new", "sum.cpp", kTouch + "int main() { touch(new char[300 << 20], 300); }", "MLE"}},
         {"--time-limit", "5"});
  EXPECT_LT(std::stoi(jsonAt(verdictFile(course_, "empty"), "/tests/0/memory_kib")), 4096);
  EXPECT_GT(std::stoi(jsonAt(verdictFile(course_, "recurses-deep"), "/tests/0/memory_kib")), 90'000);
}

TEST_P(Pitfalls, TimeCountsEveryThreadAndSleepEnds) {
  expect({inC("sleeps", "sleep(3600);", "TLE", "sleeping or waiting"),
          inC("joins-threads", "together(4, burn, 0);", "AC", "", kThreads),
          inC("burns-in-threads", "together(4, burn, 150);", "TLE", "0.3 s of CPU time", kThreads),
          inC("starts-many-threads", "together(300, rest, 0);", "RTE", "", kThreads),
          inC("forks", "if (fork() >= 0) return 1;", "AC")},
         {"--time-limit", "0.3"});
}

TEST_P(Pitfalls, ACrashIsNamedInWords) {
  expect(
      {inC("writes-null", "*(volatile int*)0 = 1;", "RTE", "segmentation fault"),
       inC("divides-by-zero", "volatile int zero = 0; if (7 / zero) return 0;", "RTE", "division by zero"),
       inC("blames-machine", R"(fputs("Killed signal; No space left on device", stderr); return 1;)", "RTE"),
       {"quotes-compiler", "sum.c", "#error Killed signal", "CE"},
       inC("exits-with-11", "exit(11);", "RTE", "exit code 11"),
       inC("fails-assertion", "assert(argc > 5);", "RTE", "failed assertion `argc > 5'",
           "#include <assert.h>"),
       inC("breaks-own-pipe", "int ends[2]; if (pipe(ends) || close(ends[0]) || write(ends[1], \"x\", 1)) {}",
           "RTE", "SIGPIPE"),
       inC("pauses", "if (system(\"pause\")) {}", "AC"),
       {"throws", "sum.cpp", "#include <stdexcept>\nint main() { throw std::out_of_range(\"row 7\"); }",
        "RTE", "uncaught exception std::out_of_range: row 7"}});
}

TEST_P(Pitfalls, OutputIsCappedAndNeverBlocks) {
  course_.write({{"problems/sum/1.in", std::string(4 << 20, '\n') + "1 2\n"},
                 {"problems/sum/grading.yaml", "compare: words"}});
  expect({inC("fills-the-cap", padOutput(0), "AC"),
          inC("one-byte-more", padOutput(1), "OLE", "8 MiB of output"),
          inC("ignores-signal", "signal(SIGXFSZ, SIG_IGN);" + padOutput(1), "OLE"),
          inC("floods-stderr",
              "static char block[1 << 20]; for (int i = 0; i < 64; i++) "
              "fwrite(block, 1, sizeof block, stderr);",
              "OLE"),
          inC("writes-before-reading",
              "static char pad[4 << 20]; memset(pad, ' ', sizeof pad); fwrite(pad, 1, sizeof pad, stdout);"
              "fwrite(pad, 1, 1 << 20, stderr); int a; if (scanf(\"%d\", &a) != 1 || a != 1) return 1;",
              "AC"),
          {"links-output", "sum.c",
           cProgram(fmt::format("if (symlink(\"{0}\", \"stdout\") || symlink(\"{0}\", \"../stdout\")) {{}}"
                                "mkfifo(\"output\", 0600);",
                                (course_ / "problems/sum/1.ans").string()),
                    "#include <sys/stat.h>"),
           "WA"},
          {"prints-bad-bytes", "sum.c", "// \xff\n" + cProgram(R"(puts("\xff\x1b[2J");)"), "WA",
           R"(got \xff\x1b[2J)"},
          {"cuts-character", "sum.c", cProgram(R"(for (int i = 0; i < 30; i++) printf("\xe4\xb8\xad");)"),
           "WA", "中..."}});
}

TEST_P(Pitfalls, CompilingHasLimits) {
  const auto repeated = [](const std::string& line) {
    return "#if __INCLUDE_LEVEL__ < 10\n#include __FILE__\n#include __FILE__\n#endif\n" + line + " " +
           std::string(1000, 'x') + "\n#if __INCLUDE_LEVEL__ == 0\n" + sumProgram() + "#endif\n";
  };
  expect({{"floods-errors", "sum.c", repeated("#error"), "CE", "#error xxx"},
          {"floods-warnings", "sum.c", repeated("#warning"), "AC", "#warning xxx"},
          {"huge-initialiser", "sum.c", "char big[400 << 20] = {1};\n" + sumProgram("big[a]"), "CE",
           "256 MiB"}});
  EXPECT_LT(verdictFile(course_, "floods-errors").size(), 30'000U);

  removeTree(course_ / "submissions");
  removeTree(course_ / "problems");
  course_.write({{"problems/sum/problem.yaml",
                  "problem_format_version: 2025-09\nname: Sum\n"
                  "limits: {time_limit: 1, compilation_time: 1, compilation_memory: 128}\n"},
                 {"problems/sum/data/secret/1.in", "1 2\n"},
                 {"problems/sum/data/secret/1.ans", "3\n"}});
  expect(
      {{"endless-template", "sum.cpp",
        "template <int depth, long id> struct T { static const int n = T<depth - 1, 2 * id>::n ^ "
        "T<depth - 1, 2 * id + 1>::n; };\ntemplate <long id> struct T<0, id> { static const int n = 1; };\n"
        "int main() { return T<24, 1>::n; }",
        "CE", "the compiler went over the limit of"}});
}

INSTANTIATE_TEST_SUITE_P(Each, Pitfalls, testing::Values("namespaces", "landlock"),
                         [](const auto& test) { return test.param; });

TEST(StartingShell, ItsLimitsAndIgnoredSignalsDoNotReachPrograms) {
  const Course course(Course::Cache::Own);
  course.addSumProblem();
  course.write({{"deep.c", kRecurse + sumProgram("a + b + down(100000) - 100000")},
                {"reserves.c", cProgram("volatile char* block = malloc(1 << 30); block[0] = 1;")},
                {"pipe.c",
                 cProgram("int ends[2]; if (pipe(ends) || close(ends[0]) || write(ends[1], \"x\", 1)) {}")}});
  const auto verdictUnder = [&](const std::string& setting, const char* source) {
    const std::string script = setting + "; exec \"$0\" run sum \"$1\" --json --time-limit 5";
    return jsonAt(runCommand({"sh", "-c", script, judgeProgram(), source}, course.options()).out, "/verdict");
  };
  EXPECT_EQ(verdictUnder("ulimit -Ss 8192", "deep.c"), "AC");
  // Only a privileged judge can lift a hard limit.
  EXPECT_THAT(verdictUnder("ulimit -s 8192", "deep.c"), testing::AnyOf("AC", "JE"));
  EXPECT_EQ(verdictUnder("trap '' PIPE", "pipe.c"), "RTE");
  EXPECT_EQ(verdictUnder("ulimit -t 20", "reserves.c"), "JE");
  EXPECT_EQ(verdictUnder("ulimit -f 200000", "reserves.c"), "JE");
  // A judge built with AddressSanitizer cannot start under this limit.
  if (runCommand({"sh", "-c", "ulimit -d 900000; exec \"$0\" --version", judgeProgram()}).exitCode == 0) {
    EXPECT_EQ(verdictUnder("ulimit -d 900000", "reserves.c"), "JE");
  }
  EXPECT_EQ(verdictUnder(":", "reserves.c"), "WA");
}

}  // namespace
}  // namespace judge::grading
