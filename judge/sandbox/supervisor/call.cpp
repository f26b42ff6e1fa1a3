#include "sandbox/supervisor/call.hpp"

#include <fcntl.h>
#include <linux/filter.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>

#include <algorithm>
#include <bit>
#include <climits>
#include <cstring>

namespace judge::sandbox {
namespace {

/// Copies from or to a task's memory, as far as it is mapped.
ssize_t transfer(decltype(process_vm_readv) direction, pid_t task, __u64 address, void* ours,
                 std::size_t size) {
  const iovec local{ours, size};
  const iovec remote{std::bit_cast<void*>(address), size};
  return direction(task, &local, 1, &remote, 1, 0);
}

/// A process can have only one listener above it, and some containers have taken it.
bool canInstallListener() {
  sock_filter allowAll = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
  const sock_fprog program{1, &allowAll};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, &program) >= 0;
}

}  // namespace

bool readMemory(pid_t task, __u64 address, void* ours, std::size_t size) {
  return transfer(process_vm_readv, task, address, ours, size) == static_cast<ssize_t>(size);
}

std::optional<Call> Call::receive(int listener) {
  Call call;
  call.listener_ = listener;
  if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &call.asked_) != 0) return std::nullopt;
  return call;
}

bool Call::canAnswerChildren() {
  std::array<int, 2> ends{};
  check(pipe(ends.data()), "make a pipe");
  const UniqueFd readEnd(ends[0]);
  UniqueFd writeEnd(ends[1]);
  char byte = 0;
  const pid_t child = check(fork(), "fork");
  if (child == 0) writeEnd.reset();
  if (child == 0) _exit(::read(readEnd.get(), &byte, 1) == 0 && canInstallListener() ? 0 : 1);
  const bool canRead = transfer(process_vm_readv, child, std::bit_cast<__u64>(&byte), &byte, 1) == 1;
  writeEnd.reset();
  int status = -1;
  waitpid(child, &status, 0);
  return canRead && status == 0;
}

std::string Call::procPath(const std::string& name) const {
  return "/proc/" + std::to_string(task()) + "/" + name;
}

std::string Call::descriptorPath(int fd) const {
  return procPath(fd == AT_FDCWD ? "cwd" : "fd/" + std::to_string(fd));
}

std::optional<std::string> Call::textAt(__u64 address) const {
  std::array<char, PATH_MAX> bytes;
  const ssize_t count = transfer(process_vm_readv, task(), address, bytes.data(), bytes.size());
  if (count <= 0 || std::memchr(bytes.data(), 0, count) == nullptr) return std::nullopt;
  return bytes.data();
}

bool Call::read(__u64 address, void* ours, std::size_t size) const {
  return readMemory(task(), address, ours, size);
}

bool Call::write(__u64 address, void* ours, std::size_t size) const {
  return transfer(process_vm_writev, task(), address, ours, size) == static_cast<ssize_t>(size);
}

Answer Call::give(const UniqueFd& fd, bool closesOnExec) const {
  if (!fd) return Answer::error(errno);
  seccomp_notif_addfd gift{
      .id = asked_.id, .srcfd = static_cast<__u32>(fd.get()), .newfd_flags = closesOnExec ? O_CLOEXEC : 0U};
  return Answer::of(ioctl(listener_, SECCOMP_IOCTL_NOTIF_ADDFD, &gift));
}

bool Call::giveAs(int fd, int number, bool closesOnExec) const {
  seccomp_notif_addfd gift{asked_.id, SECCOMP_ADDFD_FLAG_SETFD, static_cast<__u32>(fd),
                           static_cast<__u32>(number), closesOnExec ? O_CLOEXEC : 0U};
  return ioctl(listener_, SECCOMP_IOCTL_NOTIF_ADDFD, &gift) == number;
}

bool Call::reply(const Answer& answer) const {
  if (answer.kind == Answer::Later) return true;
  seccomp_notif_resp response{
      .id = asked_.id,
      .val = std::max(answer.value, 0L),
      .error = static_cast<int>(std::min(answer.value, 0L)),
      .flags = answer.kind == Answer::Proceed ? static_cast<__u32>(SECCOMP_USER_NOTIF_FLAG_CONTINUE) : 0U};
  return ioctl(listener_, SECCOMP_IOCTL_NOTIF_SEND, &response) == 0;
}

}  // namespace judge::sandbox
