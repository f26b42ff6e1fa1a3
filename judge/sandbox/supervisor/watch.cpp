#include <fcntl.h>
#include <poll.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <ctime>
#include <optional>

#include "sandbox/grader_calls.hpp"
#include "sandbox/host_calls.hpp"
#include "sandbox/supervisor/broker.hpp"
#include "sandbox/supervisor/capture.hpp"
#include "sandbox/supervisor/hosts.hpp"
#include "sandbox/supervisor/proc.hpp"
#include "sandbox/supervisor/process_tree.hpp"
#include "sandbox/supervisor/terminal.hpp"

namespace judge::sandbox {
namespace {

double msOn(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
}

/// The time since a run began, without the times when everything stood still: a batch system suspended the
/// judge, or a laptop slept. We look at it every few milliseconds, so a long gap is such a pause.
class Stopwatch {
 public:
  double elapsedMs() {
    constexpr double kShortestPauseMs = 1000;
    const double now = msOn(CLOCK_BOOTTIME);
    const double idle = now - msOn(CLOCK_THREAD_CPUTIME_ID);
    if (const double gap = idle - std::exchange(idleMs_, idle); gap > kShortestPauseMs) pausedMs_ += gap;
    return now - startMs_ - pausedMs_;
  }
  bool wasPaused() const { return pausedMs_ > 0; }

 private:
  double startMs_ = msOn(CLOCK_BOOTTIME);
  double idleMs_ = startMs_ - msOn(CLOCK_THREAD_CPUTIME_ID);
  double pausedMs_ = 0;
};

constexpr int kSampleEveryMs = 10;
/// A grader may wait for `as-student` this many times as long as its own wall limit.
constexpr double kMostLentFactor = 4;

class Watch {
 public:
  Watch(const Setup& setup, const Request& request, const Places& places)
      : setup_(setup),
        request_(request),
        limits_(request.limits),
        places_(places),
        capture_(places.box, limits_.outputBytes),
        tree_(setup.mayFork),
        shared_(setup),
        broker_(setup, places.own, tree_, shared_) {}

  Report run(std::vector<UniqueFd> streams) {
    const bool usesDisk = setup_.isolation != Isolation::Namespaces;
    const std::int64_t writtenBefore = usesDisk ? ProcessTree::bytesWritten() : 0;
    if (request_.hasDoor) {
      door_ = std::move(streams.back());
      streams.pop_back();
    }
    const pid_t program = start(streamsAmong(streams));
    if (program == 0) return {.lostHost = true};
    if (request_.mayStay) input_ = std::move(streams[0]);
    streams.clear();
    capture_.outputEnd.reset();
    capture_.errorEnd.reset();
    const UniqueFd ended(check(syscall(SYS_pidfd_open, program, 0), "watch the program"));

    const std::optional<Ending> stopped = waitForEnd(ended.get(), places_.hosts.listener());
    usage_.wallMs = clock_.elapsedMs();
    usage_.paused = clock_.wasPaused();
    const ProcessTree::Totals totals = tree_.end();
    while (capture_.drain() > 0) {
    }
    usage_.cpuMs = std::max(usage_.cpuMs, totals.cpuMs);
    usage_.memoryKib =
        std::max({usage_.memoryKib, totals.largestPeakKib, shared_.largestKib(), shared_.heldKib({})});
    usage_.ending = stopped ? *stopped : ownEnding(offeredWith_.value_or(totals.status));
    usage_.signalledItself = broker_.sawOwnSignal();
    const bool countsWrites = usesDisk && !usage_.exitedWith(0);
    usage_.shortage =
        shortageAfter(setup_, request_, usage_,
                      {program, countsWrites ? ProcessTree::bytesWritten() - writtenBefore : 0}, places_.box);
    Report report{.usage = usage_,
                  .refusedCall = broker_.refusedCall(),
                  .offered = offeredWith_.has_value(),
                  .reads = std::move(reads_)};
    capture_.moveInto(report);
    return report;
  }

