#pragma once

#include <sys/types.h>

#include <array>
#include <cerrno>
#include <string>
#include <system_error>

#include "base/unique_fd.hpp"
#include "sandbox/protocol.hpp"

namespace judge::sandbox {

/// That a run may have open at once. The machine has only a few thousand.
constexpr int kMaxTerminals = 16;

/// Passes on a system call's result, or throws with what was being done.
inline int check(long result, const std::string& doing) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), "cannot " + doing);
  return static_cast<int>(result);
}

/// Returns in a new process that is PID 1 of fresh namespaces, under a root that holds only what `setup`
/// names. The calling process waits for it and never returns.
void enterNamespaces(Setup& setup);

inline bool isUnder(const std::string& path, const std::string& folder) {
  return path.starts_with(folder) &&
         (path.size() == folder.size() || path[folder.size()] == '/' || folder == "/");
}

/// Those that lead nowhere outside the run. /dev/tty is the caller's own terminal, and it has none of ours.
std::vector<std::string> writableDevices(const Setup& setup);

/// Gives up every capability, for good.
bool dropPrivileges();

struct Launched {
  pid_t program;
  UniqueFd listener;  ///< For the Broker, unless this machine gives none.
};

/// Starts the program, confined, as the leader of a new process group, with `streams` as its stdin, stdout
/// and stderr. A failure before it runs is thrown, so it is never taken for the program's crash.
Launched launch(const Setup& setup, const Request& request, const std::array<int, 3>& streams);

/// Those of the kernel's limits that differ from run to run. 0 stands for the caller.
bool setLimitsOfRun(pid_t process, const Request& request);

class Hosts;
class OwnFolders;

/// What a supervisor keeps for all its runs.
struct Places {
  int judgeSocket;  ///< Anything to read on it cancels the run.
  int box;
  const OwnFolders& own;
  Hosts& hosts;
};

/// Runs one program to its end, to a limit, or until it stays as a host.
Report runAndWatch(const Setup& setup, const Request& request, std::vector<UniqueFd> streams,
                   const Places& places);

/// What a run took from the machine, beyond its Usage.
struct Traces {
  pid_t program = 0;
  std::int64_t bytesWritten = 0;
};

Shortage shortageAfter(const Setup& setup, const Request& request, const Usage& usage, const Traces& traces,
                       int boxFolder);

}  // namespace judge::sandbox
