#include "sandbox/supervisor/process_tree.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <vector>

#include "base/unique_fd.hpp"
#include "sandbox/limits.hpp"

namespace judge::sandbox {
namespace {

/// Empty if the process has gone.
std::string readProc(const std::string& file) {
  const UniqueFd fd(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  std::array<char, 4096> buffer;
  std::string text;
  for (ssize_t count = 0; fd && (count = read(fd.get(), buffer.data(), buffer.size())) > 0;) {
    text.append(buffer.data(), count);
  }
  return text;
}

std::vector<std::string> wordsOf(const std::string& text, std::size_t from = 0) {
  std::vector<std::string> words;
  while ((from = text.find_first_not_of(" \n", from)) != std::string::npos) {
    words.push_back(text.substr(from, text.find_first_of(" \n", from) - from));
    from += words.back().size();
  }
  return words;
}

std::int64_t statusField(const std::string& status, const std::string& name) {
  const std::size_t at = status.find("\n" + name + ":");
  return at == std::string::npos ? 0 : std::atoll(status.c_str() + at + name.size() + 2);
}

/// Page tables count beyond the little that any program needs: reading untouched memory grows only them.
std::int64_t memoryKibOf(const std::string& status) {
  return statusField(status, "VmRSS") + std::max<std::int64_t>(0, statusField(status, "VmPTE") - 16 * kKiB);
}

std::vector<std::string> tasksOf(const std::string& pid) {
  std::vector<std::string> tasks;
  const std::string folder = "/proc/" + pid + "/task/";
  if (DIR* listing = opendir(folder.c_str())) {
    for (const dirent* entry = nullptr; tasks.size() <= kMaxTasks && (entry = readdir(listing)) != nullptr;) {
      if (entry->d_name[0] != '.') tasks.push_back(folder + entry->d_name);
    }
    closedir(listing);
  }
  return tasks;
}

std::vector<std::string> ownChildren() {
  return wordsOf(readProc("/proc/thread-self/children"));
}

double millisecondsOf(const timeval& time) {
  return time.tv_sec * 1e3 + time.tv_usec / 1e3;
}

}  // namespace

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

  std::int64_t memoryKib = 0;
  for (const std::string& task : tasksOf(pid)) {
    ++sample.tasks;
    // Any thread's figure will do, but a first thread that has ended shows none.
    if (memoryKib == 0) memoryKib = memoryKibOf(readProc(task + "/status"));
    if (const auto times = wordsOf(readProc(task + "/schedstat")); times.size() > 1) {
      waitedMsByTask_[task] = std::stod(times[1]) / 1e6;
    }
    if (!mayFork_) continue;
    for (const std::string& child : wordsOf(readProc(task + "/children"))) addProcess(child, sample);
  }
  sample.memoryKib += memoryKib;
}

ProcessTree::Sample ProcessTree::sample() {
  Sample sample;
  const std::string program = std::to_string(program_);
  addProcess(program, sample);
  for (const std::string& orphan : mayFork_ ? ownChildren() : std::vector<std::string>()) {
    if (orphan != program) addProcess(orphan, sample);
  }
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
  while (true) {
    int status = 0;
    rusage usage{};
    const pid_t reaped =
        wait4(program_ > 0 ? program_ : -1, &status, __WALL | (program_ > 0 ? 0 : WNOHANG), &usage);
    if (reaped < 0) return totals;
    if (reaped == 0) {
      // What left the process group comes to us as an orphan.
      for (const std::string& orphan : ownChildren()) kill(std::atoi(orphan.c_str()), SIGKILL);
      usleep(200);
      continue;
    }
    if (std::exchange(program_, 0) > 0) totals.status = status;
    totals.cpuMs += millisecondsOf(usage.ru_utime) + millisecondsOf(usage.ru_stime);
    totals.largestPeakKib = std::max<std::int64_t>(totals.largestPeakKib, usage.ru_maxrss);
  }
}

}  // namespace judge::sandbox
