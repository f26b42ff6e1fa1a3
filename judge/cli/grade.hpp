#pragma once

#include "cli/class_flags.hpp"
#include "cli/class_grading.hpp"
#include "cli/explain_flags.hpp"
#include "cli/report_flags.hpp"
#include "cli/spread_flags.hpp"
#include "cluster/manifest.hpp"

namespace judge::cli {

struct GradeFlags {
  ClassFlags intake;
  report::ReportFlags report;
  SharedFlags shared;
  explain::ExplainOptions explain;
  SpreadFlags spread;
};

/// One run of `judge grade`, with its input read.
struct GradeRun {
  const CLI::App& command;
  const GradeFlags& flags;
  grading::Workbench& bench;
  std::vector<package::Problem>& problems;
  ClassOutline outline;

  /// Prepares every problem.
  ClassGrading grading() const { return {bench, problems, flags.shared, flags.explain}; }
};

/// Gives each problem that has no time limit the one in `timeLimits`, or else derives one, and says what all
/// shards of `deck` must share.
cluster::ShardPlan settlePlan(GradeRun& run, const cluster::Deck& deck,
                              const std::map<std::string, double>& timeLimits = {});

/// --shard and --slurm. They return the exit code.
int gradeShard(GradeRun& run, const cluster::Deck& deck);
int gradeOnSlurm(GradeRun& run, const cluster::Deck& deck);

}  // namespace judge::cli
