#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/units.hpp"

namespace judge::sandbox {

enum class Isolation { Namespaces, Landlock, None };

struct Limits {
  double cpuSeconds = 10;
  std::int64_t memoryBytes = 2 * kGiB;
  std::int64_t outputBytes = 64 * kMiB;  ///< Of stdout and stderr together.
  double extraWallSeconds = 0;           ///< For a program that waits for another.

  /// Time spent waiting for a core or a disk does not count against it.
  double wallSeconds() const { return cpuSeconds + std::max(2.0, cpuSeconds / 2) + extraWallSeconds; }
};

/// A program runs on to this multiple of its CPU limit, so that a near miss can be told from a timeout.
constexpr double kCpuMargin = 1.2;
/// A program is given up as starved at this multiple of its wall limit.
constexpr double kStarvedFactor = 10;
constexpr int kMaxTasks = 256;
/// What a student's program may keep in its folders.
constexpr std::int64_t kScratchBytes = 64 * kMiB;
constexpr int kMaxScratchEntries = 1024;

enum class Ending {
  Exited,
  Signalled,
  CpuLimit,
  WallLimit,
  MemoryLimit,
  OutputLimit,
  ScratchLimit,
  TaskLimit,
  Starved,
  Cancelled,
  WaitsForInput  ///< It read from its terminal when all had been typed.
};

/// What the machine could not give just after a run, and so may have refused the program.
enum class Shortage { None, Tasks, Memory, Disk };

/// A system call that the sandbox refused, and what would allow it.
struct Refusal {
  std::array<char, 32> call{};  ///< Its name, or empty.
  bool needsProcesses = false;
  bool needsNamespaces = false;

  explicit operator bool() const { return call[0] != '\0'; }
};

/// A time when a program waited at its terminal.
struct TerminalRead {
  std::int64_t printed = 0;  ///< How many bytes, until then.
  bool isRaw = false;        ///< Whether it edits the line itself, and so may echo it.
};

/// How a run ended and what it used, with all its threads and children.
struct Usage {
  Ending ending = Ending::Exited;
  int exitCode = -1;  ///< -1 unless it exited.
  int signal = 0;     ///< 0 unless a signal that was not ours ended it.
  double cpuMs = 0;
  double wallMs = 0;
  double waitedMs = 0;  ///< For a core or a disk.
  std::int64_t memoryKib = 0;
  bool signalledItself = false;  ///< With SIGKILL or SIGTERM.
  Shortage shortage = Shortage::None;
  bool paused = false;  ///< Whether the machine stood still for a while, which `wallMs` leaves out.
  Refusal refusal;      ///< The last one, apart from those that runtimes expect.

  bool exitedWith(int code) const { return ending == Ending::Exited && exitCode == code; }
};

}  // namespace judge::sandbox
