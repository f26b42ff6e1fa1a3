#include <fmt/core.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "sandbox/targets.hpp"

namespace judge::sandbox {
namespace {

/// Programs take this name, so that the test can find its own processes.
std::string markedName() {
  return fmt::format("mark{}", getpid());
}

std::string markedProgram(const std::string& body) {
  return cProgram(fmt::format("prctl(PR_SET_NAME, \"{}\");\n{}", markedName(), body),
                  "#include <sys/prctl.h>");
}

bool eventually(const std::function<bool()>& holds) {
  for (int attempt = 0; attempt < 3000 && !holds(); ++attempt) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return holds();
}

std::vector<pid_t> descendantsOf(pid_t parent) {
  std::vector<pid_t> found;
  std::error_code gone;
  for (const auto& task : fs::directory_iterator(fmt::format("/proc/{}/task", parent), gone)) {
    std::ifstream children(task.path() / "children");
    for (pid_t child = 0; children >> child;) {
      found.push_back(child);
      std::ranges::copy(descendantsOf(child), std::back_inserter(found));
    }
  }
  return found;
}

/// Empty once it has ended.
std::string nameOfProcess(pid_t process) {
  std::ifstream status(fmt::format("/proc/{}/stat", process));
  std::string id, name, state;
  status >> id >> name >> state;
  return state.empty() || state == "Z" ? "" : name.substr(1);
}

class Lifetime : public testing::TestWithParam<Confinement> {
 protected:
  void SetUp() override {
    if (const std::string obstacle = GetParam().obstacle(); !obstacle.empty()) GTEST_SKIP() << obstacle;
    writeTree(targets_.folder(), {{"problems/sum/1.in", "1 2\n"},
                                  {"problems/sum/1.ans", "3\n"},
                                  {"judge.yaml", "languages: {c: {processes: true}}"}});
  }

