#include "session/queue.hpp"

namespace judge::session {

Queue::Ticket Queue::add(std::function<void()> task, const std::string& owner, int rank) {
  const std::lock_guard lock(mutex_);
  std::uint64_t& next = nextTurns_[{rank, owner}];
  next = std::max(next, turnByRank_[rank]);
  const Ticket ticket{rank, next++, count_++};
  waiting_.emplace(ticket, std::move(task));
  added_.notify_one();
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

void Queue::runNext(std::unique_lock<std::mutex> lock) {
  if (waiting_.empty()) return;
  const auto next = waiting_.extract(waiting_.begin());
  turnByRank_[next.key().rank] = next.key().turn;
  lock.unlock();
  next.mapped()();
}

void Queue::drain(ThreadPool& pool, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const std::size_t count = waiting_.size();
  lock.unlock();
  pool.forEach(count, [&](std::size_t) {
    if (!stop.stop_requested()) runNext(std::unique_lock(mutex_));
  });
}

void Queue::serve(const std::stop_token& stop) {
  for (;;) {
    std::unique_lock lock(mutex_);
    added_.wait(lock, stop, [&] { return !waiting_.empty(); });
    if (stop.stop_requested()) return;
    runNext(std::move(lock));
  }
}

}  // namespace judge::session
