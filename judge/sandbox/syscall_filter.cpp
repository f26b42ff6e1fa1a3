#include "sandbox/syscall_filter.hpp"

#include <asm/ioctls.h>
#include <asm/termbits.h>
#include <fcntl.h>
#include <linux/falloc.h>
#include <netinet/in.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <memory>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "sandbox/machine.hpp"

// An allow list, because Landlock does not cover chmod, xattrs or, on older kernels, signals, sockets and
// truncation, and each new kernel adds another call that does one of them. What is not listed goes to
// supervisor/broker.cpp, which refuses it unless it can see that it stays inside the run.

namespace judge::sandbox {
namespace {

constexpr std::string_view kOrdinaryCalls = R"(
  read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek sendfile copy_file_range splice tee
  close close_range dup dup2 dup3 pipe pipe2 fstat statfs fstatfs getdents getdents64 getcwd chdir fchdir umask
  ftruncate fsync fdatasync sync_file_range fadvise64 readahead
  brk munmap mremap mprotect madvise msync mincore membarrier mlock mlock2 munlock mlockall munlockall
  poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd eventfd2
  futex set_robust_list set_tid_address rseq arch_prctl sched_yield sched_getaffinity sched_getparam
  sched_getscheduler sched_get_priority_max sched_get_priority_min sched_rr_get_interval getcpu getpriority
  rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigpending rt_sigtimedwait sigaltstack restart_syscall
  signalfd signalfd4 pause alarm setitimer getitimer timer_create timer_settime timer_gettime timer_getoverrun
  timer_delete timerfd_create timerfd_settime timerfd_gettime nanosleep clock_nanosleep clock_gettime clock_getres
  gettimeofday time times getrusage
  getpid getppid gettid getuid geteuid getgid getegid getresuid getresgid getgroups getpgrp getpgid getsid
  getrlimit setrlimit uname sysinfo getrandom execve execveat wait4 waitid exit exit_group
  sendto sendmsg sendmmsg recvfrom recvmsg recvmmsg getsockname getpeername getsockopt shutdown
)";
/// With `open` and `openat`, these are the calls that supervisor/file_broker.cpp answers under Landlock.
constexpr std::string_view kPathCalls = R"(
  creat stat lstat newfstatat statx access faccessat faccessat2 mkdir mkdirat mknod mknodat rmdir unlink unlinkat
  rename renameat renameat2 link linkat symlink symlinkat readlink readlinkat
)";
/// It answers these too, which Landlock would let through on any file.
constexpr std::string_view kMetadataCalls =
    "chmod fchmod fchmodat chown fchown lchown fchownat utime utimes futimesat utimensat";
/// What needs a network and an IPC namespace of the run's own, apart from `socket`. POSIX message queues
/// are left out: all of a user's runs would share one small quota.
constexpr std::string_view kNetworkCalls = R"(
  bind listen accept accept4 connect shmget shmat shmdt shmctl semget semop semtimedop semctl msgget msgsnd msgrcv
  msgctl
)";
/// Runtimes try these, and do without them. A run's result never names them.
constexpr std::string_view kProbedCalls = R"(
  clone3 openat2 pidfd_open capget get_mempolicy set_mempolicy mbind sched_getattr sched_setattr pkey_alloc
  name_to_handle_at personality sched_setparam
)";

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
  std::unique_ptr<void, decltype(&seccomp_release)> filter_{seccomp_init(kAskOrRefuse), seccomp_release};
};

void allowFiles(FilterBuilder& filter, Isolation isolation, bool isTool) {
  if (isolation == Isolation::Namespaces) {
    for (const std::string_view calls : {kPathCalls, kMetadataCalls}) filter.allow(calls);
    filter.allow("open openat truncate");
  } else {
    filter.add(kAskOrAllow, kPathCalls);
    // Before ABI 3, Landlock lets O_TRUNC through when a file is not opened for writing.
    for (const auto& [call, flags] : {std::pair{"open", 1U}, std::pair{"openat", 2U}}) {
      filter.add(kAskOrAllow, call, {masked(flags, O_ACCMODE | O_TRUNC, O_RDONLY)});
      filter.add(kAskOrAllow, call, {masked(flags, O_ACCMODE, O_WRONLY)});
      filter.add(kAskOrAllow, call, {masked(flags, O_ACCMODE, O_RDWR)});
    }
    // A linker or a build script expects chmod to work. What it builds is made executable anyway.
    if (isTool) filter.add(kAskOrIgnore, kMetadataCalls);
  }
  filter.add(kAskOrAllow, "flock");
  for (const int command : {F_GETLK, F_SETLK, F_SETLKW, F_OFD_GETLK, F_OFD_SETLK, F_OFD_SETLKW})
    filter.add(kAskOrAllow, "fcntl", {equals(1, command)});
  filter.allowValues("fcntl", 1,
                     {F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETPIPE_SZ,
                      F_SETPIPE_SZ, F_GET_SEALS, F_ADD_SEALS});
  // Other modes take room that a file's size does not show.
  filter.allowValues("fallocate", 1, {0, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE});
  // As on a file system without extended attributes, which whatever copies files expects.
  filter.add(SCMP_ACT_ERRNO(ENOTSUP),
             "getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr lsetxattr fsetxattr removexattr "
             "lremovexattr fremovexattr");
  filter.add(SCMP_ACT_ERRNO(0), "sync syncfs");
  filter.allowValues("ioctl", 1, {FIONREAD, FIONBIO, FIOCLEX, FIONCLEX});
}

