#pragma once

#include "course/attempt_policy.hpp"
#include "session/session.hpp"
#include "store/store.hpp"

namespace judge::session {

/// Finds each student's claims on a term's free late days: in a data folder where that has the assignment's
/// work, and else in the assignment's results. It keeps no balance, so none goes stale. Thread-safe.
class TermRecord {
 public:
  using Shared = std::shared_ptr<const TermRecord>;

  // Both give null unless there is a term with free late days.
  /// For the class of a download, and the session's assignment.
  static Shared ofDownload(const Session& session, const ClassOutline& outline);
  /// For a data folder's store, which outlives it. With no term in the session, the one that the folder
  /// remembers holds. `atHand` are the policies that have been read already.
  static Shared ofDataFolder(const Session& session, store::Store& store,
                             const std::vector<course::AttemptPolicy>& atHand);

  /// The same for a store that has taken the place of the first.
  Shared in(const store::Store& store) const;
  /// After a change to the marks of one assignment.
  Shared with(const course::AttemptPolicy& changed) const;
  /// Grades what has no current result in the assignments that were not at hand, where that can decide the
  /// days of somebody who is late under `policy`.
  void gradeWhatDecides(store::Store& store, const course::AttemptPolicy& policy) const;
  /// Those of the same assignments whose work is nowhere to be seen, or has late work with no result.
  std::vector<std::string> ungraded() const;
  /// An OperatorError if the commits of any of its assignments must be pulled again.
  void requireSameDeadlines() const;
  /// Makes a data folder remember the term, or with null forget it, so that no later command goes without.
  static void remember(const Shared& record, store::MarkingStore settings);

  const course::Term& term() const { return fixed_->term; }
  /// The title of one of its assignments, or else the name.
  std::string titleOf(const std::string& assignment) const;
  /// In a data folder. With `shownAt`, as the student may know them at that moment.
  std::vector<DayClaim> claimsOf(const std::string& student, std::optional<course::Moment> shownAt) const;
  /// For a team with one mark, the range of what its members have.
  course::DaysLeft daysLeftFor(const std::string& student, const DayClaim& own,
                               std::optional<course::Moment> shownAt) const;

 private:
  class Finder;

  /// An assignment whose work is in the store.
  struct Stored {
    std::shared_ptr<const course::AttemptPolicy> policy;  ///< Without free days.
    std::shared_ptr<Session> session;                     ///< Null if it was at hand.
    DayClaim ofAnybody;                                   ///< For those who cannot be followed into it.
    DayClaim ofAnyNameless;
  };

  struct Fixed {
    course::Term term;
    std::map<std::string, std::int64_t> people;  ///< By key.
    std::set<std::int64_t> nameless;
    /// By student, those in results, for each member.
    std::map<std::string, std::vector<std::vector<DayClaim>>> inResults;
    std::vector<DayClaim> unseen;
    std::set<std::string> held;  ///< The assignments in results that students may not know yet.
    std::map<std::string, std::string> titles;
  };

  /// One person's claims. Those from the store have no steps until `detail` adds them.
  struct Claims {
    std::vector<DayClaim> all;
    course::ClaimDetail detail;
  };

  /// `member` is a place in a team that has one mark.
  Claims findClaims(const std::string& student, std::optional<course::Moment> shownAt,
                    std::size_t member) const;

  const store::Store* store_ = nullptr;
  std::vector<Stored> stored_;
  std::shared_ptr<const Fixed> fixed_;
};

/// The policy with the term's free late days, or with none if it is in no group or `record` is null.
course::AttemptPolicy withFreeDays(course::AttemptPolicy policy, const TermRecord::Shared& record);

}  // namespace judge::session
