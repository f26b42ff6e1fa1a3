#include "job/runner.hpp"

#include <sys/mman.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>

#include "base/error.hpp"
#include "base/memo.hpp"
#include "base/thread_pool.hpp"
#include "sandbox/isolation.hpp"
#include "support/support.hpp"

namespace judge::job {
namespace {

Job shellJob(const std::string& script) {
  return {.command = {"/bin/sh", "-c", script}, .keepScratch = true};
}

/// Its output differs on every real run.
Job randomJob(int bytes, const std::string& label = "") {
  return shellJob("head -c " + std::to_string(bytes) + " /dev/urandom #" + label);
}

TEST(Runner, DoesNotBillTheJudgesMemoryToTheProgram) {
  constexpr std::size_t kHeld = 400 * kMiB;
  void* held =
      mmap(nullptr, kHeld, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
  ASSERT_NE(held, MAP_FAILED);
  const Outcome outcome =
      Runner({sandbox::chooseIsolation({})}).run({.kind = JobKind::Submission, .command = {"/bin/true"}});
  munmap(held, kHeld);
  EXPECT_TRUE(outcome.succeeded());
  EXPECT_LT(outcome.memoryKib, 4096);
}

TEST(Runner, StartsFreshProgramsWhileOtherThreadsFork) {
  Runner runner({sandbox::chooseIsolation({})});
  const std::string program = readFile("/bin/true");
  std::atomic<int> succeeded = 0;
  ThreadPool(16).forEach(500, [&](std::size_t index) {
    const Job job{.kind = JobKind::Submission,
                  .command = {kFilesFolder + "/fresh"},
                  .files = {{"fresh", Blob(program + std::to_string(index))}}};
    succeeded += static_cast<int>(runner.runUncached(job).succeeded());
  });
  EXPECT_EQ(succeeded, 500);
}

TEST(Runner, CollectsOnlyRegularFiles) {
  const Outcome outcome =
      Runner({sandbox::chooseIsolation({})})
          .run(shellJob("mkdir a; echo kept >a/file; ln -s /bin/true link; ln -s /usr/lib b"));
  EXPECT_EQ(outcome.files.size(), 1U);
  EXPECT_EQ(outcome.fileText("a/file", 100), "kept\n");
}

TEST(Runner, CollectsLockedFilesAndLinksToItsOwn) {
  const Outcome outcome =
      Runner({sandbox::chooseIsolation({})})
          .run(shellJob("mkdir a; echo kept >a/file; ln -s a/file near; ln -s $PWD/near far; "
                        "ln -s loop loop; mkfifo fifo; chmod 0 a/file a ."));
  EXPECT_EQ(outcome.files.size(), 3U) << outcome.errorOutput;
  for (const char* name : {"a/file", "near", "far"}) EXPECT_EQ(outcome.fileText(name, 100), "kept\n") << name;
}

TEST(Runner, RunsEqualJobsOnce) {
  Runner runner({sandbox::chooseIsolation({})});
  std::vector<std::string> hashes(8);
  ThreadPool(8).forEach(8,
                        [&](std::size_t index) { hashes[index] = runner.run(randomJob(16)).output.hash(); });
  EXPECT_THAT(hashes, testing::Each(hashes[0]));
}

TEST(Runner, GoesOnWhenTheTemporaryFolderIsRemoved) {
  Runner runner({sandbox::chooseIsolation({})});
  Memo<Blob> large;
  const auto sizeSeenByJob = [&](const std::string& label) {
    Job job = shellJob("wc -c <" + kFilesFolder + "/large #" + label);
    job.files = {{"large", large.get("", [&] { return runner.run(randomJob(1'000'000)).output; })}};
    return runner.run(job).output.text();
  };
  EXPECT_EQ(sizeSeenByJob("before"), "1000000\n");
  const fs::path lost = temporaryFolder();
  const std::uint64_t generation = temporaryFolderGeneration();
  EXPECT_EQ(temporaryFolderGeneration(), generation);
  removeTree(lost);
  EXPECT_NE(temporaryFolderGeneration(), generation);
  EXPECT_NE(temporaryFolder(), lost);
  EXPECT_EQ(fs::status(temporaryFolder()).permissions(), fs::perms::owner_all);
  EXPECT_EQ(sizeSeenByJob("after"), "1000000\n");
  EXPECT_TRUE(runner.isCached(randomJob(1'000'000)));
  EXPECT_THAT(listFolder(lost), IsEmpty());
}

TEST(Runner, ReplacesASupervisorThatWasKilledBetweenJobs) {
  Runner runner({sandbox::Isolation::None});
  const int supervisor = std::stoi(runner.run(shellJob("echo $PPID")).output.text());
  ASSERT_EQ(kill(supervisor, SIGKILL), 0);
  siginfo_t ended{};
  waitid(P_PID, supervisor, &ended, WEXITED | WNOWAIT);
  EXPECT_EQ(runner.run(shellJob("echo again")).output.text(), "again\n");
}

TEST(Runner, TimesAgainWhatTheMachineMayHaveSlowed) {
  const sandbox::Limits limits{.cpuSeconds = 1};
  EXPECT_TRUE(deservesSecondRun({.ending = sandbox::Ending::CpuLimit, .cpuMs = 1150}, limits));
  EXPECT_FALSE(deservesSecondRun({.ending = sandbox::Ending::CpuLimit, .cpuMs = 1210}, limits));
  EXPECT_TRUE(
      deservesSecondRun({.ending = sandbox::Ending::WallLimit, .wallMs = 9000, .waitedMs = 6000}, limits));
  EXPECT_FALSE(deservesSecondRun({.ending = sandbox::Ending::WallLimit, .cpuMs = 1, .wallMs = 3000}, limits));
  EXPECT_FALSE(deservesSecondRun({.exitCode = 0, .cpuMs = 990}, limits));
}

TEST(Cache, NeverKeepsAnOutcomeUnderBytesThatWereNotUsed) {
  const TempFolder folder;
  const RunnerOptions options{sandbox::chooseIsolation({}), folder.path() / "cache"};
  const fs::path test = folder.path() / "1.in";
  for (const bool isInput : {true, false}) {
    writeFile(test, std::string(100'000, 'a'));
    Job job = shellJob(isInput ? "head -c 1" : "head -c 1 data");
    (isInput ? job.input : job.scratch["data"]) = Blob::ofFile(test);
    writeFile(test, std::string(100'000, 'b'));
    EXPECT_THAT([&] { Runner(options).run(job); },
                testing::ThrowsMessage<JudgeError>(HasSubstr("1.in was changed")));
    writeFile(test, std::string(100'000, 'a'));
    EXPECT_EQ(Runner(options).run(job).output.text(), "a");
  }
}

TEST(Cache, NeverKeepsARunThatMayHaveBeenKilledFromOutside) {
  const TempFolder folder;
  const RunnerOptions options{sandbox::Isolation::None, folder.path()};
  for (const char* script : {"kill -TERM $$", "kill -KILL $$", "kill -USR1 $$"}) {
    EXPECT_EQ(Runner(options).run(shellJob(script)).ending, sandbox::Ending::Signalled);
    EXPECT_EQ(Runner(options).run(shellJob(script)).cached, script == std::string("kill -USR1 $$"));
  }
}

TEST(Cache, MakesADamagedEntryAgain) {
  const TempFolder folder;
  const RunnerOptions options{sandbox::chooseIsolation({}), folder.path()};
  for (const int bytes : {16, 100'000}) {
    const Blob first = Runner(options).run(randomJob(bytes)).output;
    const Outcome again = Runner(options).run(randomJob(bytes));
    EXPECT_TRUE(again.cached && again.output == first);
    fs::path largest;
    for (const auto& entry : fs::recursive_directory_iterator(folder.path())) {
      if (entry.is_regular_file() && (largest.empty() || entry.file_size() > fs::file_size(largest)))
        largest = entry;
    }
    std::string damaged = readFile(largest);
    damaged[damaged.size() - 30] ^= 1;
    writeAtomically(largest, damaged);
    EXPECT_FALSE(Runner(options).run(randomJob(bytes)).cached);
    EXPECT_TRUE(Runner(options).run(randomJob(bytes)).cached);
  }
}

TEST(Cache, StaysUnderItsCapAndKeepsTheNewest) {
  const TempFolder folder;
  const RunnerOptions options{sandbox::chooseIsolation({}), folder.path(), 1 * kMiB};
  writeFile(folder.path() / "notes.txt", "not the judge's");
  {
    Runner runner(options);
    for (int index = 0; index < 20; ++index) runner.run(randomJob(200'000, std::to_string(index)));
  }
  EXPECT_LE(Cache(folder.path(), kGiB).size().bytes, 1 * kMiB);
  EXPECT_TRUE(Runner(options).run(randomJob(200'000, "19")).cached);
  EXPECT_FALSE(Runner(options).run(randomJob(200'000, "0")).cached);
  EXPECT_TRUE(fs::exists(folder.path() / "notes.txt"));
}

}  // namespace
}  // namespace judge::job
