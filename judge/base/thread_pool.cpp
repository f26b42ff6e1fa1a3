#include "base/thread_pool.hpp"

#include <sched.h>

#include <algorithm>
#include <map>
#include <utility>

namespace judge::inline base {

struct ThreadPool::Loop {
  const std::function<void(std::size_t)>& body;
  const Loop* parent;
  std::size_t count;
  std::size_t next = 0;
  std::size_t running = 0;
  std::map<std::size_t, std::exception_ptr> errors;

  bool hasWork() const { return next < count && errors.empty(); }
  bool isIn(const Loop* outer) const { return this == outer || (parent != nullptr && parent->isIn(outer)); }
};

thread_local const ThreadPool::Loop* ThreadPool::current = nullptr;

int availableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

ThreadPool::ThreadPool(int threads) {
  for (int i = 1; i < threads; ++i) {
    threads_.emplace_back([this] {
      std::unique_lock lock(mutex_);
      while (!stopping_) {
        if (!runOne(lock, nullptr)) changed_.wait(lock);
      }
    });
  }
}

ThreadPool::~ThreadPool() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void ThreadPool::forEach(std::size_t count, const std::function<void(std::size_t)>& body) {
  Loop loop{body, current, count};
  std::unique_lock lock(mutex_);
  const auto entry = loops_.insert(loops_.end(), &loop);
  changed_.notify_all();
  while (loop.hasWork() || loop.running > 0) {
    // Only our own work: another loop's call might wait for a result that this thread is making.
    if (!runOne(lock, &loop)) changed_.wait(lock);
  }
  loops_.erase(entry);
  if (!loop.errors.empty()) std::rethrow_exception(loop.errors.begin()->second);
}

bool ThreadPool::runOne(std::unique_lock<std::mutex>& lock, const Loop* within) {
  const auto found = std::find_if(loops_.begin(), loops_.end(), [&](const Loop* loop) {
    return loop->hasWork() && (within == nullptr || loop->isIn(within));
  });
  if (found == loops_.end()) return false;
  Loop& loop = **found;
  const std::size_t index = loop.next++;
  ++loop.running;
  lock.unlock();

  const Loop* outer = std::exchange(current, &loop);
  std::exception_ptr error;
  try {
    loop.body(index);
  } catch (...) {
    error = std::current_exception();
  }
  current = outer;

  lock.lock();
  if (error) loop.errors[index] = error;
  if (--loop.running == 0 && !loop.hasWork()) changed_.notify_all();
  return true;
}

}  // namespace judge::inline base
