#pragma once

#include <chrono>

#include "job/scratch_snapshot.hpp"
#include "job/worker.hpp"

namespace judge::job {

/// A job with its warm start, and the names by which workers tell what they hold.
struct WarmJob {
  WarmJob(const Job& plain, WarmStart how);

  const Job& job;
  WarmStart start;
  sandbox::SandboxKind kind;
  std::string hostKey;
  std::string programKey;  ///< The same for all inputs.
};

/// A worker that keeps hosts in its sandbox: one that has started a runtime, and perhaps a child of it that
/// has loaded a program. It ends whatever has seen one program before it places the files of the next.
class WarmWorker : public Worker {
 public:
  using Worker::Worker;

  const std::string& hostKey() const { return hostKey_; }
  /// Empty unless a host has seen a program.
  const std::string& programKey() const { return programKey_; }

  /// Starts the job's host, unless it is there. False if it cannot be had.
  bool prepare(const WarmJob& warm);
  /// Nothing if the job must be made in a fresh process.
  std::optional<Outcome> run(const WarmJob& warm);

 private:
  struct Step : Outcome {
    bool offered = false;
    bool lostHost = false;
  };

  Step step(const Job& job, bool mayStay, bool isShared);
  void keepHosts(int count);
  void noteHosts(int count);
  Step runForked(const WarmJob& warm);
  Step runInHost(const WarmJob& warm);

  int hosts_ = 0;
  std::string hostKey_;
  std::string programKey_;
  sandbox::Usage started_;  ///< What the first host used to start.
  double spentMs_ = 0;      ///< By a host that runs jobs in its own process, since it began.
  Outcome loaded_;          ///< What the second host used and wrote.
  std::chrono::steady_clock::time_point loadedAt_;
  ScratchSnapshot snapshot_;
};

}  // namespace judge::job
