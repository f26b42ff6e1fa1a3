#include <algorithm>

#include "intake/submission.hpp"
#include "report/wording.hpp"
#include "session/pull_steps.hpp"

namespace judge::session {
namespace {

/// Each student who works alone, and each team.
std::vector<Student> authorsOf(const std::vector<store::Participant>& people) {
  std::map<std::string, Student> authors;
  for (const store::Participant& each : people) {
    if (each.team.empty()) {
      authors[each.student.key] = each.student;
    } else {
      authors.try_emplace(each.team, Student{each.team, each.team, each.teamId})
          .first->second.members.push_back(each.student);
    }
  }
  std::vector<Student> all;
  all.reserve(authors.size());
  for (auto& [key, author] : authors) all.push_back(std::move(author));
  return all;
}

/// Brings the stored attempts at one assignment into line with an offer.
class OfferPuller {
 public:
  OfferPuller(Session& session, store::Store& store)
      : session_(session), store_(store), steps_(session, store) {}

  PullSummary run(const Offer& offer) && {
    summary_ = steps_.begin(offer.people, offer.roster);
    for (Attempt& attempt : store_.attemptsAt(steps_.assignment().name())) {
      if (attempt.time.received == 0 && steps_.assignment().has(attempt.problem))
        unclaimed_.emplace(attempt.origin, std::move(attempt));
    }
    const std::vector<Student> authors = authorsOf(offer.people);
    const Class found = session_.readDeliveries(authorsOf(peopleToName()), offer.deliveries);
    for (const Submission& work : found.submissions) workIn_[{work.student, work.origin}].push_back(&work);
    for (const Student& author : authors) {
      if (author.isTeam()) teams_.insert(author.key);
    }
    for (const Delivery& delivery : offer.deliveries) take(delivery);
    dropWhatLapsed();
    for (const store::Participant& mover : steps_.movers()) move(mover);
    noteUntimedWork();
    for (const auto& [work, last] : last_) {
      if (!last.doubt.empty())
        summary_.undecided.push_back(work.first + ", " + work.second + ": " + last.doubt);
    }
    for (const UnmatchedFile& file : found.unmatched)
      summary_.unmatched.push_back(report::unmatchedText(file));
    steps_.finish(found.unmatched);
    return std::move(summary_);
  }

 private:
  struct Last {
    std::string digest;
    std::string doubt;
  };

  /// `file:` may name a student by any id that the record has, and may name one who has left.
  std::vector<store::Participant> peopleToName() const {
    std::vector<store::Participant> all = steps_.everybody();
    std::erase_if(all, [&](const store::Participant& each) {
      const auto owners = steps_.owners().find(each.author());
      return owners != steps_.owners().end() && !std::ranges::binary_search(owners->second, each.person);
    });
    return all;
  }

  /// The attempts from this origin that are this author's: two students may have the same commit.
  std::vector<Attempt> claim(const std::string& origin, const std::string& author,
                             const std::function<bool(const Attempt&)>& isWanted) {
    const std::vector<std::int64_t>& owners = steps_.owners().at(author);
    std::vector<Attempt> claimed;
    for (auto [entry, end] = unclaimed_.equal_range(origin); entry != end;) {
      const Attempt& attempt = entry->second;
      const bool isTheirs = teams_.contains(attempt.team)
                                ? attempt.team == author
                                : std::ranges::find_first_of(attempt.owners, owners) != attempt.owners.end();
      if (isTheirs && isWanted(attempt)) {
        claimed.push_back(std::move(unclaimed_.extract(entry++).mapped()));
      } else {
        ++entry;
      }
    }
    return claimed;
  }

  void take(const Delivery& delivery) {
    std::vector<Attempt> stored =
        claim(delivery.origin, delivery.student, [](const Attempt&) { return true; });
    const auto isGood = [&](const Attempt& attempt) { return store_.filesOf(attempt.id).doubt.empty(); };
    // What we have is better than what we have just failed to get.
    if (!delivery.doubt.empty() && std::ranges::any_of(stored, isGood)) return;
    for (const Submission* work : workIn_[{delivery.student, delivery.origin}]) take(delivery, *work, stored);
    // It was read in another way before, as when the teacher has since chosen a file.
    for (const Attempt& misread : stored) store_.downloads().withdraw(misread.id);
  }

