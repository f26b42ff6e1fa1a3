#include "base/text.hpp"
#include "cli/findings.hpp"
#include "cli/similar.hpp"
#include "cli/spread_flags.hpp"
#include "report/terminal.hpp"
#include "session/site_place.hpp"

namespace judge::cli {
namespace {

struct GradeFlags {
  ClassFlags intake;
  report::ReportFlags report;
  SharedFlags shared;
  explain::ExplainOptions explain;
  SpreadFlags spread;
  session::SimilarOptions similar;
};

int gradePart(const cluster::SpreadClass& work, const GradeFlags& flags) {
  const cluster::Shard shard = *flags.spread.shard;
  const std::vector<std::string> judgeErrors = cluster::gradeShard(work, shard, flags.spread.slurmPlan);
  if (!flags.shared.quiet()) {
    fmt::print("shard {}: {} of {} in {}; `judge merge` joins the shards\n", shard.text(),
               work.plan.partOf(shard).size(), counted(work.plan.whole().size(), "submission"),
               flags.shared.out.string());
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
  for (const fs::path& earlierYear : flags.similar.past) session.hide(earlierYear);
  session::ClassRecord record(session, flags.intake.submissions, flags.intake.roster);
  if (record.isServed() && (flags.spread.shard || flags.spread.slurm))
    throw OperatorError("{}: a server's folder is graded on one machine", flags.intake.submissions.string());
  if (record.isServed()) record.followWorksheet(flags.report.gradebook);
  session::checkIntakeRules(session, record.store());
  record.requireSameDeadlines();
  if (flags.report.isPublic) record.requirePublishable();
  const std::vector<Work> works = record.chooseWork(!flags.intake.dryRun);
  if (flags.intake.dryRun) {
    printFindings(record, works);
    return kDone;
  }
  const auto spread = [&] {
    return cluster::SpreadClass{session,
                                record,
                                cluster::ShardPlan(works),
                                flags.explain,
                                flags.report.isPublic,
                                flagsForFingerprint(command)};
  };
  if (flags.spread.shard) return gradePart(spread(), flags);

  // First, so that a mistake in its flags costs no grading.
  const std::string alike =
      flags.report.linksSimilarity ? reportSimilar(session, record, works, flags.similar, true) : "";
  std::optional<session::Pipeline> here;
  if (!flags.spread.slurm) here.emplace(session, flags.explain);
  ClassOutline outline = record.outline();
  outline.language = flags.explain.language;
  report::Publisher publisher(flags.shared.out, flags.report, outline, flags.shared.quiet());
  course::MarkSheet sheet = record.markSheet(publisher.informedOutline());
  const auto take = [&](const Verdict& verdict, const Attempt& attempt) {
    sheet.add(verdict, attempt.id);
    publisher.add(verdict, attempt.path);
  };
  if (here) {
    here->grade(record.store(), works, take);
  } else {
    cluster::gradeOnSlurm(spread(), slurmOptionsOf(command, flags.spread), take);
  }
  const int exitCode = publisher.finish(sheet.marks(), sheet.shownMarks(course::now()));
  if (!flags.shared.quiet() && !alike.empty()) report::printUntrusted(stdout, "\n" + alike);
  return exitCode;
}

Subcommand::Action defineGrade(CLI::App& command) {
  const auto flags = std::make_shared<GradeFlags>();
  addClassFlags(command, flags->intake);
  addAssignmentFlag(command, flags->shared);
  addTermFlag(command, flags->shared)->needs("--assignment");
  addReportFlags(command, flags->report);
  addExplainFlags(command, flags->explain);
  addSharedFlags(command, flags->shared);
  addSpreadFlags(command, flags->spread);
  addSimilarFlags(
      command, flags->similar,
      command.add_flag("--similar", flags->report.linksSimilarity, "Also show which programs are alike")
          ->excludes("--shard"));
  return [&command, flags] { return gradeClass(command, *flags); };
}

const Subcommand kGradeCommand{"grade", "Grade a class: a folder, or the zip from a course site",
                               "judge grade download.zip --out results", defineGrade};

}  // namespace
}  // namespace judge::cli
