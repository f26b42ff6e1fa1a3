#include "session/git_pull.hpp"

#include <algorithm>
#include <atomic>

#include "base/hash.hpp"
#include "base/interrupt.hpp"
#include "session/git_deadlines.hpp"
#include "session/git_moves.hpp"
#include "session/git_work.hpp"
#include "session/pull_steps.hpp"
#include "session/served_course.hpp"

namespace judge::session {
namespace {

using FetchState = git::Fetched::State;

/// An SSH server turns some connections away once ten wait to log in.
constexpr int kFetchesAtOnce = 8;
/// A wrong password that is tried for a whole class may lock the teacher out.
constexpr int kMostFailedFetches = 16;

fs::path keptFolderOf(const fs::path& kept, const std::string& address) {
  return kept / sha256(address).substr(0, 32);
}

bool hasFailed(const git::Fetched& fetched) {
  return fetched.state == FetchState::Failed || fetched.state == FetchState::Silent;
}

/// Tells when the fault is the host's or ours, and so would be the same for all the rest.
class OutageWatch {
 public:
  void add(FetchState state) {
    if (state == FetchState::Found || state == FetchState::Empty) hasReachedOne_ = true;
    if (state == FetchState::Failed) ++failures_;
    state == FetchState::Silent ? ++silences_ : silences_ = 0;
  }
  bool isOut() const {
    return silences_ >= kFetchesAtOnce || (!hasReachedOne_ && failures_ >= kMostFailedFetches);
  }
  bool hasReachedOne() const { return hasReachedOne_; }

 private:
  std::atomic<bool> hasReachedOne_ = false;
  std::atomic<int> failures_ = 0;
  std::atomic<int> silences_ = 0;  ///< In a row.
};

/// What the record has on a student or a team.
struct OnRecord {
  std::vector<course::StudentOverrides> terms;
  std::map<std::string, SubmissionTime> times;  ///< By origin.
  std::set<std::string> undecided;              ///< Origins.
  std::vector<Sighting> sightings;
  std::vector<KeptRepository> former;                ///< At addresses that are now nobody's.
  std::vector<KeptRepository> mistaken;              ///< At those that are now somebody else's.
  std::multimap<std::string, std::int64_t> fetched;  ///< Its own attempts, by their commits.
  bool wasUnread = false;                            ///< The last pull failed, and left a `JE`.
};

class OfferMaker {
 public:
  OfferMaker(Session& session, store::Store& store, const fs::path& kept)
      : session_(session), store_(store), kept_(kept), picker_(session.assignment) {}

  /// Extensions that the staff have stored are known only once it is settled who is who.
  void readRecord(Offer& offer, const std::vector<RepositoryOwner>& owners,
                  const std::vector<store::Participant>& onSite) {
    store_.trial([&] {
      PullSteps steps(session_, store_);
      const std::map<std::int64_t, std::string> authors = steps.begin(offer.people, offer.roster).authors;
      const course::AttemptPolicy policy = servedPolicyOf(store_, session_, steps.assignment());
      addRepositories(owners, steps);
      for (const auto& [person, attempts] : classOf(store_, policy)) {
        if (authors.contains(person.id)) addAttempts(authors.at(person.id), attempts);
      }
      for (const Person& person : store_.people()) {
        if (authors.contains(person.id))
          records_[authors.at(person.id)].terms.push_back(policy.overridesOf(person.student.key));
      }
      for (const store::Participant& each : store_.downloads().participantsAt(steps.assignment().name())) {
        if (!authors.contains(each.person) &&
            std::ranges::count(onSite, each.account, &store::Participant::account) > 0)
          addUnlisted(offer, each);
      }
    });
  }

  /// Thread-safe.
  std::vector<Delivery> deliveriesOf(const RepositoryOwner& owner, git::Fetched& fetched) {
    const OnRecord& record = records_.at(owner.student.key);
    const std::vector<Sighting>& sightings = record.sightings;
    std::vector<Delivery> deliveries;
    bool isSettled = std::ranges::all_of(record.terms, [&](const course::StudentOverrides& terms) {
      return !sightings.empty() && !sightings.back().tip.empty() &&
             course::daysLate(session_.assignment, terms, {.received = sightings.back().began}) > 0;
    });
    try {
      deliveries = picker_.deliveriesOf(historyOf(owner, record));
    } catch (const std::exception& fault) {
      if (!hasFailed(fetched)) fetched = {.cause = fault.what()};
      isSettled = false;
    }
    for (Delivery& delivery : deliveries) {
      // What earlier pulls have proved still holds under a new address.
      if (record.times.contains(delivery.origin)) delivery.time = record.times.at(delivery.origin);
    }
    if (record.wasUnread && !hasFailed(fetched) && !deliveries.empty() && session_.assignment.late)
      picker_.note(owner.student.key + ": the last pull could not fetch it, and so did not bound its dates");
    if (hasFailed(fetched) && isSettled) {
      fetched.cause += " (but what was fetched after the deadline keeps its score)";
    } else if (hasFailed(fetched)) {
      std::erase_if(deliveries, [](const Delivery& each) { return each.time.commit.empty(); });
      deliveries.push_back(picker_.standInFor(owner.student.key, record.terms.front(),
                                              "the repository could not be fetched: " + fetched.cause));
    }
    return deliveries;
  }

