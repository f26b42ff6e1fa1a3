#include <random>

#include "base/data.hpp"
#include "base/error.hpp"
#include "cli/grade.hpp"
#include "cli/progress.hpp"
#include "cluster/machine_tally.hpp"
#include "cluster/shard_folder.hpp"
#include "cluster/slurm_run.hpp"
#include "report/console.hpp"

namespace judge::cli {
namespace {

int slurmShardCount(const SpreadFlags& flags, std::size_t verdicts) {
  constexpr std::size_t kVerdictsInShard = 25;
  constexpr std::size_t kMostByDefault = 100;
  const std::size_t byDefault =
      std::min((verdicts + kVerdictsInShard - 1) / kVerdictsInShard, kMostByDefault);
  return static_cast<int>(
      std::min<std::size_t>(flags.slurmShards > 0 ? flags.slurmShards : byDefault, verdicts));
}

std::vector<std::string> sbatchOptions(const GradeRun& run) {
  std::vector<std::string> options = run.flags.spread.slurmArguments;
  if (run.command.count("--jobs") > 0) {
    options.insert(options.begin(), fmt::format("--cpus-per-task={}", run.flags.shared.workers));
  }
  return options;
}

/// Writes what the tasks need, and gives their command.
std::vector<std::string> prepareTasks(const GradeRun& run, const fs::path& folder,
                                      const cluster::ShardPlan& plan, int shards) {
  cluster::writeManifest(folder / "plan.json", {.plan = plan});
  writeFile(folder / "task.sh", dataFile("slurm_task.sh"));
  std::vector<std::string> script{folder / "task.sh", fs::canonical("/proc/self/exe"), folder,
                                  std::to_string(shards)};
  for (std::string& argument : argumentsForTasks(run.command)) script.push_back(std::move(argument));
  return script;
}

cluster::SlurmRun::Listener listenerFor(Progress& progress, bool quiet) {
  const bool hasBar = !quiet && isatty(STDERR_FILENO) != 0;
  const auto print = [&progress, hasBar](const std::string& line) {
    report::printUntrusted(stderr, fmt::format("{}{}\n", hasBar ? "\r\x1b[K" : "", line));
    progress.advance(0);
  };
  return {.graded = [&progress](std::size_t verdicts) { progress.advance(verdicts); },
          .note =
              [=](const std::string& text) {
                if (!quiet) print(text);
              },
          .warn = [=](const std::string& text) { print("warning: " + text); }};
}

/// Publishes every verdict that a shard has, and returns the work that has none.
std::vector<UndecidedWork> collectShard(const fs::path& folder, Class part, const std::string& failure,
                                        ThreadPool& pool, const ClassGrading::Sink& sink) {
  std::mutex mutex;
  pool.forEach(part.submissions.size(), [&](std::size_t index) {
    const Submission& work = part.submissions[index];
    if (const std::optional<Verdict> saved = cluster::savedVerdict(folder, work))
      return sink(*saved, work.path);
    const std::lock_guard lock(mutex);
    part.undecided.push_back({work.student, work.problem, failure});
  });
  return std::move(part.undecided);
}

/// The folder of one run on Slurm, among the results because the nodes can reach those.
class SlurmFolder {
 public:
  explicit SlurmFolder(fs::path path) : path_(std::move(path)) {}
  ~SlurmFolder() { removeTree(path_); }

  void keep() { path_.clear(); }

 private:
  fs::path path_;
  OnInterrupt onInterrupt_{[this] { removeTree(path_); }};
};

}  // namespace

int gradeOnSlurm(GradeRun& run, const cluster::Deck& deck) {
  const SharedFlags& shared = run.flags.shared;
  const std::string name = fmt::format("judge-{:08x}", std::random_device()());
  const fs::path folder = fs::absolute(shared.out) / name;
  if (folder.string().find('\\') != std::string::npos) {
    throw OperatorError("{}: Slurm cannot write logs to a path with a backslash",
                        folder.parent_path().string());
  }
  SlurmFolder cleanUp(folder);
  cluster::Slurm slurm(name, sbatchOptions(run));
  const cluster::ShardPlan plan = settlePlan(run, deck);
  ClassGrading grading = run.grading();
  report::Publisher publisher(shared.out, run.flags.report, run.outline, shared.quiet);

  const int shards = slurmShardCount(run.flags.spread, plan.verdicts);
  std::optional<Progress> progress(std::in_place, "Grading on Slurm", plan.verdicts, shared.quiet);
  cluster::SlurmRun tasks(slurm, folder, shards, prepareTasks(run, folder, plan, shards),
                          listenerFor(*progress, shared.quiet));
  tasks.run();
  progress.reset();

  cluster::MachineTally machines;
  const auto publish = [&](const Verdict& verdict, const fs::path& source) {
    stopIfInterrupted();
    machines.add(verdict);
    publisher.add(verdict, source);
  };
  for (int index = 1; index <= shards; ++index) {
    const cluster::Shard shard{index, shards};
    const std::string failure = tasks.failures().contains(index)
                                    ? tasks.failures().at(index)
                                    : fmt::format("the verdict from shard {} cannot be read", shard.text());
    grading.grade({.undecided = collectShard(tasks.folderOf(index), deck.partOf(shard), failure,
                                             run.bench.pool, publish)},
                  publish);
  }
  for (const std::string& warning : machines.warnings()) warn(warning);
  if (!tasks.failures().empty()) {
    cleanUp.keep();
    warn("the logs of the tasks are in " + folder.string());
  }
  return publisher.finish();
}

}  // namespace judge::cli
