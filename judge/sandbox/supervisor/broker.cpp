#include "sandbox/supervisor/broker.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstring>

namespace judge::sandbox {

/// A call on a path, in the form of its `...at` variant.
struct Broker::Call {
  enum Kind { Other, Open, MakeFolder, Remove, Rename, Link, Stat, Statx, Access };

  Kind kind = Other;
  __u64 folder = 0;
  __u64 path = 0;
  __u64 flags = 0;
  __u64 other = 0;  ///< The mode, or the address of the second path or of the result.
  __u64 id = 0;
  pid_t task = 0;

  static Call of(const seccomp_data& data) {
    constexpr auto kHere = static_cast<__u64>(AT_FDCWD);
    const __u64* given = data.args;
    const std::initializer_list<std::pair<int, Call>> forms{
        {SYS_openat, {Open, given[0], given[1], given[2], given[3]}},
        {SYS_mkdirat, {MakeFolder, given[0], given[1]}},
        {SYS_unlinkat, {Remove, given[0], given[1], given[2]}},
        {SYS_renameat2, {Rename, given[0], given[1], given[4], given[3]}},
        {SYS_linkat, {Link, given[0], given[1], 0, given[3]}},
        {SYS_newfstatat, {Stat, given[0], given[1], given[3], given[2]}},
        {SYS_statx, {Statx, given[0], given[1], given[2], given[4]}},
        {SYS_faccessat, {Access, given[0], given[1], 0, given[2]}},
        {SYS_faccessat2, {Access, given[0], given[1], given[3], given[2]}},
#ifdef SYS_renameat
        {SYS_renameat, {Rename, given[0], given[1], 0, given[3]}},
#endif
#ifdef SYS_open
        {SYS_open, {Open, kHere, given[0], given[1], given[2]}},
        {SYS_creat, {Open, kHere, given[0], O_CREAT | O_WRONLY | O_TRUNC, given[1]}},
        {SYS_mkdir, {MakeFolder, kHere, given[0]}},
        {SYS_unlink, {Remove, kHere, given[0]}},
        {SYS_rmdir, {Remove, kHere, given[0], AT_REMOVEDIR}},
        {SYS_rename, {Rename, kHere, given[0], 0, given[1]}},
        {SYS_link, {Link, kHere, given[0], 0, given[1]}},
        {SYS_stat, {Stat, kHere, given[0], 0, given[1]}},
        {SYS_lstat, {Stat, kHere, given[0], AT_SYMLINK_NOFOLLOW, given[1]}},
        {SYS_access, {Access, kHere, given[0], 0, given[1]}},
#endif
    };
    for (const auto& [number, call] : forms) {
      if (number == data.nr) return call;
    }
    return {Other, kHere};
  }

  /// Copies from or to the caller's memory, as far as it is mapped.
  ssize_t transfer(decltype(process_vm_readv) direction, __u64 address, void* ours, std::size_t size) const {
    const iovec local{ours, size};
    const iovec remote{std::bit_cast<void*>(address), size};
    return direction(task, &local, 1, &remote, 1, 0);
  }

  std::optional<std::string> textAt(__u64 address) const {
    std::array<char, PATH_MAX> bytes;
    const ssize_t count = transfer(process_vm_readv, address, bytes.data(), bytes.size());
    if (count <= 0 || std::memchr(bytes.data(), 0, count) == nullptr) return std::nullopt;
    return bytes.data();
  }
};

namespace {

long orError(long result) {
  return result < 0 ? -errno : result;
}

std::string linkTo(int fd) {
  return "/proc/self/fd/" + std::to_string(fd);
}

}  // namespace

bool Broker::canReadChildren() {
  const pid_t child = check(fork(), "fork");
  if (child == 0) _exit(static_cast<int>(sleep(60)));
  const bool canRead = Call{.task = child}.textAt(std::bit_cast<__u64>(kBoxFolder)).has_value();
  kill(child, SIGKILL);
  waitpid(child, nullptr, 0);
  return canRead;
}

bool Broker::leadsToReadable(const std::string& path) const {
  const auto isAlong = [&](const std::string& root) { return isUnder(path, root) || isUnder(root, path); };
  return isAlong(setup_.box + "/in") || isAlong(setup_.box + "/work") || isAlong("/proc") ||
         std::ranges::any_of(setup_.readable, isAlong) ||
         std::ranges::any_of(setup_.aliases, isAlong, &PathAlias::path);
}

std::optional<std::string> Broker::temporaryName(const std::string& path) const {
  for (const std::string folder : {"/tmp", "/dev/shm"}) {
    if (!isUnder(path, folder) || (path + "/").find("/../") != std::string::npos) continue;
    // Our own folders, or a compiler, may lie in the machine's /tmp.
    const std::string top = path.substr(0, path.find('/', folder.size() + 1));
    if (top.size() <= folder.size() + 1 || !leadsToReadable(top)) return "." + path.substr(folder.size());
  }
  return std::nullopt;
}

UniqueFd Broker::findVisible(const Call& call, std::string path) const {
  const std::string own = "/proc/" + std::to_string(call.task);
  const int folder = static_cast<int>(call.folder);
  const std::string start = own + (folder == AT_FDCWD ? "/cwd" : "/fd/" + std::to_string(folder));
  if (path.empty()) {
    errno = ENOENT;
    return UniqueFd((call.flags & AT_EMPTY_PATH) != 0 ? open(start.c_str(), O_PATH | O_CLOEXEC) : -1);
  }
  for (const PathAlias& alias : setup_.aliases) {
    if (isUnder(alias.target, "/proc") && isUnder(path, alias.path))
      path.replace(0, alias.path.size(), alias.target);
  }
  if (const std::string self = "/proc/self/"; path.starts_with(self)) path.replace(0, self.size() - 1, own);
  if (path[0] != '/') path.insert(0, start + "/");

  UniqueFd found(
      open(path.c_str(), O_PATH | O_CLOEXEC | ((call.flags & AT_SYMLINK_NOFOLLOW) != 0 ? O_NOFOLLOW : 0)));
  struct stat status {};
  if (!found || fstat(found.get(), &status) != 0) return found;
  const bool isNamedData = (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)) && status.st_nlink > 0;
  std::array<char, PATH_MAX + 1> real{};
  if (!isNamedData ||
      (readlink(linkTo(found.get()).c_str(), real.data(), PATH_MAX) > 0 && leadsToReadable(real.data())))
    return found;
  found.reset();
  errno = ENOENT;
  return found;
}