/// The only terminals that a program can open are those that it made.
void allowTerminals(FilterBuilder& filter) {
  filter.allowValues(
      "ioctl", 1, {TCGETS,      TCSETS,  TCSETSW,   TCSETSF,   TCGETS2,    TCSETS2,    TCSETSW2, TCSETSF2,
                   TCFLSH,      TCSBRK,  TCXONC,    TIOCOUTQ,  TIOCGWINSZ, TIOCSWINSZ, TIOCGPTN, TIOCSPTLCK,
                   TIOCGPTPEER, TIOCPKT, TIOCSCTTY, TIOCNOTTY, TIOCGPGRP,  TIOCSPGRP,  TIOCGSID});
}

void allowSockets(FilterBuilder& filter, bool ownsNetwork) {
  const auto ofType = [](int type) { return masked(1, 0xf, type); };
  if (!ownsNetwork) {
    // Connected pairs only: a datagram socket could send to any address.
    for (const int type : {SOCK_STREAM, SOCK_SEQPACKET})
      filter.allow("socketpair", {equals(0, AF_UNIX), ofType(type)});
    filter.allow("setsockopt", {equals(1, SOL_SOCKET)});
    return;
  }
  filter.allow(kNetworkCalls);
  filter.allow("socket socketpair", {equals(0, AF_UNIX)});
  filter.allow("setsockopt");
  for (const int family : {AF_INET, AF_INET6}) {
    for (const auto& [type, protocol] : {std::pair{SOCK_STREAM, IPPROTO_TCP}, {SOCK_DGRAM, IPPROTO_UDP}}) {
      filter.allow("socket", {equals(0, family), ofType(type), equals(2, 0)});
      filter.allow("socket", {equals(0, family), ofType(type), equals(2, protocol)});
    }
  }
}

void allowProcesses(FilterBuilder& filter, bool mayFork) {
  constexpr scmp_datum_t kNamespaces = CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET |
                                       CLONE_NEWIPC | CLONE_NEWUTS | CLONE_NEWCGROUP;
  filter.allow("clone", {masked(0, CLONE_THREAD | kNamespaces, CLONE_THREAD)});
  if (mayFork) {
    // Only threads may share descriptors: supervisor/shared_memory.cpp relies on that.
    filter.allow("clone", {masked(0, CLONE_THREAD | CLONE_PARENT | CLONE_FILES | kNamespaces, 0)});
    filter.allow("fork vfork");
    filter.allowValues("prctl", 0, {PR_SET_PDEATHSIG, PR_SET_CHILD_SUBREAPER});
  }
  // Mono ends if it cannot set a thread's priority. The call does nothing.
  filter.add(SCMP_ACT_ERRNO(0), "sched_setscheduler");
  // Without capabilities, these can only set the ids to what they are, as make does for each command.
  filter.allow("setuid setgid setreuid setregid setresuid setresgid");
  filter.allow("prlimit64 sched_setaffinity", {equals(0, 0)});
  filter.allow("setpriority", {equals(0, PRIO_PROCESS), equals(1, 0)});
  filter.allowValues("prctl", 0, {PR_SET_NAME, PR_GET_NAME, PR_GET_DUMPABLE});
  // On aarch64, the C library and the JVM ask about vector lengths and pointer tags. 63 and 64 are for SME.
  filter.allowValues("prctl", 0,
                     {PR_SVE_SET_VL, PR_SVE_GET_VL, PR_PAC_RESET_KEYS, PR_SET_TAGGED_ADDR_CTRL,
                      PR_GET_TAGGED_ADDR_CTRL, 63, 64});
}

