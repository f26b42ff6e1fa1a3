#include "base/text.hpp"
#include "cli/spread_flags.hpp"
#include "report/terminal.hpp"

namespace judge::cli {
namespace {

struct GradeFlags {
  ClassFlags intake;
  report::ReportFlags report;
  SharedFlags shared;
  explain::ExplainOptions explain;
  SpreadFlags spread;
};

std::string describedFiles(const Submission& submission) {
  const std::size_t count = submission.files.size();
  return submission.shownPath + (count > 1 ? " and " + counted(count - 1, "more file") : "");
}

report::TextTable findingsTable(const Class& found) {
  std::map<std::string, std::map<std::string, report::TextTable::Cell>> work;
  for (const Submission& each : found.submissions) work[each.student][each.problem] = {describedFiles(each)};
  for (const UndecidedWork& each : found.undecided) {
    work[each.student][each.problem] = {"undecided: " + each.reason, Result::JE};
  }
  report::TextTable table;
  table.addRow({{"student"}, {"id"}, {"problem"}, {"found"}});
  for (const Student& student : found.students) {
    auto& problems = work[student.key];
    if (problems.empty()) problems["-"] = {"nothing", Result::Missing};
    for (const auto& [problem, cell] : problems) table.addRow({{student.key}, {student.id}, {problem}, cell});
  }
  return table;
}

/// Who and what was found, for --dry-run.
void printFindings(const Class& found) {
  std::string text = findingsTable(found).text(report::Palette(stdout));
  if (!found.unmatched.empty()) text += "\nNot graded:\n";
  for (const UnmatchedFile& file : found.unmatched) text += fmt::format("  {}: {}\n", file.path, file.reason);
  text += fmt::format("\n{}, {}, {} undecided, {} unmatched\n", counted(found.students.size(), "student"),
                      counted(found.submissions.size(), "submission"), found.undecided.size(),
                      found.unmatched.size());
  report::printUntrusted(stdout, text);
}

int gradePart(const cluster::SpreadClass& work, const GradeFlags& flags) {
  const cluster::Shard shard = *flags.spread.shard;
  const std::vector<std::string> judgeErrors = cluster::gradeShard(work, shard, flags.spread.slurmPlan);
  if (!flags.shared.quiet()) {
    fmt::print("shard {}: {} of {} in {}; `judge merge` joins the shards\n", shard.text(),
               cluster::verdictCount(work.deck.partOf(shard)),
               counted(cluster::verdictCount(work.deck.whole()), "submission"), flags.shared.out.string());
  }
  if (judgeErrors.empty()) return kDone;
  report::printUntrusted(stderr, report::listText("Judge errors (JE), which have no score:", judgeErrors));
  return kJudgeFailed;
}

int gradeClass(const CLI::App& command, GradeFlags& flags) {
  defaultOutToAssignment(command, flags.shared);
  session::Session session = flags.shared.open(flags.intake.submissions);
  flags.report.encoding = session.settings.encoding;
  flags.report.assignment = session.assignment;
  session.loadProblems();
  const Class found = session.readClass(flags.intake.submissions, flags.intake.roster);
  if (flags.intake.dryRun) {
    printFindings(found);
    return kDone;
  }
  ClassOutline outline = session.outlineOf(found);
  outline.language = flags.explain.language;
  const auto spread = [&] {
    return cluster::SpreadClass{session,
                                outline,
                                cluster::Deck(found),
                                flags.explain,
                                flags.report.isPublic,
                                flagsForFingerprint(command)};
  };
  if (flags.spread.shard) return gradePart(spread(), flags);

  std::optional<session::Pipeline> here;
  if (!flags.spread.slurm) here.emplace(session, flags.explain);
  report::Publisher publisher(flags.shared.out, flags.report, outline, flags.shared.quiet());
  if (here) {
    here->grade(found,
                [&](const Verdict& verdict, const fs::path& source) { publisher.add(verdict, source); });
  } else {
    cluster::gradeOnSlurm(spread(), slurmOptionsOf(command, flags.spread), publisher);
  }
  return publisher.finish();
}

Subcommand::Action defineGrade(CLI::App& command) {
  const auto flags = std::make_shared<GradeFlags>();
  addClassFlags(command, flags->intake);
  addAssignmentFlag(command, flags->shared);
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
