#include "statement/statement.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/flags.hpp"

namespace judge::cli {
namespace {

struct StatementFlags {
  std::string problem;
  std::string language = "en";
  SharedFlags shared;
};

int writeStatement(const CLI::App& command, const StatementFlags& flags) {
  session::Session session = flags.shared.open();
  session.loadProblems({flags.problem});
  const package::Problem& problem = session.problems[0];
  std::optional<double> seconds =
      flags.shared.grading.timeSeconds ? flags.shared.grading.timeSeconds : problem.limits.timeSeconds;
  if (!seconds) seconds = session::Pipeline(session).prepared(problem.name).limits().cpuSeconds;
  const statement::Statement text = statement::statementOf(
      problem, flags.language, *seconds,
      flags.shared.grading.memoryBytes.value_or(problem.limits.memoryBytes), session.settings.encoding);
  if (!text.hasText)
    throw OperatorError("{}: has no statement in Markdown, such as statement/problem.en.md",
                        problem.origin.string());
  for (const std::string& warning : text.warnings) session.status.warn(warning);
  fs::path file = command.count("--out") > 0 ? flags.shared.out : ".";
  if (fs::is_directory(file)) file /= problem.name + ".html";
  writeAtomically(file, statement::statementPage(text));
  if (!flags.shared.quiet()) fmt::print("{}\n", printableLine(file.lexically_normal().string()));
  return kDone;
}

Subcommand::Action defineStatement(CLI::App& command) {
  const auto flags = std::make_shared<StatementFlags>();
  command.add_option("PROBLEM", flags->problem, "A path, or a name under --problems")->required();
  command.add_option("--lang", flags->language, "Which of its statements (default: en)")->type_name("CODE");
  // It runs the problem's solutions where the time limit is derived from them.
  addSharedFlags(command, flags->shared, "--all");
  command.get_option("--out")->description("The page to write (default: PROBLEM.html)")->type_name("FILE");
  return [&command, flags] { return writeStatement(command, *flags); };
}

const Subcommand kStatementCommand{"statement", "Write a problem's statement as one offline page",
                                   "judge statement sgmaze --out sgmaze.html", defineStatement};

}  // namespace
}  // namespace judge::cli
