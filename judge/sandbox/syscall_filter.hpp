#pragma once

#include <string>

#include "sandbox/protocol.hpp"

namespace judge::sandbox {

/// A seccomp program that allows what stays inside a run, and leaves every other call to the supervisor.
/// Compilers and a package's programs (`isTool`) get a little more than submissions. It holds the
/// placeholders of protocol.hpp.
std::string syscallFilter(const Setup& setup, bool isTool);

/// Names a refused call, and says what would allow it.
Refusal refusalOf(int call, Isolation isolation, bool isTool, bool mayFork);

}  // namespace judge::sandbox
