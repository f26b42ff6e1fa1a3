#pragma once

#include <sys/types.h>

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace judge::sandbox {

/// The program and all that it started. None of them outlives this object.
class ProcessTree {
 public:
  struct Sample {
    double cpuMs = 0;
    double waitedMs = 0;  ///< For a core, since the start.
    std::int64_t privateKib = 0;
    std::int64_t filesKib = 0;           ///< The most that one process has mapped: its children map the same.
    std::int64_t sharedKib = 0;          ///< Likewise.
    std::vector<std::string> processes;  ///< For each, a folder in /proc that shows its memory.
    int tasks = 0;
    bool waitsForDisk = false;
  };

  struct Totals {
    int status = 0;  ///< The program's, as from wait.
    double cpuMs = 0;
    std::int64_t largestPeakKib = 0;
  };

  explicit ProcessTree(bool mayFork) : mayFork_(mayFork) {}
  ProcessTree(const ProcessTree&) = delete;
  ProcessTree& operator=(const ProcessTree&) = delete;
  ~ProcessTree() { end(); }

  void adopt(pid_t program) { program_ = program; }

  pid_t program() const { return program_; }

  /// Whether a process or a thread is part of the tree.
  static bool holds(std::int64_t task);
  static bool holdsGroup(std::int64_t group);

  /// What the whole tree uses now.
  Sample sample();

  /// Kills whatever still runs, and waits for all of it.
  Totals end();

  /// By this process and all that it has waited for.
  static std::int64_t bytesWritten();

 private:
  void addProcess(const std::string& pid, Sample& sample);
  void hangUpOrphanedJobs(const std::vector<std::string>& children);

  bool mayFork_;
  pid_t program_ = 0;
  std::map<std::string, double> waitedMsByTask_;
  std::set<std::string> seenChildren_;
};

}  // namespace judge::sandbox
