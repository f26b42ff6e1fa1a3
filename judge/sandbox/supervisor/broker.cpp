#include "sandbox/supervisor/broker.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>

#include "sandbox/supervisor/proc.hpp"

namespace judge::sandbox {
namespace {

/// What is not the run's own does not exist for it. Only where it does exist is that our doing.
Answer onProcess(pid_t target, bool isOwn) {
  if (isOwn) return Answer::proceed();
  return kill(target, 0) != 0 && errno == ESRCH ? Answer::error(ESRCH) : Answer::refusal(ESRCH);
}

/// Whether the signal ends or stops the process, with no handler that could ask who sent it.
bool takesDefaultAction(pid_t process, int signal) {
  constexpr std::array kUsual{SIGHUP, SIGINT, SIGQUIT, SIGKILL, SIGTERM, SIGSTOP, SIGTSTP, SIGUSR1, SIGUSR2};
  const std::string status = readProc("/proc/" + std::to_string(process) + "/status");
  const auto isIn = [&](const char* set) {
    return ((statusField(status, set, 16) >> (signal - 1)) & 1) != 0;
  };
  return std::ranges::count(kUsual, signal) > 0 && !status.empty() &&
         std::ranges::none_of(std::array{"SigCgt", "SigBlk", "SigIgn"}, isIn);
}

/// A parent kills one child after another. The first one's SIGCHLD would interrupt the second call on its way
/// to us, and fail it with EINTR. So we send the signal ourselves, and answer once it has had its effect.
Answer killAndWait(pid_t target, int signal) {
  constexpr int kMostLooks = 200;
  const Answer answer = Answer::of(kill(target, signal));
  const std::string file = "/proc/" + std::to_string(std::abs(target)) + "/stat";
  for (int look = 0; look < kMostLooks; ++look) {
    const std::string stat = readProc(file);
    if (stat.empty() || stat.find_first_of("ZT", stat.rfind(')')) != std::string::npos) break;
    usleep(100);
  }
  return answer;
}

bool isLockCommand(int command) {
  constexpr std::array kCommands{F_GETLK, F_SETLK, F_SETLKW, F_OFD_GETLK, F_OFD_SETLK, F_OFD_SETLKW};
  return std::ranges::count(kCommands, command) > 0;
}

}  // namespace

Broker::Broker(const Setup& setup, const OwnFolders& own, const ProcessTree& tree, SharedMemory& shared)
    : setup_(setup), own_(own), tree_(tree), shared_(shared) {
  if (setup.isolation == Isolation::Landlock) files_.emplace(setup, own);
}

Answer Broker::signal(const Call& call, int number) {
  const pid_t target = call.integer(0);
  // No process of the run can join our group, so the caller's group holds only the run's own.
  const bool isOwn =
      target == 0 || (target > 0 ? tree_.holds(target) : tree_.holdsGroup(-std::int64_t{target}));
  sawOwnSignal_ |= (number == SIGKILL || number == SIGTERM) &&
                   (target == 0 || target == tree_.program() || target == -tree_.program());
  if (target == -1) return Answer::refusal();
  // The second ABI came with the kernel in which a caller waits for our answer whatever signal it gets.
  const bool mayWait = files_ && setup_.landlockAbi >= 2 && call.number() == SYS_kill && isOwn && target != 0;
  if (mayWait && takesDefaultAction(std::abs(target), number)) return killAndWait(target, number);
  return onProcess(target, isOwn);
}

/// A lock on a file that others can open would hold them up, or tell them something.
Answer Broker::lock(const Call& call) const {
  const UniqueFd file(open(call.descriptorPath(call.integer(0)).c_str(), O_PATH | O_CLOEXEC));
  if (!file) return Answer::error(EBADF);
  const std::string path = targetOf(linkTo(file.get()));
  const bool hasNoName = path.starts_with("pipe:") || path.starts_with("/memfd:");
  if (hasNoName || own_.hold(file.get())) return Answer::proceed();
  if (!isUnder(path, setup_.box + "/in")) return Answer::refusal(ENOLCK);
  // Other runs may share the program's read-only files. Nobody can write to them, so they need no lock.
  short unlocked = F_UNLCK;
  if (call.number() == SYS_fcntl && (call.integer(1) == F_GETLK || call.integer(1) == F_OFD_GETLK))
    call.write(call[2], &unlocked, sizeof unlocked);
  return Answer::of(0);
}

Answer Broker::decide(const Call& call) {
  const pid_t first = call.integer(0);
  switch (call.number()) {
    case SYS_kill:
    case SYS_tkill:
    case SYS_rt_sigqueueinfo:
      return signal(call, call.integer(1));
    case SYS_tgkill:
    case SYS_rt_tgsigqueueinfo:
      return signal(call, call.integer(2));
    case SYS_prlimit64:
    case SYS_sched_setaffinity:
      return onProcess(first, tree_.holds(first));
    case SYS_setpriority:
      return first == PRIO_PROCESS ? onProcess(call.integer(1), tree_.holds(call.integer(1)))
                                   : Answer::refusal();
    // A new group waits for us, so none is made once we have begun to kill them.
    case SYS_setsid:
      return Answer::proceed();
    case SYS_setpgid:
      return (call.integer(1) != 0 && call.integer(1) == getpgrp()) || tree_.spares(call.integer(1))
                 ? Answer::refusal()
                 : Answer::proceed();
    case SYS_flock:
      return lock(call);
    case SYS_fcntl:
      return isLockCommand(call.integer(1)) ? lock(call) : Answer::refusal(EINVAL);
    case SYS_mmap:
      return (call[3] & MAP_SHARED) != 0 ? shared_.map(call) : Answer::error(ENOMEM);
    case SYS_memfd_create:
      return shared_.makeFile(call);
    case SYS_ioctl:
      return Answer::error(ENOTTY);
    case SYS_setxattr:
      return Answer::refusal(ENOTSUP);
#ifdef SYS_fork
    case SYS_fork:
    case SYS_vfork:
#endif
    case SYS_clone:
    case SYS_socket:
      return Answer::refusal();
    default:
      const std::optional<PathCall> form = files_ ? PathCall::of(call) : std::nullopt;
      return form ? files_->answer(call, *form) : Answer::refusal(ENOSYS);
  }
}

bool Broker::isProbe(const Call& call) {
  // Libraries try a new call first, and fall back on an old one.
  if (call.number() > SYS_faccessat2 || call.number() == SYS_prctl) return true;
  if (call.number() == SYS_io_uring_setup) return targetOf(call.procPath("exe")).ends_with("/node");
  if (call.number() != SYS_socket) return false;
  // To look up a name, the C library asks for the machine's addresses and for its name service cache.
  if (call.integer(0) == AF_NETLINK) return true;
  if (call.integer(0) == AF_UNIX) return call.integer(1) == (SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK);
  // Java's library for files loads the one for networks, which tries IPv4, IPv6 and SO_REUSEPORT.
  return readProc(call.procPath("maps")).find("/libnet.so\n") != std::string::npos &&
         ++javaSocketsByTask_[call.task()] <= 3;
}

void Broker::answer(const Call& call) {
  const Answer answer = decide(call);
  if (answer.kind == Answer::Refusal && !isProbe(call)) refusedCall_ = call.number();
  call.reply(answer);
}

}  // namespace judge::sandbox
