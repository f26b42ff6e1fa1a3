#include "session/git_clones.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "course/mark_sheet.hpp"
#include "intake/deliveries.hpp"
#include "session/git_work.hpp"
#include "session/pull_steps.hpp"

namespace judge::session {
namespace {

/// Reading a clone is no pull, and shows nothing of when a commit came. So a date in the future stands,
/// unless the deadline is still to come as well. Nothing may depend on the present, or shards would disagree.
void forgetSighting(std::vector<git::Version>& versions, std::optional<course::Moment> due) {
  for (git::Version& version : versions) {
    if (version.dated == git::Version::Dated::ByFirstSighting && version.seconds == version.seen) {
      const bool isInTime = due && version.seen < due->seconds;
      version.seconds = isInTime ? std::min(version.commit.seconds, due->seconds) : version.commit.seconds;
    }
    version.seen = 0;
  }
}

class CloneReader {
 public:
  CloneReader(const Session& session, const Class& found)
      : assignment_(session.assignment), policy_(policyFor(session, found)) {}

  std::vector<Delivery> deliveriesOf(const Clone& clone) {
    const course::StudentOverrides& terms = policy_.overridesOf(clone.student);
    std::vector<Delivery> deliveries;
    Delivery asItIs{.student = clone.student, .folder = clone.folder, .shown = clone.shown};
    try {
      deliveries = picker.deliveriesOf(historyOf(clone, terms));
      if (clone.isBare) return deliveries;
    } catch (const std::exception& fault) {
      const bool needsTime = assignment_.late && !terms.handedIn && !terms.isExcused;
      if (clone.isBare || (needsTime && dynamic_cast<const git::NoHistory*>(&fault) == nullptr)) {
        asItIs =
            picker.standInFor(clone.student, terms,
                              fmt::format("{}: its history cannot be read: {}; clone it again{}", clone.shown,
                                          fault.what(), clone.isBare ? "" : ", or give 'handed_in'"));
      } else if (course::deadlineOf(assignment_, terms)) {
        picker.note(fmt::format("{}: {}, so its files are graded with no time", clone.shown, fault.what()));
      }
    }
    if (!deliveries.empty()) {
      asItIs.origin = "uncommitted";
      asItIs.time = deliveries.back().time;
      asItIs.time.isUncommitted = true;
    }
    deliveries.push_back(std::move(asItIs));
    return deliveries;
  }

 private:
  static course::AttemptPolicy policyFor(const Session& session, const Class& found) {
    ClassOutline outline = session.outline();
    outline.students = found.students;
    return course::readPolicy(session.assignment, outline, session.settings.encoding, course::Scope::Part);
  }

  History historyOf(const Clone& clone, const course::StudentOverrides& terms) const {
    History history{clone.student, clone.shown, git::Repository::viewOf(clone.folder), {}, {terms}};
    const std::string head = history.repository.head();
    if (head.empty() && clone.isBare) return history;
    if (head.empty()) throw git::NoHistory("has no commit");
    history.versions =
        git::timelineOf(history.repository.commits({head}), {{0, course::now().seconds, head}});
    if (history.versions.empty()) throw JudgeError("its last commit is missing");
    forgetSighting(history.versions, course::deadlineOf(assignment_, terms));
    return history;
  }

  const course::Assignment& assignment_;
  const course::AttemptPolicy policy_;

 public:
  CommitPicker picker{assignment_};
};

/// A checkout may have other line ends than its commit.
std::string digestOfCheckout(AttemptFiles files) {
  for (SourceFiles* list : {&files.program, &files.data}) {
    for (SourceFile& file : *list) file.text = withLineFeeds(std::move(file.text));
  }
  return digestOfWork(files);
}

/// A commit is an attempt only at the problems whose work it changes, or it would make the others late.
void dropUnchanged(const Session& session, std::vector<Submission>& works) {
  std::vector<Submission> kept;
  AttemptFiles before;
  for (Submission& work : works) {
    AttemptFiles files = intake::bytesOf(work, session.specOf(work.problem));
    const bool follows =
        !kept.empty() && kept.back().student == work.student && kept.back().problem == work.problem;
    const bool isSame =
        follows && (work.time.isUncommitted ? digestOfCheckout(files) == digestOfCheckout(before)
                                            : digestOfWork(files) == digestOfWork(before));
    before = std::move(files);
    if (isSame) continue;
    if (work.time.isUncommitted)
      session.status.warn(
          fmt::format("{}, {}: has changes that are not committed, which get the time of the last commit",
                      work.student, work.problem));
    kept.push_back(std::move(work));
  }
  works = std::move(kept);
}

/// All that the submissions' paths lie in.
struct CloneFiles {
  CloneFiles(const Session& session, const Class& found) : reader(session, found), plain(found.unpacked) {}

  CloneReader reader;
  std::shared_ptr<const TempFolder> plain;
  std::shared_ptr<const TempFolder> unpacked;
};

}  // namespace

void readClones(const Session& session, const intake::IntakeRules& rules, Class& found) {
  if (found.clones.empty()) return;
  const auto files = std::make_shared<CloneFiles>(session, found);
  std::vector<std::vector<Delivery>> byClone(found.clones.size());
  {
    Stage reading(session.status, "Reading commits", byClone.size());
    ThreadPool(session.options.workers).forEach(byClone.size(), [&](std::size_t index) {
      byClone[index] = files->reader.deliveriesOf(found.clones[index]);
      reading.advance();
    });
  }
  std::vector<Delivery> deliveries;
  std::map<fs::path, std::string> named;
  for (std::size_t i = 0; i < byClone.size(); ++i) {
    for (Delivery& delivery : byClone[i]) {
      if (!delivery.doubt.empty()) delivery.folder = found.clones[i].folder;
      named[delivery.folder] = found.clones[i].problem;
      deliveries.push_back(std::move(delivery));
    }
  }
  for (const std::string& note : files->reader.picker.notes()) session.status.warn(note);
  Class read = intake::readDeliveries(found.students, deliveries, rules, named);
  dropUnchanged(session, read.submissions);
  found.submissions.insert(found.submissions.end(), read.submissions.begin(), read.submissions.end());
  found.unmatched.insert(found.unmatched.end(), read.unmatched.begin(), read.unmatched.end());
  intake::sortLists(found);
  files->unpacked = read.unpacked;
  found.unpacked = {files, read.unpacked.get()};
}

}  // namespace judge::session
