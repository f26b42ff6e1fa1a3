#pragma once

#include <linux/seccomp.h>

#include <optional>

#include "sandbox/supervisor/supervisor.hpp"

namespace judge::sandbox {

/// Answers the system calls that a program's filter passes to the supervisor.
///
/// Under either isolation it notes a fatal signal that the program sends to itself. Under Landlock it also
/// stands in for a private file system, which Landlock cannot give: names under /tmp and /dev/shm lead to a
/// folder of the run's own, and `stat` finds only what the program may read.
class Broker {
 public:
  Broker(const Setup& setup, int temporaryFolder) : setup_(setup), temporary_(temporaryFolder) {}

  /// Whether this machine lets us read a child's memory, which holds the paths in its calls.
  static bool canReadChildren();

  /// Answers the call that waits on `listener`.
  void answer(int listener);
  bool sawOwnSignal() const { return sawOwnSignal_; }

 private:
  struct Call;

  /// The call's result or a negative error. Nothing leaves the call to the kernel, and so to Landlock.
  std::optional<long> perform(const Call& call, int listener) const;
  long inspect(const Call& call, int found) const;
  /// The path's name in the temporary folder, if it leads there.
  std::optional<std::string> temporaryName(const std::string& path) const;
  /// Whether the program may read `path` or something under it.
  bool leadsToReadable(const std::string& path) const;
  UniqueFd findVisible(const Call& call, std::string path) const;

  const Setup& setup_;
  int temporary_;
  bool sawOwnSignal_ = false;
};

}  // namespace judge::sandbox
