#include "sandbox/supervisor/hosts.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>

#include "sandbox/host_calls.hpp"
#include "sandbox/supervisor/own_folders.hpp"
#include "sandbox/supervisor/proc.hpp"

namespace judge::sandbox {
namespace {

std::string procOf(pid_t process, const std::string& name) {
  return "/proc/" + std::to_string(process) + "/" + name;
}

bool isCheckpoint(const Call& call) {
  return call.number() == SYS_clone && call[0] == kCheckpointFlags && call[1] == 0;
}

bool awaitsRun(const Call& call) {
  return call.number() == SYS_ioctl && call.integer(0) == -1 && call[1] == kAwaitRun;
}

bool isOwnChild(pid_t process) {
  siginfo_t state{};
  return waitid(P_PID, process, &state, WEXITED | WNOHANG | WNOWAIT) == 0;
}

/// A child gets no other thread, and would share such memory with the next.
bool forksWhole(pid_t process, const std::string& status) {
  const std::string maps = readProc(procOf(process, "maps"));
  return statusField(status, "Threads") == 1 && !maps.empty() && maps.size() < kMostProcBytes &&
         maps.find(" rw-s ") == std::string::npos && maps.find(" rwxs ") == std::string::npos;
}

}  // namespace

std::vector<pid_t> Hosts::processes() const {
  std::vector<pid_t> ids(hosts_.size());
  std::ranges::transform(hosts_, ids.begin(), &Host::process);
  return ids;
}

void Hosts::keep(int count) {
  for (; std::ssize(hosts_) > count; hosts_.pop_back()) {
    kill(hosts_.back().process, SIGKILL);
    waitpid(hosts_.back().process, nullptr, __WALL);
  }
}

bool Hosts::isOffer(const Call& call) {
  return isCheckpoint(call) || awaitsRun(call);
}

/// Nothing if it has another file open, whose position its children would share.
std::optional<std::vector<Hosts::Slot>> Hosts::slotsOf(pid_t process, const Streams& streams) {
  std::array<struct stat, 4> known{};
  for (std::size_t at = 0; at < streams.size(); ++at) fstat(streams[at], &known[at]);
  stat("/dev/null", &known.back());
  std::vector<Slot> slots;
  for (const std::string& fd : namesIn(procOf(process, "fd"), kMaxTasks)) {
    struct stat file {};
    if (stat(procOf(process, "fd/" + fd).c_str(), &file) != 0 || std::stoi(fd) >= kMaxTasks)
      return std::nullopt;
    const auto stream = std::ranges::find_if(known,
                                             [&](const struct stat& one) {
                                               return one.st_dev == file.st_dev && one.st_ino == file.st_ino;
                                             }) -
                        known.begin();
    if (stream == std::ssize(known)) return std::nullopt;
    const bool closes = (statusField(readProc(procOf(process, "fdinfo/" + fd)), "flags", 8) & O_CLOEXEC) != 0;
    if (stream < std::ssize(streams)) slots.push_back({std::stoi(fd), static_cast<int>(stream), closes});
  }
  return slots.empty() ? std::nullopt : std::optional(slots);
}

/// Files that a run left open take descriptors and scratch space from the next.
bool Hosts::holdsLittle(pid_t process) const {
  constexpr std::size_t kMostFiles = 128;
  const std::vector<std::string> fds = namesIn(procOf(process, "fd"), kMostFiles);
  std::int64_t bytes = 0;
  for (const std::string& fd : fds) {
    const UniqueFd file(open(procOf(process, "fd/" + fd).c_str(), O_PATH | O_CLOEXEC));
    struct stat status {};
    if (file && fstat(file.get(), &status) == 0 && own_.hold(file.get())) bytes += status.st_size;
  }
  return fds.size() <= kMostFiles && bytes < kMiB / 2;
}

bool Hosts::accept(const Call& offer, pid_t program, const Streams& streams, bool isShared) {
  const std::string status = readProc(offer.procPath("status"));
  if (statusField(status, "Tgid") != program) return false;
  std::optional<std::vector<Slot>> slots;
  if (awaitsRun(offer)) {
    if (holdsLittle(program)) slots = {{0, 0, false}, {1, 1, false}, {2, 2, false}};
  } else if (lseek(streams[0], 0, SEEK_CUR) == 0 && forksWhole(program, status)) {
    slots = slotsOf(program, streams);
  }
  if (slots) hosts_.push_back({program, offer, isShared, *slots, statusField(status, "VmRSS")});
  return slots.has_value();
}

/// Lets it fork once. The child gets no further than its first call until the host waits again.
std::optional<Call> Hosts::awaitChild(Host& host) const {
  constexpr int kPatienceMs = 2000;
  constexpr int kCallsOfBoth = 3;
  if (!host.waiting.reply(Answer::proceed())) return std::nullopt;
  std::optional<Call> child;
  bool waitsAgain = false;
  for (int calls = 0; calls < kCallsOfBoth && !(child && waitsAgain); ++calls) {
    pollfd asked{listener(), POLLIN};
    if (poll(&asked, 1, kPatienceMs) <= 0 || (asked.revents & POLLIN) == 0) break;
    const std::optional<Call> call = Call::receive(listener());
    if (!call) break;
    if (call->task() == host.process && isCheckpoint(*call)) {
      host.waiting = *call;
      waitsAgain = true;
    } else if (call->number() == SYS_prctl && (*call)[0] == PR_SET_PDEATHSIG && (*call)[1] == SIGKILL) {
      call->reply(Answer::proceed());
    } else if (awaitsRun(*call) && call->task() != host.process && isOwnChild(call->task())) {
      child = call;
    }
  }
  return waitsAgain && child && setpgid(child->task(), 0) == 0 ? child : std::nullopt;
}

std::optional<pid_t> Hosts::start(const Request& request, const Streams& streams) {
  Host& host = hosts_.back();
  const bool forks = isCheckpoint(host.waiting);
  const std::optional<Call> call = forks ? awaitChild(host) : host.waiting;
  std::string bytes;
  for (const std::string& argument : request.command) bytes.append(argument).push_back('\0');
  const auto fill = [&](const Slot& slot) {
    return call->giveAs(streams.at(slot.stream), slot.fd, slot.closesOnExec);
  };
  if (!call || !setLimitsOfRun(call->task(), request) || bytes.size() > kHostArgumentBytes ||
      !std::ranges::all_of(host.slots, fill) ||
      (!bytes.empty() && !call->write((*call)[2], bytes.data(), bytes.size())) ||
      !call->reply(Answer::of(std::ssize(bytes)))) {
    keep(0);
    return std::nullopt;
  }
  const pid_t program = forks ? call->task() : host.process;
  if (!forks) hosts_.pop_back();
  return program;
}

void Hosts::watchUntilReadable(int judgeSocket) {
  constexpr int kLookEveryMs = 10;
  constexpr int kMostLooks = 300;
  constexpr std::int64_t kMostGrowthKib = 32 * kKiB;
  for (int looks = 0; !hosts_.empty() && !hosts_.back().isShared; ++looks) {
    pollfd judge{judgeSocket, POLLIN};
    if (poll(&judge, 1, kLookEveryMs) != 0) return;
    const Host& host = hosts_.back();
    const std::int64_t kib = statusField(readProc(host.waiting.procPath("status")), "VmRSS");
    if (looks >= kMostLooks || kib == 0 || kib > host.residentKib + kMostGrowthKib) keep(count() - 1);
  }
}

}  // namespace judge::sandbox