  /// Takes away what came from a repository that has turned out to be somebody else's.
  void withdrawMistaken(const RepositoryOwner& owner) {
    OnRecord& record = records_.at(owner.student.key);
    if (record.mistaken.empty()) return;
    for (const git::Commit& commit : presentOf(owner, record).commits()) record.fetched.erase(commit.id);
    for (const KeptRepository& other : record.mistaken) {
      std::set<std::string> commits;
      for (const git::Commit& commit : other.commits()) commits.insert(commit.id);
      for (const auto& [commit, attempt] : record.fetched) {
        if (!commits.contains(commit)) continue;
        store_.downloads().withdraw(attempt);
        picker_.note(fmt::format("{}: no longer has the work from {}, which is now somebody else's address",
                                 owner.student.key, other.address));
      }
    }
  }

  std::vector<std::string> notes() const { return picker_.notes(); }

 private:
  void addRepositories(const std::vector<RepositoryOwner>& owners, const PullSteps& steps) {
    std::set<std::string> inUse;
    for (const RepositoryOwner& owner : owners) {
      if (owner.doubt.empty()) inUse.insert(owner.address.shown());
    }
    for (const RepositoryOwner& owner : owners) {
      OnRecord& record = records_[owner.student.key];
      if (!owner.doubt.empty()) continue;
      record.sightings = keptAt(owner.address.shown()).sightings;
      std::map<std::string, int> users;
      int known = 0;
      for (const std::int64_t person : steps.owners().at(owner.student.key)) {
        const std::set<std::string> addresses = addressesOf(store_, steps.assignment().name(), person);
        known += addresses.empty() ? 0 : 1;
        for (const std::string& address : addresses) ++users[address];
      }
      users.erase(owner.address.shown());
      for (const auto& [address, count] : users) {
        // What only some members had is another team's, though it may have begun with the same starter.
        if (inUse.contains(address) || count == known)
          (inUse.contains(address) ? record.mistaken : record.former).push_back(keptAt(address));
      }
    }
  }

  void addAttempts(const std::string& author, const std::vector<Attempt>& attempts) {
    OnRecord& record = records_[author];
    for (const Attempt& attempt : attempts) {
      record.wasUnread = record.wasUnread || attempt.time.isUnread;
      if (attempt.time.seen == 0 || attempt.isProvisional) continue;
      // A new member may still have the attempts of another team.
      if (attempt.team.empty() || attempt.team == author)
        record.fetched.emplace(attempt.time.commit, attempt.id);
      record.times[attempt.origin] = attempt.time;
      const bool isGraded = attempt.result && attempt.result->verdict != Result::JE;
      if (!isGraded && !store_.filesOf(attempt.id).doubt.empty()) record.undecided.insert(attempt.origin);
    }
  }

  /// Somebody on the course site whom the roster lacks would otherwise be sent a zero.
  void addUnlisted(Offer& offer, const store::Participant& participant) const {
    offer.people.push_back(participant);
    offer.people.back().team.clear();
    offer.deliveries.push_back(
        picker_.standInFor(participant.student.key, {},
                           "is on the course site but not in the roster, and so has no repository"));
  }

  KeptRepository keptAt(const std::string& address) const {
    return {address, git::Repository(keptFolderOf(kept_, address)), store_.sightings().of(address)};
  }

  KeptRepository presentOf(const RepositoryOwner& owner, const OnRecord& record) const {
    const std::string address = owner.address.shown();
    return {address, git::Repository(keptFolderOf(kept_, address)), record.sightings};
  }

  History historyOf(const RepositoryOwner& owner, const OnRecord& record) {
    const std::string& key = owner.student.key;
    const KeptRepository present = presentOf(owner, record);
    Lineage lineage = lineageOf(present, record.former);
    for (const std::string& address : lineage.unrelated) {
      picker_.note(fmt::format(
          "{}: keeps the attempts from {}, whose pulls bound no date, as it has no commit in common with {}",
          key, address, present.address));
    }
    const std::string tip = record.sightings.empty() ? "" : record.sightings.back().tip;
    if (!tip.empty() && (lineage.versions.empty() || lineage.versions.back().commit.id != tip))
      throw JudgeError("its last commit cannot be read");
    return {key, key, present.repository, std::move(lineage.versions), record.terms, record.undecided};
  }

