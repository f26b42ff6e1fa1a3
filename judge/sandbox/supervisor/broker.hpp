#pragma once

#include <map>

#include "sandbox/supervisor/file_broker.hpp"
#include "sandbox/supervisor/process_tree.hpp"
#include "sandbox/supervisor/shared_memory.hpp"

namespace judge::sandbox {

/// Answers the system calls that a program's filter passes to the supervisor: those that may reach outside
/// the run, depending on more than the filter can see, and those that are refused, so that we can name them.
class Broker {
 public:
  Broker(const Setup& setup, const OwnFolders& own, const ProcessTree& tree, SharedMemory& shared);

  void answer(const Call& call);

  /// Whether the run sent SIGKILL or SIGTERM to its first process.
  bool sawOwnSignal() const { return sawOwnSignal_; }
  /// The number of the last call that was refused, or -1.
  int refusedCall() const { return refusedCall_; }

 private:
  Answer decide(const Call& call);
  Answer signal(const Call& call, int number);
  Answer lock(const Call& call) const;
  /// Whether a runtime makes this call by itself, and does without it.
  bool isProbe(const Call& call);

  const Setup& setup_;
  const OwnFolders& own_;
  const ProcessTree& tree_;
  SharedMemory& shared_;
  std::optional<FileBroker> files_;
  std::map<pid_t, int> javaSocketsByTask_;
  bool sawOwnSignal_ = false;
  int refusedCall_ = -1;
};

}  // namespace judge::sandbox
