#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/grade.hpp"
#include "cluster/shard_folder.hpp"
#include "report/console.hpp"
#include "report/terminal.hpp"

namespace judge::cli {
namespace {

/// A task of --slurm takes its time limits from the login node, so that all nodes have the same.
cluster::ShardPlan planOfTask(GradeRun& run, const cluster::Deck& deck) {
  const cluster::ShardPlan submitted = cluster::readManifest(run.flags.spread.slurmPlan).plan;
  cluster::ShardPlan plan = settlePlan(run, deck, submitted.timeLimits);
  if (plan.fingerprint != submitted.fingerprint) {
    throw OperatorError("changed since the job was submitted: {}",
                        cluster::differenceOf(plan.fingerprint, submitted.fingerprint));
  }
  return plan;
}

}  // namespace

cluster::ShardPlan settlePlan(GradeRun& run, const cluster::Deck& deck,
                              const std::map<std::string, double>& timeLimits) {
  const grading::GradingOptions& options = run.flags.shared.grading;
  cluster::ShardPlan plan{.verdicts = cluster::verdictCount(deck.whole()),
                          .isPublic = run.flags.report.isPublic};
  for (package::Problem& problem : run.problems) {
    if (options.timeSeconds || problem.limits.timeSeconds) continue;
    grading::Grader grader(run.bench, problem, options);
    const bool isGiven = timeLimits.contains(problem.name);
    if (!isGiven) grader.prepare();
    plan.timeLimits[problem.name] = isGiven ? timeLimits.at(problem.name) : grader.limits().cpuSeconds;
    problem.limits.timeSeconds = plan.timeLimits[problem.name];
  }
  plan.fingerprint = cluster::fingerprintOf(run.bench, run.problems, options, deck, run.outline,
                                            flagsForFingerprint(run.command));
  return plan;
}

int gradeShard(GradeRun& run, const cluster::Deck& deck) {
  const cluster::Shard shard = *run.flags.spread.shard;
  const SharedFlags& shared = run.flags.shared;
  const bool isTask = !run.flags.spread.slurmPlan.empty();
  cluster::ShardPlan plan = isTask ? planOfTask(run, deck) : settlePlan(run, deck);
  ClassGrading grading = run.grading();
  cluster::ShardWriter writer(shared.out, shard, std::move(plan), run.outline);
  Class part = deck.partOf(shard);
  const std::size_t dealt = cluster::verdictCount(part);
  if (isTask) writer.resume(part);
  grading.grade(part, [&](const Verdict& verdict, const fs::path&) { writer.add(verdict); });

  const std::vector<std::string> judgeErrors = writer.finish();
  if (!shared.quiet) {
    fmt::print("shard {}: {} of {} in {}; `judge merge` joins the shards\n", shard.text(), dealt,
               counted(cluster::verdictCount(deck.whole()), "submission"), shared.out.string());
  }
  if (judgeErrors.empty()) return kDone;
  report::printUntrusted(stderr, report::listText("Judge errors (JE), which have no score:", judgeErrors));
  return kJudgeFailed;
}

}  // namespace judge::cli
