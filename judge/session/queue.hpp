#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <stop_token>
#include <string>

namespace judge::session {

/// Work that waits for a core. Owners take turns, and each has one task running at most, so that nobody can
/// keep the others waiting. Thread-safe.
class Queue {
 public:
  /// Tasks start in the order of their tickets.
  struct Ticket {
    int rank = 0;
    std::uint64_t turn = 0;
    std::uint64_t number = 0;

    auto operator<=>(const Ticket&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm.
  };

  /// The rank of tasks that start only while no other waits or runs.
  static constexpr int kBackground = 100;

  /// A task starts only when none of a lower `rank` can.
  Ticket add(std::function<void()> task, const std::string& owner, int rank = 0);
  /// False if it has started already.
  bool cancel(const Ticket& ticket);
  /// How many tasks start before it; none once it has started.
  std::optional<std::size_t> placeOf(const Ticket& ticket) const;

  /// Runs tasks on this thread as they come, until `stop`: those from kBackground on, or all the others.
  void serve(const std::stop_token& stop, bool isBackground = false);

 private:
  struct Task {
    std::function<void()> run;
    std::string owner;
  };
  using Tasks = std::map<Ticket, Task>;

  Tasks::iterator next(bool isBackground);

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  Tasks waiting_;
  std::multiset<std::string> running_;  ///< Their owners, but for those in the background.
  std::map<int, std::uint64_t> turnByRank_;
  std::map<std::pair<int, std::string>, std::uint64_t> nextTurns_;
  std::uint64_t count_ = 0;
};

}  // namespace judge::session
