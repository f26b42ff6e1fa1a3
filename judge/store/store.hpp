#pragma once

#include <map>
#include <set>

#include "model/attempt.hpp"
#include "store/download_store.hpp"
#include "store/group_store.hpp"
#include "store/marking_store.hpp"
#include "store/sighting_store.hpp"

// The one record of a course: its people, their attempts, the results and the staff's decisions. A server
// keeps it in its data folder, and a download is read into one in memory, so both take the same way to a
// mark. The store only keeps; `course/` decides what counts.

namespace judge::store {

/// By the name that each problem or assignment now has, its old name, or nothing.
using Renames = std::map<std::string, std::string>;

/// A change is whole when its call returns, or else the call throws JudgeError and nothing has changed.
/// Thread-safe.
class Store {
 public:
  /// An empty one in memory.
  Store() : Store(std::make_shared<Database>()) { upgrade(); }
  /// Only upgrade() may be called on one that is empty or from an earlier release.
  explicit Store(std::shared_ptr<Database> database) : database_(std::move(database)) {}

  static constexpr int kVersion = 4;
  /// Makes the tables, or brings them to kVersion.
  void upgrade();
  void transaction(const std::function<void()>& changes) { database_->transaction(changes); }
  void trial(const std::function<void()>& changes) { database_->trial(changes); }
  /// Keeps other threads out, so that what was read stays true until the next change.
  auto hold() const { return database_->hold(); }

  /// By their keys.
  std::vector<Person> people() const;
  /// Gives an id to one who has none.
  void save(Person& person);
  /// Oldest first, with those who have left. The first is kFirstTeacher.
  std::vector<Staff> staff() const;
  void save(Staff& member);
  /// The cookies that were signed out, and would still be good at `time`.
  std::set<std::string> signOutsAt(std::int64_t time);
  void addSignOut(const std::string& cookie, std::int64_t ends);

  // Oldest first.
  std::vector<Attempt> attempts() const;
  std::vector<Attempt> attemptsAt(const std::string& assignment) const;
  std::vector<Attempt> attemptsOf(std::int64_t owner) const;
  std::optional<Attempt> attempt(std::int64_t id) const;
  /// Gives the attempt its id.
  void add(Attempt& attempt, const AttemptFiles& files);
  AttemptFiles filesOf(std::int64_t attempt) const;
  /// The attempt that a person handed in under an Idempotency-Key, or 0.
  std::int64_t attemptWithKey(std::int64_t person, const std::string& key) const;
  void setKey(const Attempt& attempt, const std::string& key);

  /// A result that `isHeld` is kept beside the attempt's own, as its `sampleResult`.
  void saveResult(std::int64_t attempt, const AttemptResult& result, const std::string& verdictJson);
  /// Empty if it has no result.
  std::string verdictJsonOf(std::int64_t attempt, bool isHeld = false) const;

  // The results of a regrade wait apart until the teacher accepts it.
  void saveProposed(std::int64_t attempt, const AttemptResult& result, const std::string& verdictJson);
  /// A trial() can leave out the verdicts, which are large.
  void adoptProposed(bool withVerdicts);
  void dropProposed();

  /// What a student has typed and not handed in, in whatever form the page keeps it. Empty if there is none.
  std::string draftOf(std::int64_t person, const std::string& assignment, const std::string& problem) const;
  void saveDraft(std::int64_t person, const std::string& assignment, const std::string& problem,
                 const std::string& content);

  /// The assignment files that were added while a server ran, oldest first.
  std::vector<fs::path> addedAssignments() const;
  void setAddedAssignments(const std::vector<fs::path>& files);

  MarkingStore marking() const { return MarkingStore(*database_); }
  SightingStore sightings() const { return SightingStore(*database_); }
  GroupStore groups() const { return GroupStore(*database_); }
  DownloadStore downloads() const { return DownloadStore(*database_); }

  // Oldest first, with those that were replaced.
  std::vector<Decision> decisions() const;
  std::vector<Decision> decisionsAt(const std::string& assignment) const;
  std::vector<Decision> decisionsOf(std::int64_t person) const;
  /// Sets its id, and what it replaces.
  void add(Decision& decision);

  enum class Named { Assignment, Problem };
  /// Moves the work and the decisions under the old names to the new, all at once. A rename that has been
  /// followed is passed over, unless it has since been undone: its old name is back, and its new one
  /// `isGone`.
  void rename(Named named, const Renames& renames, const std::function<bool(const std::string&)>& isGone);

 private:
  template <class... Values>
  std::vector<Attempt> attemptsWhere(const std::string& condition, const Values&... values) const;
  template <class... Values>
  std::vector<Decision> decisionsWhere(const std::string& condition, const Values&... values) const;
  /// `prefix` is that of the pair of tables.
  void saveResultIn(const std::string& prefix, std::int64_t attempt, const AttemptResult& result,
                    const std::string& verdictJson);

  std::shared_ptr<Database> database_;
};

}  // namespace judge::store
