#include "cluster/slurm.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "sandbox/process.hpp"

namespace judge::cluster {
namespace {

/// Any other state, one of a later release too, may still lead to work being done.
const std::set<std::string> kEndStates{"BOOT_FAIL", "CANCELLED",     "COMPLETED", "DEADLINE", "FAILED",
                                       "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT"};

bool isDigits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

/// Without the user's default filters, which would hide our tasks, and without SBATCH_WAIT.
sandbox::ToolResult runSlurmTool(const std::string& tool, const std::string& cluster,
                                 std::vector<std::string> words) {
  std::vector<std::string> command{"--unset=SBATCH_WAIT"};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name = std::string(*entry).substr(0, std::string_view(*entry).find('='));
    if (name.starts_with("SQUEUE_") || name.starts_with("SCANCEL_")) command.push_back("--unset=" + name);
  }
  command.push_back(sandbox::findExecutables(tool).at(0));
  if (!cluster.empty()) command.push_back("--clusters=" + cluster);
  std::move(words.begin(), words.end(), std::back_inserter(command));
  return sandbox::runOutsideTool("env", command);
}

std::string complaintOf(const sandbox::ToolResult& result) {
  return printable(trimmed(result.errors.empty() ? result.output : result.errors));
}

}  // namespace

Slurm::Slurm(std::string jobName, std::vector<std::string> options)
    : jobName_(std::move(jobName)), options_(std::move(options)) {
  for (const char* tool : {"sbatch", "squeue", "scancel"}) {
    if (sandbox::findExecutables(tool).empty()) {
      throw OperatorError("{}: not found on PATH; --slurm works on a cluster's login node", tool);
    }
  }
}

JobArray Slurm::submit(const std::vector<int>& indexes, const std::vector<std::string>& script,
                       const fs::path& logFolder) {
  std::vector<std::string> words = options_;
  // Last, so that they win. Slurm would requeue only some failures, and can leave such a task held for good.
  words.insert(words.end(), {"--parsable", "--no-requeue", "--job-name=" + jobName_,
                             "--array=" + arrayRanges(indexes), "--chdir=" + fs::current_path().string(),
                             "--open-mode=append", "--output=" + replaced(logFolder, "%", "%%") + "/%a.log"});
  words.insert(words.end(), script.begin(), script.end());

  const std::lock_guard lock(mutex_);
  if (cancelled_) throw JudgeError("interrupted");
  const sandbox::ToolResult result = runSlurmTool("sbatch", "", words);
  // A site's wrapper may print its own lines first.
  const std::vector<std::string> lines = splitLines(trimmed(result.output));
  const std::vector<std::string> parts = splitWords(lines.empty() ? "" : replaced(lines.back(), ";", " "));
  if (result.exitCode != 0 || parts.empty() || !isDigits(parts[0])) {
    mayHaveUnknownJob_ = true;  // Ctrl-C or a timeout can end sbatch after Slurm has taken the job.
    throw OperatorError("Slurm did not take the job: {}", complaintOf(result));
  }
  return *submitted_.insert({parts[0], parts.size() > 1 ? parts[1] : ""}).first;
}

std::map<int, SlurmTask> Slurm::tasksOf(const JobArray& array) {
  const sandbox::ToolResult result =
      runSlurmTool("squeue", array.cluster,
                   {"--jobs=" + array.id, "--array", "--states=all", "--noheader", "--format=%K %T %r"});
  if (result.exitCode == 0) return parseQueue(result.output);
  if (result.errors.find("Invalid job id") != std::string::npos) return {};
  throw OperatorError("squeue failed: {}", complaintOf(result));
}

void Slurm::release() {
  const std::lock_guard lock(mutex_);
  submitted_.clear();
}

void Slurm::cancelAll() {
  const std::lock_guard lock(mutex_);
  if (std::exchange(cancelled_, true)) return;
  try {
    for (const JobArray& array : submitted_) {
      const sandbox::ToolResult result = runSlurmTool("scancel", array.cluster, {"--quiet", array.id});
      if (result.exitCode == 0) continue;
      fmt::print(stderr, "judge: cannot cancel Slurm job {}: {}\n", array.id, complaintOf(result));
    }
    if (mayHaveUnknownJob_) runSlurmTool("scancel", "", {"--quiet", "--name=" + jobName_});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "judge: cannot cancel the Slurm jobs named %s: %s\n", jobName_.c_str(),
                 error.what());
  }
}

std::string arrayRanges(const std::vector<int>& indexes) {
  std::vector<std::string> ranges;
  for (std::size_t first = 0, last = 0; first < indexes.size(); first = ++last) {
    while (last + 1 < indexes.size() && indexes[last + 1] == indexes[last] + 1) ++last;
    ranges.push_back(first == last ? std::to_string(indexes[first])
                                   : fmt::format("{}-{}", indexes[first], indexes[last]));
  }
  return joined(ranges, ",");
}

std::map<int, SlurmTask> parseQueue(std::string_view text) {
  std::map<int, SlurmTask> tasks;
  for (const std::string& line : splitLines(text)) {
    const std::vector<std::string> words = splitWords(line);
    if (words.size() < 2 || !isDigits(words[0])) continue;  // Such as the heading of a cluster.
    tasks[std::stoi(words[0])] = {words[1], joined({words.begin() + 2, words.end()}, " "),
                                  kEndStates.contains(words[1])};
  }
  return tasks;
}

}  // namespace judge::cluster
