#include "cluster/slurm_run.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

#include "base/error.hpp"
#include "base/text.hpp"
#include "cluster/shard_folder.hpp"

namespace judge::cluster {
namespace {

/// Every call to squeue loads the controller that a whole university shares.
std::chrono::milliseconds pauseAfter(std::chrono::steady_clock::duration elapsed) {
  using std::chrono::milliseconds;
  return std::clamp(duration_cast<milliseconds>(elapsed / 10), milliseconds(500), milliseconds(15'000));
}

/// Other reasons, such as a limit of the partition, may never pass.
bool isOrdinaryWait(const SlurmTask& task) {
  return task.state != "PENDING" || task.reason == "None" || task.reason == "Priority" ||
         task.reason == "Resources";
}

}  // namespace

SlurmRun::SlurmRun(Slurm& slurm, fs::path folder, int shards, std::vector<std::string> script,
                   session::Status& status)
    : slurm_(slurm),
      folder_(std::move(folder)),
      shards_(shards),
      script_(std::move(script)),
      status_(status) {
  for (int index = 1; index <= shards; ++index) open_[index] = {};
}

void SlurmRun::run(std::size_t verdicts) {
  stage_.emplace(status_, "Grading on Slurm", verdicts);
  const auto start = std::chrono::steady_clock::now();
  submitWaiting();
  while (!open_.empty()) {
    std::this_thread::sleep_for(pauseAfter(std::chrono::steady_clock::now() - start));
    std::set<JobArray> arrays;
    for (const auto& [index, task] : open_) {
      if (task.array) arrays.insert(*task.array);
    }
    for (const JobArray& array : arrays) poll(array);
    try {
      submitWaiting();
    } catch (const OperatorError& error) {
      stopIfInterrupted();
      for (const auto& [index, task] : std::map(open_)) {
        if (!task.array) retryOrGiveUp(index, error.what());
      }
    }
  }
  slurm_.release();
  stage_.reset();
}

void SlurmRun::submitWaiting() {
  std::vector<int> waiting;
  for (const auto& [index, task] : open_) {
    if (!task.array) waiting.push_back(index);
  }
  if (waiting.empty()) return;
  const JobArray array = slurm_.submit(waiting, script_, folder_);
  for (const int index : waiting) open_[index].array = array;
  status_.note(fmt::format("Submitted {} as Slurm job {}", counted(waiting.size(), "shard"), array.id));
}

void SlurmRun::poll(const JobArray& array) {
  std::map<int, SlurmTask> seen;
  SlurmTask unlisted;
  try {
    seen = Slurm::tasksOf(array);
  } catch (const OperatorError& error) {
    // Tasks go on while the controller is down.
    stopIfInterrupted();
    warnOnce(fmt::format("{}; still waiting", error.what()));
    unlisted.hasEnded = false;
  }
  stopIfInterrupted();
  for (const auto& [index, task] : std::map(open_)) {
    if (task.array == array) update(index, seen.contains(index) ? seen[index] : unlisted);
  }
}

void SlurmRun::update(int index, const SlurmTask& seen) {
  if (!isOrdinaryWait(seen)) warnOnce("Slurm is holding shards back: " + seen.reason);
  if (seen.state == "PENDING") return;
  Task& task = open_.at(index);
  if (const std::size_t verdicts = progressOf(folderOf(index)); verdicts > task.verdicts) {
    stage_->advance(verdicts - std::exchange(task.verdicts, verdicts));
    task.failedAttempts = -1;  // This attempt will not count.
  }
  if (isFinished(folderOf(index), {index, shards_})) {
    open_.erase(index);
    status_.note(fmt::format("Shard {}/{} is finished; {} to go", index, shards_, open_.size()));
  } else if (seen.hasEnded) {
    retryOrGiveUp(index, fmt::format("its Slurm task is {}{}", seen.state, lastWordsOf(index)));
  }
}

void SlurmRun::retryOrGiveUp(int index, const std::string& cause) {
  const std::string text = fmt::format("shard {}/{} did not finish: {}", index, shards_, cause);
  Task& task = open_.at(index);
  task.array.reset();
  const bool givesUp = ++task.failedAttempts == kAttempts;
  status_.warn(text + (givesUp ? "; giving up" : "; running it again"));
  if (!givesUp) return;
  failures_[index] = text;
  open_.erase(index);
}

std::string SlurmRun::lastWordsOf(int index) const {
  try {
    const std::vector<std::string> lines =
        splitLines(trimmed(readFile(folder_ / fmt::format("{}.log", index))));
    return lines.empty() ? "" : fmt::format(" ({})", printableLine(shortened(lines.back(), 300)));
  } catch (const std::exception&) {
    return " and left no log, as when the nodes do not share the results folder";
  }
}

void SlurmRun::warnOnce(const std::string& text) {
  if (warned_.insert(text).second) status_.warn(text);
}

}  // namespace judge::cluster
