#include "base/error.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "cli/flags.hpp"
#include "grading/unit_build.hpp"
#include "report/console.hpp"
#include "sandbox/isolation.hpp"
#include "sandbox/machine.hpp"
#include "sandbox/process.hpp"

namespace judge::cli {
namespace {

void printFinding(const std::string& subject, bool works, const std::string& detail) {
  const std::string state =
      report::Palette(stdout).paint(works ? "ok     " : "missing", works ? Result::AC : Result::WA);
  fmt::print("  {:<11} {}  {}\n", subject, state, printable(detail));
}

std::string isolationDetail(sandbox::Isolation isolation) {
  if (isolation == sandbox::Isolation::Landlock)
    return fmt::format("Landlock ABI {}, with seccomp", sandbox::landlockAbi());
  return "user, mount, PID, network and IPC namespaces, with seccomp";
}

/// Each language builds and runs a program in the real sandbox.
void examineLanguage(grading::ExecutionContext& execution, const build::Language& language,
                     const grading::GradingOptions& options) {
  try {
    const build::Toolchain& toolchain = execution.builder.toolchain(language);
    execution.builder.requireWorking(
        language, {options.timeSeconds.value_or(1), options.memoryBytes.value_or(256 * kMiB)});
    std::string detail = toolchain.version.substr(0, toolchain.version.find('\n'));
    // A machine may have several, each with its own libraries.
    const std::vector<std::string>& command = toolchain.compile.empty() ? toolchain.run : toolchain.compile;
    if (command[0].starts_with('/')) detail += ", at " + command[0];
    if (language.probe.empty()) detail += " (not tried: it has no 'probe')";
    for (const std::string& shortcuts :
         {execution.builder.fast().describe(toolchain), execution.builder.describeWarmStart(language)}) {
      if (!shortcuts.empty()) detail += fmt::format("\n{:23}{}", "", shortcuts);
    }
    printFinding(language.name, true, detail);
  } catch (const JudgeError& error) {
    printFinding(language.name, false, error.what());
  }
}

void examineFramework(grading::ExecutionContext& execution, package::Framework framework) {
  const std::string title(grading::factsOf(framework).title);
  try {
    const std::optional<std::string> remedy = grading::lackOf(framework, execution, {});
    printFinding(title, !remedy, remedy ? "to use it, " + *remedy : "installed");
  } catch (const JudgeError& error) {
    printFinding(title, false, error.what());
  }
}

int examineMachine(SharedFlags& flags) {
  flags.noCache = true;
  session::Session session = flags.open();
  fmt::print("judge {} on {}, {}\n\nIsolation\n", version(), sandbox::processorName(),
             counted(availableCores(), "core"));
  bool isUsable = flags.isolation == sandbox::Isolation::None;
  for (const sandbox::Isolation isolation : {sandbox::Isolation::Namespaces, sandbox::Isolation::Landlock}) {
    const std::optional<std::string> fault = sandbox::isolationFault(isolation);
    printFinding(nameOf(isolation), !fault,
                 fault ? *fault + ". " + sandbox::isolationRemedy(isolation) : isolationDetail(isolation));
    isUsable = isUsable || (!fault && flags.isolation.value_or(isolation) == isolation);
  }
  if (!isUsable) {
    fmt::print("\nThe judge will not run programs here. For code that you trust, pass --isolation none.\n");
    return kCheckFailed;
  }
  grading::ExecutionContext& execution = session.execution();
  fmt::print("\nLanguages, under {}{}\n", nameOf(execution.runner.isolation()),
             execution.settings.file.empty() ? "" : " and " + execution.settings.file.string());
  for (const build::Language& language : execution.settings.languages) {
    if (language.isFallback && sandbox::findExecutables(language.compiler).empty()) {
      printFinding(language.name, false, fmt::format("to use it, run `{}`", language.install));
    } else {
      examineLanguage(execution, language, flags.grading);
    }
  }
  fmt::print("\nFrameworks for unit tests\n");
  for (std::size_t index = 0; index < package::kFrameworkNames.size(); ++index)
    examineFramework(execution, static_cast<package::Framework>(index));
  if (sandbox::stackCeilingBytes() < 2 * kGiB) {
    flags.console.warn(
        fmt::format("the hard stack limit is {} MiB, so deeper recursion is a JE; raise `ulimit -Hs`",
                    sandbox::stackCeilingBytes() / kMiB));
  }
  return kDone;
}

Subcommand::Action defineDoctor(CLI::App& command) {
  const auto flags = std::make_shared<SharedFlags>();
  addSharedFlags(command, *flags,
                 "--problems --out --encoding --jobs --cache --cache-size --no-cache --all --quiet");
  return [flags] { return examineMachine(*flags); };
}

const Subcommand kDoctorCommand{"doctor",
                                "Show the isolation, compilers and test frameworks that this machine gives",
                                "judge doctor", defineDoctor};

}  // namespace
}  // namespace judge::cli
