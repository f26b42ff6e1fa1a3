#include <fcntl.h>
#include <poll.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <ctime>
#include <optional>
#include <string_view>

#include "sandbox/supervisor/broker.hpp"
#include "sandbox/supervisor/process_tree.hpp"

namespace judge::sandbox {
namespace {

/// Collects a program's stdout and stderr through pipes. With a file, a full disk would fail the program's
/// writes and look like its own fault.
class Capture {
 public:
  Capture(int boxFolder, std::int64_t limitBytes);

  /// The program's ends, to close once it has them.
  UniqueFd outputEnd;
  UniqueFd errorEnd;

  /// -1 once the stream has ended.
  int outputPipe() const { return outputPipe_.get(); }
  int errorPipe() const { return errorPipe_.get(); }

  /// Takes what is waiting, up to about a pipe's worth of each stream, and returns its size.
  std::int64_t drain();
  bool isOverLimit() const { return totalBytes_ > limitBytes_; }
  void moveInto(Report& report);

 private:
  std::int64_t drainPipe(UniqueFd& pipe, void (Capture::*keep)(std::string_view));
  void keepOutput(std::string_view bytes);
  void keepErrors(std::string_view bytes);
  void appendToFile(std::string_view bytes);

  int boxFolder_;
  std::int64_t limitBytes_;
  std::int64_t totalBytes_ = 0;
  UniqueFd outputPipe_;
  UniqueFd errorPipe_;
  UniqueFd outputFile_;
  std::string output_;
  std::string errorStart_;
  std::string errorTail_;
  bool errorsCut_ = false;
};

constexpr int kPipeBytes = 256 * kKiB;
constexpr std::size_t kEndlessStartBytes = 4 * kKiB;
constexpr std::size_t kErrorStartBytes = 24 * kKiB;
constexpr std::size_t kErrorTailBytes = 8 * kKiB;

void makePipe(UniqueFd& readEnd, UniqueFd& writeEnd) {
  std::array<int, 2> ends{};
  check(pipe2(ends.data(), O_CLOEXEC), "make a pipe");
  readEnd = UniqueFd(ends[0]);
  writeEnd = UniqueFd(ends[1]);
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
}

Capture::Capture(int boxFolder, std::int64_t limitBytes) : boxFolder_(boxFolder), limitBytes_(limitBytes) {
  makePipe(outputPipe_, outputEnd);
  makePipe(errorPipe_, errorEnd);
  fcntl(outputPipe_.get(), F_SETPIPE_SZ, kPipeBytes);
}

std::int64_t Capture::drain() {
  return drainPipe(outputPipe_, &Capture::keepOutput) + drainPipe(errorPipe_, &Capture::keepErrors);
}

std::int64_t Capture::drainPipe(UniqueFd& pipe, void (Capture::*keep)(std::string_view)) {
  static std::array<char, 64 * kKiB> buffer;
  std::int64_t taken = 0;
  while (pipe && taken < kPipeBytes && !isOverLimit()) {
    const ssize_t count = read(pipe.get(), buffer.data(), buffer.size());
    if (count == 0) pipe.reset();
    if (count <= 0) break;
    taken += count;
    totalBytes_ += count;
    (this->*keep)({buffer.data(), static_cast<std::size_t>(count)});
    if (count < std::ssize(buffer)) break;
  }
  return taken;
}

void Capture::keepOutput(std::string_view bytes) {
  if (outputFile_) return appendToFile(bytes);
  output_ += bytes;
  if (std::ssize(output_) <= kInlineBytes) return;
  unlinkat(boxFolder_, "stdout", 0);
  outputFile_ = UniqueFd(
      check(openat(boxFolder_, "stdout", O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0755), "store the output"));
  appendToFile(output_);
  output_.resize(kEndlessStartBytes);  // To show, if the file is dropped for being over the limit.
}

void Capture::appendToFile(std::string_view bytes) {
  while (!bytes.empty()) {
    bytes.remove_prefix(check(write(outputFile_.get(), bytes.data(), bytes.size()), "store the output"));
  }
}

void Capture::keepErrors(std::string_view bytes) {
  const std::string_view start = bytes.substr(0, kErrorStartBytes - errorStart_.size());
  errorStart_ += start;
  errorTail_ += bytes.substr(start.size());
  if (errorTail_.size() <= kErrorTailBytes) return;
  errorTail_.erase(0, errorTail_.size() - kErrorTailBytes);
  errorsCut_ = true;
}

void Capture::moveInto(Report& report) {
  report.outputInFile = outputFile_ && !isOverLimit();
  if (!report.outputInFile) report.output = std::move(output_);
  report.errorOutput = errorStart_ + (errorsCut_ ? "\n...\n" : "") + errorTail_;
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
  static double msOn(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
  }

  double startMs_ = msOn(CLOCK_BOOTTIME);
  double idleMs_ = startMs_ - msOn(CLOCK_THREAD_CPUTIME_ID);
  double pausedMs_ = 0;
};

constexpr int kSampleEveryMs = 10;

class Watch {
 public:
  Watch(const Setup& setup, const Limits& limits, const Places& places)
      : setup_(setup),
        limits_(limits),
        places_(places),
        capture_(places.box, limits.outputBytes),
        tree_(setup.mayFork),
        shared_(setup),
        broker_(setup, places.own, tree_, shared_) {}