/// The supervisor hears of the two signals that could also come from outside. It checks the target of any
/// other signal, unless the kernel keeps signals inside the run (`areScoped`). Then we let through at once
/// what goes to a group or to a later process, which is never the supervisor.
void allowSignals(FilterBuilder& filter, bool areScoped) {
  const scmp_arg_cmp self = equals(0, kOwnPidPlaceholder);
  for (const auto& [calls, argument] :
       {std::pair{"kill tkill rt_sigqueueinfo", 1U}, std::pair{"tgkill rt_tgsigqueueinfo", 2U}}) {
    filter.allow(calls, {self, {argument, SCMP_CMP_LT, SIGKILL, 0}});
    filter.allow(calls, {self, {argument, SCMP_CMP_GT, SIGTERM, 0}});
    for (int signal = SIGKILL; signal <= SIGTERM; ++signal) {
      filter.add(signal == SIGKILL || signal == SIGTERM ? kAskOrAllow : SCMP_ACT_ALLOW, calls,
                 {self, equals(argument, signal)});
    }
    if (areScoped) filter.allow(calls, {{0, SCMP_CMP_GT, kOwnPidPlaceholder, 0}});
  }
}

/// The supervisor hears of shared mappings, to count them. An allocation that the kernel would refuse ends a
/// submission, so that it is an MLE and not a crash on a null pointer.
void allowMemory(FilterBuilder& filter, bool isTool) {
  if (isTool) {
    filter.allow("mmap", {masked(3, MAP_SHARED, 0)});
    filter.add(kAskOrAllow, "mmap", {masked(3, MAP_SHARED, MAP_SHARED)});
    return;
  }
  const auto most = static_cast<scmp_datum_t>(machineMemoryBytes());
  const scmp_arg_cmp possible{1, SCMP_CMP_LE, most, 0};
  const scmp_arg_cmp impossible{1, SCMP_CMP_GT, most, 0};
  filter.allow("mmap", {possible, masked(3, MAP_SHARED, 0)});
  filter.add(kAskOrAllow, "mmap", {possible, masked(3, MAP_SHARED | MAP_ANONYMOUS, MAP_SHARED)});
  filter.allow("mmap", {impossible, masked(3, MAP_SHARED | MAP_NORESERVE, MAP_NORESERVE)});
  filter.allow("mmap", {impossible, equals(2, PROT_NONE), masked(3, MAP_SHARED | MAP_NORESERVE, 0)});
  filter.add(SCMP_ACT_KILL_PROCESS, "mmap",
             {impossible, equals(2, PROT_READ | PROT_WRITE), masked(3, MAP_SHARED | MAP_NORESERVE, 0)});
}

}  // namespace

std::string syscallFilter(const Setup& setup, bool isTool) {
  constexpr int kAbiThatScopesSignals = 6;
  if (setup.isolation == Isolation::None) return "";
  FilterBuilder filter;
  filter.allow(kOrdinaryCalls);
  filter.add(SCMP_ACT_ERRNO(ENOSYS), kProbedCalls);
  allowFiles(filter, setup.isolation, isTool);
  allowTerminals(filter);
  allowSockets(filter, setup.ownsNetwork);
  allowProcesses(filter, setup.mayFork);
  const bool scopes = setup.isolation == Isolation::Namespaces || setup.landlockAbi >= kAbiThatScopesSignals;
  allowSignals(filter, scopes && !setup.keepsHosts);
  allowMemory(filter, isTool);
  return filter.program();
}

Refusal refusalOf(int call, Isolation isolation, bool isTool, bool mayFork) {
  const std::unique_ptr<char, decltype(&std::free)> known(
      seccomp_syscall_resolve_num_arch(SCMP_ARCH_NATIVE, call), std::free);
  std::string name = known ? known.get() : std::to_string(call);
  // What the C library's fork, system and posix_spawn come down to.
  if (!mayFork && (name == "clone" || name == "vfork")) name = "fork";
  const bool needsNetwork = !isTool && (name == "socket" || name == "socketpair" ||
                                        std::ranges::count(splitWords(kNetworkCalls), name) > 0);
  Refusal refusal{.needsProcesses = !mayFork && (needsNetwork || name == "fork" || name == "memfd_create"),
                  .needsNamespaces = needsNetwork && isolation != Isolation::Namespaces};
  name.copy(refusal.call.data(), refusal.call.size() - 1);
  return refusal;
}

}  // namespace judge::sandbox
