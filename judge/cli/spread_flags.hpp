#pragma once

#include "cli/command.hpp"
#include "cluster/shard.hpp"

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

/// The arguments that make a task of --slurm grade as this command would.
std::vector<std::string> argumentsForTasks(const CLI::App& command);

/// The flags given that can change a verdict, unless a fingerprint has their effect already.
std::string flagsForFingerprint(const CLI::App& command);

}  // namespace judge::cli
