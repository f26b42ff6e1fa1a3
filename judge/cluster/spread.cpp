#include "cluster/spread.hpp"

#include <random>

#include "base/data.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "cluster/machine_tally.hpp"
#include "cluster/shard_folder.hpp"
#include "cluster/slurm_run.hpp"

namespace judge::cluster {
namespace {

int slurmShardCount(int asked, std::size_t verdicts) {
  constexpr std::size_t kVerdictsInShard = 25;
  constexpr std::size_t kMostByDefault = 100;
  const std::size_t byDefault =
      std::min((verdicts + kVerdictsInShard - 1) / kVerdictsInShard, kMostByDefault);
  return static_cast<int>(std::min<std::size_t>(asked > 0 ? asked : byDefault, verdicts));
}

/// Publishes every verdict that a shard has, and returns the work that has none.
std::vector<UndecidedWork> collectShard(const fs::path& folder, Class part, const std::string& failure,
                                        ThreadPool& pool, const session::Pipeline::Sink& sink) {
  std::mutex mutex;
  pool.forEach(part.submissions.size(), [&](std::size_t index) {
    const Submission& work = part.submissions[index];
    if (const std::optional<Verdict> saved = savedVerdict(folder, work)) return sink(*saved, work.path);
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

ShardSettings SpreadClass::settlePlan(const std::map<std::string, double>& timeLimits) const {
  const grading::GradingOptions& options = session.options.grading;
  ShardSettings plan{.verdicts = verdictCount(deck.whole()), .isPublic = isPublic};
  for (package::Problem& problem : session.problems) {
    if (options.timeSeconds || problem.limits.timeSeconds) continue;
    plan.timeLimits[problem.name] =
        timeLimits.contains(problem.name)
            ? timeLimits.at(problem.name)
            : grading::PreparedProblem(session.bench(), problem, options).limits().cpuSeconds;
    problem.limits.timeSeconds = plan.timeLimits[problem.name];
  }
  plan.fingerprint = fingerprintOf(session.bench(), session.problems, options, deck, outline, flags);
  return plan;
}

std::vector<std::string> gradeShard(const SpreadClass& work, Shard shard, const fs::path& slurmPlan) {
  // A task takes its time limits from the login node, so that all nodes have the same.
  const bool isTask = !slurmPlan.empty();
  const ShardSettings submitted = isTask ? readManifest(slurmPlan).plan : ShardSettings();
  ShardSettings plan = work.settlePlan(submitted.timeLimits);
  if (isTask && plan.fingerprint != submitted.fingerprint) {
    throw OperatorError("changed since the job was submitted: {}",
                        differenceOf(plan.fingerprint, submitted.fingerprint));
  }
  session::Pipeline pipeline(work.session, work.explain);
  ShardWriter writer(work.session.options.out, shard, std::move(plan), work.outline);
  Class part = work.deck.partOf(shard);
  if (isTask) writer.resume(part);
  pipeline.grade(part, [&](const Verdict& verdict, const fs::path&) { writer.add(verdict); });
  return writer.finish();
}

void gradeOnSlurm(const SpreadClass& work, const SlurmOptions& options, report::Publisher& publisher) {
  session::Session& session = work.session;
  const std::string name = fmt::format("judge-{:08x}", std::random_device()());
  const fs::path folder = fs::absolute(session.options.out) / name;
  if (folder.string().find('\\') != std::string::npos) {
    throw OperatorError("{}: Slurm cannot write logs to a path with a backslash",
                        folder.parent_path().string());
  }
  SlurmFolder cleanUp(folder);
  Slurm slurm(name, options.sbatch);
  const ShardSettings plan = work.settlePlan();
  session::Pipeline pipeline(session);

  const int shards = slurmShardCount(options.shards, plan.verdicts);
  writeManifest(folder / "plan.json", {.plan = plan});
  writeFile(folder / "task.sh", dataFile("slurm_task.sh"));
  std::vector<std::string> script{folder / "task.sh", fs::canonical("/proc/self/exe"), folder,
                                  std::to_string(shards)};
  script.insert(script.end(), options.task.begin(), options.task.end());
  SlurmRun tasks(slurm, folder, shards, script, session.status);
  tasks.run(plan.verdicts);

  MachineTally machines;
  const auto publish = [&](const Verdict& verdict, const fs::path& source) {
    stopIfInterrupted();
    machines.add(verdict);
    publisher.add(verdict, source);
  };
  for (int index = 1; index <= shards; ++index) {
    const Shard shard{index, shards};
    const std::string failure = tasks.failures().contains(index)
                                    ? tasks.failures().at(index)
                                    : fmt::format("the verdict from shard {} cannot be read", shard.text());
    pipeline.grade({.undecided = collectShard(tasks.folderOf(index), work.deck.partOf(shard), failure,
                                              session.bench().pool, publish)},
                   publish);
  }
  for (const std::string& warning : machines.warnings()) session.status.warn(warning);
  if (!tasks.failures().empty()) {
    cleanUp.keep();
    session.status.warn("the logs of the tasks are in " + folder.string());
  }
}

}  // namespace judge::cluster
