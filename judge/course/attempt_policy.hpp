#pragma once

#include "course/marking.hpp"

// The rules of a course: assignments, deadlines, which attempt counts, and the mark. But for the readers of
// the assignment file and the marks file, all of it is pure. The server and `judge grade` ask the same
// AttemptPolicy, so they cannot disagree.

namespace judge::course {

/// Which of a student's attempts count, and what they give.
struct Standing {
  std::map<std::string, Attempt> counted;  ///< By problem.
  Mark mark;
};

/// One assignment's rules for turning attempts into marks. Students are known by their keys.
///
/// Among the attempts at a problem that came in time, the last counts, or the best if the assignment says so.
/// A late one takes its place only if it is no worse. Since lateness costs a share of the whole mark, the
/// work of a late day counts only if the total is then higher, or if the teacher has given points that can
/// only be for that work.
///
/// An attempt that is no program, or that is not graded yet, takes nothing away. A JE is our own failure, so
/// it is taken for as good as it could be, and leaves the total open wherever it might count.
class AttemptPolicy {
 public:
  /// `assignment` is fitted, and `overrides` has every student.
  AttemptPolicy(Assignment assignment, std::map<std::string, StudentOverrides> overrides)
      : assignment_(std::move(assignment)), fromFiles_(std::move(overrides)) {}

  const Assignment& assignment() const { return assignment_; }

  /// Sets all the decisions about a student, oldest first. They go before what the teacher's files say. One
  /// in force that does not fit the assignment is an OperatorError, and nothing changes.
  void setDecisions(const std::string& student, const std::vector<Decision>& decisions);
  const StudentOverrides& overridesOf(const std::string& student) const;

  /// `attempts` are the student's own, oldest first. Those at other assignments are passed over.
  Standing standingOf(const std::string& student, const std::vector<Attempt>& attempts) const;
  /// The mark for work that has been chosen.
  Mark markOf(const std::string& student, const CountedWork& work) const;

  bool covers(const Attempt& attempt) const;
  bool isLate(const std::string& student, const Attempt& attempt) const;
  /// How many of the allowed attempts at a problem are gone. Our own failure uses none.
  int attemptsUsed(const std::vector<Attempt>& attempts, const std::string& problem) const;

 private:
  using ByDaysLate = std::map<int, std::vector<const Attempt*>>;

  /// The lateness of the earliest work that the teacher's points can have been given for; -1 if there is
  /// none.
  int daysOwed(const StudentOverrides& overrides, const ByDaysLate& attempts) const;
  bool takesPlaceOf(const Attempt& attempt, const Attempt& held, bool isLate) const;

  Assignment assignment_;
  std::map<std::string, StudentOverrides> fromFiles_;
  std::map<std::string, StudentOverrides> decided_;
};

/// Those that no later one has replaced or taken back.
std::vector<Decision> decisionsInForce(std::vector<Decision> decisions);

}  // namespace judge::course
