#pragma once

#include <compare>
#include <map>
#include <mutex>
#include <set>

#include "base/files.hpp"
#include "base/interrupt.hpp"

namespace judge::cluster {

struct JobArray {
  std::string id;
  std::string cluster;  ///< Empty for the default one.

  auto operator<=>(const JobArray&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm.
};

struct SlurmTask {
  std::string state = "no longer known";  ///< Else Slurm's word, such as RUNNING.
  std::string reason;                     ///< Why it is pending.
  bool hasEnded = true;
};

/// Slurm, through sbatch, squeue and scancel. A command that fails is an OperatorError with its message.
/// Whatever still runs is cancelled when this goes, and on an interrupt.
class Slurm {
 public:
  /// `jobName` must be unique. `options` are the operator's, for sbatch.
  Slurm(std::string jobName, std::vector<std::string> options);
  ~Slurm() { cancelAll(); }

  /// Runs `script`, a path and its arguments, in the working folder once for each of `indexes`. Task I
  /// appends its output to I.log in `logFolder`.
  JobArray submit(const std::vector<int>& indexes, const std::vector<std::string>& script,
                  const fs::path& logFolder);

  /// For when every task has done its work: those that are still exiting are not cancelled.
  void release();

  /// By index. One that Slurm has forgotten is left out.
  static std::map<int, SlurmTask> tasksOf(const JobArray& array);

 private:
  void cancelAll();

  std::string jobName_;
  std::vector<std::string> options_;
  std::set<JobArray> submitted_;
  bool mayHaveUnknownJob_ = false;
  bool cancelled_ = false;
  std::mutex mutex_;
  OnInterrupt onInterrupt_{[this] { cancelAll(); }};
};

/// Ascending indexes as sbatch takes them: "1-3,7".
std::string arrayRanges(const std::vector<int>& indexes);

/// Reads what squeue prints for the format "%K %T %r".
std::map<int, SlurmTask> parseQueue(std::string_view text);

}  // namespace judge::cluster