  /// Removes from `stored` the attempt that already is this work.
  void take(const Delivery& delivery, const Submission& work, std::vector<Attempt>& stored) {
    const AttemptFiles files = intake::bytesOf(work, session_.specOf(work.problem));
    const std::string digest = digestOfWork(files);
    const bool isUnchanged = std::exchange(last_[{work.student, work.problem}],
                                           {digest, delivery.doubt.empty() ? files.doubt : ""})
                                 .digest == digest;
    const auto isSame = [&](const Attempt& each) {
      return each.problem == work.problem && digestOfWork(store_.filesOf(each.id)) == digest;
    };
    const std::vector<std::int64_t>& owners = steps_.owners().at(work.student);
    Attempt attempt{.person = owners[0],
                    .owners = owners,
                    .team = teams_.contains(work.student) ? work.student : "",
                    .assignment = steps_.assignment().name(),
                    .problem = work.problem,
                    .time = work.time,
                    .shownPath = work.shownPath,
                    .origin = work.origin,
                    .isProvisional = delivery.isProvisional};
    if (const auto same = std::ranges::find_if(stored, isSame); same != stored.end()) {
      attempt.id = same->id;
      stored.erase(same);
    } else if (isUnchanged) {
      return;
    } else if (const std::vector<Attempt> zipped = claim("", work.student, isSame); !zipped.empty()) {
      attempt.id = zipped.back().id;  // It came in a download before, and may have been marked.
    }
    ++summary_.attempts;
    if (attempt.id != 0) return store_.downloads().update(attempt);
    store_.add(attempt, files);
    ++summary_.newAttempts;
  }

  void dropWhatLapsed() {
    std::set<std::int64_t> present;
    for (const auto& [author, owners] : steps_.owners()) present.insert(owners.begin(), owners.end());
    std::set<std::string> lost;
    for (const auto& [origin, attempt] : unclaimed_) {
      if (!attempt.isProvisional || !present.contains(attempt.person)) continue;
      // A site keeps only the last upload, while a repository has all.
      if (steps_.assignment().git.empty() && store_.filesOf(attempt.id).doubt.starts_with(kNotFetched))
        lost.insert(fmt::format("{}: the hand-in of {} could not be fetched, and is no longer on the site",
                                attempt.shownPath, attempt.time.time));
      store_.downloads().withdraw(attempt.id);
    }
    summary_.notes.insert(summary_.notes.end(), lost.begin(), lost.end());
  }

  bool hasPointsByHand(std::int64_t person) const {
    const std::string name = steps_.assignment().name();
    const auto isForPoints = [&](const Decision& each) {
      return each.assignment == name && each.kind == Decision::Kind::Points;
    };
    return std::ranges::any_of(course::decisionsInForce(store_.decisionsOf(person)), isForPoints) ||
           std::ranges::count(store_.marking().remarksOf(person), name, &Remark::assignment) > 0;
  }

  /// No delivery claims the work of a team that is gone. It stays theirs unless the new team has any.
  void move(const store::Participant& mover) {
    const std::string& author = mover.author();
    const auto work = last_.lower_bound({author, ""});
    const bool hasNewWork = work != last_.end() && work->first.first == author;
    bool keepsOldWork = false;
    for (auto& [origin, attempt] : unclaimed_) {
      if (attempt.isProvisional || attempt.team == author ||
          std::ranges::count(attempt.owners, mover.person) == 0)
        continue;
      keepsOldWork = !hasNewWork;
      if (keepsOldWork) break;
      std::erase(attempt.owners, mover.person);
      store_.downloads().update(attempt);
    }
    summary_.notes.push_back(mover.student.key + " has changed teams, and " +
                             (keepsOldWork ? "keeps the old one's work, since the new one has none"
                                           : "now has the work of the new one"));
    if (!keepsOldWork && hasPointsByHand(mover.person))
      summary_.notes.push_back(mover.student.key +
                               " still has what you gave for the old team's work; mark them again");
  }

  /// A download may have brought work that has since been replaced, so that nothing tells its time.
  void noteUntimedWork() {
    std::set<std::string> paths;
    for (const auto& [origin, attempt] : unclaimed_) {
      if (steps_.assignment().late && attempt.time == SubmissionTime() && !attempt.owners.empty())
        paths.insert(attempt.shownPath);
    }
    for (const std::string& path : paths)
      summary_.notes.push_back(path + " came in a download with no time, and counts as on time");
  }

  Session& session_;
  store::Store& store_;
  PullSteps steps_;
  PullSummary summary_;
  std::set<std::string> teams_;
  std::multimap<std::string, Attempt> unclaimed_;  ///< By origin.
  std::map<std::pair<std::string, std::string>, std::vector<const Submission*>>
      workIn_;                                                ///< By author and origin.
  std::map<std::pair<std::string, std::string>, Last> last_;  ///< By author and problem.
};

}  // namespace

PullSummary pull(Session& session, const Offer& offer, store::Store& store) {
  return OfferPuller(session, store).run(offer);
}

}  // namespace judge::session
