#pragma once

#include <optional>

#include "sandbox/supervisor/supervisor.hpp"

namespace judge::sandbox {

/// A pseudo-terminal for a program's three streams. It echoes nothing and changes no line end, so what comes
/// out of it is what the program printed.
class Terminal {
 public:
  Terminal();

  int programEnd() const { return slave_.get(); }
  /// Reading it never blocks.
  UniqueFd outputEnd() const;

  /// Whether all that was typed has been read, one of `tasks` waits for more, and none has work to do. The
  /// kernel shows in /proc which call each task is in, so this does not depend on the machine's speed.
  bool isBeingRead(const std::vector<std::string>& tasks, double nowMs);
  bool isRaw() const;
  void type(const std::string& bytes);

 private:
  enum class Wait { Other, ForInput, ForInputOrTimer };

  Wait waitOf(const std::string& task) const;
  bool isOurs(const std::string& task, std::int64_t fd) const;
  bool isInPoll(const std::string& task, std::uint64_t address, std::uint64_t count) const;
  bool isInSelect(const std::string& task, std::uint64_t count, std::uint64_t address) const;
  bool isInEpoll(const std::string& task, int epoll) const;

  UniqueFd master_;
  UniqueFd slave_;
  dev_t device_ = 0;
  std::optional<double> idleSinceMs_;
};

}  // namespace judge::sandbox
