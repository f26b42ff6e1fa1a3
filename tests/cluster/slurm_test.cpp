#include <csignal>
#include <thread>

#include "base/text.hpp"
#include "cluster/classes.hpp"
#include "cluster/shard_folder.hpp"
#include "report/verdict_json.hpp"

namespace judge::cluster {
namespace {

/// Runs its test again under scripts/with-slurm, so that no Slurm command can reach any other cluster.
class RealSlurm : public testing::Test {
 protected:
  static constexpr int kCannotRunHere = 77;

  void onPrivateCluster(const std::function<void()>& body) {
    if (std::getenv("JUDGE_TEST_ON_PRIVATE_SLURM") != nullptr) return body();
    const CommandResult run = runCommand({sourceFolder() / "scripts/with-slurm", "timeout", "--signal=KILL",
                                          "120", fs::canonical("/proc/self/exe"),
                                          std::string("--gtest_filter=RealSlurm.") +
                                              testing::UnitTest::GetInstance()->current_test_info()->name()},
                                         {.environment = {{"JUDGE_TEST_ON_PRIVATE_SLURM", "1"}}});
    if (run.exitCode == kCannotRunHere) GTEST_SKIP() << run.err;
    EXPECT_TRUE(ended(run));
    EXPECT_THAT(run.out, HasSubstr("[  PASSED  ] 1 test"));
  }

  Command start(const std::vector<std::string>& flags) const {
    CommandOptions options = course.options();
    // A user's default filters, which must not hide the tasks from the judge.
    options.environment.insert({{"SQUEUE_NAMES", "thesis"}, {"SCANCEL_NAME", "thesis"}});
    return Command(std::vector<std::string>{judgeProgram(), "grade", "--slurm"} + flags, options);
  }

  static std::string queue(const std::string& format, const std::string& states) {
    return runCommand({"squeue", "--noheader", "--array", "--states=" + states, "--format=" + format}).out;
  }

  static void await(const std::function<bool()>& condition) {
    while (!condition()) std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }

  /// The folder of the run that is under way, or an empty path.
  static fs::path runFolderIn(const fs::path& out) {
    for (const fs::path& entry : fs::exists(out) ? listFolder(out) : std::vector<fs::path>()) {
      if (entry.filename().string().starts_with("judge-")) return entry;
    }
    return {};
  }

  /// With a derived time limit, which the tasks must take over.
  void addNappingClass(int students, int microseconds) const {
    course.write({{"problems/sum/problem.yaml", "name: Sum\n"},
                  {"problems/sum/data/secret/1.in", "1 2\n"},
                  {"problems/sum/data/secret/1.ans", "3\n"},
                  {"problems/sum/submissions/accepted/sum.c", sumProgram()}});
    for (int each = 1; each <= students; ++each) {
      const std::string answer =
          "a + b + " + std::to_string(each % 3) + " + usleep(" + std::to_string(microseconds + each) + ")";
      course.write(
          {{"-class/naps-" + std::to_string(each) + "/sum.c", "#include <unistd.h>\n" + sumProgram(answer)}});
    }
  }