  Report run(const Request& request, std::vector<UniqueFd> streams) {
    const bool usesDisk = setup_.isolation != Isolation::Namespaces;
    const std::int64_t writtenBefore = usesDisk ? ProcessTree::bytesWritten() : 0;
    const int output = streams.size() > 1 ? streams[1].get() : capture_.outputEnd.get();
    auto [program, listener] =
        launch(setup_, request, {streams.at(0).get(), output, capture_.errorEnd.get()});
    tree_.adopt(program);
    streams.clear();
    capture_.outputEnd.reset();
    capture_.errorEnd.reset();
    const UniqueFd ended(check(syscall(SYS_pidfd_open, program, 0), "watch the program"));

    const std::optional<Ending> stopped = waitForEnd(ended.get(), listener.get());
    usage_.wallMs = clock_.elapsedMs();
    usage_.paused = clock_.wasPaused();
    const ProcessTree::Totals totals = tree_.end();
    while (capture_.drain() > 0) {
    }
    usage_.cpuMs = std::max(usage_.cpuMs, totals.cpuMs);
    usage_.memoryKib =
        std::max({usage_.memoryKib, totals.largestPeakKib, shared_.largestKib(), shared_.heldKib({})});
    usage_.ending = stopped ? *stopped : ownEnding(totals.status);
    usage_.signalledItself = broker_.sawOwnSignal();
    const bool countsWrites = usesDisk && !usage_.exitedWith(0);
    usage_.shortage =
        shortageAfter(setup_, request, usage_,
                      {program, countsWrites ? ProcessTree::bytesWritten() - writtenBefore : 0}, places_.box);
    Report report{.usage = usage_, .refusedCall = broker_.refusedCall()};
    capture_.moveInto(report);
    return report;
  }

 private:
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
      poll(events.data(), restPipes ? 3 : 5, restPipes ? 1 : kSampleEveryMs);
      if (events[0].revents != 0) return std::nullopt;
      if (events[1].revents != 0) return Ending::Cancelled;
      if ((events[2].revents & POLLIN) != 0) {
        broker_.answer(listener);
        if (clock_.elapsedMs() < sampledAtMs_ + kSampleEveryMs) continue;
      } else if (events[2].revents != 0) {
        listener = -1;
      }
      const std::int64_t drained = capture_.drain();
      restPipes = drained > 0 && drained < 16 * kKiB;
      if (capture_.isOverLimit()) return Ending::OutputLimit;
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
    if (usage_.memoryKib * kKiB > limits_.memoryBytes) return Ending::MemoryLimit;
    if (now.tasks > kMaxTasks) return Ending::TaskLimit;
    if (usage_.cpuMs > limits_.cpuSeconds * 1000 * kCpuMargin) return Ending::CpuLimit;
    if (sampledAtMs_ - usage_.waitedMs > wallLimitMs && now.tasks > 0) return Ending::WallLimit;
    if (sampledAtMs_ > wallLimitMs * kStarvedFactor) return Ending::Starved;
    if (places_.own.areOverLimit()) return Ending::ScratchLimit;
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
  const Limits& limits_;
  const Places& places_;
  Capture capture_;
  ProcessTree tree_;
  SharedMemory shared_;
  Broker broker_;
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
  return Watch(setup, request.limits, places).run(request, std::move(streams));
}

}  // namespace judge::sandbox
