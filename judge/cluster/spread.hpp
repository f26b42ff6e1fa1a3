#pragma once

#include "cluster/manifest.hpp"
#include "session/pipeline.hpp"

// Grades one class on several machines. Each reads the whole class, takes its part by the ShardPlan and
// writes it to a folder, and a ShardSet joins the folders if their fingerprints agree. With Slurm the judge
// starts the parts itself.

namespace judge::cluster {

/// A class to grade on several machines.
struct SpreadClass {
  session::Session& session;
  const session::ClassRecord& record;
  ShardPlan plan;
  explain::ExplainOptions explain;
  bool isPublic = false;
  std::string flags;  ///< The others that can change a verdict, and so must agree between shards.

  /// Gives each problem that has no time limit the one in `timeLimits`, or else derives one, and says what
  /// all shards must share.
  ShardSettings settle(const std::map<std::string, double>& timeLimits = {}) const;
};

/// Grades one part into the session's `out`, and returns a line for each JE. A task of a Slurm array has the
/// file of its plan, and resumes where an earlier attempt was killed.
std::vector<std::string> gradeShard(const SpreadClass& work, Shard shard, const fs::path& slurmPlan);

struct SlurmOptions {
  int shards = 0;                   ///< 0 to choose by the size of the class.
  std::vector<std::string> sbatch;  ///< The operator's options.
  std::vector<std::string> task;    ///< The arguments that make `judge grade` grade this class.
};

/// Grades every part as a job array, and gives the verdicts to `sink`.
void gradeOnSlurm(const SpreadClass& work, const SlurmOptions& options, const session::Pipeline::Sink& sink);

}  // namespace judge::cluster
