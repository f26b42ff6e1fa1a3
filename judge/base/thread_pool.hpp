#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <thread>
#include <vector>

namespace judge::inline base {

/// The cores that this process may run on.
int availableCores();

/// Runs loops on a fixed number of threads, the caller's included.
class ThreadPool {
 public:
  explicit ThreadPool(int threads);
  ~ThreadPool();

  int size() const { return static_cast<int>(threads_.size()) + 1; }

  /// Calls `body(0)` to `body(count - 1)`, starting them in order, and returns when all have ended. Loops
  /// may nest: a free thread joins the oldest loop with work left. After an exception no more calls start,
  /// and the exception of the lowest index is thrown.
  void forEach(std::size_t count, const std::function<void(std::size_t)>& body);

 private:
  struct Loop;

  /// Runs one call of `within` or of a loop nested in it; of any loop if it is null.
  bool runOne(std::unique_lock<std::mutex>& lock, const Loop* within);

  static thread_local const Loop* current;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Loop*> loops_;
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace judge::inline base