long Broker::inspect(const Call& call, int found) const {
  if (found < 0) return -errno;
  if (call.kind == Call::Access) return orError(access(linkTo(found).c_str(), static_cast<int>(call.other)));
  const auto give = [&](long result, auto& status) -> long {
    if (result < 0) return -errno;
    return call.transfer(process_vm_writev, call.other, &status, sizeof status) == sizeof status ? 0
                                                                                                 : -EFAULT;
  };
  struct stat status {};
  if (call.kind == Call::Stat) return give(fstat(found, &status), status);
  struct statx extended {};
  return give(statx(found, "", AT_EMPTY_PATH, STATX_BASIC_STATS | STATX_BTIME, &extended), extended);
}

// The program cannot make a symbolic link in the temporary folder, so a name without `..` stays inside it.
std::optional<long> Broker::perform(const Call& call, int listener) const {
  const std::optional<std::string> path = call.textAt(call.path);
  if (!path) return -EFAULT;
  const std::optional<std::string> name = temporaryName(*path);
  const int flags = static_cast<int>(call.flags);
  if (call.kind >= Call::Stat) {
    // Never left to the kernel: another thread could change the path after we have read it.
    const UniqueFd found =
        name ? UniqueFd(openat(temporary_, name->c_str(), O_PATH | O_CLOEXEC)) : findVisible(call, *path);
    return inspect(call, found.get());
  }
  if (call.kind == Call::Rename || call.kind == Call::Link) {
    const std::optional<std::string> to = temporaryName(call.textAt(call.other).value_or(""));
    if (!name || !to) return name || to ? std::optional<long>(-EXDEV) : std::nullopt;
    return orError(call.kind == Call::Link ? linkat(temporary_, name->c_str(), temporary_, to->c_str(), 0)
                                           : renameat2(temporary_, name->c_str(), temporary_, to->c_str(),
                                                       flags & RENAME_NOREPLACE));
  }
  // Landlock lets O_PATH open anything, and fstat would then give its size.
  if (call.kind == Call::Open && (flags & (O_PATH | O_DIRECTORY)) == O_PATH) return -EACCES;
  if (!name) return std::nullopt;
  if (call.kind == Call::MakeFolder) return orError(mkdirat(temporary_, name->c_str(), 0700));
  if (call.kind == Call::Remove) return orError(unlinkat(temporary_, name->c_str(), flags));
  const UniqueFd opened(openat(temporary_, name->c_str(), flags | O_CLOEXEC, 0600));
  if (!opened) return -errno;
  seccomp_notif_addfd gift{.id = call.id,
                           .srcfd = static_cast<__u32>(opened.get()),
                           .newfd_flags = static_cast<__u32>(flags & O_CLOEXEC)};
  return orError(ioctl(listener, SECCOMP_IOCTL_NOTIF_ADDFD, &gift));
}

void Broker::answer(int listener) {
  seccomp_notif asked{};
  if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &asked) != 0) return;
  Call call = Call::of(asked.data);
  call.id = asked.id;
  call.task = static_cast<pid_t>(asked.pid);
  sawOwnSignal_ |= call.kind == Call::Other;
  const std::optional<long> result = call.kind == Call::Other ? std::nullopt : perform(call, listener);
  seccomp_notif_resp reply{.id = asked.id,
                           .val = std::max(result.value_or(0), 0L),
                           .error = static_cast<int>(std::min(result.value_or(0), 0L)),
                           .flags = result ? 0U : static_cast<__u32>(SECCOMP_USER_NOTIF_FLAG_CONTINUE)};
  ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &reply);
}

}  // namespace judge::sandbox
