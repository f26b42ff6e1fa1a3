// Preloaded into an interpreter, this stops it just before it first looks at a given path, and forks it there
// for each run. The interpreter is not told, and nothing here allocates. So a child goes on exactly as a
// process would that had just started, down to the order of its objects in memory.

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <ctime>
#include <initializer_list>

#include "sandbox/host/own_pages.hpp"
#include "sandbox/host_calls.hpp"

namespace judge::sandbox {
namespace {

const char* checkpointPath = nullptr;
int checkpointsLeft = 0;
bool isChild = false;
bool knowsOwnId = false;
/// What the hosts before this process used. A child's own clock starts at 0.
long inheritedCpuNs = 0;
constexpr long kSecondNs = 1'000'000'000;

[[gnu::constructor]] void readEnvironment() {
  checkpointPath = std::getenv(kCheckpointVariable);
  const char* count = std::getenv(kCheckpointCountVariable);
  const char* padding = std::getenv(kPaddingVariable);
  if (checkpointPath == nullptr || count == nullptr || padding == nullptr) return;
  checkpointsLeft = count[0] - '0';
  if (const std::size_t bytes = std::strtoul(padding, nullptr, 10); bytes > 0)
    syscall(SYS_mmap, nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (const char* name : {"LD_PRELOAD", kCheckpointVariable, kCheckpointCountVariable, kPaddingVariable})
    unsetenv(name);
}

/// Where the C library keeps this thread's id, which its own `fork` would renew.
int* threadIdInLibrary() {
  constexpr int kWordsSearched = 256;
  int* words = __builtin_bit_cast(int*, pthread_self());
  const pid_t id = gettid();
  for (int at = 0; at < kWordsSearched; ++at) {
    if (words[at] == id) return words + at;
  }
  return nullptr;
}

/// A child would not get it.
bool hasTimer() {
  for (const int kind : {ITIMER_REAL, ITIMER_VIRTUAL, ITIMER_PROF}) {
    itimerval timer{};
    if (syscall(SYS_getitimer, kind, &timer) != 0 || timerisset(&timer.it_value)) return true;
  }
  return false;
}

long forkAtCheckpoint(int* threadId) {
#ifdef __x86_64__
  return syscall(SYS_clone, kCheckpointFlags, nullptr, nullptr, threadId, nullptr);
#else
  return syscall(SYS_clone, kCheckpointFlags, nullptr, nullptr, nullptr, threadId);
#endif
}

void becomeHost() {
  int* threadId = threadIdInLibrary();
  if (threadId == nullptr || hasTimer() || (isChild && knowsOwnId)) return;
  // The driver of unit tests, which has two checkpoints, ends without freeing anything.
  if (!isChild && checkpointsLeft == 0) noteWrittenPages();
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, &before);
  timespec used{};
  syscall(SYS_clock_gettime, CLOCK_PROCESS_CPUTIME_ID, &used);
  long child = 0;
  while ((child = forkAtCheckpoint(threadId)) > 0) {
  }
  if (child < 0 && errno != kCarryOn) _exit(1);
  if (child == 0) {
    isChild = true;
    knowsOwnId = false;
    inheritedCpuNs += used.tv_sec * kSecondNs + used.tv_nsec;
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || syscall(SYS_ioctl, -1, kAwaitRun, nullptr) < 0) _exit(1);
    copyWrittenPages();
  }
  sigprocmask(SIG_SETMASK, &before, nullptr);
}

void beforeLookingAt(const char* path) {
  if (checkpointsLeft <= 0 || path == nullptr || std::strcmp(path, checkpointPath) != 0) return;
  --checkpointsLeft;
  becomeHost();
}

}  // namespace

// These stand in for the C library's functions of the names in quotes.
#pragma GCC visibility push(default)
int statAfterCheckpoint(const char* path, void* status) asm("stat64");
int oldStatAfterCheckpoint(int version, const char* path, void* status) asm("__xstat64");
int openAfterCheckpoint(const char* path, int flags, mode_t mode) asm("open64");
pid_t notedProcessId() asm("getpid");
int timeWithHosts(clockid_t clock, timespec* time) asm("clock_gettime");
#pragma GCC visibility pop

int statAfterCheckpoint(const char* path, void* status) {
  beforeLookingAt(path);
  return static_cast<int>(syscall(SYS_newfstatat, AT_FDCWD, path, status, 0));
}

int oldStatAfterCheckpoint(int /*version*/, const char* path, void* status) {
  return statAfterCheckpoint(path, status);
}

int openAfterCheckpoint(const char* path, int flags, mode_t mode) {
  beforeLookingAt(path);
  return openat(AT_FDCWD, path, flags, mode);
}

int timeWithHosts(clockid_t clock, timespec* time) {
  // The C library's own reads most clocks without a system call.
  static decltype(&timeWithHosts) own = nullptr;
  if (own == nullptr) own = reinterpret_cast<decltype(own)>(dlsym(RTLD_NEXT, "clock_gettime"));
  const int result = own(clock, time);
  if (result != 0 || (clock != CLOCK_PROCESS_CPUTIME_ID && clock != CLOCK_THREAD_CPUTIME_ID)) return result;
  const long total = time->tv_sec * kSecondNs + time->tv_nsec + inheritedCpuNs;
  *time = {total / kSecondNs, total % kSecondNs};
  return 0;
}

/// A program that has noted its id would see that of a child differ.
pid_t notedProcessId() {
  knowsOwnId = true;
  return static_cast<pid_t>(syscall(SYS_getpid));
}

}  // namespace judge::sandbox
