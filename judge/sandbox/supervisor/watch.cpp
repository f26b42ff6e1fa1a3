#include "sandbox/supervisor/watch.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <chrono>
#include <optional>

#include "sandbox/supervisor/capture.hpp"
#include "sandbox/supervisor/check.hpp"
#include "sandbox/supervisor/launch.hpp"
#include "sandbox/supervisor/process_tree.hpp"
#include "sandbox/supervisor/scratch_size.hpp"

namespace judge::sandbox {
namespace {

constexpr int kSampleEveryMs = 10;

class Watch {
 public:
  Watch(const Setup& setup, const Limits& limits, int boxFolder)
      : setup_(setup), limits_(limits), capture_(boxFolder, limits.outputBytes), tree_(setup.mayFork) {}

  Report run(const Request& request, std::vector<UniqueFd> streams, int judgeSocket) {
    const int output = streams.size() > 1 ? streams[1].get() : capture_.outputEnd.get();
    const pid_t program = launch(setup_, request, {streams.at(0).get(), output, capture_.errorEnd.get()});
    tree_.adopt(program);
    streams.clear();
    capture_.outputEnd.reset();
    capture_.errorEnd.reset();
    const UniqueFd ended(check(syscall(SYS_pidfd_open, program, 0), "watch the program"));

    const std::optional<Ending> stopped = waitForEnd(ended.get(), judgeSocket);
    usage_.wallMs = elapsedMs();
    const ProcessTree::Totals totals = tree_.end();
    while (capture_.drain() > 0) {
    }
    usage_.cpuMs = std::max(usage_.cpuMs, totals.cpuMs);
    usage_.memoryKib = std::max(usage_.memoryKib, totals.largestPeakKib);
    usage_.ending = stopped ? *stopped : ownEnding(totals.status);
    Report report{.usage = usage_};
    capture_.moveInto(report);
    // A compiler that fills the disk frees it again as it fails.
    const bool blamesDisk = report.errorOutput.find("No space left on device") != std::string::npos;
    if (!usage_.exitedWith(0) && setup_.isolation != Isolation::Namespaces &&
        scratchDiskHasUnder(blamesDisk ? setup_.scratchBytes : 8 * kMiB)) {
      throw std::runtime_error("the disk of the temporary folder is full");
    }
    return report;
  }

 private:
  double elapsedMs() const {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start_).count();
  }

  /// Nothing if the program ended by itself.
  std::optional<Ending> waitForEnd(int ended, int judgeSocket) {
    // After a trickle we leave the pipes for a moment: waking for each write would cost the program CPU time.
    bool restPipes = true;
    while (true) {
      std::array<pollfd, 4> events{{{ended, POLLIN},
                                    {judgeSocket, POLLIN},
                                    {capture_.outputPipe(), POLLIN},
                                    {capture_.errorPipe(), POLLIN}}};
      poll(events.data(), restPipes ? 2 : 4, restPipes ? 1 : kSampleEveryMs);
      if (events[0].revents != 0) return std::nullopt;
      if (events[1].revents != 0) return Ending::Cancelled;
      const std::int64_t drained = capture_.drain();
      restPipes = drained > 0 && drained < 16 * kKiB;
      if (capture_.isOverLimit()) return Ending::OutputLimit;
      if (elapsedMs() < sampledAtMs_ + kSampleEveryMs) continue;
      if (const auto passed = passedLimit()) return passed;
    }
  }

  std::optional<Ending> passedLimit() {
    const ProcessTree::Sample now = tree_.sample();
    const double previousMs = std::exchange(sampledAtMs_, elapsedMs());
    if (now.waitsForDisk) diskMs_ += sampledAtMs_ - previousMs;
    usage_.cpuMs = std::max(usage_.cpuMs, now.cpuMs);
    usage_.memoryKib = std::max(usage_.memoryKib, now.memoryKib);
    usage_.waitedMs = std::min(sampledAtMs_, now.waitedMs + diskMs_);

    const double wallLimitMs = limits_.wallSeconds() * 1000;
    if (usage_.memoryKib * kKiB > limits_.memoryBytes) return Ending::MemoryLimit;
    if (now.tasks > kMaxTasks) return Ending::TaskLimit;
    if (usage_.cpuMs > limits_.cpuSeconds * 1000 * kCpuMargin) return Ending::CpuLimit;
    if (sampledAtMs_ - usage_.waitedMs > wallLimitMs && now.tasks > 0) return Ending::WallLimit;
    if (sampledAtMs_ > wallLimitMs * kStarvedFactor) return Ending::Starved;
    if (scratchIsOverLimit(setup_.scratchBytes)) return Ending::ScratchLimit;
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
    if (usage_.signal == SIGXFSZ || scratchIsOverLimit(setup_.scratchBytes)) return Ending::ScratchLimit;
    return WIFEXITED(status) ? Ending::Exited : Ending::Signalled;
  }

  const Setup& setup_;
  const Limits& limits_;
  Capture capture_;
  ProcessTree tree_;
  Usage usage_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double sampledAtMs_ = 0;
  double diskMs_ = 0;
};

}  // namespace

Report runAndWatch(const Setup& setup, const Request& request, std::vector<UniqueFd> streams, int judgeSocket,
                   int boxFolder) {
  if (!request.inputFile.empty()) {
    streams.emplace(streams.begin(),
                    check(open(request.inputFile.c_str(), O_RDONLY | O_CLOEXEC), "open the input"));
  }
  return Watch(setup, request.limits, boxFolder).run(request, std::move(streams), judgeSocket);
}

}  // namespace judge::sandbox
