#pragma once

#include <sys/resource.h>
#include <sys/types.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace judge::sandbox {

/// The program and all that it started. None of them outlives this object, unless it is spared.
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

  /// Makes these children of ours no part of the tree. The program may be among them.
  void spare(std::vector<pid_t> hosts);

  bool spares(std::int64_t process) const { return std::ranges::count(spared_, process) > 0; }

  pid_t program() const { return program_; }

  /// Whether a process or a thread is part of the tree.
  bool holds(std::int64_t task) const;
  bool holdsGroup(std::int64_t group) const;

  /// The folder in /proc of each of its threads.
  std::vector<std::string> tasks() const;

  /// What the whole tree uses now.
  Sample sample();

  /// Kills whatever still runs, and waits for all of it.
  Totals end();

  /// By this process and all that it has waited for.
  static std::int64_t bytesWritten();

 private:
  std::vector<std::string> ownChildren() const;
  std::vector<pid_t> descendants() const;
  void killDescendants() const;
  pid_t reapAny(int& status, rusage& usage) const;
  void addProcess(const std::string& pid, Sample& sample);
  void hangUpOrphanedJobs(const std::vector<std::string>& children);

  bool mayFork_;
  pid_t program_ = 0;
  std::vector<pid_t> spared_;
  std::map<std::string, double> waitedMsByTask_;
  std::set<std::string> seenChildren_;
};

}  // namespace judge::sandbox
