#pragma once

#include <string>

#include "sandbox/limits.hpp"

namespace judge::sandbox {

/// A seccomp program that allows what ordinary programs need and fails every other call. Compilers and a
/// package's programs (`isTool`) get a little more than submissions. It holds the placeholders of
/// protocol.hpp.
std::string syscallFilter(Isolation isolation, bool isTool, bool mayFork);

}  // namespace judge::sandbox
