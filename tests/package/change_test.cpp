#include "package/change.hpp"

#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>

#include "package/layout.hpp"
#include "package/sample_package.hpp"

namespace judge::package {
namespace {

constexpr int kChangedTests = 40;

/// Runs `work` in a child process.
pid_t startChild(const std::function<int()>& work) {
  const pid_t child = fork();
  if (child == 0) _exit(work());
  return child;
}

/// Old tests in `folder` of a problem, and a change that renews all but one, which it removes.
struct Renewal {
  SamplePackage problem{{{"../new", "new\n"}}};
  fs::path tests;
  Change change;

  explicit Renewal(const fs::path& folder) : tests(problem.path() / folder) {
    if (!folder.empty()) writeFile(problem.path() / "problem.yaml", kCurrent);
    for (int test = 0; test <= kChangedTests; ++test) {
      for (const char* extension : {".in", ".ans"}) {
        const std::string name = folder / (std::to_string(test) + extension);
        writeFile(problem.path() / name, "old\n");
        if (test == 0) change.removals.insert(name);
        if (test > 0) change.files[name] = problem.path() / "../new";
      }
    }
  }

  std::map<std::string, int> contents() const {
    std::map<std::string, int> counts;
    for (const fs::path& file : filesUnder(tests)) ++counts[readFile(file)];
    return counts;
  }
};

const std::map<std::string, int> kAllOld{{"old\n", 2 * kChangedTests + 2}};
const std::map<std::string, int> kAllNew{{"new\n", 2 * kChangedTests}};

}  // namespace

TEST(Change, KilledAtItsFirstVisibleStepIsWhole) {
  for (const char* folder : {"", "data/secret"}) {
    const Renewal renewal(folder);
    const pid_t child = startChild([&] {
      applyChange(renewal.problem.path(), renewal.change);
      return 0;
    });
    bool ended = false;
    while (!ended && fs::exists(renewal.tests / "0.ans")) ended = waitpid(child, nullptr, WNOHANG) == child;
    if (!ended) {
      kill(child, SIGKILL);
      waitpid(child, nullptr, 0);
    }
    EXPECT_EQ(renewal.problem.load().tests.size(), kChangedTests);
    EXPECT_EQ(renewal.contents(), kAllNew);
  }
}

TEST(Change, ThatCannotBeWrittenLeavesNoTrace) {
  Renewal renewal("data/secret");
  const fs::path large = renewal.change.files["data/secret/9.in"] = renewal.problem.path() / "../large";
  writeFile(large, std::string(64 * kKiB, 'x'));
  int status = 0;
  waitpid(startChild([&] {
            const rlimit fullDisk{4 * kKiB, 4 * kKiB};
            std::signal(SIGXFSZ, SIG_IGN);
            setrlimit(RLIMIT_FSIZE, &fullDisk);
            const std::string error =
                operatorErrorOf([&] { applyChange(renewal.problem.path(), renewal.change); });
            return error.find("left as it was") == std::string::npos ? 1 : 0;
          }),
          &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_EQ(renewal.contents(), kAllOld);
  EXPECT_EQ(listFolder(renewal.problem.path()).size(), 2);
}

TEST(Change, LeftHalfDoneIsFinishedButOnlyInsideTheProblem) {
  const SamplePackage half({{"1.in", "new"}, {"1.out", "old"}, {".judge-change/new/1.out", "new"}});
  EXPECT_EQ(readFile(half.load().tests[0].answer), "new");
  const SamplePackage foreign({{"1.in", ""}, {"../mine", ""}, {".judge-change/removals", "../mine"}});
  EXPECT_THAT(foreign.error(), HasSubstr("leads out of the problem"));
  EXPECT_TRUE(fs::exists(foreign.path() / "../mine"));
}

}  // namespace judge::package
