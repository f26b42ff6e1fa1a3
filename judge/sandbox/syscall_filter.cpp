#include "sandbox/syscall_filter.hpp"

#include <asm/ioctls.h>
#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include <csignal>
#include <memory>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "sandbox/machine.hpp"
#include "sandbox/protocol.hpp"

// An allow list, because Landlock does not cover chmod, xattrs or, on older kernels, signals, sockets and
// truncation, and each new kernel adds another call that does one of them.

namespace judge::sandbox {
namespace {

constexpr std::string_view kOrdinaryCalls = R"(
  read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek sendfile copy_file_range close
  close_range dup dup2 dup3 pipe pipe2 fstat statfs fstatfs readlink readlinkat getdents getdents64 getcwd chdir
  fchdir umask symlink symlinkat ftruncate fsync fdatasync fadvise64
  brk munmap mprotect madvise msync mincore membarrier
  poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
  futex set_robust_list set_tid_address rseq arch_prctl sched_yield sched_getaffinity sched_getparam
  sched_getscheduler sched_get_priority_max sched_get_priority_min getcpu getpriority
  rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigpending rt_sigtimedwait sigaltstack restart_syscall
  pause alarm setitimer getitimer timer_create timer_settime timer_gettime timer_delete timerfd_create
  timerfd_settime nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times getrusage
  getpid getppid gettid getuid geteuid getgid getegid getresuid getresgid getgroups getpgrp getrlimit setrlimit
  uname sysinfo getrandom execve wait4 waitid exit exit_group
  sendto recvfrom recvmsg getsockname getsockopt shutdown
)";
/// With `open` and `openat`, these are the calls that supervisor/broker.cpp answers under Landlock.
constexpr std::string_view kPathCalls = R"(
  creat stat lstat newfstatat statx access faccessat faccessat2 mkdir mkdirat rmdir unlink unlinkat rename renameat
  renameat2 link linkat
)";
constexpr std::string_view kMetadataCalls = "chmod fchmod fchmodat utime utimes utimensat";

scmp_arg_cmp equals(unsigned argument, scmp_datum_t value) {
  return {argument, SCMP_CMP_EQ, value, 0};
}

scmp_arg_cmp masked(unsigned argument, scmp_datum_t mask, scmp_datum_t value) {
  return {argument, SCMP_CMP_MASKED_EQ, mask, value};
}

class FilterBuilder {
 public:
  FilterBuilder() {
    if (!filter_) throw JudgeError("cannot create a seccomp filter");
    seccomp_attr_set(filter_.get(), SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_ERRNO(ENOSYS));
    // A search tree: the kernel runs the filter for every call number each time that it is installed.
    seccomp_attr_set(filter_.get(), SCMP_FLTATR_CTL_OPTIMIZE, 2);
  }

  void add(std::uint32_t action, std::string_view calls, const std::vector<scmp_arg_cmp>& conditions = {}) {
    for (const std::string& call : splitWords(calls)) {
      const int number = seccomp_syscall_resolve_name(call.c_str());
      if (number < 0) continue;  // Not on this architecture.
      if (seccomp_rule_add_array(filter_.get(), action, number, conditions.size(), conditions.data()) != 0) {
        throw JudgeError("cannot add {} to the seccomp filter", call);
      }
    }
  }

  void allow(std::string_view calls, const std::vector<scmp_arg_cmp>& conditions = {}) {
    add(SCMP_ACT_ALLOW, calls, conditions);
  }

  void allowValues(std::string_view calls, unsigned argument, std::initializer_list<scmp_datum_t> values) {
    for (const scmp_datum_t value : values) allow(calls, {equals(argument, value)});
  }

  std::string program() const {
    const UniqueFd file(memfd_create("filter", MFD_CLOEXEC));
    if (seccomp_export_bpf(filter_.get(), file.get()) != 0)
      throw JudgeError("cannot build the seccomp filter");
    return readFile(fmt::format("/proc/self/fd/{}", file.get()));
  }

 private:
  std::unique_ptr<void, decltype(&seccomp_release)> filter_{seccomp_init(SCMP_ACT_ERRNO(ENOSYS)),
                                                            seccomp_release};
};

void allowFiles(FilterBuilder& filter, Isolation isolation) {
  const std::uint32_t onPath = isolation == Isolation::Landlock ? kAskSupervisorPlaceholder : SCMP_ACT_ALLOW;
  filter.add(onPath, kPathCalls);
  // Before ABI 3, Landlock lets O_TRUNC through when a file is not opened for writing.
  for (const auto& [call, flags] : {std::pair{"open", 1U}, std::pair{"openat", 2U}}) {
    filter.add(onPath, call, {masked(flags, O_ACCMODE | O_TRUNC, O_RDONLY)});
    filter.add(onPath, call, {masked(flags, O_ACCMODE, O_WRONLY)});
    filter.add(onPath, call, {masked(flags, O_ACCMODE, O_RDWR)});
  }
  filter.allowValues("fcntl", 1, {F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL});
  filter.allowValues("ioctl", 1, {TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX});
  // Connected pairs only: a datagram socket could send to any address.
  for (const int type : {SOCK_STREAM, SOCK_SEQPACKET}) {
    filter.allow("socketpair", {equals(0, AF_UNIX), masked(1, 0xf, type)});
  }
  filter.add(SCMP_ACT_ERRNO(EPERM), "socket");
}

