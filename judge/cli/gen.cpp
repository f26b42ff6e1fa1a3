#include "authoring/generate.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/flags.hpp"
#include "package/change.hpp"
#include "package/load.hpp"
#include "report/console.hpp"

namespace judge::cli {
namespace {

struct GenFlags {
  std::vector<std::string> problems;
  bool check = false;
  SharedFlags shared;
};

std::string generationText(const package::Problem& problem, const authoring::Generation& generation,
                           bool check) {
  constexpr std::size_t kMostNamed = 20;
  std::vector<std::string> files = generation.changed;
  for (const std::string& name : generation.removed) files.push_back(name + ": its rule is gone");
  std::string text = fmt::format("{}: {}, ", problem.name, counted(generation.tests, "test"));
  if (files.empty()) {
    text += "up to date\n";
  } else if (check) {
    text += counted(files.size(), "file") + " missing or out of date; run `judge gen`\n";
  } else {
    text += counted(generation.changed.size(), "file") + " written";
    text += generation.removed.empty() ? "\n" : fmt::format(", {} removed\n", generation.removed.size());
  }
  for (std::size_t index = 0; index < std::min(files.size(), kMostNamed); ++index) {
    text += fmt::format("  {}\n", files[index]);
  }
  if (files.size() > kMostNamed) text += fmt::format("  and {} more\n", files.size() - kMostNamed);
  if (!generation.unlisted.empty()) {
    text += fmt::format("  kept, though not in generators.yaml: {}\n", joined(generation.unlisted, ", "));
  }
  return printable(text);
}

int generateProblems(const GenFlags& flags) {
  session::Session session = flags.shared.open();
  const auto locks = package::lockProblems(session.problemPaths(flags.problems));
  session.loadProblems(flags.problems, true);
  const std::vector<package::Problem>& problems = session.problems;
  grading::ExecutionContext& execution = session.execution();
  std::vector<authoring::Generation> generations(problems.size());
  std::vector<std::string> faults(problems.size());
  execution.pool.forEach(problems.size(), [&](std::size_t index) {
    try {
      generations[index] = authoring::generateTests(execution, problems[index], flags.check);
    } catch (const OperatorError& error) {
      faults[index] = error.what();
    }
  });
  bool anyStale = false;
  for (std::size_t index = 0; index < problems.size(); ++index) {
    if (!faults[index].empty()) continue;
    for (const std::string& warning : generations[index].warnings) flags.shared.console.warn(warning);
    const bool stale = flags.check && !generations[index].isUpToDate();
    anyStale = anyStale || stale;
    if (stale || !flags.shared.quiet())
      report::printUntrusted(stdout, generationText(problems[index], generations[index], flags.check));
  }
  std::erase(faults, "");
  if (!faults.empty()) throw OperatorError("{}", joined(faults, "\n"));
  return anyStale ? kCheckFailed : kDone;
}

Subcommand::Action defineGen(CLI::App& command) {
  const auto flags = std::make_shared<GenFlags>();
  command.add_option("PROBLEM", flags->problems, "Paths, or names under --problems (default: all of them)")
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  command.add_flag("--check", flags->check, "Write nothing, and exit with 1 if any file would change");
  addSharedFlags(command, flags->shared, "--out --time-limit --memory-limit --all");
  return [flags] { return generateProblems(*flags); };
}

const Subcommand kGenCommand{"gen", "Make the generated inputs and every answer", "judge gen sgmaze",
                             defineGen};

}  // namespace
}  // namespace judge::cli
