#pragma once

#include <sys/types.h>

#include <array>

#include "sandbox/protocol.hpp"

namespace judge::sandbox {

/// Starts the program, confined, as the leader of a new process group, with `streams` as its stdin, stdout
/// and stderr. A failure before it runs is thrown, so it is never taken for the program's crash.
pid_t launch(const Setup& setup, const Request& request, const std::array<int, 3>& streams);

}  // namespace judge::sandbox
