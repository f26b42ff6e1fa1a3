#pragma once

#include "cluster/shard.hpp"
#include "cluster/slurm.hpp"
#include "session/status.hpp"

namespace judge::cluster {

/// Sees the shards of one class through Slurm. Only its manifest shows that a shard is finished: neither
/// sbatch nor squeue can tell a class with a JE from a task that was killed.
class SlurmRun {
 public:
  /// A task that ends this many times in a row with no new verdict is given up.
  static constexpr int kAttempts = 3;

  /// `script` grades shard I into folderOf(I).
  SlurmRun(Slurm& slurm, fs::path folder, int shards, std::vector<std::string> script,
           session::Status& status);

  /// Returns when each shard is finished or given up. If Slurm refuses the first array, it is an
  /// OperatorError.
  void run(std::size_t verdicts);

  fs::path folderOf(int index) const { return folder_ / std::to_string(index); }

  /// Why each shard that was given up last failed, by index.
  const std::map<int, std::string>& failures() const { return failures_; }

 private:
  struct Task {
    std::optional<JobArray> array;  ///< None while it waits to be submitted.
    std::size_t verdicts = 0;
    int failedAttempts = 0;
  };

  void submitWaiting();
  void poll(const JobArray& array);
  void update(int index, const SlurmTask& seen);
  void retryOrGiveUp(int index, const std::string& cause);
  std::string lastWordsOf(int index) const;
  void warnOnce(const std::string& text);

  Slurm& slurm_;
  fs::path folder_;
  int shards_;
  std::vector<std::string> script_;
  session::Status& status_;
  std::optional<session::Stage> stage_;
  std::map<int, Task> open_;
  std::map<int, std::string> failures_;
  std::set<std::string> warned_;
};

}  // namespace judge::cluster
