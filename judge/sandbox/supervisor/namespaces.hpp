#pragma once

#include "sandbox/protocol.hpp"

namespace judge::sandbox {

/// Returns in a new process that is PID 1 of fresh namespaces, under a root that holds only what `setup`
/// names. The calling process waits for it and never returns.
void enterNamespaces(const Setup& setup);

}  // namespace judge::sandbox
