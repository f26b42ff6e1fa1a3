#include "sandbox/process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

// Boost.Process v1 is the only version in Debian 12. It moved in 1.86, and has no umbrella header from 1.88.
#define BOOST_PROCESS_VERSION 1
#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <utility>
#if __has_include(<boost/process/v1/child.hpp>)
#include <boost/process/v1/args.hpp>
#include <boost/process/v1/child.hpp>
#include <boost/process/v1/exe.hpp>
#include <boost/process/v1/extend.hpp>
namespace bp = boost::process::v1;
#else
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
namespace bp = boost::process;
#endif
#include <csignal>
#include <mutex>
#include <thread>

#include "base/error.hpp"
#include "base/temp_folder.hpp"

namespace judge::sandbox {
namespace {

struct ConnectStreams : bp::extend::handler {
  std::array<int, 3> streams;

  template <class Executor>
  void on_exec_setup(Executor& /*executor*/) const {
    for (int fd = 0; fd < 3; ++fd) dup2(streams[fd], fd);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
  }
};

struct ApplyRestraints : bp::extend::handler {
  std::optional<Restraints> restraints;
  std::vector<char*> variables;

  template <class Executor>
  void on_setup(Executor& executor) {
    if (!restraints) return;
    for (std::string& variable : restraints->environment) variables.push_back(variable.data());
    variables.push_back(nullptr);
    executor.env = variables.data();
  }

  template <class Executor>
  void on_exec_setup(Executor& /*executor*/) const {
    if (!restraints) return;
    setsid();
    for (const int ignoredByUs : {SIGPIPE, SIGXFSZ}) std::signal(ignoredByUs, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (const auto& [resource, most] : {std::pair{RLIMIT_DATA, restraints->memoryBytes},
                                         {RLIMIT_FSIZE, restraints->fileBytes},
                                         {RLIMIT_CPU, restraints->cpuSeconds},
                                         {RLIMIT_CORE, 0}}) {
      const rlimit limit{static_cast<rlim_t>(most), static_cast<rlim_t>(most)};
      setrlimit(resource, &limit);  // It fails only where the limit is lower already.
    }
  }
};

}  // namespace

struct Process::Child {
  bp::child handle;
};

Process::Process(const fs::path& program, const std::vector<std::string>& arguments,
                 const std::array<int, 3>& streams, std::optional<Restraints> restraints) {
  // One at a time: Boost's pipe for start-up errors would leak into a child that another thread starts.
  static std::mutex starting;
  const std::lock_guard lock(starting);
  ApplyRestraints restrain{{}, std::move(restraints)};
  try {
    child_ = std::make_unique<Child>(Child{
        bp::child(bp::exe = program.string(), bp::args = arguments, ConnectStreams{{}, streams}, restrain)});
  } catch (const std::system_error& error) {
    throw JudgeError("cannot start {}: {}", program.string(), error.code().message());
  }
}

Process::~Process() {
  wait();
}

int Process::wait() {
  std::error_code alreadyWaited;
  child_->handle.wait(alreadyWaited);
  const int status = child_->handle.native_exit_code();
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

bool Process::endsWithin(std::chrono::milliseconds time) const {
  using Clock = std::chrono::steady_clock;
  for (const Clock::time_point start = Clock::now(); Clock::now() - start < time;) {
    siginfo_t ended{};
    if (waitid(P_PID, child_->handle.id(), &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid != 0)
      return true;
    std::this_thread::sleep_for(std::chrono::microseconds(500) + (Clock::now() - start) / 8);
  }
  return false;
}

void Process::kill() const {
  killpg(child_->handle.id(), SIGKILL);
}

std::vector<fs::path> findExecutables(const std::string& name) {
  std::vector<std::string> folders{"."};
  if (name.find('/') == std::string::npos) {
    const char* path = std::getenv("PATH");
    boost::split(folders, std::string(path != nullptr ? path : "/usr/bin:/bin"),
                 [](char c) { return c == ':'; });
    // A relative entry would find a student's file.
    std::erase_if(folders, [](const std::string& folder) { return !folder.starts_with('/'); });
  }
  std::vector<fs::path> found;
  for (const fs::path folder : folders) {
    const fs::path file = fs::absolute(folder / name).lexically_normal();
    if (access(file.c_str(), X_OK) == 0 && fs::is_regular_file(file)) found.push_back(file);
  }
  return found;
}

ToolResult runOutsideTool(const std::string& name, const std::vector<std::string>& arguments) {
  const std::vector<fs::path> found = findExecutables(name);
  if (found.empty()) throw OperatorError("{}: not found on PATH", name);
  const TempFolder folder;
  const auto stream = [&](const char* file) {
    return UniqueFd(open((folder.path() / file).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  };
  const int exitCode =
      Process(found.front(), arguments, {stream("in").get(), stream("out").get(), stream("err").get()})
          .wait();
  return {exitCode, readFile(folder.path() / "out"), readFile(folder.path() / "err")};
}

}  // namespace judge::sandbox
