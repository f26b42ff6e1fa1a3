#pragma once

#include "course/attempt_policy.hpp"

// An assignment from one student's side, at one moment: what they may know, what a hand-in costs, and why an
// attempt counts. Whatever shows a student a result or a mark starts here.

namespace judge::course {

/// What handing in would mean, with no free late days.
struct HandInTerms {
  std::optional<Moment> due;     ///< The student's own.
  std::optional<Moment> closes;  ///< Likewise: an extension keeps the assignment open.
  bool isClosed = false;
  bool isInGrace = false;  ///< After the deadline, and not yet late.
  int lateDays = 0;
  double latePercent = 0;
  bool isPastLastDay = false;
};

/// Why an attempt counts or does not.
enum class Reason {
  IsLast,       ///< It counts, as the last that can.
  IsBest,       ///< It counts, as the first with the best score.
  IsWorthLate,  ///< It counts although it is late.
  Held,         ///< The student may not know yet.
  Waits,        ///< It has no result yet.
  JudgeError,
  NoProgram,
  LaterCounts,
  BetterCounts,
  EqualCounts,   ///< An earlier one earned as much.
  LateAndWorse,  ///< It is late, and earned less than the one that counts.
  NotWorthLate,  ///< With the penalty, the total would be no higher.
  NotWorthDays,  ///< It is late, and earned no more, so it spends no free late day.
};

/// `standing` is of the attempts that `attempt` is among.
Reason reasonFor(const AttemptPolicy& policy, const Standing& standing, const Attempt& attempt);

class StudentTerms {
 public:
  StudentTerms(const AttemptPolicy& policy, std::string student, Moment moment);

  /// With no mark or comment that is not released.
  const AttemptPolicy& policy() const { return policy_; }
  /// Whether the student may learn nothing that depends on a secret test.
  bool holdsResults() const;
  /// When that ends, if the clock decides.
  std::optional<Moment> holdEnds() const;
  /// Whether the student sees all that the staff gave.
  bool seesMarks() const { return policy_.release().state == Release::State::Released && !holdsResults(); }
  HandInTerms handIn() const;

  /// With its result as the student may know it. One of another assignment stays as it is.
  Attempt shown(Attempt attempt) const;
  /// While results are held, no attempt is said to count, and the mark has no points.
  Standing standingOf(const std::vector<Attempt>& attempts) const;
  /// The same for work that has been chosen.
  Mark markOf(const CountedWork& work) const;
  /// While results are held, it depends on the times of the work alone.
  DayClaim claimOf(const std::vector<Attempt>& attempts, const DaysLeft& range) const;

 private:
  Mark heldMark() const;
  /// The end of the grace.
  std::optional<Moment> lastOnTime() const;

  AttemptPolicy policy_;
  std::string student_;
  Moment moment_;
};

/// An OperatorError if any student's results are held back now, since --public would show them.
void refusePublicResults(const AttemptPolicy& policy, const std::vector<Student>& students);

}  // namespace judge::course
