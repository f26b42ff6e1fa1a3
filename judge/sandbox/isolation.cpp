#include "sandbox/isolation.hpp"

#include "base/error.hpp"
#include "sandbox/sandbox.hpp"

namespace judge::sandbox {

std::string nameOf(Isolation isolation) {
  if (isolation == Isolation::Namespaces) return "namespaces";
  return isolation == Isolation::Landlock ? "landlock" : "none";
}

std::optional<std::string> isolationFault(Isolation isolation) {
  try {
    Sandbox sandbox(isolation, {}, {});
    sandbox.start({.command = {"/bin/true"}, .inputFile = "/dev/null", .stackBytes = 8 * kMiB}, {});
    if (!sandbox.finish().usage.exitedWith(0)) return "/bin/true fails inside it";
  } catch (const JudgeError& error) {
    return error.what();
  }
  return std::nullopt;
}

std::optional<std::string> isolationGap(Isolation isolation) {
  if (isolation == Isolation::None || Sandbox(isolation, {}, {}).answersCalls()) return std::nullopt;
  return fmt::format(
      "programs {}cannot make process groups or share memory, and a refused call is not named: this machine "
      "does not let the judge answer their system calls",
      isolation == Isolation::Landlock
          ? "can learn the size of an answer file whose path they guess, have no /tmp or chmod, "
          : "");
}

std::string isolationRemedy(Isolation isolation) {
  if (isolation == Isolation::Namespaces) {
    return "It needs Linux 5.12 with user namespaces allowed: on Ubuntu, `sudo sysctl "
           "kernel.apparmor_restrict_unprivileged_userns=0`; elsewhere, `user.max_user_namespaces` above 0.";
  }
  if (isolation == Isolation::Landlock)
    return "It needs Linux 5.13 with `landlock` in the `lsm=` boot option.";
  return "It needs Linux 5.3.";
}

Isolation chooseIsolation(std::optional<Isolation> asked) {
  std::string faults;
  for (const Isolation isolation : kIsolations) {
    if (asked ? isolation != *asked : isolation == Isolation::None) continue;
    const auto fault = isolationFault(isolation);
    if (!fault) return isolation;
    faults += fmt::format("\n  {}: {}. {}", nameOf(isolation), *fault, isolationRemedy(isolation));
  }
  throw OperatorError(
      "cannot isolate programs on this machine:{}\nTo run code that you trust without a sandbox, "
      "pass --isolation none.",
      faults);
}

}  // namespace judge::sandbox
