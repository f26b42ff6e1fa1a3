#include "base/interrupt.hpp"

#include <csignal>
#include <cstdio>
#include <mutex>
#include <thread>

namespace judge::inline base {
namespace {

struct InterruptActions {
  std::recursive_mutex mutex;
  std::list<std::function<void()>> newestFirst;
};

InterruptActions& interruptActions() {
  static auto& actions = *new InterruptActions;  // Outlives every static that registers an action.
  return actions;
}

void awaitInterrupt(sigset_t signals) {
  int received = 0;
  sigwait(&signals, &received);
  interruptActions().mutex.lock();
  for (const auto& action : interruptActions().newestFirst) {
    try {
      action();
    } catch (const std::exception& error) {
      std::fprintf(stderr, "judge: %s\n", error.what());
    }
  }
  std::signal(received, SIG_DFL);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  std::raise(received);
}

}  // namespace

void handleInterrupts() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  struct sigaction hangUp {};
  sigaction(SIGHUP, nullptr, &hangUp);
  if (hangUp.sa_handler != SIG_IGN) sigaddset(&signals, SIGHUP);  // nohup ignores it.
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread(awaitInterrupt, signals).detach();
}

void stopIfInterrupted() {
  const std::lock_guard lock(interruptActions().mutex);
}

OnInterrupt::OnInterrupt(std::function<void()> action) {
  const std::lock_guard lock(interruptActions().mutex);
  interruptActions().newestFirst.push_front(std::move(action));
  entry_ = interruptActions().newestFirst.begin();
}

OnInterrupt::~OnInterrupt() {
  const std::lock_guard lock(interruptActions().mutex);
  interruptActions().newestFirst.erase(entry_);
}

}  // namespace judge::inline base
