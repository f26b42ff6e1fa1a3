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

/// How many processes the kernel has killed for want of memory since it started.
long killsForMemory();

/// What this machine lacks that our limits promise a program, found by trying: threads or disk.
std::optional<std::string> machineShortage();

/// The processor's model.
const std::string& processorName();

/// The Landlock ABI in use, 0 for none. JUDGE_LANDLOCK_ABI lowers it, to test what older kernels give.
int landlockAbi();

}  // namespace judge::sandbox
