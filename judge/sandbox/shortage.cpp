#include "sandbox/shortage.hpp"

#include <fcntl.h>

#include <fstream>
#include <mutex>
#include <thread>

#include "base/temp_folder.hpp"
#include "sandbox/sandbox.hpp"

namespace judge::sandbox {
namespace {

long killsForMemory() {
  std::ifstream counters("/proc/vmstat");
  std::string name;
  for (long count = 0; counters >> name >> count;) {
    if (name == "oom_kill") return count;
  }
  return 0;
}

const long kKillsAtStart = killsForMemory();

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

std::optional<std::string> machineShortage() {
  static std::mutex trying;
  const std::lock_guard lock(trying);
  if (killsForMemory() > kKillsAtStart) return "memory";
  if (!canStartThreads()) return "processes";
  if (!canFillScratch()) return "disk space";
  return std::nullopt;
}

}  // namespace judge::sandbox
