#include <fmt/core.h>

#include <csignal>
#include <thread>

#include "base/text.hpp"
#include "sandbox/targets.hpp"

namespace judge::sandbox {
namespace {

class EachIsolation : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (!hasIsolation(GetParam())) GTEST_SKIP() << "this machine has no " << GetParam();
    course_.write({{"problems/sum/1.in", "1 2\n"},
                   {"problems/sum/1.ans", "3\n"},
                   {"problems/sum/2.in", "2 1\n"},
                   {"problems/sum/2.ans", "3\n"}});
  }

  void expect(const std::vector<VerdictCase>& cases) const {
    expectVerdicts(course_, cases, {"--isolation", GetParam(), "--time-limit", "10"});
  }

  Course course_{Course::Cache::Own};
};

TEST_P(EachIsolation, AProgramThatBlamesTheMachineGetsItsOwnVerdictAndIsKept) {
  const std::vector<VerdictCase> cases{
      {"spells-killed", "sum.c", R"(_Static_assert(0, "Killed" " signal");)", "CE"},
      {"returns-137", "sum.c", cProgram("return 137;"), "RTE"},
      {"kills-itself", "sum.c", cProgram("kill(getpid(), SIGKILL);", "#include <signal.h>"), "RTE",
       "SIGKILL"},
      {"raises-term", "sum.c", cProgram("raise(SIGTERM);", "#include <signal.h>"), "RTE", "SIGTERM"},
      {"quotes-refusal", "sum.c", cProgram(R"(return fputs("Resource temporarily unavailable", stderr), 1;)"),
       "RTE"}};
  expect(cases);
  expect(cases);
  for (const VerdictCase& one : cases)
    EXPECT_EQ(jsonAt(verdictFile(course_, one.student), "/cached"), "true") << one.student;
}

TEST_P(EachIsolation, HonestProgramsFindTemporaryFilesAndTimeZones) {
  // The name is this test's own, in case a program reaches the machine's folders.
  const std::string name = fmt::format("judge-test-{}", getpid());
  const std::string usesNames = replaced(R"(
      struct stat status;
      char text[4] = "";
      if (access("/tmp/NAME", F_OK) == 0 || mkdir("/tmp/NAME", 0700) != 0) return 1;
      FILE* file = fopen("/tmp/NAME/a", "w");
      if (!file || fputs("3", file) < 0 || fclose(file) || rename("/tmp/NAME/a", "/tmp/NAME/b")) return 2;
      if (stat("/tmp/NAME/b", &status) != 0 || status.st_size != 1) return 3;
      if (sem_open("/NAME", O_CREAT | O_EXCL, 0600, 1) == SEM_FAILED || sem_unlink("/NAME") != 0) return 4;
      puts(fgets(text, 4, fopen("/tmp/NAME/b", "r")));)",
                                         "NAME", name);
  std::vector<VerdictCase> cases{
      {"uses-tmpfile", "sum.c",
       cProgram(R"(FILE* f = tmpfile(); fputs("3", f); rewind(f); putchar(getc(f));)"), "AC"},
      {"uses-tmp", "sum.c", cProgram(usesNames, "#include <semaphore.h>\n#include <sys/stat.h>"), "AC"},
      {"asks-vector-length", "sum.c",
       cProgram(R"(prctl(PR_SVE_GET_VL); puts(errno == ENOSYS ? "refused" : "3");)",
                "#include <errno.h>\n#include <sys/prctl.h>"),
       "AC"},
      {"fills-tmp", "sum.c",
       cProgram(replaced(R"(char name[64]; for (int i = 0; i < 1100; i++) {
           sprintf(name, "/tmp/NAME/%d", i); mkdir("/tmp/NAME", 0700); close(creat(name, 0600)); } puts("3");)",
                         "NAME", name),
                "#include <sys/stat.h>"),
       "OLE"},
      {"uses-lock", "sum.py", "import multiprocessing\nwith multiprocessing.Lock(): print(3)", "AC"},
      {"uses-zone", "sum.py",
       "import datetime, zoneinfo\nzone = zoneinfo.ZoneInfo('Europe/Lisbon')\n"
       "print(datetime.datetime(2020, 7, 1, 2, tzinfo=datetime.timezone.utc).astimezone(zone).hour)",
       "AC"},
      {"uses-temp-file", "Sum.java",
       "class Sum { public static void main(String[] a) throws Exception { System.out.println("
       "java.io.File.createTempFile(\"sum\", null).exists() ? 3 : 0); } }",
       "AC"}};
  expect(cases);
  EXPECT_EQ(fs::remove_all("/tmp/" + name), 0U);
}

