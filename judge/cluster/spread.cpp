#include "cluster/spread.hpp"

#include <random>

#include "base/data.hpp"
#include "base/error.hpp"
#include "cluster/shard_folder.hpp"
#include "cluster/shard_set.hpp"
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

ShardSettings SpreadClass::settle(const std::map<std::string, double>& timeLimits) const {
  const grading::GradingOptions& options = session.options.grading;
  ShardSettings settings{.verdicts = plan.whole().size(), .isPublic = isPublic};
  for (package::Problem& problem : session.problems) {
    if (options.timeSeconds || problem.limits.timeSeconds) continue;
    settings.timeLimits[problem.name] =
        timeLimits.contains(problem.name)
            ? timeLimits.at(problem.name)
            : grading::PreparedProblem(session.execution(), problem, options).limits().cpuSeconds;
    problem.limits.timeSeconds = settings.timeLimits[problem.name];
  }
  settings.fingerprint = fingerprintOf(session, record, plan, flags);
  return settings;
}

std::vector<std::string> gradeShard(const SpreadClass& work, Shard shard, const fs::path& slurmPlan) {
  // A task takes its time limits from the login node, so that all nodes have the same.
  const bool isTask = !slurmPlan.empty();
  const ShardSettings submitted = isTask ? readManifest(slurmPlan).plan : ShardSettings();
  ShardSettings settings = work.settle(submitted.timeLimits);
  if (isTask && settings.fingerprint != submitted.fingerprint) {
    throw OperatorError("changed since the job was submitted: {}",
                        differenceOf(settings.fingerprint, submitted.fingerprint));
  }
  session::Pipeline pipeline(work.session, work.explain);
  ClassOutline outline = work.record.outline();
  outline.language = work.explain.language;
  ShardWriter writer(work.session.options.out, shard, std::move(settings), outline);
  std::vector<Work> part = work.plan.partOf(shard);
  if (isTask) writer.resume(part);
  pipeline.grade(work.record.store(), part,
                 [&](const Verdict& verdict, const Attempt&) { writer.add(verdict); });
  return writer.finish();
}

void gradeOnSlurm(const SpreadClass& work, const SlurmOptions& options, const session::Pipeline::Sink& sink) {
  session::Session& session = work.session;
  const std::string name = fmt::format("judge-{:08x}", std::random_device()());
  const fs::path folder = fs::absolute(session.options.out) / name;
  if (folder.string().find('\\') != std::string::npos) {
    throw OperatorError("{}: Slurm cannot write logs to a path with a backslash",
                        folder.parent_path().string());
  }
  SlurmFolder cleanUp(folder);
  Slurm slurm(name, options.sbatch);
  const ShardSettings settings = work.settle();
  session::Pipeline pipeline(session);

  const int shards = slurmShardCount(options.shards, settings.verdicts);
  writeManifest(folder / "plan.json", {.plan = settings});
  writeFile(folder / "task.sh", dataFile("slurm_task.sh"));
  std::vector<std::string> script{folder / "task.sh", fs::canonical("/proc/self/exe"), folder,
                                  std::to_string(shards)};
  script.insert(script.end(), options.task.begin(), options.task.end());
  SlurmRun tasks(slurm, folder, shards, script, session.status);
  tasks.run(settings.verdicts);

  MachineTally machines;
  for (int index = 1; index <= shards; ++index) {
    const Shard shard{index, shards};
    const std::string failure = tasks.failures().contains(index)
                                    ? tasks.failures().at(index)
                                    : fmt::format("the verdict from shard {} cannot be read", shard.text());
    const std::vector<Work> part = work.plan.partOf(shard);
    session.execution().pool.forEach(part.size(), [&](std::size_t at) {
      std::optional<Verdict> verdict = savedVerdict(tasks.folderOf(index), part[at]);
      if (!verdict)
        verdict =
            grading::gradeSubmission(pipeline.prepared(part[at].attempt.problem), {.doubt = failure}).verdict;
      verdict->student = part[at].student;
      stopIfInterrupted();
      machines.add(*verdict);
      sink(*verdict, part[at].attempt);
    });
  }
  for (const std::string& warning : machines.warnings()) session.status.warn(warning);
  if (!tasks.failures().empty()) {
    cleanUp.keep();
    session.status.warn("the logs of the tasks are in " + folder.string());
  }
}

}  // namespace judge::cluster
