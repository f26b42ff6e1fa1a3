#include <fmt/core.h>

#include "sandbox/targets.hpp"

namespace judge::sandbox {
namespace {

const std::string kForkIsRefused = "the sandbox refused the system call fork, which needs `processes: true`";
const std::string kAnswersInChild =
    cProgram(R"(if (fork() == 0) puts("3"); else wait(NULL);)", "#include <sys/wait.h>");

class RefusedCall : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (!hasIsolation(GetParam())) GTEST_SKIP() << "this machine has no " << GetParam();
    course_.write({{"problems/sum/1.in", "1 2\n"}, {"problems/sum/1.ans", "3\n"}});
  }

  CommandResult expect(const std::vector<VerdictCase>& cases) const {
    return expectVerdicts(course_, cases, {"--isolation", GetParam(), "--time-limit", "10"});
  }

  Course course_;
};

TEST_P(RefusedCall, IsNamedWithItsRemedyUnlessARuntimeMadeIt) {
  const std::string needsNetwork = GetParam() == "landlock" ? " and `--isolation namespaces`;" : ";";
  const std::string usesFiles = R"(java.nio.file.Files.writeString(java.nio.file.Path.of("a"), "a");)";
  const auto inJava = [](const std::string& body) {
    return fmt::format("class Sum {{ public static void main(String[] a) throws Exception {{ {} }} }}", body);
  };
  const std::vector<VerdictCase> innocent{
      {"wrong-in-c", "sum.c", cProgram(R"(getpwuid(0); isatty(1); puts("4");)", "#include <pwd.h>"), "WA"},
      {"wrong-in-python", "sum.py", "import asyncio, shutil, uuid\nshutil.copy2(__file__, 'a')\nprint(4)",
       "WA"},
      {"wrong-in-java", "Sum.java", inJava(usesFiles), "WA"}};
  std::vector<VerdictCase> cases{
      {"forks", "sum.c", kAnswersInChild, "WA", kForkIsRefused + "; "},
      {"runs-command", "sum.py", "import subprocess\nsubprocess.run('true')", "RTE", kForkIsRefused},
      {"opens-socket", "Sum.java", inJava(usesFiles + "new java.net.ServerSocket().getReuseAddress();"),
       "RTE", "system call socket, which needs `processes: true`" + needsNetwork},
      {"changes-root", "sum.c", cProgram(R"(return chroot(".");)"), "RTE", "system call chroot; ended"}};
  cases.insert(cases.end(), innocent.begin(), innocent.end());
  expect(cases);
  for (const VerdictCase& one : innocent)
    EXPECT_THAT(jsonAt(verdictFile(course_, one.student), "/tests/0/message"), Not(HasSubstr("sandbox")));
}

TEST_P(RefusedCall, GivesNoZeroWhereTheReferenceFailsToo) {
  course_.write({{"problems/sum/grading.yaml", "tests: [{name: sum, stdout: \"3\\n\"}]"},
                 {"problems/sum/solution.c", kAnswersInChild}});
  expect({{"right", "sum.c", kAnswersInChild, "JE",
           "the reference solution fails this test too: " + kForkIsRefused},
          {"wrong", "sum.c", cProgram("return 1;"), "RTE"}});
  const CommandResult verified = course_.judge({"verify", "problems/sum", "--isolation", GetParam()});
  EXPECT_NE(verified.exitCode, 0);
  EXPECT_THAT(verified.out + verified.err, HasSubstr(kForkIsRefused));

  course_.write({{"problems/sum/solution.c", cProgram(R"(puts("3");)")}});
  expect({{"right", "sum.c", kAnswersInChild, "WA", kForkIsRefused}});
}

TEST_P(RefusedCall, OfTheReferenceIsToldThoughNoStudentMeetsIt) {
  course_.write(
      {{"problems/sum/grading.yaml", "points: 10"}, {"submissions/wrong/sum.c", cProgram("return 1;")}});
  const auto warningsWith = [&](const std::string& reference) {
    course_.write({{"problems/sum/solution.c", reference}});
    return course_.judge({"grade", "--isolation", GetParam()}).err;
  };
  EXPECT_THAT(warningsWith(kAnswersInChild),
              HasSubstr("sum: the reference solution solution.c gets WA on 1 (" + kForkIsRefused));
  EXPECT_THAT(warningsWith(cProgram(R"(fork(); puts("3");)")), Not(HasSubstr("reference")));
}

TEST_P(RefusedCall, KeepsTheReferenceFromMakingAnAnswer) {
  fs::remove(course_ / "problems/sum/1.ans");
  course_.write({{"problems/sum/solution.c", kAnswersInChild}});
  const CommandResult result = course_.judge({"gen", "problems/sum", "--isolation", GetParam()});
  EXPECT_THAT(result.out + result.err, HasSubstr(kForkIsRefused));
  EXPECT_FALSE(fs::exists(course_ / "problems/sum/1.ans"));
}

TEST_P(RefusedCall, IsWarnedOfWhereAContainerAnswersCallsItself) {
  const std::string takesListener = R"(
      struct sock_filter all = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
      prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
      fcntl(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER,
                    &(struct sock_fprog){1, &all}), F_SETFD, 0);
      return execv(argv[1], argv + 1);)";
  course_.write({{"container.c", cProgram(takesListener,
                                          "#include <linux/filter.h>\n#include <linux/seccomp.h>\n#include "
                                          "<sys/prctl.h>\n#include <sys/syscall.h>")},
                 {"sum.c", cProgram(R"(if (lockf(creat("a", 0600), F_LOCK, 0) == 0) puts("3");)")}});
  ASSERT_EQ(runCommand({"gcc", "container.c", "-o", "container"}, course_.options()).exitCode, 0);
  const CommandResult result = runCommand(
      {course_ / "container", judgeProgram(), "run", "sum", "sum.c", "--no-cache", "--isolation", GetParam()},
      course_.options());
  EXPECT_EQ(result.exitCode, 0) << result.out;
  EXPECT_THAT(result.err, HasSubstr("a refused call is not named"));
}

INSTANTIATE_TEST_SUITE_P(Each, RefusedCall, testing::Values("namespaces", "landlock"),
                         [](const auto& test) { return test.param; });

TEST(RefusedCallExplained, IsNotTheStudentsFaultAndStaysSecretOnASecretTest) {
  const Course course;
  course.write({{"problems/sum/grading.yaml", "tests: [{name: sum, stdout: \"3\\n\"}]"}});
  expectVerdicts(course,
                 {{"changes-root", "sum.c", cProgram(R"(return chroot(".");)"), "RTE", "chroot"},
                  {"pauses", "sum.c", cProgram(R"(if (system("pause")) return 1;)"), "RTE"}},
                 {"--explain"});
  const std::string explanation = jsonAt(verdictFile(course, "changes-root"), "/explanation");
  EXPECT_THAT(explanation, HasSubstr("the program may be right"));
  EXPECT_THAT(explanation, Not(testing::AnyOf(HasSubstr("chroot"), HasSubstr("exit code"))));
  EXPECT_THAT(jsonAt(verdictFile(course, "pauses"), "/explanation"), HasSubstr("exit code"));
}

}  // namespace
}  // namespace judge::sandbox
