#pragma once

#include <string_view>

#include "sandbox/supervisor/supervisor.hpp"

namespace judge::sandbox {

/// Collects a program's stdout and stderr through pipes. With a file, a full disk would fail the program's
/// writes and look like its own fault.
class Capture {
 public:
  Capture(int boxFolder, std::int64_t limitBytes);

  /// The program's ends, to close once it has them.
  UniqueFd outputEnd;
  UniqueFd errorEnd;

  /// Takes the output from a terminal, and not from its own pipe.
  void readFrom(UniqueFd terminal) { outputPipe_ = std::move(terminal); }

  /// -1 once the stream has ended.
  int outputPipe() const { return outputPipe_.get(); }
  int errorPipe() const { return errorPipe_.get(); }

  /// Takes what is waiting, up to about a pipe's worth of each stream, and returns its size.
  std::int64_t drain();
  std::int64_t totalBytes() const { return totalBytes_; }
  bool isOverLimit() const { return totalBytes_ > limitBytes_; }
  void moveInto(Report& report);

 private:
  std::int64_t drainPipe(UniqueFd& pipe, void (Capture::*keep)(std::string_view));
  void keepOutput(std::string_view bytes);
  void keepErrors(std::string_view bytes);
  void appendToFile(std::string_view bytes);

  int boxFolder_;
  std::int64_t limitBytes_;
  std::int64_t totalBytes_ = 0;
  UniqueFd outputPipe_;
  UniqueFd errorPipe_;
  UniqueFd outputFile_;
  std::string output_;
  std::string errorStart_;
  std::string errorTail_;
  bool errorsCut_ = false;
};

}  // namespace judge::sandbox
