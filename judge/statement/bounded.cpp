#include "statement/bounded.hpp"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>

#include "base/error.hpp"
#include "base/files.hpp"

namespace judge::statement {
namespace {

/// Ends a copy that waits, and so uses no CPU time.
constexpr unsigned kLongestWaitSeconds = 120;

bool writeWithinLimits(int fd, rlim_t seconds, rlim_t bytes, const std::function<std::string()>& work) try {
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  bytes += pages * sysconf(_SC_PAGESIZE);
  const rlimit time{seconds, seconds};
  const rlimit memory{bytes, bytes};
  // Either call fails only where a lower limit holds already.
  setrlimit(RLIMIT_CPU, &time);
  setrlimit(RLIMIT_AS, &memory);
  alarm(kLongestWaitSeconds);
  prctl(PR_SET_DUMPABLE, 0);
  dup2(fd, STDOUT_FILENO);
  closefrom(STDERR_FILENO);
  const std::string result = work();
  return write(STDOUT_FILENO, result.data(), result.size()) == std::ssize(result);
} catch (const std::exception&) {
  return false;
}

}  // namespace

std::optional<std::string> runBounded(int seconds, std::int64_t bytes,
                                      const std::function<std::string()>& work) {
  const UniqueFd result(memfd_create("result", MFD_CLOEXEC));
  const pid_t child = result ? fork() : -1;
  if (child < 0) throw JudgeError("cannot start a process: {}", lastError());
  if (child == 0) _exit(writeWithinLimits(result.get(), seconds, bytes, work) ? 0 : 1);
  int status = 1;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  if (status != 0) return std::nullopt;
  return readFile(fmt::format("/proc/self/fd/{}", result.get()));
}

}  // namespace judge::statement