void allowProcesses(FilterBuilder& filter, bool mayFork) {
  constexpr scmp_datum_t kNamespaces = CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET |
                                       CLONE_NEWIPC | CLONE_NEWUTS | CLONE_NEWCGROUP;
  filter.allow("clone", {masked(0, CLONE_THREAD | kNamespaces, CLONE_THREAD)});
  const std::uint32_t forking = mayFork ? SCMP_ACT_ALLOW : SCMP_ACT_ERRNO(EPERM);
  filter.add(forking, "clone", {masked(0, CLONE_THREAD | CLONE_PARENT | kNamespaces, 0)});
  filter.add(forking, "fork vfork");
  // Mono ends if it cannot set a thread's priority. The call does nothing.
  filter.add(SCMP_ACT_ERRNO(0), "sched_setscheduler");
  filter.allow("prlimit64", {equals(0, 0)});
  filter.allowValues("prctl", 0, {PR_SET_NAME, PR_GET_NAME, PR_GET_DUMPABLE});
  // On aarch64, the C library and the JVM ask about vector lengths and pointer tags. 63 and 64 are for SME.
  filter.allowValues("prctl", 0,
                     {PR_SVE_SET_VL, PR_SVE_GET_VL, PR_PAC_RESET_KEYS, PR_SET_TAGGED_ADDR_CTRL,
                      PR_GET_TAGGED_ADDR_CTRL, 63, 64});
}

/// The supervisor hears of the two signals that could also come from outside.
void allowOwnSignals(FilterBuilder& filter) {
  const scmp_arg_cmp self = equals(0, kOwnPidPlaceholder);
  for (const auto& [call, argument] : {std::pair{"kill", 1U}, std::pair{"tgkill", 2U}}) {
    filter.allow(call, {self, {argument, SCMP_CMP_LT, SIGKILL, 0}});
    filter.allow(call, {self, {argument, SCMP_CMP_GT, SIGTERM, 0}});
    for (int signal = SIGKILL; signal <= SIGTERM; ++signal) {
      filter.add(signal == SIGKILL || signal == SIGTERM ? kAskSupervisorPlaceholder : SCMP_ACT_ALLOW, call,
                 {self, equals(argument, signal)});
    }
  }
}

/// Shared anonymous memory is left out: it can be held without being counted. An allocation that the kernel
/// would refuse ends the program, so that it is an MLE and not a crash on a null pointer.
void allowSubmissionMemory(FilterBuilder& filter) {
  const auto most = static_cast<scmp_datum_t>(machineMemoryBytes());
  const scmp_arg_cmp possible{1, SCMP_CMP_LE, most, 0};
  const scmp_arg_cmp impossible{1, SCMP_CMP_GT, most, 0};
  filter.allow("mmap", {possible, masked(3, MAP_SHARED, 0)});
  filter.allow("mmap", {possible, masked(3, MAP_SHARED | MAP_ANONYMOUS, MAP_SHARED)});
  filter.allow("mmap", {impossible, masked(3, MAP_SHARED | MAP_NORESERVE, MAP_NORESERVE)});
  filter.allow("mmap", {impossible, equals(2, PROT_NONE), masked(3, MAP_SHARED | MAP_NORESERVE, 0)});
  filter.add(SCMP_ACT_KILL_PROCESS, "mmap",
             {impossible, equals(2, PROT_READ | PROT_WRITE), masked(3, MAP_SHARED | MAP_NORESERVE, 0)});
  filter.allow("mremap");
}

}  // namespace

std::string syscallFilter(Isolation isolation, bool isTool, bool mayFork) {
  if (isolation == Isolation::None) return "";
  FilterBuilder filter;
  filter.allow(kOrdinaryCalls);
  allowFiles(filter, isolation);
  allowProcesses(filter, mayFork);
  if (isTool) {
    filter.allow("mmap mremap fallocate flock");
    filter.allowValues("fcntl", 1, {F_GETLK, F_SETLK, F_SETLKW});
    // make starts each command by setting its ids to what they already are.
    filter.add(SCMP_ACT_ERRNO(0), "setresuid setresgid");
  } else {
    allowSubmissionMemory(filter);
  }
  if (isTool && isolation == Isolation::Namespaces) {
    filter.allow(kMetadataCalls);
    filter.allow("kill tgkill");
  } else {
    // A linker or a build script expects chmod to work. What it builds is made executable anyway.
    filter.add(SCMP_ACT_ERRNO(isTool ? 0 : EPERM), kMetadataCalls);
    allowOwnSignals(filter);
  }
  return filter.program();
}

}  // namespace judge::sandbox
