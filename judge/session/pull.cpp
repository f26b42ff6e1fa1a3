#include "session/pull.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "people/term.hpp"
#include "session/git_deadlines.hpp"
#include "session/pull_steps.hpp"

namespace judge::session {
namespace {

/// An attempt from a download, with a digest of its files.
struct Version {
  Attempt attempt;
  std::string digest;
  bool isInDoubt = false;
};

/// By its owners and its problem, oldest first.
using Versions = std::map<std::pair<std::vector<std::int64_t>, std::string>, std::vector<Version>>;

void addVersion(Versions& versions, Attempt attempt, const AttemptFiles& files) {
  std::ranges::sort(attempt.owners);
  versions[{attempt.owners, attempt.problem}].push_back({attempt, digestOfWork(files), !files.doubt.empty()});
}

class Puller {
 public:
  Puller(Session& session, const ClassRecord& download, store::Store& store)
      : pull_(session, store), download_(download), store_(store) {}

  PullSummary run(const fs::path& roster) && {
    summary_ = pull_.begin(participants(), roster);
    addWork();
    if (!download_.outline().teams.empty()) store_.marking().setSetting(name_, kTeamsOnSite, "1");
    noteDeadlinesOfClones(pull_.finish(download_.outline().unmatched));
    return std::move(summary_);
  }

 private:
  std::vector<store::Participant> participants() const {
    std::vector<store::Participant> all;
    for (const Student& student : download_.outline().students) {
      if (!student.isTeam()) all.push_back({.student = student});
      for (Student member : student.members) {
        member.key = people::lastingPart(member).key;
        all.push_back({0, member, student.key, student.id});
      }
    }
    addTerms(all);
    return all;
  }

  /// Without a worksheet, the deadlines of an earlier pull stay.
  void addTerms(std::vector<store::Participant>& participants) const {
    std::map<std::string, SiteTerms> earlier;
    for (const store::Participant& each : store_.downloads().participantsAt(name_)) {
      if (!each.student.id.empty()) earlier[each.student.id] = each.terms;
    }
    const std::map<std::string, SiteTerms>& now = download_.outline().siteTerms;
    for (store::Participant& each : participants) {
      const auto found = now.find(each.author());
      each.terms = found != now.end() ? found->second : earlier[each.student.id];
    }
  }

  /// The clones were read without the record, and so without its extensions and the site's deadlines.
  void noteDeadlinesOfClones(const course::AttemptPolicy& policy) {
    std::map<std::int64_t, course::StudentOverrides> terms;
    for (const Person& person : store_.people()) {
      if (!withClones_.contains(person.id)) continue;
      (terms[person.id] = policy.overridesInFiles(person.student.key)).siteDue.reset();
    }
    noteDeadlines(policy.assignment(), terms, store_);
  }

  Versions versionsInDownload() const {
    std::map<std::int64_t, std::string> keys;
    for (const Person& person : download_.store().people()) keys[person.id] = person.student.key;
    std::set<std::string> teams;
    for (const Student& student : download_.outline().students)
      teams.insert(student.isTeam() ? student.key : "");
    Versions versions;
    for (Attempt attempt : download_.store().attempts()) {
      const std::string& key = keys.at(attempt.person);
      attempt.owners = owners_.at(key);
      attempt.person = attempt.owners[0];
      attempt.team = teams.contains(key) ? key : "";
      attempt.path.clear();
      addVersion(versions, attempt, download_.store().filesOf(attempt.id));
    }
    return versions;
  }

  void addWork() {
    Versions found = versionsInDownload();
    Versions stored;
    for (const Attempt& attempt : store_.attemptsAt(name_)) {
      if (attempt.time.received == 0) addVersion(stored, attempt, store_.filesOf(attempt.id));
      if (!attempt.origin.empty()) std::ranges::sort(delivered_.emplace_back(attempt).owners);
    }
    std::set<std::int64_t> present;
    for (const auto& [key, owners] : owners_) present.insert(owners.begin(), owners.end());
    for (auto& [work, versions] : stored) {
      if (present.contains(work.first[0])) withdrawMisread(versions, found[work]);
    }
    std::vector<Version> wentBack;
    for (const auto& [work, versions] : found) addVersions(versions, stored[work], wentBack);
    // With no times, a student who went back to earlier code looks like an old download.
    for (const Version& version : wentBack)
      isChosen(version.attempt) ? add(version) : summary_.outdated.push_back(version.attempt.shownPath);
  }

  /// A doubt that has been settled, or a file that `file:` has replaced, was never an attempt of its own.
  void withdrawMisread(std::vector<Version>& stored, const std::vector<Version>& found) {
    std::erase_if(stored, [&](const Version& old) {
      const auto isAsOld = [&](const Version& each) {
        return !each.attempt.time.time.empty() && each.attempt.time == old.attempt.time && !each.isInDoubt &&
               isChosen(each.attempt);
      };
      const bool isMisread =
          std::ranges::count(found, old.digest, &Version::digest) == 0 &&
          (old.isInDoubt || old.attempt.time.isUncommitted || std::ranges::any_of(found, isAsOld));
      if (isMisread) store_.downloads().withdraw(old.attempt.id);
      return isMisread;
    });
  }

