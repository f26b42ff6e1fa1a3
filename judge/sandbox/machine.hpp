#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace judge::sandbox {

/// Memory and swap. The kernel refuses any one allocation that is larger.
std::int64_t machineMemoryBytes();

/// The most stack that we may give a program: the hard limit that the judge was started under, unless it is
/// privileged enough to lift that now.
std::int64_t stackCeilingBytes();

/// The most that a program can reserve, if the judge was started under such a limit.
std::optional<std::uint64_t> addressCeilingBytes();

/// The limit on processes that the judge was started under, or 4096 if that is less.
std::uint64_t taskCeiling();

/// How many processes the kernel has killed for want of memory since it started.
long killsForMemory();

/// The processor's model.
const std::string& processorName();

/// The Landlock ABI in use, 0 for none. JUDGE_LANDLOCK_ABI lowers it, to test what older kernels give.
int landlockAbi();

}  // namespace judge::sandbox
