#pragma once

#include <linux/seccomp.h>

#include <optional>

#include "sandbox/supervisor/supervisor.hpp"

namespace judge::sandbox {

/// What becomes of a system call that waits for the supervisor.
struct Answer {
  enum Kind {
    Result,   ///< It returns `value`, which is negative for an error.
    Refusal,  ///< The same, and the run's result may name it.
    Proceed,  ///< The kernel makes the call.
    Later     ///< Another process of ours answers.
  };

  /// From a call that we made in its place.
  static Answer of(long result) { return {Result, result < 0 ? -errno : result}; }
  static Answer error(int number) { return {Result, -number}; }
  static Answer refusal(int number = EPERM) { return {Refusal, -number}; }
  static Answer proceed() { return {Proceed}; }

  Kind kind;
  long value = 0;
};

bool readMemory(pid_t task, __u64 address, void* ours, std::size_t size);

/// A system call that the filter has passed to the supervisor. Its task waits until we reply, but other
/// threads can change its memory and its descriptors meanwhile.
class Call {
 public:
  /// Nothing if the caller has given up.
  static std::optional<Call> receive(int listener);
  /// Whether this machine lets us answer a child's calls, and read the memory that holds their paths.
  static bool canAnswerChildren();

  int number() const { return asked_.data.nr; }
  pid_t task() const { return static_cast<pid_t>(asked_.pid); }
  __u64 operator[](int index) const { return asked_.data.args[index]; }
  /// An argument of type int, of which the kernel reads only the low half.
  int integer(int index) const { return static_cast<int>(asked_.data.args[index]); }

  /// A file in the caller's folder of /proc.
  std::string procPath(const std::string& name) const;
  /// What a descriptor of the caller's, or AT_FDCWD, stands for, as a path that we can open.
  std::string descriptorPath(int fd) const;

  std::optional<std::string> textAt(__u64 address) const;
  bool read(__u64 address, void* ours, std::size_t size) const;
  bool write(__u64 address, void* ours, std::size_t size) const;
  /// Gives the caller a copy of `fd`, or the error that left us without one.
  Answer give(const UniqueFd& fd, bool closesOnExec) const;
  /// The same in the place of its descriptor `number`.
  bool giveAs(int fd, int number, bool closesOnExec) const;

  /// False if the caller has given up.
  bool reply(const Answer& answer) const;

 private:
  int listener_ = -1;
  seccomp_notif asked_{};
};

}  // namespace judge::sandbox
