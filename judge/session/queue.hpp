#pragma once

#include <condition_variable>
#include <map>
#include <optional>
#include <stop_token>
#include <string>

#include "base/thread_pool.hpp"

namespace judge::session {

/// Work that waits for a core. Owners take turns, so that nobody can keep the others waiting. Thread-safe.
class Queue {
 public:
  /// Tasks start in the order of their tickets.
  struct Ticket {
    int rank = 0;
    std::uint64_t turn = 0;
    std::uint64_t number = 0;

    auto operator<=>(const Ticket&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm.
  };

  /// A task starts only when none of a lower `rank` waits.
  Ticket add(std::function<void()> task, const std::string& owner = "", int rank = 0);
  /// False if it has started already.
  bool cancel(const Ticket& ticket);
  /// How many tasks start before it; none once it has started.
  std::optional<std::size_t> placeOf(const Ticket& ticket) const;

  /// Runs the tasks that wait now, or as many as start before `stop`. It throws what a task throws.
  void drain(ThreadPool& pool, const std::stop_token& stop);
  /// Runs tasks on this thread as they come, until `stop`.
  void serve(const std::stop_token& stop);

 private:
  void runNext(std::unique_lock<std::mutex> lock);

  mutable std::mutex mutex_;
  std::condition_variable_any added_;
  std::map<Ticket, std::function<void()>> waiting_;
  std::map<int, std::uint64_t> turnByRank_;
  std::map<std::pair<int, std::string>, std::uint64_t> nextTurns_;
  std::uint64_t count_ = 0;
};

}  // namespace judge::session