  Course course;
};

std::map<std::string, std::string> verdictsWithoutMeasurements(const fs::path& results) {
  auto files = treeOf(results / "verdicts");
  for (auto& [name, json] : files) {
    Verdict verdict = report::verdictFromJson(json, name);
    for (TestResult& test : verdict.tests) test.cpuMs = test.wallMs = test.memoryKib = 0;
    json = report::verdictToJson(verdict);
  }
  return files;
}

TEST_F(RealSlurm, RunsAKilledTaskAgainAndGivesWhatALocalRunDoes) {
  onPrivateCluster([&] {
    addNappingClass(6, 500'000);
    course.write({{"lab.yaml", "problems: {sum: 40}\nmarks: marks.csv\n"},
                  {"marks.csv", "student,item,points\nnaps-1,sum,7\n"}});
    const fs::path out = course / "100%j 'of' $it";
    const std::vector<std::string> flags{"--no-cache",   "--memory-limit", "99", "--fail-under", "90",
                                         "--assignment", "lab.yaml",       "--", "-class"};
    Command judge = start(std::vector<std::string>{"--slurm-shards", "2", "--slurm-arg", "--partition=other",
                                                   "--slurm-arg=--time=5", "--out", out} +
                          flags);
    await([&] { return progressOf(runFolderIn(out) / "1") > 0; });
    const auto finishedEarly = treeOf(runFolderIn(out) / "1/verdicts/naps-1");
    EXPECT_TRUE(fs::exists(runFolderIn(out) / "1.log"));
    ASSERT_TRUE(ended(runCommand({"scancel", "--signal=KILL", "--full", "1_1"})));
    const CommandResult local =
        course.judge(std::vector<std::string>{"grade", "-j", "6", "--out", "results"} + flags);
    const CommandResult spread = judge.wait();

    EXPECT_TRUE(ended(local, 1));
    EXPECT_TRUE(ended(spread, 1, "shard 1/2 did not finish"));
    EXPECT_EQ(replaced(spread.out, out.string(), "results"), local.out);
    EXPECT_EQ(readFile(out / "summary.json"), course.read("results/summary.json"));
    EXPECT_THAT(readFile(out / "summary.json"), HasSubstr(R"("student":"naps-1","total":7,"max_total":40)"));
    EXPECT_EQ(verdictsWithoutMeasurements(out), verdictsWithoutMeasurements(course / "results"));
    EXPECT_EQ(treeOf(out / "verdicts/naps-1"), finishedEarly) << "with other times, it was graded twice";
    EXPECT_EQ(queue("%P %l", "all"), "other 5:00\nother 5:00\nother 5:00\n");
    EXPECT_EQ(runFolderIn(out), "");
  });
}

TEST_F(RealSlurm, GivesJudgeErrorsForATaskThatKeepsFailingAndKeepsTheRest) {
  onPrivateCluster([&] {
    addNappingClass(4, 0);
    Command judge = start({"--slurm-shards", "2", "--slurm-arg", "--hold", "./-class"});
    await([] { return !queue("%i", "PENDING").empty(); });
    ASSERT_TRUE(ended(runCommand({"scontrol", "release", "1_1"})));
    int cancelled = 0;
    await([&] {
      for (const std::string& task : splitLines(queue("%i", "PENDING"))) {
        if (task.ends_with("_2")) cancelled += static_cast<int>(runCommand({"scancel", task}).exitCode == 0);
      }
      return fs::exists(course / "results/summary.json");
    });
    EXPECT_TRUE(ended(judge.wait(), 3, "naps-2, sum: shard 2/2 did not finish"));
    EXPECT_EQ(cancelled, 3);
    std::vector<Result> results;
    for (const auto& [name, json] : treeOf(course / "results/verdicts")) {
      const Verdict verdict = report::verdictFromJson(json, name);
      EXPECT_EQ(verdict.score.has_value(), verdict.verdict != Result::JE);
      results.push_back(verdict.verdict);
    }
    EXPECT_THAT(results, ElementsAre(Result::WA, Result::JE, Result::AC, Result::JE));
  });
}

TEST_F(RealSlurm, ReportsARefusedJobAndCancelsTheArrayOnCtrlC) {
  onPrivateCluster([&] {
    addNappingClass(6, 900'000);
    EXPECT_TRUE(
        ended(start({"--slurm-arg", "--partition=absent", "./-class"}).wait(), 2, "invalid partition"));
    Command judge = start({"--slurm-shards", "3", "-j", "4", "./-class"});
    await([] { return !queue("%i", "RUNNING").empty(); });
    EXPECT_EQ(queue("%K %C", "RUNNING"), "1 4\n");
    kill(judge.pid(), SIGINT);
    EXPECT_TRUE(ended(judge.wait(), 128 + SIGINT));
    EXPECT_EQ(queue("%i", "PENDING,RUNNING,COMPLETED"), "");
    EXPECT_FALSE(fs::exists(course / "results/summary.json"));
  });
}

TEST(WithoutSlurm, SaysWhatIsMissing) {
  const Course course;
  addSmallClass(course);
  CommandOptions options = course.options();
  options.environment["PATH"] = course.path();
  EXPECT_TRUE(
      ended(runCommand({judgeProgram(), "grade", "--slurm"}, options), 2, "sbatch: not found on PATH"));
}

}  // namespace
}  // namespace judge::cluster
