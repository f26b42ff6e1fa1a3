#include "sandbox/machine.hpp"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>

#include <algorithm>
#include <fstream>
#include <mutex>
#include <thread>

#include "base/files.hpp"
#include "base/temp_folder.hpp"
#include "base/text.hpp"
#include "sandbox/sandbox.hpp"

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

bool canStartThreads() {
  std::mutex gate;
  std::vector<std::jthread> threads;
  const std::lock_guard closed(gate);
  try {
    while (threads.size() < kMaxTasks) threads.emplace_back([&] { const std::lock_guard passed(gate); });
  } catch (const std::system_error&) {
    return false;
  }
  return true;
}

bool canFillScratch() {
  const fs::path file = temporaryPath();
  const UniqueFd fd(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  unlink(file.c_str());
  return fd && posix_fallocate(fd.get(), 0, SandboxKind{.isTool = true}.scratchBytes()) == 0;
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

std::optional<std::string> machineShortage() {
  static std::mutex trying;
  const std::lock_guard lock(trying);
  if (!canStartThreads()) return "processes";
  if (!canFillScratch()) return "disk space";
  return std::nullopt;
}

}  // namespace judge::sandbox
