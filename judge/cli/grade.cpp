#include "base/text.hpp"
#include "cli/findings.hpp"
#include "cli/similar.hpp"
#include "cli/spread_flags.hpp"
#include "report/terminal.hpp"
#include "serve/stored_class.hpp"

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
               cluster::verdictCount(work.deck.partOf(shard)),
               counted(cluster::verdictCount(work.deck.whole()), "submission"), flags.shared.out.string());
  }
  if (judgeErrors.empty()) return kDone;
  report::printUntrusted(stderr, report::listText("Judge errors (JE), which have no score:", judgeErrors));
  return kJudgeFailed;
}

Class readServedClass(session::Session& session, GradeFlags& flags) {
  if (flags.spread.shard || flags.spread.slurm || !flags.intake.roster.empty())
    throw OperatorError("{}: a server's folder has its own roster, and is graded on one machine",
                        flags.intake.submissions.string());
  serve::StoredClass stored = serve::readStoredClass(session, flags.intake.submissions, flags.intake.dryRun);
  flags.report.assignment = stored.assignment;
  flags.report.terms = stored.terms;
  return stored.counted;
}

int gradeClass(const CLI::App& command, GradeFlags& flags) {
  defaultOutToAssignment(command, flags.shared);
  session::Session session = flags.shared.open(flags.intake.submissions);
  flags.report.encoding = session.settings.encoding;
  flags.report.assignment = session.assignment;
  session.loadProblems();
  const Class found = serve::Records::areIn(flags.intake.submissions)
                          ? readServedClass(session, flags)
                          : session.readClass(flags.intake.submissions, flags.intake.roster);
  if (flags.intake.dryRun) {
    printFindings(found);
    return kDone;
  }
  ClassOutline outline = session.outlineOf(found);
  outline.language = flags.explain.language;
  const auto spread = [&] {
    return cluster::SpreadClass{session,
                                outline,
                                cluster::ShardPlan(found),
                                flags.explain,
                                flags.report.isPublic,
                                flagsForFingerprint(command)};
  };
  if (flags.spread.shard) return gradePart(spread(), flags);

  // First, so that a mistake in its flags costs no grading, and programs cannot see the earlier years.
  const std::string alike =
      flags.report.linksSimilarity ? reportSimilar(session, found, flags.similar, true) : "";
  std::optional<session::Pipeline> here;
  if (!flags.spread.slurm) here.emplace(session, flags.explain);
  report::Publisher publisher(flags.shared.out, flags.report, outline, flags.shared.quiet());
  if (here) {
    here->grade(found,
                [&](const Verdict& verdict, const fs::path& source) { publisher.add(verdict, source); });
  } else {
    cluster::gradeOnSlurm(spread(), slurmOptionsOf(command, flags.spread), publisher);
  }
  const int exitCode = publisher.finish();
  if (!flags.shared.quiet() && !alike.empty()) report::printUntrusted(stdout, "\n" + alike);
  return exitCode;
}

Subcommand::Action defineGrade(CLI::App& command) {
  const auto flags = std::make_shared<GradeFlags>();
  addClassFlags(command, flags->intake);
  addAssignmentFlag(command, flags->shared);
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
