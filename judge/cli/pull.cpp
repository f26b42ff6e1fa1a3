#include "session/pull.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/site_flags.hpp"
#include "report/terminal.hpp"
#include "report/wording.hpp"
#include "session/git_pull.hpp"
#include "session/site_pull.hpp"
#include "store/data_folder.hpp"

namespace judge::cli {
namespace {

struct PullFlags {
  fs::path download;
  fs::path roster;
  fs::path data;
  double timeoutSeconds = kUsualTimeoutSeconds;
  SharedFlags shared;
};

/// Returns the exit code.
int reportPull(const session::PullSummary& summary, const PullFlags& flags) {
  // What the teacher must look at comes even with --quiet.
  std::string text;
  const auto list = [&](const std::string& heading, const std::vector<std::string>& lines) {
    if (!lines.empty()) text += report::listText(heading, lines) + "\n";
  };
  list("Undecided, so without a score until you settle it and pull again:", summary.undecided);
  list("Not graded:", summary.unmatched);
  list("Not stored, since an earlier pull brought a newer version:", summary.outdated);
  list("Note:", summary.notes);
  list("Not fetched, so without a score until a later pull gets it:", summary.unfetched);
  if (!flags.shared.quiet()) {
    text += fmt::format("{} ({} new), {} ({} new)\nTo mark them: judge serve --assignment {} --data {}\n",
                        counted(summary.people, "student"), summary.newPeople,
                        counted(summary.attempts, "attempt"), summary.newAttempts,
                        shellWord(flags.shared.assignment), shellWord(flags.data));
  }
  report::printUntrusted(stdout, text);
  return summary.unfetched.empty() ? kDone : kCheckFailed;
}

session::PullSummary pullDownload(session::Session& session, const PullFlags& flags) {
  session::ClassRecord download(session, flags.download, flags.roster);
  download.dropTimesOfLaterUploads();
  const std::vector<Work> works = download.chooseWork(true);
  download.markSheet(download.outline());  // It refuses times that cannot be read.
  session::PullSummary summary;
  const store::DataFolder folder(flags.data, [&](store::Store& store) {
    summary = session::pull(session, download, flags.roster, store);
  });
  for (const auto& [student, attempt] : works) {
    const std::string doubt = download.store().filesOf(attempt.id).doubt;
    if (!doubt.empty())
      summary.undecided.push_back(fmt::format("{}, {}: {}", student, attempt.problem, doubt));
  }
  for (const UnmatchedFile& file : download.outline().unmatched)
    summary.unmatched.push_back(report::unmatchedText(file));
  return summary;
}

session::PullSummary pullRemote(session::Session& session, const PullFlags& flags) {
  const course::Assignment& assignment = session.assignment;
  if (assignment.site.empty() && assignment.git.empty())
    throw OperatorError("{}: has neither 'site' nor 'git'; add one, or name a download",
                        assignment.file.string());
  std::optional<session::GitPull> git;
  if (!assignment.git.empty()) git.emplace(session, flags.roster, flags.data);
  std::optional<session::SiteCourse> course;
  if (!assignment.site.empty()) course.emplace(session, flags.timeoutSeconds);
  store::DataFolder folder(flags.data, [](store::Store&) {});
  store::Store& store = folder.store();
  const auto pullSite = [&] {
    return session::pullFromSite(session, *course, flags.roster, flags.data, store);
  };
  if (!git) return pullSite();
  git->fetch(store);
  session::PullSummary summary;
  // Together, or the site's people could be left with no work, and be sent zeros.
  store.transaction([&] {
    const session::PullSummary ofSite = course ? pullSite() : session::PullSummary();
    summary = git->addTo(store, course ? course->participants() : std::vector<store::Participant>());
    summary.newPeople += ofSite.newPeople;
    summary.notes.insert(summary.notes.end(), ofSite.notes.begin(), ofSite.notes.end());
  });
  return summary;
}

int pullWork(const PullFlags& flags) {
  if (store::isDataFolder(flags.download) && !flags.download.empty())
    throw OperatorError("{}: is a server's folder, and no download", flags.download.string());
  session::Session session = flags.shared.open(flags.download.empty() ? flags.data : flags.download);
  session.loadProblems();
  session.hide(flags.data);
  return reportPull(flags.download.empty() ? pullRemote(session, flags) : pullDownload(session, flags),
                    flags);
}

Subcommand::Action definePull(CLI::App& command) {
  const auto flags = std::make_shared<PullFlags>();
  addPathOption(command, "DOWNLOAD", flags->download,
                "The course site's download, or a folder (default: the assignment's site or git)");
  addRecordFlags(command, flags->shared, flags->data);
  addPathOption(command, "--roster", flags->roster,
                "A CSV file with the students' ids, teams or times, such as Moodle's worksheet")
      ->type_name("FILE");
  addTimeoutFlag(command, flags->timeoutSeconds);
  addSharedFlags(command, flags->shared, "--out");
  return [flags] { return pullWork(*flags); };
}

const Subcommand kPullCommand{"pull", "Store the work from Moodle, Canvas, git or a download, to mark it",
                              "judge pull --assignment lab1.yaml --data course-data", definePull};

}  // namespace
}  // namespace judge::cli
