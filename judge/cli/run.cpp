#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/explain_flags.hpp"
#include "cli/report_flags.hpp"
#include "cli/session.hpp"
#include "cli/single_source.hpp"
#include "grading/submission.hpp"

namespace judge::cli {
namespace {

struct RunFlags {
  std::string problem;
  fs::path source;
  SharedFlags shared;
  explain::ExplainOptions explain;
  report::VerdictFlags verdict;
};

int runOneSource(const RunFlags& flags) {
  const std::vector<package::Problem> problems = loadProblems(flags.shared, {flags.problem});
  grading::Settings settings = settingsFor(flags.shared);
  const Submission submission = submissionAt(flags.source, problems[0], settings);
  const auto bench = openWorkbench(flags.shared, std::move(settings), problems, submission.root);
  grading::Grader grader(*bench, problems[0], flags.shared.grading);
  grader.prepare();
  grading::Graded graded = grading::gradeSubmission(grader, submission);
  explain::Explainer(grader, flags.explain, warn).explain(graded, flags.source);
  return report::publishVerdict(graded.verdict, flags.verdict, flags.source, flags.shared.quiet);
}

Subcommand::Action defineRun(CLI::App& command) {
  const auto flags = std::make_shared<RunFlags>();
  command.add_option("PROBLEM", flags->problem, "A path, or a name under --problems")->required();
  addPathOption(command, "SOURCE", flags->source, "A source file, or a folder of them")->required();
  addVerdictFlags(command, flags->verdict);
  addExplainFlags(command, flags->explain);
  addSharedFlags(command, flags->shared);
  return [flags] { return runOneSource(*flags); };
}

const Subcommand kRunCommand{"run", "Judge one file or folder", "judge run sgmaze maze.cpp", defineRun};

}  // namespace
}  // namespace judge::cli
