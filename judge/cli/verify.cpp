#include "authoring/verify.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/flags.hpp"
#include "package/load.hpp"
#include "report/console.hpp"
#include "report/wording.hpp"

namespace judge::cli {
namespace {

struct VerifyFlags {
  std::vector<std::string> problems;
  SharedFlags shared;
};

constexpr auto kRightAligned = report::TextTable::Align::Right;

bool isInMatrix(const authoring::ExampleResult& example) {
  return !example.accepted && !example.verdict.tests.empty();
}

std::string examplesTable(const std::vector<authoring::ExampleResult>& examples,
                          const report::Palette& palette) {
  report::TextTable table;
  table.addRow(
      {{"#", {}, kRightAligned}, {"submission"}, {"verdict"}, {"score", {}, kRightAligned}, {"as promised"}});
  int column = 0;
  for (const authoring::ExampleResult& example : examples) {
    const Verdict& verdict = example.verdict;
    const bool kept = example.brokenPromises.empty();
    table.addRow({{isInMatrix(example) ? std::to_string(++column) : "", {}, kRightAligned},
                  {printableLine(example.name)},
                  {std::string(nameOf(verdict.verdict)), verdict.verdict},
                  {verdict.score ? report::decimalText(*verdict.score) : "", {}, kRightAligned},
                  {kept ? "yes" : "NO", kept ? Result::AC : Result::WA}});
  }
  return table.text(palette);
}

std::string catchMatrix(const std::vector<std::string>& tests,
                        const std::vector<authoring::ExampleResult>& examples,
                        const report::Palette& palette) {
  std::vector<std::vector<report::TextTable::Cell>> rows{{{"test"}}};
  for (const std::string& test : tests) rows.push_back({{printableLine(test)}});
  bool anySkipped = false;
  for (const authoring::ExampleResult& example : examples) {
    if (!isInMatrix(example)) continue;
    rows[0].push_back({std::to_string(rows[0].size()), {}, kRightAligned});
    for (std::size_t index = 0; index < tests.size(); ++index) {
      const Result result = example.verdict.tests[index].verdict;
      anySkipped = anySkipped || result == Result::Skipped;
      const char letter = result == Result::AC ? '.' : result == Result::Skipped ? '-' : nameOf(result)[0];
      rows[index + 1].push_back({std::string(1, letter), result, kRightAligned});
    }
  }
  if (rows[0].size() == 1) return "";
  report::TextTable table;
  for (auto& row : rows) table.addRow(std::move(row));
  return fmt::format("Which test catches which submission: a letter starts the verdict, '.' passed{}.\n{}\n",
                     anySkipped ? ", '-' was skipped after a timeout (--all runs it)" : "",
                     table.text(palette));
}

std::string verificationText(const authoring::Verification& verification, const report::Palette& palette) {
  if (verification.examples.empty()) return "";
  std::string text = examplesTable(verification.examples, palette) + "\n" +
                     catchMatrix(verification.tests, verification.examples, palette);
  if (verification.slowestRun.empty()) return text;
  return text +
         fmt::format("The time limit of {:g} s is {} times the slowest accepted run: {} ms, {}.\n",
                     verification.timeLimitSeconds,
                     report::decimalText(
                         verification.timeLimitSeconds * 1000 / std::max(verification.slowestMs, 0.1), 1),
                     report::decimalText(verification.slowestMs, 1), printableLine(verification.slowestRun));
}

void printFailedCheck(const std::string& problem, const std::vector<std::string>& errors) {
  for (const std::string& error : errors)
    report::printUntrusted(stdout, printable(fmt::format("error: {}\n", error)));
  report::printUntrusted(
      stdout, printable(fmt::format("{}: FAILED, with {}\n", problem, counted(errors.size(), "error"))));
}

bool verifyAndPrint(grading::ExecutionContext& execution, const package::Problem& problem,
                    const SharedFlags& flags) {
  const authoring::Verification verification = [&] {
    session::Stage stage(flags.console, problem.name, problem.examples.size());
    return authoring::verifyProblem(execution, problem, flags.grading, [&] { stage.advance(); });
  }();
  const auto& [errors, warnings] = verification.findings;
  if (!flags.quiet()) report::printUntrusted(stdout, verificationText(verification, report::Palette(stdout)));
  for (const std::string& warning : problem.warnings) flags.console.warn(warning);
  for (const std::string& warning : warnings)
    flags.console.warn(fmt::format("{}: {}", problem.name, warning));
  if (!errors.empty()) {
    printFailedCheck(problem.name, errors);
  } else if (!flags.quiet()) {
    const std::size_t notRun = problem.examples.size() - verification.examples.size();
    report::printUntrusted(
        stdout, printable(fmt::format("{}: verified, with {} and {}{}\n\n", problem.name,
                                      counted(verification.tests.size(), "test"),
                                      counted(verification.examples.size(), "example submission"),
                                      notRun == 0 ? "" : fmt::format(" ({} more not run)", notRun))));
  }
  return errors.empty();
}

int verifyProblems(const VerifyFlags& flags) {
  session::Session session = flags.shared.open();
  const std::vector<fs::path> paths = session.problemPaths(flags.problems);
  // Finding that a problem is broken is this command's job, so that is a failed check and not bad usage.
  std::vector<package::Problem>& problems = session.problems;
  for (const fs::path& path : paths) {
    try {
      problems.push_back(package::loadProblem(path, session.settings.encoding));
    } catch (const OperatorError& error) {
      if (!fs::exists(path)) throw;
      printFailedCheck(path.string(), splitLines(error.what()));
    }
  }
  bool passed = problems.size() == paths.size();
  grading::ExecutionContext& execution = session.execution();
  for (const package::Problem& problem : problems)
    passed = verifyAndPrint(execution, problem, flags.shared) && passed;
  return passed ? kDone : kCheckFailed;
}

Subcommand::Action defineVerify(CLI::App& command) {
  const auto flags = std::make_shared<VerifyFlags>();
  command.add_option("PROBLEM", flags->problems, "Paths, or names under --problems (default: all of them)")
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  addSharedFlags(command, flags->shared, "--out");
  return [flags] { return verifyProblems(*flags); };
}

const Subcommand kVerifyCommand{"verify",
                                "Check a problem's inputs, answers, checker and example submissions",
                                "judge verify sgmaze", defineVerify};

}  // namespace
}  // namespace judge::cli
