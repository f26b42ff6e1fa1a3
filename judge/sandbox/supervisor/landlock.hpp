#pragma once

#include "base/unique_fd.hpp"
#include "sandbox/protocol.hpp"

namespace judge::sandbox {

/// The Landlock rules of one run.
UniqueFd makeLandlockRules(const Setup& setup);

/// Binds the calling process to them, and lets it read its own folder in /proc. Allocates nothing.
bool applyLandlockRules(int rules);

}  // namespace judge::sandbox
