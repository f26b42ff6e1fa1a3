#include <fcntl.h>
#include <linux/capability.h>
#include <linux/close_range.h>
#include <linux/filter.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <csignal>
#include <cstring>

#include "sandbox/supervisor/own_folders.hpp"

namespace judge::sandbox {
namespace {

// Debian 12's header stops at ABI 2, so what came later is spelled out here.
constexpr std::uint64_t kRightsOfAbi1 = (1 << 13) - 1;
constexpr std::uint64_t kRefer = 1 << 13;
constexpr std::uint64_t kTruncate = 1 << 14;
constexpr std::uint64_t kBindAndConnect = 3;
constexpr std::uint64_t kAbstractSocketsAndSignals = 3;
constexpr std::uint64_t kReadFile = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_EXECUTE;
constexpr std::uint64_t kRead = kReadFile | LANDLOCK_ACCESS_FS_READ_DIR;

struct HandledRights {
  std::uint64_t files;
  std::uint64_t network;
  std::uint64_t scopes;
};

bool allow(int rules, const char* path, std::uint64_t rights) {
  const UniqueFd fd(open(path, O_PATH | O_CLOEXEC));
  struct stat status {};
  if (!fd || fstat(fd.get(), &status) != 0) return false;
  if (!S_ISDIR(status.st_mode)) rights &= kReadFile | LANDLOCK_ACCESS_FS_WRITE_FILE | kTruncate;
  const landlock_path_beneath_attr rule{rights, fd.get()};
  return syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0;
}

UniqueFd makeLandlockRules(const Setup& setup) {
  const int abi = setup.landlockAbi;
  const HandledRights handled{kRightsOfAbi1 | (abi >= 2 ? kRefer : 0) | (abi >= 3 ? kTruncate : 0),
                              abi >= 4 ? kBindAndConnect : 0, abi >= 6 ? kAbstractSocketsAndSignals : 0};
  UniqueFd rules(check(syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0), "use Landlock"));
  const auto grant = [&](const std::string& path, std::uint64_t rights) {
    if (!allow(rules.get(), path.c_str(), rights) && errno != ENOENT && errno != EACCES)
      check(-1, "grant access to " + path);
  };
  for (const std::string& path : setup.readable) grant(path, kRead);
  for (const std::string& device : writableDevices(setup)) grant(device, handled.files);
  grant(setup.box + "/in", kRead);
  grant(setup.box + "/work", handled.files);
  grant(temporaryFolderOf(setup), handled.files);
  return rules;
}

/// Also lets the process read its own folder in /proc. Allocates nothing.
bool applyLandlockRules(int rules) {
  return allow(rules, "/proc/self", kRead) && syscall(SYS_landlock_restrict_self, rules, 0) == 0;
}

/// The child shares this with the supervisor until it executes the program, so it must not allocate.
struct Launch {
  const Setup& setup;
  const Request& request;
  std::array<int, 3> streams;
  std::vector<char*> arguments;
  std::vector<char*> environment;
  std::vector<sock_filter> filter;
  UniqueFd landlockRules;
  int listener = -1;
  const char* failedStep = nullptr;
  int failure = 0;
};

std::vector<char*> nullTerminated(const std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (const std::string& text : texts) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

bool setLimit(int resource, rlim_t value, pid_t process = 0) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = limit.rlim_max = std::min(value, limit.rlim_max);
  return syscall(SYS_prlimit64, process, resource, &limit, nullptr) == 0;
}

/// Programs that recurse often ask for an unlimited stack, so the hard limit stays.
bool setStackLimit(rlim_t bytes, pid_t process) {
  rlimit limit{};
  getrlimit(RLIMIT_STACK, &limit);
  limit.rlim_cur = std::min(bytes, limit.rlim_max);
  return syscall(SYS_prlimit64, process, RLIMIT_STACK, &limit, nullptr) == 0;
}

rlim_t cpuBackstopOf(const Request& request) {
  return static_cast<rlim_t>(request.limits.cpuSeconds * kCpuMargin + 2);
}

/// A program that met the operator's limit would seem to have met ours.
void requireHardLimit(int resource, rlim_t needed, const std::string& flag) {
  rlimit limit{};
  getrlimit(resource, &limit);
  if (limit.rlim_max < needed) throw std::runtime_error("the judge needs a higher `ulimit " + flag + "`");
}

bool setLimits(const Launch& launch) {
  // Outside a user namespace the process limit would count all of the operator's processes.
  const bool ownUser = launch.setup.isolation == Isolation::Namespaces;
  return setLimitsOfRun(0, launch.request) && setLimit(RLIMIT_FSIZE, launch.setup.scratchBytes + 1) &&
         setLimit(RLIMIT_NOFILE, 1024) && setLimit(RLIMIT_SIGPENDING, 4096) &&
         setLimit(RLIMIT_NPROC, ownUser ? 4 * kMaxTasks : RLIM_INFINITY) &&
         setLimit(RLIMIT_CORE, 1);  // Unlike 0, it also stops a dump that is piped to a crash reporter.
}

void fillPlaceholders(std::vector<sock_filter>& filter, bool asks, std::uint32_t self) {
  constexpr std::array<std::pair<std::uint32_t, std::uint32_t>, 3> kOtherwise{
      {{kAskOrAllow, SECCOMP_RET_ALLOW},
       {kAskOrRefuse, SECCOMP_RET_ERRNO | ENOSYS},
       {kAskOrIgnore, SECCOMP_RET_ERRNO}}};
  for (sock_filter& instruction : filter) {
    if (instruction.k == kOwnPidPlaceholder) instruction.k = self;
    for (const auto& [placeholder, otherwise] : kOtherwise) {
      if (instruction.code == (BPF_RET | BPF_K) && instruction.k == placeholder)
        instruction.k = asks ? SECCOMP_RET_USER_NOTIF : otherwise;
    }
  }
}

/// We share the supervisor's descriptors until it has the listener among them.
bool applyFilter(Launch& launch) {
  // From Linux 5.19, a signal does not interrupt a call that the supervisor has begun to answer.
  constexpr unsigned kWaitKillable = 1 << 5;
  const bool asks = launch.setup.asksSupervisor;
  // A host's children inherit the filter, and must not take the host for themselves.
  fillPlaceholders(launch.filter, asks, launch.setup.keepsHosts ? kOwnPidPlaceholder : getpid());
  const sock_fprog program{static_cast<unsigned short>(launch.filter.size()), launch.filter.data()};
  const auto install = [&](unsigned flags) {
    return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW | flags, &program);
  };
  long result = install(asks ? SECCOMP_FILTER_FLAG_NEW_LISTENER | kWaitKillable : 0);
  if (asks && result < 0) result = install(SECCOMP_FILTER_FLAG_NEW_LISTENER);
  if (result < 0) return false;
  if (asks) launch.listener = static_cast<int>(result);
  return syscall(SYS_close_range, ~0U, ~0U, CLOSE_RANGE_UNSHARE) == 0;
}

