#include "job/warm_worker.hpp"

#include "base/hash.hpp"
#include "job/executor.hpp"

namespace judge::job {
namespace {

using Way = WarmStart::Way;

/// A run that uses more of a limit is near it.
constexpr double kNearShare = 0.8;
/// A JVM's earlier runs have loaded and compiled what this one needs, so a fresh one might take as long as
/// all of them together. They must fit in this share of one run's limit,
constexpr double kHostedShare = 2.0 / 3;
/// and at this share the host gives way to a new one.
constexpr double kSpentShare = 0.45;
/// A program may have read the clock as it was loaded.
constexpr std::chrono::milliseconds kLoadedFor{500};
constexpr std::int64_t kMostLoadedOutputBytes = 16 * kKiB;

/// A JVM does not give memory back, and later runs would be charged with it.
std::int64_t mostHostBytes(Way way) {
  return (way == Way::SharedProcess ? 145 : 120) * kMiB;
}

bool isOrdinary(const Outcome& outcome, const sandbox::Limits& limits) {
  // A call on another process might have met a host.
  return (!outcome.refusal || outcome.refusal.needsProcesses) && !deservesSecondRun(outcome, limits);
}

/// What a fresh process would have done before the run.
void addEarlier(const sandbox::Usage& earlier, sandbox::Usage& run) {
  run.cpuMs += earlier.cpuMs;
  run.wallMs += earlier.wallMs;
  if (!run.refusal) run.refusal = earlier.refusal;
}

bool endedInGoodTime(const sandbox::Usage& run, const sandbox::Limits& limits) {
  return run.ending == sandbox::Ending::Exited && run.cpuMs < limits.cpuSeconds * 1000 * kNearShare &&
         run.wallMs < limits.wallSeconds() * 1000 * kNearShare;
}

bool standsIfForked(const sandbox::Usage& run, const sandbox::Usage& host, const sandbox::Limits& limits) {
  // A child's memory leaves out the pages of the runtime's files that only its host has touched.
  return (endedInGoodTime(run, limits) || run.ending == sandbox::Ending::CpuLimit) &&
         (run.memoryKib + host.memoryKib) * kKiB < limits.memoryBytes;
}

bool standsIfHosted(const sandbox::Usage& run, const sandbox::Limits& limits) {
  return endedInGoodTime(run, limits) && run.exitCode == 0 && !run.refusal &&
         2 * run.memoryKib * kKiB < limits.memoryBytes;
}

std::int64_t bytesWrittenBy(const Outcome& outcome) {
  return outcome.output.size() + std::ssize(outcome.errorOutput);
}

}  // namespace

WarmJob::WarmJob(const Job& plain, WarmStart how)
    : job(plain), start(std::move(how)), kind(sandboxKindOf(plain)), hostKey(keyOf(start.host)) {
  kind.keepsHosts = true;
  if (start.way == Way::OwnProcess && job.isSecret) hostKey += " secret";
  FieldHasher key;
  key.add("host", hostKey).add("secret", job.isSecret);
  for (const auto& [name, blob] : start.forks() ? job.files : Blobs()) key.add(name, blob.hash());
  for (const auto& [name, blob] : start.forks() ? job.scratch : Blobs()) key.add(name, blob.hash());
  programKey = key.finish();
}

void WarmWorker::noteHosts(int count) {
  hosts_ = count;
  if (count == 0) hostKey_.clear();
  if (count < 2 && programKey_ != hostKey_) programKey_.clear();
}

void WarmWorker::keepHosts(int count) {
  if (hosts_ > count) {
    box().start({.purpose = sandbox::Request::EndHosts, .hosts = count}, {});
    noteHosts(box().finish().hosts);
  }
  box().clearScratch();
}

WarmWorker::Step WarmWorker::step(const Job& job, bool mayStay, bool isShared) {
  sandbox::Request request = requestFor(job, false);
  request.hosts = hosts_;
  request.mayStay = mayStay;
  request.isShared = isShared;
  request.hugePages = false;
  begin(job, std::move(request), {});
  sandbox::Report report = box().finish();
  noteHosts(report.hosts);
  const bool offered = report.offered;
  const bool lostHost = report.lostHost;
  return {outcomeOf(job, std::move(report)), offered, lostHost};
}

bool WarmWorker::prepare(const WarmJob& warm) {
  const WarmStart& start = warm.start;
  const bool isSpent = !start.forks() && spentMs_ > warm.job.limits.cpuSeconds * 1000 * kSpentShare;
  const bool needsOwn = start.way == Way::OwnProcess && !warm.job.hasSiblings && spentMs_ > started_.cpuMs;
  if (hostKey_ == warm.hostKey && !isSpent && !needsOwn) return true;
  keepHosts(0);
  if (!box().answersCalls()) return false;
  placeScratch(start.host);
  const Step ready = step(start.host, true, start.way != Way::OwnProcess);
  const bool isReady =
      hosts_ == 1 && ready.succeeded() && bytesWrittenBy(ready) == 0 && isOrdinary(ready, start.host.limits);
  keepHosts(isReady ? 1 : 0);
  if (!isReady) return false;
  hostKey_ = warm.hostKey;
  if (start.way == Way::OwnProcess) programKey_ = warm.programKey;
  started_ = ready;
  spentMs_ = ready.cpuMs;
  return true;
}

WarmWorker::Step WarmWorker::runForked(const WarmJob& warm) {
  const auto now = std::chrono::steady_clock::now;
  Job job = warm.job;
  job.command.clear();
  if (hosts_ == 2 && (programKey_ != warm.programKey || !job.hasSiblings || now() > loadedAt_ + kLoadedFor))
    keepHosts(1);
  if (hosts_ == 0) return {.lostHost = true};
  if (hosts_ == 1) {
    placeScratch(job);
    Step first = step(job, warm.start.way == Way::ForkLoaded && job.hasSiblings, false);
    if (!first.offered || !first.succeeded() || !isOrdinary(first, job.limits) ||
        bytesWrittenBy(first) > kMostLoadedOutputBytes) {
      keepHosts(1);
      return first;
    }
    loaded_ = std::move(first);
    loadedAt_ = now();
    programKey_ = warm.programKey;
    snapshot_ = ScratchSnapshot({box().scratchFolder(), box().temporaryFolderOfRun()});
  }
  job.limits.outputBytes -= bytesWrittenBy(loaded_);
  Step run = step(job, false, false);
  if (hosts_ < 2 || !snapshot_.restore()) keepHosts(1);
  if (loaded_.output.size() > 0) run.output = Blob(loaded_.output.text() + run.output.text());
  run.errorOutput.insert(0, loaded_.errorOutput);
  addEarlier(loaded_, run);
  run.memoryKib = std::max(run.memoryKib, loaded_.memoryKib);
  return run;
}

WarmWorker::Step WarmWorker::runInHost(const WarmJob& warm) {
  Job job = warm.job;
  job.command = warm.start.arguments;
  job.files.insert(warm.start.host.files.begin(), warm.start.host.files.end());
  job.limits.cpuSeconds *= kHostedShare / sandbox::kCpuMargin;
  placeScratch(job);
  Step run = step(job, true, warm.start.way == Way::SharedProcess);
  keepHosts(
      run.ending == sandbox::Ending::Exited && run.memoryKib * kKiB < mostHostBytes(warm.start.way) ? 1 : 0);
  run.cpuMs -= std::exchange(spentMs_, run.cpuMs);
  return run;
}

std::optional<Outcome> WarmWorker::run(const WarmJob& warm) {
  const auto attempt = [&] { return warm.start.forks() ? runForked(warm) : runInHost(warm); };
  Step run = attempt();
  // One that has seen a program is ended when it has waited for some seconds.
  if (run.lostHost && prepare(warm)) run = attempt();
  const sandbox::Limits& limits = warm.job.limits;
  if (run.lostHost || run.offered == warm.start.forks() || !isOrdinary(run, limits)) return std::nullopt;
  addEarlier(started_, run);
  const bool stands =
      warm.start.forks() ? standsIfForked(run, started_, limits) : standsIfHosted(run, limits);
  run.memoryKib = std::max(run.memoryKib, started_.memoryKib);
  return stands ? std::optional<Outcome>(run) : std::nullopt;
}

}  // namespace judge::job
