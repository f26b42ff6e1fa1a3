#pragma once

#include "base/unique_fd.hpp"
#include "sandbox/protocol.hpp"

namespace judge::sandbox {

/// Runs one program to its end or to a limit. Anything to read on `judgeSocket` cancels it.
Report runAndWatch(const Setup& setup, const Request& request, std::vector<UniqueFd> streams, int judgeSocket,
                   int boxFolder);

}  // namespace judge::sandbox
