#pragma once

#include <chrono>
#include <mutex>

#include "session/status.hpp"

namespace judge::cli {

/// Shows the work under way on stderr. A terminal also gets a progress bar, which leaves no trace.
class Console : public session::Status {
 public:
  void warn(const std::string& text) override;
  void note(const std::string& text) override;
  void progress(const std::string& stage, std::size_t done, std::size_t total) override;

  bool quiet = false;

 private:
  void printLine(const std::string& text);
  void drawBar(const std::string& bar);

  std::string bar_;
  std::chrono::steady_clock::time_point drawnAt_;
  std::mutex mutex_;
};

}  // namespace judge::cli
