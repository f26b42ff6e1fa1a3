#pragma once

#include <algorithm>
#include <chrono>
#include <map>
#include <mutex>

namespace judge::serve {

/// Lets each caller do something `burst` times at once, and then `perSecond`. Thread-safe.
class RateLimit {
 public:
  RateLimit(double burst, double perSecond) : burst_(burst), perSecond_(perSecond) {}

  bool allows(std::int64_t caller) {
    const std::lock_guard lock(mutex_);
    const auto now = std::chrono::steady_clock::now();
    auto& [used, at] = uses_[caller];
    used = std::max(0.0, used - std::chrono::duration<double>(now - at).count() * perSecond_);
    at = now;
    if (used + 1 > burst_) return false;
    ++used;
    return true;
  }

 private:
  double burst_;
  double perSecond_;
  std::map<std::int64_t, std::pair<double, std::chrono::steady_clock::time_point>> uses_;
  std::mutex mutex_;
};

}  // namespace judge::serve
