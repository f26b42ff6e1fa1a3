#pragma once

#include <sched.h>

#include <cerrno>
#include <csignal>
#include <cstddef>

// A host is a runtime that has started, and waits inside a system call until its supervisor has a run for it.
// These are the calls that the library in host/ makes and supervisor/hosts.cpp answers.

namespace judge::sandbox {

/// A host that forks waits in `clone` with these flags. So its child is the supervisor's, like any program.
constexpr unsigned long kCheckpointFlags = CLONE_PARENT | CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID | SIGCHLD;
/// That call fails with this if the process is to be no host, and to carry on by itself.
constexpr int kCarryOn = ECANCELED;

/// `ioctl(-1, kAwaitRun, buffer, exitCode)` ends a run, and returns once the caller has the standard streams
/// of a new run. It gives the size of the run's arguments in `buffer`, where each ends with a NUL. A child of
/// a host starts with it, and a host that runs programs in its own process waits in it.
constexpr unsigned long kAwaitRun = 0x4a00;
constexpr std::size_t kHostArgumentBytes = 1 << 16;

/// A process that has the library preloaded stops when it looks at the path in the first variable, as many
/// times as the second says.
constexpr const char* kCheckpointVariable = "JUDGE_CHECKPOINT";
constexpr const char* kCheckpointCountVariable = "JUDGE_CHECKPOINT_COUNT";
/// It first reserves as many bytes of addresses as this says, which moves all its later mappings.
constexpr const char* kPaddingVariable = "JUDGE_PADDING";

}  // namespace judge::sandbox