 private:
  Hosts::Streams streamsAmong(const std::vector<UniqueFd>& given) {
    if (!request_.onTerminal) {
      const auto givenOr = [&](std::size_t fd, const UniqueFd& own) {
        return (fd < given.size() ? given[fd] : own).get();
      };
      return {given.at(0).get(), givenOr(1, capture_.outputEnd), givenOr(2, capture_.errorEnd)};
    }
    if (!setup_.asksSupervisor && setup_.isolation != Isolation::None)
      throw std::runtime_error(
          "this machine does not let the judge see when a program reads; see `judge doctor`");
    Terminal& terminal = terminal_.emplace();
    capture_.readFrom(terminal.outputEnd());
    return {terminal.programEnd(), terminal.programEnd(), terminal.programEnd()};
  }

  /// Types the next line if the program waits for one. Returns false if there is none left.
  bool converse(Terminal& terminal) {
    if (!terminal.isBeingRead(tree_.tasks(), clock_.elapsedMs())) return true;
    while (capture_.drain() > 0) {
    }
    reads_.push_back({capture_.totalBytes(), terminal.isRaw()});
    if (reads_.size() > request_.typed.size()) return false;
    terminal.type(request_.typed[reads_.size() - 1]);
    return true;
  }

  Answer giveDoor(const Call& call) {
    doorUsers_.insert(call.task());
    struct stat output {};
    fstat(capture_.outputPipe(), &output);
    return call.write(call[2], &output.st_ino, sizeof output.st_ino) ? call.give(door_, true)
                                                                     : Answer::error(EFAULT);
  }

  /// Returns the program's process, or 0 if its host is lost.
  pid_t start(const Hosts::Streams& streams) {
    Hosts& hosts = places_.hosts;
    if (hosts.count() == 0) {
      Launched launched = launch(setup_, request_, streams);
      hosts.listenOn(std::move(launched.listener));
      tree_.adopt(launched.program);
      return launched.program;
    }
    const pid_t program = hosts.start(request_, streams).value_or(0);
    tree_.spare(hosts.processes());
    tree_.adopt(program);
    return program;
  }

  /// Returns whether the run ends with this call.
  bool answer(const Call& call) {
    if (door_ && call.number() == SYS_ioctl && call[1] == kAskForDoor) {
      call.reply(giveDoor(call));
      return false;
    }
    if (!setup_.keepsHosts || !Hosts::isOffer(call)) {
      broker_.answer(call);
      return false;
    }
    const pid_t program = tree_.program();
    const Hosts::Streams streams{input_.get(), capture_.outputPipe(), capture_.errorPipe()};
    const bool stays = request_.mayStay && places_.hosts.accept(call, program, streams, request_.isShared);
    if (!stays && call.number() == SYS_clone) {
      call.reply(Answer::error(kCarryOn));
      return false;
    }
    clockid_t clock{};
    if (clock_getcpuclockid(program, &clock) == 0) usage_.cpuMs = msOn(clock);
    usage_.memoryKib = std::max(usage_.memoryKib, statusField(readProc(call.procPath("status")), "VmHWM"));
    tree_.spare(places_.hosts.processes());
    offeredWith_ = W_EXITCODE(call.number() == SYS_clone ? 0 : call.integer(3) & 0xff, 0);
    return true;
  }

  /// Nothing if the program ended by itself.
  std::optional<Ending> waitForEnd(int ended, int listener) {
    // After a trickle we leave the pipes for a moment: waking for each write would cost the program CPU time.
    bool restPipes = true;
    while (true) {
      std::array<pollfd, 5> events{{{ended, POLLIN},
                                    {places_.judgeSocket, POLLIN},
                                    {listener, POLLIN},
                                    {capture_.outputPipe(), POLLIN},
                                    {capture_.errorPipe(), POLLIN}}};
      poll(events.data(), restPipes ? 3 : 5, restPipes || terminal_ ? 1 : kSampleEveryMs);
      if (events[0].revents != 0) return std::nullopt;
      if (events[1].revents != 0) return Ending::Cancelled;
      if ((events[2].revents & POLLIN) != 0) {
        if (const std::optional<Call> call = Call::receive(listener); call && answer(*call))
          return std::nullopt;
        if (clock_.elapsedMs() < sampledAtMs_ + kSampleEveryMs) continue;
      } else if (events[2].revents != 0) {
        listener = -1;
      }
      const std::int64_t drained = capture_.drain();
      restPipes = drained > 0 && drained < 16 * kKiB && !terminal_;
      if (capture_.isOverLimit()) return Ending::OutputLimit;
      if (terminal_ && drained == 0 && !converse(*terminal_))
        return passedLimit().value_or(Ending::WaitsForInput);
      if (clock_.elapsedMs() < sampledAtMs_ + kSampleEveryMs) continue;
      if (const auto passed = passedLimit()) return passed;
    }
  }

