// The supervisor: a small, single-threaded process that starts programs for the judge, one at a time.
//
//   judge ── supervisor ── program                                     landlock, none
//   judge ── waiter ── supervisor (PID 1 of its namespaces) ── program   namespaces
//
// It is a program of its own because a child's peak memory starts at its parent's size. Its stdin is a socket
// to the judge; when that closes, however the judge ended, it kills what it started and exits.

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <optional>

#include "sandbox/channel.hpp"
#include "sandbox/supervisor/call.hpp"
#include "sandbox/supervisor/hosts.hpp"
#include "sandbox/supervisor/network.hpp"
#include "sandbox/supervisor/own_folders.hpp"

namespace judge::sandbox {
namespace {

/// Nothing of the operator's shell may reach a program: ignored signals, open files, the terminal.
void forgetInheritance() {
  for (int signal = 1; signal < NSIG; ++signal) std::signal(signal, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  closefrom(3);
  setsid();
  umask(022);
  // Before a user namespace is made, which keeps the soft limit on processes for good.
  for (const int resource : {RLIMIT_NPROC, RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    getrlimit(resource, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(resource, &limit);
  }
}

void serve(Channel& judge, Setup setup) {
  const UniqueFd box(check(open(setup.box.c_str(), O_PATH | O_CLOEXEC), "open " + setup.box));
  std::optional<Network> network;
  if (setup.ownsNetwork) network.emplace();
  if (setup.isolation == Isolation::Namespaces) {
    enterNamespaces(setup);
    setup.box = kBoxFolder;
  }
  if (setup.isolation == Isolation::Landlock) {
    // What we do for a program, we do with no more rights than it has.
    check(dropPrivileges() ? 0 : -1, "drop privileges");
    setup.asksSupervisor = Call::canAnswerChildren();
  }
  if (network) network->renew();
  check(prctl(PR_SET_CHILD_SUBREAPER, 1), "adopt orphans");
  const OwnFolders own(setup);
  judge.send(Ready{.answersCalls = setup.asksSupervisor}, {own.scratch(), own.temporary()});
  Hosts hosts(own);

  while (true) {
    hosts.watchUntilReadable(judge.fd());
    std::vector<UniqueFd> streams;
    const auto request = judge.receive<Request>(streams);
    if (!request) return;
    if (request->purpose == Request::Cancel) continue;  // It came too late.
    hosts.keep(request->hosts);
    Report report{.lostHost = hosts.count() < request->hosts};
    try {
      if (request->purpose == Request::Run && !report.lostHost)
        report = runAndWatch(setup, *request, std::move(streams), {judge.fd(), box.get(), own, hosts});
      if (network) network->renew();
    } catch (const std::exception& error) {
      report.error = error.what();
    }
    report.hosts = hosts.count();
    judge.send(report);
  }
}

}  // namespace
}  // namespace judge::sandbox

int main() {
  judge::sandbox::forgetInheritance();
  judge::sandbox::Channel channel{judge::UniqueFd(STDIN_FILENO)};
  try {
    std::vector<judge::UniqueFd> none;
    if (auto setup = channel.receive<judge::sandbox::Setup>(none))
      judge::sandbox::serve(channel, std::move(*setup));
  } catch (const std::exception& error) {
    channel.send(judge::sandbox::Ready{error.what()});
    return 1;
  }
}
