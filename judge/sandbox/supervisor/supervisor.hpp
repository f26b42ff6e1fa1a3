#pragma once

#include <sys/types.h>

#include <array>
#include <cerrno>
#include <string>
#include <system_error>

#include "base/unique_fd.hpp"
#include "sandbox/protocol.hpp"

namespace judge::sandbox {

/// Passes on a system call's result, or throws with what was being done.
inline int check(long result, const std::string& doing) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), "cannot " + doing);
  return static_cast<int>(result);
}

/// Returns in a new process that is PID 1 of fresh namespaces, under a root that holds only what `setup`
/// names. The calling process waits for it and never returns.
void enterNamespaces(const Setup& setup);

/// Starts the program, confined, as the leader of a new process group, with `streams` as its stdin, stdout
/// and stderr. A failure before it runs is thrown, so it is never taken for the program's crash.
pid_t launch(const Setup& setup, const Request& request, const std::array<int, 3>& streams);

/// Runs one program to its end or to a limit. Anything to read on `judgeSocket` cancels it.
Report runAndWatch(const Setup& setup, const Request& request, std::vector<UniqueFd> streams, int judgeSocket,
                   int boxFolder);

}  // namespace judge::sandbox
