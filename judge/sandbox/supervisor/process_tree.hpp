#pragma once

#include <sys/types.h>

#include <cstdint>
#include <map>
#include <string>

namespace judge::sandbox {

/// The program and all that it started. None of them outlives this object.
class ProcessTree {
 public:
  struct Sample {
    double cpuMs = 0;
    double waitedMs = 0;  ///< For a core, since the start.
    std::int64_t memoryKib = 0;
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

  /// What the whole tree uses now.
  Sample sample();

  /// Kills whatever still runs, and waits for all of it.
  Totals end();

  /// By this process and all that it has waited for.
  static std::int64_t bytesWritten();

 private:
  void addProcess(const std::string& pid, Sample& sample);

  bool mayFork_;
  pid_t program_ = 0;
  std::map<std::string, double> waitedMsByTask_;
};

}  // namespace judge::sandbox
