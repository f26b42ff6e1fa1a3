#include "job/warm_pool.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace judge::job {

std::unique_ptr<WarmWorker> WarmPool::takeIdle(const WarmJob& warm) {
  const bool isOwn = warm.start.way == WarmStart::Way::OwnProcess;
  auto found = std::ranges::find(idle_, warm.programKey, &WarmWorker::programKey);
  // A program that comes back takes turns with another, as the builds for visible and secret tests do. Each
  // then gets a worker.
  if (found == idle_.end() && displaced_.remove(warm.programKey) == 0) {
    found = std::ranges::find_if(idle_, [&](const auto& worker) {
      const bool servesNoOther =
          worker->hostKey().empty() || (isOwn && worker->hostKey() == worker->programKey());
      return worker->kind() == warm.kind && (worker->hostKey() == warm.hostKey || servesNoOther);
    });
    if (found != idle_.end() && !(*found)->programKey().empty())
      displaced_.push_front((*found)->programKey());
    if (displaced_.size() > 4 * mostBusy_) displaced_.pop_back();
  }
  if (found == idle_.end()) return nullptr;
  std::unique_ptr<WarmWorker> worker = std::move(*found);
  idle_.erase(found);
  return worker;
}

void WarmPool::withWorker(const WarmJob& warm, const Use& use) {
  std::unique_lock lock(mutex_);
  // While a JVM gets through its tests quickly, waiting for it is cheaper than starting a second.
  constexpr std::chrono::milliseconds kPatience{150};
  while (warm.start.way == WarmStart::Way::OwnProcess && busy_.contains(warm.programKey) &&
         std::ranges::count(idle_, warm.programKey, &WarmWorker::programKey) == 0 &&
         freed_.wait_for(lock, kPatience) == std::cv_status::no_timeout) {
  }
  if (givenUp_.contains(warm.hostKey) || givenUp_.contains(warm.programKey)) return;
  const auto entry = busy_.insert(warm.programKey);
  mostBusy_ = std::max(mostBusy_, busy_.size());
  std::unique_ptr<WarmWorker> worker = takeIdle(warm);
  lock.unlock();

  const std::string* failed = nullptr;
  const auto finish = [&](WarmPool*) {
    lock.lock();
    busy_.erase(entry);
    if (failed != nullptr) givenUp_.insert(*failed);
    freed_.notify_all();
  };
  {
    const std::unique_ptr<WarmPool, decltype(finish)> turn(this, finish);
    try {
      if (!worker || !worker->isUsable())
        worker = std::make_unique<WarmWorker>(isolation_, warm.kind, hidden_);
      if (!worker->prepare(warm)) {
        failed = &warm.hostKey;
      } else if (!use(*worker)) {
        failed = &warm.programKey;
      }
    } catch (const JudgeError&) {
      worker.reset();  // A fresh process meets the same fault, if it lasts, and reports it.
    }
  }
  if (worker) idle_.push_back(std::move(worker));
  if (idle_.size() <= 4 * mostBusy_ + 4) return;
  worker = std::move(idle_.front());
  idle_.pop_front();
  lock.unlock();
}

std::optional<Outcome> WarmPool::run(const WarmJob& warm) {
  std::optional<Outcome> outcome;
  withWorker(warm, [&](WarmWorker& worker) {
    outcome = worker.run(warm);
    return outcome || !warm.job.hasSiblings || warm.start.way == WarmStart::Way::SharedProcess;
  });
  return outcome;
}

void WarmPool::prepare(const WarmJob& warm) {
  withWorker(warm, [](WarmWorker&) { return true; });
}

}  // namespace judge::job