/// Returns the step that failed.
const char* confineAndExecute(Launch& launch) {
  if (launch.request.onTerminal && (setsid() < 0 || ioctl(launch.streams[0], TIOCSCTTY, 0) != 0))
    return "give a terminal to";
  if ((!launch.request.onTerminal && setpgid(0, 0) != 0) || !setLimits(launch)) return "set the limits of";
  // Fixed addresses and small pages make a faulty program, and its memory, the same from run to run.
  personality(ADDR_NO_RANDOMIZE);
  prctl(PR_SET_THP_DISABLE, launch.request.hugePages ? 0 : 1, 0, 0, 0);
  if (launch.setup.isolation != Isolation::None && !dropPrivileges()) return "drop the privileges of";
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (launch.landlockRules && !applyLandlockRules(launch.landlockRules.get())) return "apply Landlock to";
  if (!launch.filter.empty() && !applyFilter(launch)) return "apply seccomp to";
  for (int fd = 0; fd < 3; ++fd) {
    if (dup2(launch.streams[fd], fd) < 0) return "connect";
  }

  // A file just written is busy while a fork of the judge still holds it open.
  for (int attempt = 0; attempt < 1000; ++attempt) {
    execve(launch.arguments[0], launch.arguments.data(), launch.environment.data());
    if (errno != ETXTBSY) break;
    usleep(5000);
  }
  return "execute";
}

int childMain(void* shared) {
  auto& launch = *static_cast<Launch*>(shared);
  launch.failedStep = confineAndExecute(launch);
  launch.failure = errno;
  _exit(127);
}

}  // namespace

std::vector<std::string> writableDevices(const Setup& setup) {
  std::vector<std::string> devices{"/dev/null"};
  for (const char* device : {"/dev/full", "/dev/tty"}) {
    if (access(device, F_OK) == 0) devices.emplace_back(device);
  }
  // It can be mapped as shared memory, which we count only if we hear of it.
  if (setup.asksSupervisor) devices.emplace_back("/dev/zero");
  return devices;
}

bool setLimitsOfRun(pid_t process, const Request& request) {
  // A host's later runs may have more time than this one.
  return setStackLimit(request.stackBytes, process) &&
         setLimit(RLIMIT_CPU, request.mayStay ? RLIM_INFINITY : cpuBackstopOf(request), process);
}

bool dropPrivileges() {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, 2> none{};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && syscall(SYS_capset, &header, none.data()) == 0;
}

Launched launch(const Setup& setup, const Request& request, const std::array<int, 3>& streams) {
  requireHardLimit(RLIMIT_CPU, cpuBackstopOf(request), "-Ht");
  requireHardLimit(RLIMIT_FSIZE, setup.scratchBytes, "-Hf");
  Launch shared{setup, request, streams, nullTerminated(request.command),
                nullTerminated(request.environment)};
  shared.filter.resize(setup.syscallFilter.size() / sizeof(sock_filter));
  std::copy(setup.syscallFilter.begin(), setup.syscallFilter.end(),
            reinterpret_cast<char*>(shared.filter.data()));
  if (setup.isolation == Isolation::Landlock) shared.landlockRules = makeLandlockRules(setup);

  alignas(16) static std::array<char, 64 * kKiB> stack;
  const int sharing = CLONE_VM | CLONE_VFORK | (shared.filter.empty() ? 0 : CLONE_FILES);
  Launched launched{check(clone(childMain, stack.end(), sharing | SIGCHLD, &shared), "fork"),
                    UniqueFd(shared.listener)};
  if (shared.failedStep != nullptr) {
    errno = shared.failure;
    check(-1, shared.failedStep + (" " + request.command[0]));
  }
  // From Linux 6.6 this hands the core straight from the program to us and back.
  if (launched.listener) ioctl(launched.listener.get(), SECCOMP_IOW(4, __u64), 1UL);
  return launched;
}

}  // namespace judge::sandbox
