#pragma once

#include "job/job.hpp"

namespace judge::job {

/// How to run a job without starting its runtime again. A host, which is a runtime that has started, runs it
/// in the sandbox. The outcome counts only if a fresh process would surely have given the same.
struct WarmStart {
  enum class Way {
    /// The host stops before it has seen any of the job, and forks. So it serves any student.
    Fork,
    /// Its child stops again once it has loaded the job's files, and forks for each input.
    ForkLoaded,
    /// The host holds the job's files, and runs them in its own process for each input.
    OwnProcess,
    /// The same for a compiler, which runs none of what it is given. So it serves any student.
    SharedProcess
  };

  Way way;
  Job host;                            ///< Runs until the host is ready.
  std::vector<std::string> arguments;  ///< For a host that does not fork.

  bool forks() const { return way == Way::Fork || way == Way::ForkLoaded; }
};

}  // namespace judge::job
