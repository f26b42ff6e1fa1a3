#include "cli/console.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "base/text.hpp"
#include "report/console.hpp"

namespace judge::cli {

void Console::warn(const std::string& text) {
  printLine("warning: " + text);
}

void Console::note(const std::string& text) {
  if (!quiet) printLine(text);
}

void Console::progress(const std::string& stage, std::size_t done, std::size_t total) {
  constexpr std::size_t kBarWidth = 30;
  if (quiet || total == 0 || isatty(STDERR_FILENO) == 0) return;
  const std::lock_guard lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  if (!bar_.empty() && done < total && now - drawnAt_ < std::chrono::milliseconds(50)) return;
  drawnAt_ = now;
  drawBar(fmt::format("{} [{:.<{}}] {}/{}", stage, std::string(done * kBarWidth / total, '#'), kBarWidth,
                      done, total));
  if (done == total) drawBar("");
}

void Console::printLine(const std::string& text) {
  const std::lock_guard lock(mutex_);
  const std::string bar = bar_;
  drawBar("");
  report::printUntrusted(stderr, printable(text) + "\n");
  drawBar(bar);
}

void Console::drawBar(const std::string& bar) {
  if (bar != bar_) std::fputs(("\r\x1b[K" + bar).c_str(), stderr);
  bar_ = bar;
}

}  // namespace judge::cli
