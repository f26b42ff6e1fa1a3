#pragma once

#include <map>

#include "model/attempt.hpp"
#include "store/database.hpp"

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

  static constexpr int kVersion = 2;
  /// Makes the tables, or brings them to kVersion.
  void upgrade();
  void transaction(const std::function<void()>& changes) { database_->transaction(changes); }
  /// Keeps other threads out, so that what was read stays true until the next change.
  auto hold() const { return database_->hold(); }

  /// By their keys.
  std::vector<Person> people() const;
  /// Gives an id to one who has none.
  void save(Person& person);
  std::string teacherToken() const;
  void setTeacherToken(const std::string& token);

  // Oldest first.
  std::vector<Attempt> attempts() const;
  std::vector<Attempt> attemptsAt(const std::string& assignment) const;
  std::vector<Attempt> attemptsOf(std::int64_t owner) const;
  std::optional<Attempt> attempt(std::int64_t id) const;
  /// Gives the attempt its id.
  void add(Attempt& attempt, const AttemptFiles& files);
  AttemptFiles filesOf(std::int64_t attempt) const;
  void saveResult(std::int64_t attempt, const AttemptResult& result, const std::string& verdictJson);
  /// Empty if it has no result.
  std::string verdictJsonOf(std::int64_t attempt) const;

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

  std::shared_ptr<Database> database_;
};

}  // namespace judge::store
