// What a program prints proves nothing about the machine. So after a run we ask the machine ourselves for a
// little more than the run used: if it refuses us, it may have refused the program.

#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <sys/sysinfo.h>
#include <sys/wait.h>

#include <csignal>

#include "sandbox/supervisor/supervisor.hpp"

namespace judge::sandbox {
namespace {

/// A process that has ended counts against the limits until we wait for it.
pid_t startEmptyTask(int index) {
  alignas(16) static std::array<std::array<char, 512>, 2 * kMaxTasks> stacks;
  return clone([](void*) { return 0; }, stacks.at(index).end(), CLONE_VM | CLONE_FILES | CLONE_FS | SIGCHLD,
               nullptr);
}

bool hasRoomForTasks(pid_t program, int spare) {
  const pid_t next = startEmptyTask(0);
  // Ids are given out in order, so the program had no more tasks than there are ids between these.
  const int used = next > program ? std::min(next - program, kMaxTasks) : kMaxTasks;
  std::vector<pid_t> tasks{next};
  for (int index = 1; tasks.back() > 0 && index <= used + spare; ++index)
    tasks.push_back(startEmptyTask(index));
  for (const pid_t task : tasks) {
    if (task > 0) waitpid(task, nullptr, 0);
  }
  return tasks.back() > 0;
}

bool isFarFromTaskLimit() {
  rlimit limit{};
  struct sysinfo machine {};
  return getrlimit(RLIMIT_NPROC, &limit) == 0 && sysinfo(&machine) == 0 &&
         limit.rlim_cur > static_cast<rlim_t>(machine.procs) + kMaxTasks;
}

bool hasRoomInMemory(std::int64_t bytes) {
  void* reserved = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return reserved != MAP_FAILED && munmap(reserved, bytes) == 0;
}

/// Trying it shows a quota too.
bool hasRoomOnDisk(int boxFolder, std::int64_t bytes) {
  const UniqueFd file(openat(boxFolder, "room", O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  const int error = !file ? errno : posix_fallocate(file.get(), 0, bytes);
  unlinkat(boxFolder, "room", 0);
  return error != ENOSPC && error != EDQUOT;
}

}  // namespace

Shortage shortageAfter(const Setup& setup, const Request& request, const Usage& usage, const Traces& traces,
                       int boxFolder) {
  const bool usesDisk = setup.isolation != Isolation::Namespaces;
  if (usage.exitedWith(0)) {
    // A program may overlook a refusal and print a wrong answer. Most runs end here, so only cheap checks.
    struct statvfs disk {};
    if (usesDisk && statvfs(".", &disk) == 0 && disk.f_blocks > 0 && disk.f_bavail == 0)
      return Shortage::Disk;
    return isFarFromTaskLimit() || hasRoomForTasks(traces.program, 0) ? Shortage::None : Shortage::Tasks;
  }
  if (usage.ending > Ending::WallLimit) return Shortage::None;
  if (!hasRoomForTasks(traces.program, request.spareTasks)) return Shortage::Tasks;
  if (!hasRoomInMemory(usage.memoryKib * kKiB + 256 * kMiB)) return Shortage::Memory;
  // A compiler that fills the disk frees it again as it fails.
  if (usesDisk && !hasRoomOnDisk(boxFolder, std::min(traces.bytesWritten + kMiB, setup.scratchBytes)))
    return Shortage::Disk;
  return Shortage::None;
}

}  // namespace judge::sandbox
