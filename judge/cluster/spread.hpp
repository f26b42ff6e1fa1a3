#pragma once

#include "cluster/manifest.hpp"
#include "report/publisher.hpp"
#include "session/pipeline.hpp"

namespace judge::cluster {

/// A class to grade on several machines.
struct SpreadClass {
  session::Session& session;
  ClassOutline outline;
  ShardPlan deck;
  explain::ExplainOptions explain;
  bool isPublic = false;
  std::string flags;  ///< The others that can change a verdict, and so must agree between shards.

  /// Gives each problem that has no time limit the one in `timeLimits`, or else derives one, and says what
  /// all shards must share.
  ShardSettings settlePlan(const std::map<std::string, double>& timeLimits = {}) const;
};

/// Grades one part into the session's `out`, and returns a line for each JE. A task of a Slurm array has the
/// file of its plan, and resumes where an earlier attempt was killed.
std::vector<std::string> gradeShard(const SpreadClass& work, Shard shard, const fs::path& slurmPlan);

struct SlurmOptions {
  int shards = 0;                   ///< 0 to choose by the size of the class.
  std::vector<std::string> sbatch;  ///< The operator's options.
  std::vector<std::string> task;    ///< The arguments that make `judge grade` grade this class.
};

/// Grades every part as a job array, and gives the verdicts to `publisher`.
void gradeOnSlurm(const SpreadClass& work, const SlurmOptions& options, report::Publisher& publisher);

}  // namespace judge::cluster
