#pragma once

#include <algorithm>
#include <mutex>
#include <string>

namespace judge::session {

/// How a front end hears of the work under way. Any thread may call it. This one ignores all that it hears.
class Status {
 public:
  virtual ~Status() = default;

  virtual void warn(const std::string& /*text*/) {}
  virtual void note(const std::string& /*text*/) {}
  /// `done` of the `total` steps of a stage are over. A stage that is left early reports all of them.
  virtual void progress(const std::string& /*stage*/, std::size_t /*done*/, std::size_t /*total*/) {}
};

/// Counts the steps of one stage for a Status. Thread-safe.
class Stage {
 public:
  Stage(Status& status, std::string name, std::size_t total)
      : status_(status), name_(std::move(name)), total_(total) {
    advance(0);
  }
  ~Stage() {
    if (done_ < total_) advance(total_);
  }

  void advance(std::size_t steps = 1) {
    const std::lock_guard lock(mutex_);
    done_ = std::min(done_ + steps, total_);
    status_.progress(name_, done_, total_);
  }

 private:
  Status& status_;
  std::string name_;
  std::size_t total_;
  std::size_t done_ = 0;
  std::mutex mutex_;
};

}  // namespace judge::session
