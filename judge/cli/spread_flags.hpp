#pragma once

#include "cli/flags.hpp"
#include "cluster/spread.hpp"

namespace judge::cli {

/// How `grade` spreads a class over machines.
struct SpreadFlags {
  std::optional<cluster::Shard> shard;
  bool slurm = false;
  int slurmShards = 0;  ///< 0 to choose by the size of the class.
  std::vector<std::string> slurmArguments;
  fs::path slurmPlan;  ///< Set in a task of --slurm.
};

/// The command must have its report flags already.
void addSpreadFlags(CLI::App& command, SpreadFlags& flags);

/// What makes the tasks of --slurm grade as this command would.
cluster::SlurmOptions slurmOptionsOf(const CLI::App& command, const SpreadFlags& flags);

/// The flags given that can change a verdict, unless a fingerprint has their effect already.
std::string flagsForFingerprint(const CLI::App& command);

}  // namespace judge::cli
