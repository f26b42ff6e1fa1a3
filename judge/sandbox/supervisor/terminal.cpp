#include "sandbox/supervisor/terminal.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <termios.h>

#include <algorithm>

#include "sandbox/supervisor/call.hpp"
#include "sandbox/supervisor/proc.hpp"

namespace judge::sandbox {
namespace {

/// An event loop that waits for a timer too may print once that is due, or may only be looking round.
constexpr double kTimerPatienceMs = 500;
constexpr std::uint64_t kMostWatchedFiles = 1024;

pid_t idOfTask(const std::string& task) {
  return std::stoi(task.substr(task.rfind('/') + 1));
}

}  // namespace

Terminal::Terminal()
    : master_(check(open("/dev/ptmx", O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC), "make a terminal")) {
  int locked = 0;
  check(ioctl(master_.get(), TIOCSPTLCK, &locked), "unlock the terminal");
  slave_ =
      UniqueFd(check(ioctl(master_.get(), TIOCGPTPEER, O_RDWR | O_NOCTTY | O_CLOEXEC), "open the terminal"));
  termios modes{};
  check(tcgetattr(slave_.get(), &modes), "set up the terminal");
  modes.c_lflag &= ~ECHO;
  modes.c_oflag &= ~OPOST;
  modes.c_iflag |= IUTF8;
  check(tcsetattr(slave_.get(), TCSANOW, &modes), "set up the terminal");
  const winsize size{.ws_row = 24, .ws_col = 80};
  check(ioctl(slave_.get(), TIOCSWINSZ, &size), "set up the terminal");
  struct stat status {};
  check(fstat(slave_.get(), &status), "set up the terminal");
  device_ = status.st_rdev;
}

UniqueFd Terminal::outputEnd() const {
  return UniqueFd(check(fcntl(master_.get(), F_DUPFD_CLOEXEC, 0), "read the terminal"));
}

bool Terminal::isOurs(const std::string& task, std::int64_t fd) const {
  const dev_t ownTerminal = makedev(5, 0);  // /dev/tty
  struct stat status {};
  return stat((task + "/fd/" + std::to_string(fd)).c_str(), &status) == 0 && S_ISCHR(status.st_mode) &&
         (status.st_rdev == device_ || status.st_rdev == ownTerminal);
}

bool Terminal::isInPoll(const std::string& task, std::uint64_t address, std::uint64_t count) const {
  std::vector<pollfd> watched(std::min(count, kMostWatchedFiles));
  return readMemory(idOfTask(task), address, watched.data(), watched.size() * sizeof(pollfd)) &&
         std::ranges::any_of(
             watched, [&](const pollfd& one) { return (one.events & POLLIN) != 0 && isOurs(task, one.fd); });
}

bool Terminal::isInSelect(const std::string& task, std::uint64_t count, std::uint64_t address) const {
  std::vector<std::uint64_t> bits((std::min(count, kMostWatchedFiles) + 63) / 64);
  if (!readMemory(idOfTask(task), address, bits.data(), bits.size() * sizeof bits[0])) return false;
  for (std::size_t fd = 0; fd < bits.size() * 64; ++fd) {
    if (((bits[fd / 64] >> (fd % 64)) & 1) != 0 && isOurs(task, static_cast<int>(fd))) return true;
  }
  return false;
}

bool Terminal::isInEpoll(const std::string& task, int epoll) const {
  // Each watched file has a line such as "tfd: 0 events: 19 data: ...".
  const std::vector<std::string> words = wordsOf(readProc(task + "/fdinfo/" + std::to_string(epoll)));
  for (std::size_t at = 0; at + 3 < words.size(); ++at) {
    if (words[at] == "tfd:" && (std::stoul(words[at + 3], nullptr, 16) & EPOLLIN) != 0 &&
        isOurs(task, std::stoi(words[at + 1])))
      return true;
  }
  return false;
}

Terminal::Wait Terminal::waitOf(const std::string& task) const {
  const std::vector<std::string> words = wordsOf(readProc(task + "/syscall"));
  if (words.size() < 7) return Wait::Other;
  const auto argument = [&](int index) { return std::stoull(words[index + 1], nullptr, 16); };
  const auto integer = [&](int index) { return static_cast<int>(argument(index)); };
  const auto waitIf = [](bool readsUs, bool hasTimer) {
    return !readsUs ? Wait::Other : hasTimer ? Wait::ForInputOrTimer : Wait::ForInput;
  };
  switch (std::stol(words[0])) {
    case SYS_read:
    case SYS_readv:
    case SYS_splice:
      return waitIf(isOurs(task, integer(0)), false);
    case SYS_ppoll:
      return waitIf(isInPoll(task, argument(0), argument(1)), argument(2) != 0);
#ifdef SYS_poll
    case SYS_poll:
      return waitIf(isInPoll(task, argument(0), argument(1)), integer(2) >= 0);
    case SYS_select:
#endif
    case SYS_pselect6:
      return waitIf(isInSelect(task, integer(0), argument(1)), argument(4) != 0);
#ifdef SYS_epoll_wait
    case SYS_epoll_wait:
#endif
    case SYS_epoll_pwait:
      return waitIf(isInEpoll(task, integer(0)), integer(3) >= 0);
    default:
      return Wait::Other;
  }
}

bool Terminal::isBeingRead(const std::vector<std::string>& tasks, double nowMs) {
  // This also makes the kernel deliver what was typed, so a task that waits after it has read all of that.
  pollfd unread{slave_.get(), POLLIN};
  Wait found = Wait::Other;
  if (poll(&unread, 1, 0) == 0) {
    for (const std::string& task : tasks) {
      if (const Wait wait = waitOf(task); wait != Wait::Other && found != Wait::ForInput) found = wait;
    }
  }
  const auto hasWork = [](const std::string& task) {
    const std::string stat = readProc(task + "/stat");
    const std::size_t state = stat.rfind(')') + 2;
    return state < stat.size() && (stat[state] == 'R' || stat[state] == 'D');
  };
  if (found == Wait::Other || std::ranges::any_of(tasks, hasWork)) return false;
  if (found == Wait::ForInput) return true;
  idleSinceMs_ = idleSinceMs_.value_or(nowMs);
  return nowMs - *idleSinceMs_ > kTimerPatienceMs;
}

bool Terminal::isRaw() const {
  termios modes{};
  return tcgetattr(slave_.get(), &modes) == 0 && (modes.c_lflag & ICANON) == 0;
}

void Terminal::type(const std::string& bytes) {
  idleSinceMs_.reset();
  check(write(master_.get(), bytes.data(), bytes.size()), "type on the terminal");
}

}  // namespace judge::sandbox
