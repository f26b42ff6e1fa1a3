#pragma once

#include <vector>

#include "sandbox/supervisor/call.hpp"

namespace judge::sandbox {

class OwnFolders;

/// The processes that stay between runs, each inside a call of host_calls.hpp. Each but the first is a child
/// of the one before, and the last starts the next run.
class Hosts {
 public:
  /// A run's stdin, and what its stdout and stderr lead to.
  using Streams = std::array<int, 3>;

  explicit Hosts(const OwnFolders& own) : own_(own) {}
  Hosts(const Hosts&) = delete;
  Hosts& operator=(const Hosts&) = delete;
  ~Hosts() { keep(0); }

  int count() const { return static_cast<int>(hosts_.size()); }
  std::vector<pid_t> processes() const;
  /// Ends all but the first few.
  void keep(int count);

  /// One filter holds for a host and all its children, and so does its listener.
  int listener() const { return listener_.get(); }
  void listenOn(UniqueFd listener) { listener_ = std::move(listener); }

  /// Whether the caller offers to wait for further runs.
  static bool isOffer(const Call& call);
  /// Takes `program` up on it, unless a later run could tell that it did not start afresh.
  bool accept(const Call& offer, pid_t program, const Streams& streams, bool isShared);

  /// Has the last host start a run with these streams, and returns the run's process. That is the host
  /// itself, which is then none until it is accepted again, or its child. Nothing if the host is lost.
  std::optional<pid_t> start(const Request& request, const Streams& streams);

  /// Returns once the judge speaks. No limit is watched between runs, so meanwhile a host that has run a
  /// student's code is ended if it grows, or after some seconds.
  void watchUntilReadable(int judgeSocket);

 private:
  /// A descriptor that stands for one of the streams.
  struct Slot {
    int fd;
    int stream;
    bool closesOnExec;
  };

  struct Host {
    pid_t process;
    Call waiting;
    bool isShared;
    std::vector<Slot> slots;
    std::int64_t residentKib;
  };

  static std::optional<std::vector<Slot>> slotsOf(pid_t process, const Streams& streams);
  bool holdsLittle(pid_t process) const;
  std::optional<Call> awaitChild(Host& host) const;

  const OwnFolders& own_;
  std::vector<Host> hosts_;
  UniqueFd listener_;
};

}  // namespace judge::sandbox
