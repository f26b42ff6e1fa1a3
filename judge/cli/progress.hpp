#pragma once

#include <chrono>
#include <mutex>
#include <string>

namespace judge::cli {

/// A progress bar on stderr, if that is a terminal. It leaves no trace. Thread-safe.
class Progress {
 public:
  Progress(std::string label, std::size_t total, bool quiet);
  ~Progress();

  void advance(std::size_t steps = 1);

 private:
  std::string label_;
  std::size_t total_;
  bool shown_;
  std::size_t done_ = 0;
  std::chrono::steady_clock::time_point drawnAt_;
  std::mutex mutex_;
};

}  // namespace judge::cli
