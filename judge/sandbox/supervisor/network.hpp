#pragma once

#include "base/unique_fd.hpp"

namespace judge::sandbox {

/// Gives each run a loopback network and IPC objects of its own, so that no port, counter or segment of one
/// run is there for the next.
class Network {
 public:
  /// Before the machine's /proc is out of sight.
  Network();

  /// Moves this process, and so its next program, into new namespaces.
  void renew() const;

 private:
  UniqueFd settings_;
};

}  // namespace judge::sandbox