TEST_P(EachIsolation, ARunThatIsKilledFromOutsideIsMadeAgain) {
  const std::string name = fmt::format("victim{}", getpid());
  course_.write({{"one/1.in", ""},
                 {"one/1.ans", "3"},
                 {"sum.c", cProgram(fmt::format(R"(prctl(PR_SET_NAME, "{}"); sleep(2); puts("3");)", name),
                                    "#include <sys/prctl.h>")}});
  Command judge({judgeProgram(), "run", "one", "sum.c", "--time-limit", "30", "--isolation", GetParam()},
                course_.options());
  std::vector<int> found;
  for (int attempt = 0; attempt < 3000 && (found = processesNamed(name)).empty(); ++attempt)
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  ASSERT_EQ(found.size(), 1U);
  kill(found[0], SIGKILL);
  EXPECT_EQ(judge.wait().exitCode, 0);
}

TEST_P(EachIsolation, ARunThatWasSuspendedIsMadeAgain) {
  const std::string name = fmt::format("paused{}", getpid());
  // Its alarm rings during the pause, which also outlasts the wall limit.
  course_.write(
      {{"one/1.in", ""},
       {"one/1.ans", "3"},
       {"sum.c", cProgram(fmt::format(R"(alarm(2); prctl(PR_SET_NAME, "{}"); sleep(1); puts("3");)", name),
                          "#include <sys/prctl.h>")}});
  Command judge({judgeProgram(), "run", "one", "sum.c", "--time-limit", "0.5", "--isolation", GetParam()},
                course_.options());
  std::vector<int> line;
  for (int attempt = 0; attempt < 3000 && (line = processesNamed(name)).empty(); ++attempt)
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  ASSERT_EQ(line.size(), 1U);
  while (line.back() != judge.pid()) {
    const std::string status = readFile(fmt::format("/proc/{}/status", line.back()));
    line.push_back(std::stoi(status.substr(status.find("PPid:") + 5)));
    ASSERT_GT(line.back(), 1);
  }
  for (const int process : line) kill(process, SIGSTOP);
  std::this_thread::sleep_for(std::chrono::seconds(3));
  for (const int process : line) kill(process, SIGCONT);
  const CommandResult result = judge.wait();
  EXPECT_EQ(result.exitCode, 0) << result.out;
}

TEST_P(EachIsolation, OnlyAThreadThatTheMachineRefusesIsAJudgeError) {
  if (!hasIsolation("namespaces")) GTEST_SKIP() << "this machine has no namespaces";
  const Targets targets({GetParam()});
  const auto startsThreads = [](const std::string& onRefusal) {
    return cProgram(fmt::format(R"(pthread_t thread;
                       for (int i = 0; i < 100; i++) if (pthread_create(&thread, NULL, rest, NULL)) {};
                       puts("3");)",
                                onRefusal),
                    "#include <pthread.h>\nvoid* rest(void* unused) { sleep(100); return unused; }");
  };
  writeTree(targets.folder(), {{"sum/1.in", "1 2\n"},
                               {"sum/1.ans", "3\n"},
                               {"fails.c", startsThreads("return 1")},
                               {"gives-up.c", startsThreads("return 0")},
                               {"crashes.c", cProgram("abort();")}});
  const auto verdictUnder = [&](const char* limit, const char* source) {
    // In a user namespace of its own, the limit counts only the judge's processes.
    return targets.startJudge({"run", "sum", source, "--json", "-j1"}, {"unshare", "-c", "prlimit", limit})
        ->wait()
        .out;
  };
  for (const char* source : {"fails.c", "gives-up.c"})
    EXPECT_EQ(jsonAt(verdictUnder("--nproc=90", source), "/tests/0/message"),
              "the machine is short of processes");
  EXPECT_EQ(jsonAt(verdictUnder("--nproc=90", "crashes.c"), "/verdict"), "RTE");
  EXPECT_EQ(jsonAt(verdictUnder("--nproc=600", "fails.c"), "/verdict"), "AC");
}

INSTANTIATE_TEST_SUITE_P(Each, EachIsolation, testing::Values("namespaces", "landlock"),
                         [](const auto& test) { return test.param; });

TEST(Sanitizers, GetAProgramAtAFixedAddress) {
  const Course course;
  course.addSumProblem();
  course.write({{"judge.yaml", "languages: {c: {flags: [-fsanitize=undefined]}}"}});
  expectVerdicts(course, {{"looks-at-main", "sum.c", sumProgram("a + b + ((long)main >> 32 != 0)"), "AC"}});
}

}  // namespace
}  // namespace judge::sandbox