  Targets targets_{GetParam()};
};

// Where a language may fork, as every compiler and checker may. Each flood is bounded.
TEST_P(Lifetime, AFloodCostsOnlyItsOwnVerdictAndLeavesNothing) {
  const std::vector<VerdictCase> cases{
      {"leaves-daemon", "", "if (fork()) { puts(\"3\"); return 0; } setsid(); if (!fork()) sleep(100);",
       "AC"},
      {"forks-many", "", "for (int i = 0; i < 300 && fork() > 0; i++) {} sleep(100);", "RTE"},
      {"forks-many-sessions", "", "for (int i = 0; i < 9; i++) if (!fork()) setsid(); sleep(100);", "RTE"},
      {"leaves-stopped-job", "",
       "if (!fork()) { setpgid(0, 0); raise(SIGSTOP); } else { usleep(50000); puts(\"3\"); }", "AC"},
      {"children-hold-memory", "",
       "for (int i = 0; i < 3; i++) if (!fork()) { volatile char* held = malloc(12 << 20);"
       " for (int at = 0; at < 12 << 20; at += 4096) held[at] = 1; break; } sleep(100);",
       "MLE"},
      {"child-burns-time", "", "if (!fork()) { alarm(100); for (;;) {} } sleep(100);", "TLE"},
      {"writes-large-file", "",
       "static char block[1 << 20]; int file = creat(\"big\", 0600);"
       " for (int i = 0; i < 70; i++) if (write(file, block, sizeof block) < 0) break; puts(\"3\");",
       "OLE"},
      {"writes-many-files", "",
       "char name[16]; for (int i = 0; i < 1100; i++) { sprintf(name, \"%d\", i); close(creat(name, 0600)); }"
       " puts(\"3\");",
       "OLE"},
      {"writes-nothing", "", "puts(\"3\");", "AC"}};
  for (const VerdictCase& one : cases) {
    writeFile(targets_.folder() / "submissions" / one.student / "sum.c", markedProgram(one.source));
  }
  const CommandResult result =
      targets_.startJudge({"grade", "--time-limit", "0.5", "--memory-limit", "32"})->wait();
  EXPECT_EQ(result.exitCode, 0) << result.err;
  for (const VerdictCase& one : cases) {
    const std::string verdict = readFile(targets_.folder() / "results/verdicts" / one.student / "sum.json");
    // Three hundred processes may pass the memory limit first.
    if (one.student.starts_with("forks-many") && jsonAt(verdict, "/verdict") == "MLE") continue;
    EXPECT_EQ(jsonAt(verdict, "/verdict"), one.verdict) << one.student << jsonAt(verdict, "/tests/0");
  }
  EXPECT_THAT(processesNamed(markedName()), IsEmpty());
  EXPECT_TRUE(fs::is_empty(targets_.folder() / "tmp"));
}

TEST_P(Lifetime, NoProcessOutlivesTheJudge) {
  writeFile(targets_.folder() / "submissions/sleeps/sum.c", markedProgram("fork(); sleep(100);"));
  for (const int signal : {SIGKILL, SIGINT}) {
    const auto judge = targets_.startJudge({"grade", "--time-limit", "90"});
    ASSERT_TRUE(eventually([] { return processesNamed(markedName()).size() == 2; }));
    kill(judge->pid(), signal);
    EXPECT_EQ(judge->wait().exitCode, 128 + signal);
    EXPECT_TRUE(eventually([] { return processesNamed(markedName()).empty(); }));
  }
  // The second judge also removed what the killed one left.
  EXPECT_TRUE(fs::is_empty(targets_.folder() / "tmp"));
}

TEST_P(Lifetime, NoHostOutlivesTheJudge) {
  writeTree(targets_.folder(),
            {{"submissions/sleeps/sum.py",
              fmt::format("import ctypes, time\nctypes.CDLL(None).prctl(15, b'{}')\ntime.sleep(100)\n",
                          markedName())}});
  const auto judge = targets_.startJudge({"grade", "--time-limit", "90", "-j", "1"});
  ASSERT_TRUE(eventually([] { return processesNamed(markedName()).size() == 1; }));
  const std::vector<pid_t> started = descendantsOf(judge->pid());
  const auto isPython = [](pid_t process) { return nameOfProcess(process).starts_with("python"); };
  EXPECT_TRUE(std::ranges::any_of(started, isPython));
  kill(judge->pid(), SIGKILL);
  judge->wait();
  EXPECT_TRUE(eventually([&] { return std::ranges::all_of(started, &std::string::empty, nameOfProcess); }));
}

INSTANTIATE_TEST_SUITE_P(Each, Lifetime, testing::ValuesIn(everyConfinement()),
                         [](const auto& test) { return test.param.name(); });

TEST(Isolation, IsRefusedWithARemedyWhereTheMachineLacksIt) {
  const Course course;
  course.addSumProblem();
  course.write({{"sum.c", sumProgram()}});
  CommandOptions options = course.options();
  options.environment["JUDGE_LANDLOCK_ABI"] = "0";
  const CommandResult result =
      runCommand({judgeProgram(), "run", "sum", "sum.c", "--isolation", "landlock"}, options);
  EXPECT_EQ(result.exitCode, 2);
  EXPECT_THAT(result.err, HasSubstr("It needs Linux 5.13"));
  EXPECT_THAT(result.err, HasSubstr("--isolation none"));
}

TEST(Isolation, FallsBackToLandlockAndThenRefuses) {
  if (!hasIsolation("namespaces") || !hasIsolation("landlock")) GTEST_SKIP() << "it needs both isolations";
  const Course course;
  course.addSumProblem();
  course.write({{"sum.c", sumProgram()}});
  // The limit belongs to the user namespace that this command makes, and ends with it.
  const std::vector<std::string> command{"unshare",
                                         "-Ur",
                                         "sh",
                                         "-c",
                                         "echo 0 >/proc/sys/user/max_user_namespaces || exit 77; exec \"$@\"",
                                         "sh",
                                         "env",
                                         "-u",
                                         "JUDGE_ISOLATION",
                                         judgeProgram(),
                                         "run",
                                         "sum",
                                         "sum.c",
                                         "--json"};
  CommandOptions options = course.options();
  const CommandResult fallback = runCommand(command, options);
  if (fallback.exitCode == 77) GTEST_SKIP() << "cannot refuse user namespaces here";
  EXPECT_EQ(jsonAt(fallback.out, "/isolation"), "landlock") << fallback.err;
  options.environment["JUDGE_LANDLOCK_ABI"] = "0";
  const CommandResult refusal = runCommand(command, options);
  EXPECT_EQ(refusal.exitCode, 2);
  EXPECT_THAT(refusal.err, HasSubstr("cannot isolate programs"));
}

}  // namespace
}  // namespace judge::sandbox
