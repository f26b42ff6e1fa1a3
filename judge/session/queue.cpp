#include "session/queue.hpp"

#include <algorithm>

namespace judge::session {

Queue::Ticket Queue::add(std::function<void()> task, const std::string& owner, int rank) {
  const std::lock_guard lock(mutex_);
  std::uint64_t& next = nextTurns_[{rank, owner}];
  next = std::max(next, turnByRank_[rank]);
  const Ticket ticket{rank, next++, count_++};
  waiting_.emplace(ticket, Task{std::move(task), owner});
  changed_.notify_all();
  return ticket;
}

bool Queue::cancel(const Ticket& ticket) {
  const std::lock_guard lock(mutex_);
  return waiting_.erase(ticket) > 0;
}

std::optional<std::size_t> Queue::placeOf(const Ticket& ticket) const {
  const std::lock_guard lock(mutex_);
  const auto found = waiting_.find(ticket);
  if (found == waiting_.end()) return std::nullopt;
  return std::distance(waiting_.begin(), found);
}

Queue::Tasks::iterator Queue::next(bool isBackground) {
  const auto background = waiting_.lower_bound({kBackground});
  if (isBackground) return background == waiting_.begin() && running_.empty() ? background : waiting_.end();
  const auto found = std::find_if(waiting_.begin(), background,
                                  [&](const auto& each) { return !running_.contains(each.second.owner); });
  return found == background ? waiting_.end() : found;
}

void Queue::serve(const std::stop_token& stop, bool isBackground) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return next(isBackground) != waiting_.end(); }) &&
         !stop.stop_requested()) {
    const auto task = waiting_.extract(next(isBackground));
    std::uint64_t& turn = turnByRank_[task.key().rank];
    turn = std::max(turn, task.key().turn);
    const auto owner = isBackground ? running_.end() : running_.insert(task.mapped().owner);
    lock.unlock();
    task.mapped().run();
    lock.lock();
    if (!isBackground) running_.erase(owner);
    changed_.notify_all();
  }
}

}  // namespace judge::session
