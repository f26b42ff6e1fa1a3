#include "sandbox/machine.hpp"

#include <linux/landlock.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>

#include <algorithm>
#include <fstream>

#include "base/files.hpp"
#include "base/text.hpp"

namespace judge::sandbox {
namespace {

std::string readProcessorName() {
  for (const std::string& line : splitLines(readStart("/proc/cpuinfo", 1024))) {
    if (line.starts_with("model name")) return printableLine(trimmed(line.substr(line.find(':') + 1)));
  }
  utsname system{};
  uname(&system);
  return system.machine;
}

}  // namespace

std::int64_t machineMemoryBytes() {
  struct sysinfo machine {};
  sysinfo(&machine);
  return static_cast<std::int64_t>(machine.totalram + machine.totalswap) * machine.mem_unit;
}

std::int64_t stackCeilingBytes() {
  rlimit stack{};
  getrlimit(RLIMIT_STACK, &stack);
  const rlimit raised{stack.rlim_cur, RLIM_INFINITY};
  if (stack.rlim_max != RLIM_INFINITY && setrlimit(RLIMIT_STACK, &raised) == 0) stack = raised;
  return std::min<rlim_t>(stack.rlim_max, std::numeric_limits<std::int64_t>::max());
}

std::optional<std::uint64_t> addressCeilingBytes() {
  rlimit all{};
  rlimit data{};
  getrlimit(RLIMIT_AS, &all);
  getrlimit(RLIMIT_DATA, &data);
  const rlim_t lower = std::min(all.rlim_max, data.rlim_max);
  return lower == RLIM_INFINITY ? std::nullopt : std::optional(lower);
}

const std::string& processorName() {
  static const std::string name = readProcessorName();
  return name;
}

std::uint64_t taskCeiling() {
  rlimit tasks{};
  getrlimit(RLIMIT_NPROC, &tasks);
  return std::min<rlim_t>(tasks.rlim_max, 4096);
}

long killsForMemory() {
  std::ifstream counters("/proc/vmstat");
  std::string name;
  for (long count = 0; counters >> name >> count;) {
    if (name == "oom_kill") return count;
  }
  return 0;
}

int landlockAbi() {
  long abi = syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
  if (const char* ceiling = std::getenv("JUDGE_LANDLOCK_ABI")) abi = std::min(abi, std::atol(ceiling));
  return static_cast<int>(std::max(abi, 0L));
}

}  // namespace judge::sandbox
