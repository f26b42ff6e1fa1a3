#include "sandbox/supervisor/process_tree.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <utility>
#include <vector>

#include "sandbox/limits.hpp"
#include "sandbox/supervisor/proc.hpp"

namespace judge::sandbox {
namespace {

/// Page tables count beyond the little that any program needs: reading untouched memory grows only them.
std::int64_t privateKibOf(const std::string& status) {
  return statusField(status, "RssAnon") + std::max<std::int64_t>(0, statusField(status, "VmPTE") - 16 * kKiB);
}

std::vector<std::string> tasksOf(const std::string& pid) {
  const std::string folder = "/proc/" + pid + "/task/";
  std::vector<std::string> tasks = namesIn(folder, kMaxTasks);
  for (std::string& task : tasks) task.insert(0, folder);
  return tasks;
}

double millisecondsOf(const timeval& time) {
  return time.tv_sec * 1e3 + time.tv_usec / 1e3;
}

}  // namespace

void ProcessTree::spare(std::vector<pid_t> hosts) {
  spared_ = std::move(hosts);
  if (spares(program_)) program_ = 0;
}

std::vector<std::string> ProcessTree::ownChildren() const {
  std::vector<std::string> children = wordsOf(readProc("/proc/thread-self/children"));
  for (const pid_t host : spared_) std::erase(children, std::to_string(host));
  return children;
}

/// Parents come before their children. A flood is listed only in part.
std::vector<pid_t> ProcessTree::descendants() const {
  std::vector<std::string> found = ownChildren();
  std::vector<pid_t> ids;
  for (std::size_t next = 0; next < found.size(); ++next) {
    ids.push_back(std::stoi(found[next]));
    if (found.size() > 4UL * kMaxTasks) continue;
    for (const std::string& task : tasksOf(found[next])) {
      for (std::string& child : wordsOf(readProc(task + "/children"))) found.push_back(std::move(child));
    }
  }
  return ids;
}

std::vector<std::string> ProcessTree::tasks() const {
  std::vector<std::string> all;
  for (const pid_t process : descendants())
    std::ranges::move(tasksOf(std::to_string(process)), std::back_inserter(all));
  return all;
}

/// A group dies at one stroke, however fast it forks.
void ProcessTree::killDescendants() const {
  for (const pid_t process : descendants()) {
    if (const pid_t group = getpgid(process); group > 1 && group != getpgrp()) kill(-group, SIGKILL);
    kill(process, SIGKILL);
  }
}

/// As wait4 does without waiting: 0 if all still run, and -1 if none is left.
pid_t ProcessTree::reapAny(int& status, rusage& usage) const {
  if (spared_.empty()) return wait4(-1, &status, __WALL | WNOHANG, &usage);
  const std::vector<std::string> children = ownChildren();
  return children.empty() ? -1 : wait4(std::stoi(children[0]), &status, __WALL | WNOHANG, &usage);
}

void ProcessTree::addProcess(const std::string& pid, Sample& sample) {
  // The fields after the program's name, which may hold any character.
  constexpr std::size_t kState = 0, kUserTime = 11, kChildrenSystemTime = 14;
  const std::string stat = readProc("/proc/" + pid + "/stat");
  const std::vector<std::string> fields = wordsOf(stat, stat.rfind(')') + 1);
  if (fields.size() <= kChildrenSystemTime || sample.tasks > kMaxTasks) return;
  sample.waitsForDisk |= fields[kState] == "D";
  for (std::size_t i = kUserTime; i <= kChildrenSystemTime; ++i) {
    sample.cpuMs += std::stod(fields[i]) * 1000 / sysconf(_SC_CLK_TCK);
  }

  bool isMeasured = false;
  for (const std::string& task : tasksOf(pid)) {
    ++sample.tasks;
    // Any thread's figure will do, but a first thread that has ended shows none.
    if (const std::string status = isMeasured ? "" : readProc(task + "/status");
        statusField(status, "VmSize") > 0) {
      isMeasured = true;
      sample.privateKib += privateKibOf(status);
      sample.filesKib = std::max(sample.filesKib, statusField(status, "RssFile"));
      sample.sharedKib = std::max(sample.sharedKib, statusField(status, "RssShmem"));
      sample.processes.push_back(task);
    }
    if (const auto times = wordsOf(readProc(task + "/schedstat")); times.size() > 1) {
      waitedMsByTask_[task] = std::stod(times[1]) / 1e6;
    }
    if (!mayFork_) continue;
    for (const std::string& child : wordsOf(readProc(task + "/children"))) addProcess(child, sample);
  }
}

bool ProcessTree::holds(std::int64_t task) const {
  for (int depth = 0; task > 0 && depth <= kMaxTasks && !spares(task); ++depth) {
    task = statusField(readProc("/proc/" + std::to_string(task) + "/status"), "PPid");
    if (task == getpid()) return true;
  }
  return false;
}

// A group lies within one session, and only our descendants are in theirs or ours.
bool ProcessTree::holdsGroup(std::int64_t group) const {
  const auto isMember = [&](pid_t process) { return getpgid(process) == group; };
  return group != getpgrp() && (holds(group) || std::ranges::any_of(descendants(), isMember));
}

/// When a shell ends, the kernel hangs up on its stopped jobs, which closes their pipes. It does not if their
/// new parent is in their session, as we are, so we do it.
void ProcessTree::hangUpOrphanedJobs(const std::vector<std::string>& children) {
  std::set<pid_t> groups;
  for (const std::string& child : children) {
    if (seenChildren_.insert(child).second && getsid(std::stoi(child)) == getsid(0))
      groups.insert(getpgid(std::stoi(child)));
  }
  groups.erase(getpgid(program_));
  if (groups.empty()) return;
  std::set<pid_t> stopped;
  for (const pid_t process : descendants()) {
    const pid_t group = getpgid(process);
    if (!groups.contains(group)) continue;
    const std::string status = readProc("/proc/" + std::to_string(process) + "/status");
    const auto parent = static_cast<pid_t>(statusField(status, "PPid"));
    if (parent > 0 && parent != getpid() && getpgid(parent) != group) groups.erase(group);
    if (status.find("\nState:\tT") != std::string::npos) stopped.insert(group);
  }
  for (const pid_t group : stopped) {
    if (!groups.contains(group) || group <= 1 || group == getpgrp()) continue;
    kill(-group, SIGHUP);
    kill(-group, SIGCONT);
  }
}

ProcessTree::Sample ProcessTree::sample() {
  Sample sample;
  const std::string program = std::to_string(program_);
  addProcess(program, sample);
  const std::vector<std::string> children = mayFork_ ? ownChildren() : std::vector<std::string>();
  for (const std::string& orphan : children) {
    if (orphan != program) addProcess(orphan, sample);
  }
  if (children.size() > 1) hangUpOrphanedJobs(children);
  for (const auto& [task, waitedMs] : waitedMsByTask_) sample.waitedMs += waitedMs;
  return sample;
}

std::int64_t ProcessTree::bytesWritten() {
  return statusField(readProc("/proc/self/io"), "wchar");
}

ProcessTree::Totals ProcessTree::end() {
  Totals totals;
  // The program is not reaped yet, so its id is still ours.
  if (program_ > 0) {
    kill(-program_, SIGKILL);
    kill(program_, SIGKILL);
  }
  for (int round = 1;; ++round) {
    int status = 0;
    rusage usage{};
    const pid_t reaped = program_ > 0 ? wait4(program_, &status, __WALL, &usage) : reapAny(status, usage);
    if (reaped < 0) return totals;
    // What left the process group comes to us as an orphan, and may keep us busy with its dead children.
    if (reaped == 0 || round % 16 == 0) killDescendants();
    if (reaped == 0) {
      usleep(200);
      continue;
    }
    if (std::exchange(program_, 0) > 0) totals.status = status;
    totals.cpuMs += millisecondsOf(usage.ru_utime) + millisecondsOf(usage.ru_stime);
    totals.largestPeakKib = std::max<std::int64_t>(totals.largestPeakKib, usage.ru_maxrss);
  }
}

}  // namespace judge::sandbox
