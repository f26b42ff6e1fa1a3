#include "sandbox/supervisor/shared_memory.hpp"

#include <sys/mman.h>
#include <sys/msg.h>
#include <sys/sem.h>
#include <sys/shm.h>
#include <sys/stat.h>

#include <algorithm>
#include <limits>
#include <set>

#include "sandbox/supervisor/proc.hpp"

namespace judge::sandbox {
namespace {

constexpr std::size_t kMaxMemoryFiles = 256;
constexpr std::size_t kMaxMappingSizes = 1024;

/// Mapping /dev/zero makes anonymous memory too, and another thread could put that behind the descriptor.
bool mayBeAnonymous(const Call& mmap) {
  struct stat file {};
  return (mmap[3] & MAP_ANONYMOUS) != 0 || statusField(readProc(mmap.procPath("status")), "Threads") != 1 ||
         stat(mmap.descriptorPath(mmap.integer(4)).c_str(), &file) != 0 || !S_ISREG(file.st_mode);
}

/// How many pieces of anonymous shared memory are still mapped, or nothing if a process hides that.
std::optional<std::int64_t> countMappings(const std::vector<std::string>& processes) {
  constexpr std::size_t kInode = 4;
  std::set<std::string> inodes;
  for (const std::string& process : processes) {
    errno = 0;
    const std::string maps = readProc(process + "/maps");
    if (errno == EACCES || maps.size() >= kMostProcBytes) return std::nullopt;
    for (std::size_t at = 0; (at = maps.find("/zero (deleted)\n", at + 1)) != std::string::npos;) {
      const std::size_t line = maps.rfind('\n', at) + 1;
      const std::vector<std::string> fields = wordsOf(maps.substr(line, at - line));
      if (fields.size() > kInode) inodes.insert(fields[kInode]);
    }
  }
  return inodes.size();
}

/// Segments, messages and semaphores, of our own IPC namespace.
std::int64_t systemVKib() {
  constexpr std::int64_t kBytesEach = 64;
  shm_info segments{};
  msginfo messages{};
  seminfo semaphores{};
  shmctl(0, SHM_INFO, reinterpret_cast<shmid_ds*>(&segments));
  msgctl(0, MSG_INFO, reinterpret_cast<msqid_ds*>(&messages));
  semctl(0, 0, SEM_INFO, &semaphores);
  const auto pages = static_cast<std::int64_t>(segments.shm_rss + segments.shm_swp);
  return (pages * getpagesize() + messages.msgtql + kBytesEach * messages.msgmap +
          kBytesEach * semaphores.semaem) /
         kKiB;
}

}  // namespace

Answer SharedMemory::map(const Call& call) {
  if (!mayBeAnonymous(call)) return Answer::proceed();
  const auto kib = static_cast<std::int64_t>(std::min<__u64>(call[1], 1024 * kGiB) / kKiB + 1);
  if ((call[3] & MAP_ANONYMOUS) != 0) largestKib_ = std::max(largestKib_, kib);
  ++mappingsByKib_[kib];
  if (mappingsByKib_.size() > kMaxMappingSizes) {
    const auto smallest = mappingsByKib_.extract(std::prev(mappingsByKib_.end()));
    mappingsByKib_.rbegin()->second += smallest.mapped();
  }
  return Answer::proceed();
}

Answer SharedMemory::makeFile(const Call& call) {
  const unsigned flags = call.integer(1);
  if (!setup_.mayFork || (flags & MFD_HUGETLB) != 0) return Answer::refusal(ENOSYS);
  if (files_.size() == kMaxMemoryFiles) return Answer::refusal(EMFILE);
  UniqueFd file(memfd_create(call.textAt(call[0]).value_or("").c_str(), flags | MFD_CLOEXEC));
  const Answer given = call.give(file, (flags & MFD_CLOEXEC) != 0);
  if (file) files_.push_back(std::move(file));
  return given;
}

/// The kernel does not show how large a mapping was before a part was unmapped. So those that are left count
/// as the largest that were made.
std::int64_t SharedMemory::mappingsKib(const std::vector<std::string>& processes) const {
  if (mappingsByKib_.empty()) return 0;
  std::int64_t left = countMappings(processes).value_or(std::numeric_limits<std::int64_t>::max());
  std::int64_t total = 0;
  for (const auto& [kib, count] : mappingsByKib_) {
    total += kib * std::min(left, count);
    left -= std::min(left, count);
  }
  return total;
}

std::int64_t SharedMemory::heldKib(const std::vector<std::string>& processes) const {
  std::int64_t total = mappingsKib(processes) + (setup_.ownsNetwork ? systemVKib() : 0);
  for (const UniqueFd& file : files_) {
    struct stat status {};
    if (fstat(file.get(), &status) == 0) total += status.st_blocks / 2;
  }
  return total;
}

}  // namespace judge::sandbox
