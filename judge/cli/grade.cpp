#include "cli/grade.hpp"

namespace judge::cli {
namespace {

int gradeHere(const GradeRun& run, const Class& found) {
  ClassGrading grading = run.grading();
  report::Publisher publisher(run.flags.shared.out, run.flags.report, run.outline, run.flags.shared.quiet);
  grading.grade(found,
                [&](const Verdict& verdict, const fs::path& source) { publisher.add(verdict, source); });
  return publisher.finish();
}

int gradeClass(const CLI::App& command, const GradeFlags& flags) {
  std::vector<package::Problem> problems = loadProblems(flags.shared, {});
  grading::Settings settings = settingsFor(flags.shared, flags.intake.submissions);
  intake::IntakeRules rules = intakeRulesFor(problems, settings);
  rules.ownFolders = {flags.shared.problems, flags.shared.out};
  Class found = readClass(flags.intake, rules);
  if (flags.intake.dryRun) {
    printFindings(found);
    return kDone;
  }
  const auto bench = openWorkbench(flags.shared, std::move(settings), problems, flags.intake.submissions);
  GradeRun run{command, flags, *bench, problems, outlineOf(found, problems)};
  if (flags.spread.shard) return gradeShard(run, cluster::Deck(std::move(found)));
  if (flags.spread.slurm) return gradeOnSlurm(run, cluster::Deck(std::move(found)));
  return gradeHere(run, found);
}

Subcommand::Action defineGrade(CLI::App& command) {
  const auto flags = std::make_shared<GradeFlags>();
  addClassFlags(command, flags->intake);
  addReportFlags(command, flags->report);
  addExplainFlags(command, flags->explain);
  addSharedFlags(command, flags->shared);
  addSpreadFlags(command, flags->spread);
  return [&command, flags] { return gradeClass(command, *flags); };
}

const Subcommand kGradeCommand{"grade", "Grade a class: a folder, or the zip from a course site",
                               "judge grade download.zip --out results", defineGrade};

}  // namespace
}  // namespace judge::cli
