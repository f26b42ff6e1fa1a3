#include "job/executor.hpp"

#include <algorithm>
#include <csignal>

#include "base/error.hpp"
#include "job/dialogue.hpp"

namespace judge::job {
namespace {

void requireNotStarved(const sandbox::Usage& usage) {
  if (usage.ending == sandbox::Ending::Starved) throw JudgeError("the machine is too busy to time this run");
}

}  // namespace

/// The right to run, beside others or alone. A wish to be alone holds new runs back.
class Executor::Turn {
 public:
  Turn(Executor& executor, bool alone) : executor_(executor), alone_(alone) {
    std::unique_lock lock(executor.mutex_);
    executor.wantingToBeAlone_ += alone;
    executor.turnEnded_.wait(lock,
                             [&] { return (alone ? executor.running_ : executor.wantingToBeAlone_) == 0; });
    ++executor.running_;
  }
  ~Turn() {
    const std::lock_guard lock(executor_.mutex_);
    --executor_.running_;
    executor_.wantingToBeAlone_ -= alone_;
    executor_.turnEnded_.notify_all();
  }

 private:
  Executor& executor_;
  bool alone_;
};

bool mayBeKilledFromOutside(const sandbox::Usage& usage) {
  // The JVM and shells turn a signal into an exit code.
  const int signal = usage.ending == sandbox::Ending::Signalled ? usage.signal : usage.exitCode - 128;
  return signal == SIGKILL || signal == SIGTERM;
}

std::string_view machineFaultIn(const Outcome& outcome) {
  if (outcome.succeeded() ||
      (outcome.ending != sandbox::Ending::Exited && outcome.ending != sandbox::Ending::Signalled))
    return {};
  // The JVM writes its own failures to stdout.
  const std::string said = outcome.output.text(kKiB) + outcome.errorOutput;
  for (const std::string_view sign :
       {"Killed signal", "Terminated signal", "with signal 9", "with signal 15", "failed due to signal",
        "Resource temporarily unavailable", "unable to create native thread",
        "pthread_create failed (EAGAIN)", "can't start new thread", "virtual memory exhausted",
        "out of memory allocating", "Too many open files in system", "Disk quota exceeded"}) {
    if (said.find(sign) != std::string::npos) return sign;
  }
  return {};
}

bool deservesSecondRun(const sandbox::Usage& usage, const sandbox::Limits& limits) {
  if (usage.ending == sandbox::Ending::CpuLimit)
    return usage.cpuMs <= limits.cpuSeconds * 1000 * sandbox::kCpuMargin;
  if (usage.ending == sandbox::Ending::WallLimit) return usage.cpuMs + usage.waitedMs > usage.wallMs / 4;
  return usage.ending == sandbox::Ending::Starved || mayBeKilledFromOutside(usage);
}

std::unique_ptr<Worker> Executor::takeWorker(const Job& job) {
  const sandbox::SandboxKind kind = sandboxKindOf(job);
  const auto fit = [&](const auto& worker) {
    return worker->kind() == kind ? worker->bytesInPlace(job) : -1;
  };
  {
    const std::lock_guard lock(mutex_);
    const auto best = std::max_element(idle_.begin(), idle_.end(),
                                       [&](const auto& a, const auto& b) { return fit(a) < fit(b); });
    if (best != idle_.end() && fit(*best) >= 0) {
      std::unique_ptr<Worker> worker = std::move(*best);
      idle_.erase(best);
      return worker;
    }
  }
  return std::make_unique<Worker>(isolation_, kind, hidden_);
}

void Executor::giveBack(std::unique_ptr<Worker> worker) {
  const std::lock_guard lock(mutex_);
  idle_.push_front(std::move(worker));
}

Outcome Executor::run(const Job& job) {
  const auto attempt = [&](bool alone) {
    const Turn turn(*this, alone);
    std::unique_ptr<Worker> worker = takeWorker(job);
    worker->start(job);
    Outcome outcome = worker->finish(job);
    giveBack(std::move(worker));
    return outcome;
  };
  Outcome outcome = attempt(false);
  if (deservesSecondRun(outcome, job.limits) || !machineFaultIn(outcome).empty()) outcome = attempt(true);
  requireNotStarved(outcome);
  return outcome;
}

Dialogue Executor::run(const Job& program, const Job& validator, int acceptingCode) {
  const auto attempt = [&](bool alone) {
    const Turn turn(*this, alone);
    std::unique_ptr<Worker> programWorker = takeWorker(program);
    std::unique_ptr<Worker> validatorWorker = takeWorker(validator);
    Dialogue dialogue = runDialogue(*programWorker, program, *validatorWorker, validator, acceptingCode);
    giveBack(std::move(programWorker));
    giveBack(std::move(validatorWorker));
    return dialogue;
  };
  const auto keptWaiting = [](const Dialogue& dialogue) {
    return dialogue.program.ending == sandbox::Ending::WallLimit &&
           dialogue.validator.cpuMs + dialogue.validator.waitedMs > dialogue.program.wallMs / 4;
  };
  Dialogue dialogue = attempt(false);
  if (deservesSecondRun(dialogue.program, program.limits) || keptWaiting(dialogue)) dialogue = attempt(true);
  if (keptWaiting(dialogue)) {
    // The validator's time is not the program's.
    Job patient = program;
    patient.limits.extraWallSeconds += validator.limits.cpuSeconds;
    if (program.limits.extraWallSeconds == 0) return run(patient, validator, acceptingCode);
  }
  requireNotStarved(dialogue.program);
  requireNotStarved(dialogue.validator);
  return dialogue;
}

}  // namespace judge::job
