#pragma once

#include <functional>
#include <list>

namespace judge::inline base {

/// Makes SIGINT, SIGTERM and SIGHUP run the OnInterrupt actions, newest first, and then end the process by
/// that signal. Call it before any thread starts.
void handleInterrupts();

/// Blocks for good once an interrupt is being handled, so that what its clean-up breaks is never reported
/// as a result.
void stopIfInterrupted();

/// While it lives, `action` runs on an interrupt, on a thread of its own.
class OnInterrupt {
 public:
  explicit OnInterrupt(std::function<void()> action);
  OnInterrupt(const OnInterrupt&) = delete;
  OnInterrupt& operator=(const OnInterrupt&) = delete;
  ~OnInterrupt();

 private:
  std::list<std::function<void()>>::iterator entry_;
};

}  // namespace judge::inline base
