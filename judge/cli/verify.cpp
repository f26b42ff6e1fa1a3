#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/progress.hpp"
#include "cli/session.hpp"
#include "cli/verification_text.hpp"
#include "package/load.hpp"

namespace judge::cli {
namespace {

struct VerifyFlags {
  std::vector<std::string> problems;
  SharedFlags shared;
};

void printFailedCheck(const std::string& problem, const std::vector<std::string>& errors) {
  for (const std::string& error : errors)
    report::printUntrusted(stdout, printable(fmt::format("error: {}\n", error)));
  report::printUntrusted(
      stdout, printable(fmt::format("{}: FAILED, with {}\n", problem, counted(errors.size(), "error"))));
}

bool verifyAndPrint(grading::Workbench& bench, const package::Problem& problem, const SharedFlags& flags) {
  const authoring::Verification verification = [&] {
    Progress progress(problem.name, problem.examples.size(), flags.quiet);
    return authoring::verifyProblem(bench, problem, flags.grading, [&] { progress.advance(); });
  }();
  const auto& [errors, warnings] = verification.findings;
  if (!flags.quiet)
    report::printUntrusted(stdout, verificationText(problem, verification, report::Palette(stdout)));
  for (const std::string& warning : problem.warnings) warn(warning);
  for (const std::string& warning : warnings) warn(fmt::format("{}: {}", problem.name, warning));
  if (!errors.empty()) {
    printFailedCheck(problem.name, errors);
  } else if (!flags.quiet) {
    const std::size_t notRun = problem.examples.size() - verification.examples.size();
    report::printUntrusted(
        stdout, printable(fmt::format("{}: verified, with {} and {}{}\n\n", problem.name,
                                      counted(problem.tests.size(), "test"),
                                      counted(verification.examples.size(), "example submission"),
                                      notRun == 0 ? "" : fmt::format(" ({} more not run)", notRun))));
  }
  return errors.empty();
}

int verifyProblems(const VerifyFlags& flags) {
  const std::vector<fs::path> paths = problemPaths(flags.shared, flags.problems);
  if (paths.empty()) throw OperatorError("{}: holds no problem", flags.shared.problems.string());
  // Finding that a problem is broken is this command's job, so that is a failed check and not bad usage.
  std::vector<package::Problem> problems;
  for (const fs::path& path : paths) {
    try {
      problems.push_back(package::loadProblem(path));
    } catch (const OperatorError& error) {
      if (!fs::exists(path)) throw;
      printFailedCheck(path.string(), splitLines(error.what()));
    }
  }
  bool passed = problems.size() == paths.size();
  const auto bench = openWorkbench(flags.shared, settingsFor(flags.shared), problems);
  for (const package::Problem& problem : problems)
    passed = verifyAndPrint(*bench, problem, flags.shared) && passed;
  return passed ? kDone : kCheckFailed;
}

Subcommand::Action defineVerify(CLI::App& command) {
  const auto flags = std::make_shared<VerifyFlags>();
  command.add_option("PROBLEM", flags->problems, "Paths, or names under --problems (default: all of them)")
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  addSharedFlags(command, flags->shared);
  return [flags] { return verifyProblems(*flags); };
}

const Subcommand kVerifyCommand{"verify",
                                "Check a problem's inputs, answers, checker and example submissions",
                                "judge verify sgmaze", defineVerify};

}  // namespace
}  // namespace judge::cli