  bool isChosen(const Attempt& attempt) const {
    return std::ranges::any_of(assignment_.students, [&](const course::Assignment::Exception& each) {
      const auto file = each.files.find(attempt.problem);
      return file != each.files.end() &&
             attempt.shownPath.ends_with(fs::path(file->second).filename().string());
    });
  }

  /// False unless both times can be read.
  bool isBefore(const Version& one, const Version& other) const try {
    const auto secondsOf = [&](const Version& each) {
      return assignment_.clock.read(each.attempt.time.time, course::Clock::Twice::First).seconds;
    };
    return !one.attempt.time.time.empty() && !other.attempt.time.time.empty() &&
           secondsOf(one) < secondsOf(other);
  } catch (const OperatorError&) {
    return false;
  }

  /// The download's versions of one piece of work: most sites give only the last.
  void addVersions(const std::vector<Version>& found, const std::vector<Version>& stored,
                   std::vector<Version>& wentBack) {
    summary_.attempts += found.size();
    bool hasAdded = false;
    for (const Version& version : found) {
      const auto isSame = [&](const Version& each) { return each.digest == version.digest; };
      const auto isCopy = [&](const Version& each) {
        return isSame(each) && each.attempt.time == version.attempt.time;
      };
      if (!version.attempt.origin.empty()) {
        withClones_.insert(version.attempt.owners.begin(), version.attempt.owners.end());
        // A clone has its whole history, and an extension may make an older commit count. Its dates
        // must not replace those that a fetch has bounded.
        const auto old = std::ranges::find_if(stored, [&](const Version& each) {
          return isCopy(each) || (each.attempt.origin == version.attempt.origin &&
                                  (isSame(each) || each.attempt.time.seen > 0));
        });
        if (old == stored.end()) {
          add(version);
        } else if (old->attempt.time.seen == 0) {
          store_.downloads().setTime(old->attempt.id, version.attempt.time);  // A new zone changes it.
        }
      } else if (stored.empty() || hasAdded) {
        add(version);
      } else if (isSame(stored.back())) {
        // A file keeps its time when its author hands in another beside it.
        if (stored.back().attempt.time.time.empty() && !version.attempt.time.time.empty())
          store_.downloads().setTime(stored.back().attempt.id, version.attempt.time);
      } else if (&version != &found.back() && std::ranges::any_of(stored, isCopy)) {
        continue;
      } else if (isBefore(version, stored.back())) {
        summary_.outdated.push_back(version.attempt.shownPath);
      } else if (std::ranges::any_of(stored, isSame) && !isBefore(stored.back(), version)) {
        wentBack.push_back(version);
      } else {
        add(version);
        hasAdded = true;
      }
    }
  }

  void add(const Version& version) {
    Attempt attempt = version.attempt;
    const auto isThisWork = [&](const Attempt& each) {
      return each.problem == attempt.problem && each.owners == attempt.owners;
    };
    if (attempt.time.time.empty() && !delivered_.empty() &&
        (assignment_.late || std::ranges::any_of(delivered_, isThisWork))) {
      throw OperatorError(
          "{}: has no time, and would pass for {} beside the work that was pulled before; pull without a "
          "download, or give the times with --roster",
          attempt.shownPath, assignment_.late ? "on time" : "the newest");
    }
    const auto isFetched = [](const Attempt& each) { return each.time.seen > 0; };
    const auto isUnread = [&](const Attempt& each) { return each.time.isUnread && isThisWork(each); };
    if (assignment_.late && !attempt.time.commit.empty() && std::ranges::any_of(delivered_, isFetched) &&
        std::ranges::none_of(delivered_, isUnread)) {
      throw OperatorError(
          "{}: is not among the commits that were fetched, and a false date would pass for on time; pull "
          "without a folder",
          attempt.shownPath);
    }
    store_.add(attempt, download_.store().filesOf(version.attempt.id));
    ++summary_.newAttempts;
  }

  PullSteps pull_;
  const ClassRecord& download_;
  store::Store& store_;
  const course::Assignment& assignment_ = pull_.assignment();
  const std::string name_ = assignment_.name();
  const std::map<std::string, std::vector<std::int64_t>>& owners_ = pull_.owners();
  std::vector<Attempt> delivered_;  ///< From a site or a repository, and so with exact times.
  std::set<std::int64_t> withClones_;
  PullSummary summary_;
};

}  // namespace

PullSummary pull(Session& session, const ClassRecord& download, const fs::path& roster, store::Store& store) {
  return Puller(session, download, store).run(roster);
}

}  // namespace judge::session
