#include "cli/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

namespace judge::cli {

Progress::Progress(std::string label, std::size_t total, bool quiet)
    : label_(std::move(label)), total_(total), shown_(!quiet && total > 0 && isatty(STDERR_FILENO) != 0) {
  advance(0);
}

Progress::~Progress() {
  if (shown_) std::fputs("\r\x1b[K", stderr);
}

void Progress::advance(std::size_t steps) {
  constexpr std::size_t kBarWidth = 30;
  const std::lock_guard lock(mutex_);
  done_ = std::min(done_ + steps, total_);
  const auto now = std::chrono::steady_clock::now();
  if (!shown_ || (now - drawnAt_ < std::chrono::milliseconds(50) && done_ < total_)) return;
  drawnAt_ = now;
  const std::string bar(done_ * kBarWidth / total_, '#');
  std::fputs(fmt::format("\r{} [{:.<{}}] {}/{}", label_, bar, kBarWidth, done_, total_).c_str(), stderr);
}

}  // namespace judge::cli