  std::optional<Ending> passedLimit() {
    const ProcessTree::Sample now = tree_.sample();
    const double previousMs = std::exchange(sampledAtMs_, clock_.elapsedMs());
    if (now.waitsForDisk) diskMs_ += sampledAtMs_ - previousMs;
    usage_.cpuMs = std::max(usage_.cpuMs, now.cpuMs);
    const std::int64_t sharedKib = std::max(now.sharedKib, shared_.heldKib(now.processes));
    usage_.memoryKib = std::max(usage_.memoryKib, now.privateKib + now.filesKib + sharedKib);
    usage_.waitedMs = std::min(sampledAtMs_, now.waitedMs + diskMs_);

    const double wallLimitMs = limits_.wallSeconds() * 1000;
    // A student's commands have limits of their own, and must not use up the time of the other tests.
    std::erase_if(doorUsers_, [&](pid_t user) { return !tree_.holds(user); });
    if (!doorUsers_.empty())
      lentMs_ = std::min(lentMs_ + sampledAtMs_ - previousMs, kMostLentFactor * wallLimitMs);
    if (usage_.memoryKib * kKiB > limits_.memoryBytes) return Ending::MemoryLimit;
    if (now.tasks > kMaxTasks) return Ending::TaskLimit;
    if (usage_.cpuMs > limits_.cpuSeconds * 1000 * kCpuMargin) return Ending::CpuLimit;
    if (sampledAtMs_ - usage_.waitedMs - lentMs_ > wallLimitMs && now.tasks > 0) return Ending::WallLimit;
    if (sampledAtMs_ > wallLimitMs * kStarvedFactor) return Ending::Starved;
    // Larger folders take longer to look through, so that is done less often.
    const bool looks = ++samples_ % (setup_.scratchEntries / kMaxScratchEntries) == 0;
    if (looks && places_.own.areOverLimit()) return Ending::ScratchLimit;
    return std::nullopt;
  }

  /// A limit passed between two samples counts as if we had stopped the program for it.
  Ending ownEnding(int status) {
    if (WIFEXITED(status)) usage_.exitCode = WEXITSTATUS(status);
    if (WIFSIGNALED(status)) usage_.signal = WTERMSIG(status);
    // The filter kills for one thing only: asking for more memory than the machine has.
    const bool askedTooMuch = usage_.signal == SIGSYS && !setup_.syscallFilter.empty();
    if (usage_.memoryKib * kKiB > limits_.memoryBytes || askedTooMuch) return Ending::MemoryLimit;
    if (capture_.isOverLimit()) return Ending::OutputLimit;
    if (usage_.cpuMs > limits_.cpuSeconds * 1000) return Ending::CpuLimit;
    if (usage_.signal == SIGXFSZ || places_.own.areOverLimit()) return Ending::ScratchLimit;
    return WIFEXITED(status) ? Ending::Exited : Ending::Signalled;
  }

  const Setup& setup_;
  const Request& request_;
  const Limits& limits_;
  const Places& places_;
  Capture capture_;
  ProcessTree tree_;
  SharedMemory shared_;
  Broker broker_;
  UniqueFd input_;                  ///< Shows how much of it the program has read.
  std::optional<int> offeredWith_;  ///< A status as from wait, if the run ended by offering to be a host.
  UniqueFd door_;
  std::set<pid_t> doorUsers_;
  double lentMs_ = 0;  ///< For which one of those waited.
  std::optional<Terminal> terminal_;
  std::vector<TerminalRead> reads_;
  int samples_ = 0;
  Usage usage_;
  Stopwatch clock_;
  double sampledAtMs_ = 0;
  double diskMs_ = 0;
};

}  // namespace

Report runAndWatch(const Setup& setup, const Request& request, std::vector<UniqueFd> streams,
                   const Places& places) {
  if (!request.inputFile.empty()) {
    streams.emplace(streams.begin(),
                    check(open(request.inputFile.c_str(), O_RDONLY | O_CLOEXEC), "open the input"));
  }
  return Watch(setup, request, places).run(std::move(streams));
}

}  // namespace judge::sandbox
