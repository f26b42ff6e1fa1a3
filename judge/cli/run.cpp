#include "cli/flags.hpp"
#include "course/marking.hpp"
#include "report/gradescope.hpp"

namespace judge::cli {
namespace {

struct RunFlags {
  std::string problem;
  fs::path source;
  SharedFlags shared;
  explain::ExplainOptions explain;
  report::VerdictFlags verdict;
};

Mark markOfSource(const session::Session& session, const course::Assignment& assignment,
                  const Verdict& verdict, const fs::path& gradescope) {
  ClassOutline outline = session.outlineOf({.students = {{verdict.student}}});
  if (!gradescope.empty()) report::readGradescopeMetadata(gradescope, outline);
  return course::markOfProblem(assignment, outline, verdict.score, session.settings.encoding);
}

int runOneSource(RunFlags& flags) {
  bool mayKnowSecrets = false;
  try {
    session::Session session = flags.shared.open(session::classAround(flags.source, flags.problem));
    session.loadProblems({flags.problem});
    const Submission submission = session.readSource(flags.source);
    session.bench();
    // From here on a failure may quote a secret test, which Gradescope would show to the student.
    mayKnowSecrets = true;
    const Verdict verdict = session::Pipeline(session, flags.explain).grade(submission);
    if (session.assignment)
      flags.verdict.mark = markOfSource(session, *session.assignment, verdict, flags.verdict.gradescope);
    return report::publishVerdict(verdict, flags.verdict, flags.source, flags.shared.quiet());
  } catch (const std::exception& error) {
    if (flags.verdict.gradescope.empty()) throw;
    writeAtomically(flags.verdict.gradescope,
                    report::gradescopeFailure(
                        mayKnowSecrets ? "The course's staff can read the cause in the autograder's output."
                                       : error.what()));
    throw;
  }
}

Subcommand::Action defineRun(CLI::App& command) {
  const auto flags = std::make_shared<RunFlags>();
  command.add_option("PROBLEM", flags->problem, "A path, or a name under --problems")->required();
  addPathOption(command, "SOURCE", flags->source, "A source file, or a folder of them")->required();
  addAssignmentFlag(command, flags->shared);
  addVerdictFlags(command, flags->verdict);
  addExplainFlags(command, flags->explain);
  addSharedFlags(command, flags->shared, "--out");
  return [flags] { return runOneSource(*flags); };
}

const Subcommand kRunCommand{"run", "Judge one file or folder", "judge run sgmaze maze.cpp", defineRun};

}  // namespace
}  // namespace judge::cli