  Session& session_;
  store::Store& store_;
  const fs::path& kept_;
  CommitPicker picker_;
  std::map<std::string, OnRecord> records_;
};

void addOutcome(PullSummary& summary, const RepositoryOwner& owner, const git::Fetched& fetched,
                const std::vector<Delivery>& deliveries) {
  const std::string start =
      owner.student.key + ": " + (owner.doubt.empty() ? owner.address.shown() + ": " : "");
  if (hasFailed(fetched)) summary.unfetched.push_back(start + fetched.cause);
  for (const Delivery& delivery : deliveries) {
    if (!delivery.doubt.empty() && !hasFailed(fetched)) summary.unfetched.push_back(delivery.doubt);
  }
  if (fetched.state == FetchState::Empty) summary.notes.push_back(start + "the repository is empty");
  if (fetched.state == FetchState::Missing)
    summary.notes.push_back(start + "the repository is missing, or you may not read it");
}

void noteDeadlinesOf(const std::map<std::int64_t, std::string>& pulled, const Session& session,
                     store::Store& store) {
  const course::AttemptPolicy policy =
      servedPolicyOf(store, session, session.assignment.fittedTo(session.outline().problems));
  std::map<std::int64_t, course::StudentOverrides> terms;
  for (const Person& person : store.people()) {
    if (pulled.contains(person.id)) terms[person.id] = policy.overridesOf(person.student.key);
  }
  noteDeadlines(policy.assignment(), terms, store);
}

}  // namespace

GitPull::GitPull(Session& session, const fs::path& roster, const fs::path& data)
    : session_(session), roster_(roster), kept_(data / "git") {
  if (roster.empty())
    throw OperatorError("{}: 'git' takes its addresses from a roster; give --roster",
                        session.assignment.file);
  owners_ = repositoryOwners(session.assignment, roster, session.settings.encoding);
  for (const RepositoryOwner& owner : owners_) fetched_.push_back({.cause = owner.doubt});
}

void GitPull::fetch(store::Store& store) {
  if (fs::create_directories(kept_)) fs::permissions(kept_, fs::perms::owner_all);
  OutageWatch watch;
  std::mutex mutex;
  std::map<std::size_t, Sighting> waiting;
  Stage fetching(session_.status, "Fetching", owners_.size());
  ThreadPool(kFetchesAtOnce).forEach(owners_.size(), [&](std::size_t index) {
    const RepositoryOwner& owner = owners_[index];
    git::Fetched& fetched = fetched_[index];
    const std::int64_t began = course::now().seconds;
    if (owner.doubt.empty() && watch.isOut()) {
      fetched.cause = "it was not tried, since so many others failed";
    } else if (owner.doubt.empty()) {
      fetched = git::fetch(owner.address, keptFolderOf(kept_, owner.address.shown()));
      watch.add(fetched.state);
    }
    stopIfInterrupted();
    fetching.advance();
    const std::lock_guard lock(mutex);
    if (!hasFailed(fetched)) waiting[index] = {began, course::now().seconds, fetched.tip};
    // A host says "missing" to a wrong login too, and so does a disk that is not mounted. So that is believed
    // only once it has shown us something.
    if (!watch.hasReachedOne()) return;
    for (const auto& [place, sighting] : std::exchange(waiting, {}))
      store.sightings().add(owners_[place].address.shown(), sighting);
  });
  for (const auto& [place, sighting] : waiting)
    fetched_[place] = {.cause = "no repository of the class was found; check the address and your access"};
}

PullSummary GitPull::addTo(store::Store& store, const std::vector<store::Participant>& onSite) {
  Offer offer{.roster = roster_};
  for (const RepositoryOwner& owner : owners_) {
    if (!owner.student.isTeam()) offer.people.push_back({.student = owner.student});
    for (const Student& member : owner.student.members)
      offer.people.push_back({0, member, owner.student.key});
  }
  OfferMaker maker(session_, store, kept_);
  maker.readRecord(offer, owners_, onSite);
  std::vector<std::string> unlisted;
  for (const Delivery& each : offer.deliveries) unlisted.push_back(each.student + ": " + each.doubt);
  std::vector<std::vector<Delivery>> byOwner(owners_.size());
  {
    Stage reading(session_.status, "Reading commits", owners_.size());
    ThreadPool(session_.options.workers).forEach(owners_.size(), [&](std::size_t index) {
      byOwner[index] = maker.deliveriesOf(owners_[index], fetched_[index]);
      reading.advance();
    });
  }
  for (const std::vector<Delivery>& own : byOwner)
    offer.deliveries.insert(offer.deliveries.end(), own.begin(), own.end());
  for (const RepositoryOwner& owner : owners_) maker.withdrawMistaken(owner);
  PullSummary summary = pull(session_, offer, store);
  noteDeadlinesOf(summary.authors, session_, store);
  rememberAddresses(store, session_.assignment.name(), owners_, summary.authors);
  for (std::size_t i = 0; i < owners_.size(); ++i) addOutcome(summary, owners_[i], fetched_[i], byOwner[i]);
  std::ranges::copy(unlisted, std::back_inserter(summary.unfetched));
  std::ranges::copy(maker.notes(), std::back_inserter(summary.notes));
  return summary;
}

}  // namespace judge::session
