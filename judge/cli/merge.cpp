#include "base/error.hpp"
#include "cli/flags.hpp"
#include "cluster/shard_set.hpp"
#include "course/student_terms.hpp"
#include "session/class_record.hpp"

namespace judge::cli {
namespace {

struct MergeFlags {
  std::vector<std::string> folders;
  report::ReportFlags report;
  SharedFlags shared;
};

void defaultToShards(fs::path& given, const fs::path& graded, const std::string& flag) {
  if (!given.empty() || graded.empty()) return;
  if (std::error_code absent; !fs::exists(graded, absent))
    throw OperatorError("the shards were graded for {}, which is not here; give {}", graded.string(), flag);
  given = graded;
}

int mergeShards(const CLI::App& command, MergeFlags& flags) {
  ThreadPool pool(flags.shared.workers);
  const cluster::ShardSet shards({flags.folders.begin(), flags.folders.end()}, pool);
  defaultToShards(flags.shared.assignment, shards.outline().assignment, "--assignment");
  defaultToShards(flags.shared.term, shards.outline().term, "--term");
  if (!flags.shared.term.empty() && flags.shared.assignment.empty())
    throw OperatorError("--term requires --assignment");
  defaultOutToAssignment(command, flags.shared);
  const session::Session session = flags.shared.open();
  const auto term = session::TermRecord::ofDownload(session, shards.outline());
  session::requireSameChoices(session, shards.outline(), term);
  cluster::requireSameFeedback(shards.settings().fingerprint, session.assignment);
  cluster::requireSameCommits(shards.settings().fingerprint, session.assignment);
  flags.report.encoding = session.settings.encoding;
  flags.report.assignment = session.assignment;
  flags.report.isPublic |= shards.settings().isPublic;
  ClassOutline outline = shards.outline();
  outline.assignment = flags.shared.assignment;
  report::Publisher publisher(flags.shared.out, flags.report, outline, flags.shared.quiet());
  const ClassOutline& informed = publisher.informedOutline();
  const course::AttemptPolicy policy = session::policyForMarks(session, informed, term);
  if (flags.report.isPublic) course::refusePublicResults(policy, informed.students);
  course::MarkSheet sheet(policy, informed);
  cluster::MachineTally machines;
  {
    session::Stage merging(flags.shared.console, "Merging", shards.size());
    pool.forEach(shards.size(), [&](std::size_t index) {
      const Verdict verdict = shards.verdict(index);
      machines.add(verdict);
      publisher.add(verdict);
      sheet.add(verdict);
      merging.advance();
    });
  }
  for (const std::string& warning : machines.warnings()) flags.shared.console.warn(warning);
  return publisher.finish(sheet.marks(), sheet.shownMarks(course::now()));
}

Subcommand::Action defineMerge(CLI::App& command) {
  const auto flags = std::make_shared<MergeFlags>();
  command.add_option("DIR", flags->folders, "The --out of each shard, or a folder that holds those")
      ->type_name("DIR")
      ->take_all()
      ->required();
  addAssignmentFlag(command, flags->shared);
  addTermFlag(command, flags->shared);
  addReportFlags(command, flags->report);
  addSharedFlags(command, flags->shared,
                 "--problems --cache --cache-size --no-cache --time-limit --memory-limit --all --isolation "
                 "--no-fast-build");
  return [&command, flags] { return mergeShards(command, *flags); };
}

const Subcommand kMergeCommand{"merge", "Join the results of `judge grade --shard`",
                               "judge merge shard-1 shard-2 shard-3 --out results", defineMerge};

}  // namespace
}  // namespace judge::cli
