#pragma once

#include <functional>
#include <set>

#include "course/free_days.hpp"
#include "course/marking.hpp"

// The rules of a course: assignments, deadlines, which attempt counts, and the mark. But for the readers of
// the assignment file and the marks file, all of it is pure. The server and `judge grade` ask the same
// AttemptPolicy, so they cannot disagree.

namespace judge::course {

/// Which of a student's attempts count, and what they give.
struct Standing {
  std::map<std::string, Attempt> counted;  ///< By problem.
  Mark mark;
  bool mayChange =
      false;  ///< A verdict, a time or a manual mark that is still to come may change its free days.
  bool choiceAwaitsDays = false;  ///< Other attempts count if free late days that are in doubt come back.
};

/// The free late days that a student has for the assignment of `own`. With `shownAt`, as far as the student
/// may know at that moment.
using FreeDaySource =
    std::function<DaysLeft(const std::string& student, const DayClaim& own, std::optional<Moment> shownAt)>;

/// What the staff have stored about one student. Each list comes oldest first.
struct StudentRecord {
  std::vector<Decision> decisions;  ///< With those that were replaced.
  std::vector<Remark> remarks;      ///< Without those that were removed.
};

/// One assignment's rules for turning attempts into marks. Students are known by their keys.
///
/// Among the attempts at a problem that came in time, the last counts, or the best if the assignment says so.
/// A late one takes its place only if it is no worse. Since lateness costs a share of the whole mark, the
/// work of a late day counts only if the total is then higher, or if the teacher has given points that can
/// only be for that work. So does work that would spend more free late days.
///
/// An attempt that is no program, or that is not graded yet, takes nothing away. A JE is our own failure, so
/// it is taken for as good as it could be, and leaves the total open wherever it might count.
class AttemptPolicy {
 public:
  /// `assignment` is fitted, and `overrides` has every student.
  AttemptPolicy(Assignment assignment, std::map<std::string, StudentOverrides> overrides);

  /// With the rubrics as the staff have edited them.
  const Assignment& assignment() const { return assignment_; }
  /// As the file has it.
  const Assignment& assignmentInFile() const { return files_->assignment; }

  // What does not fit the assignment is an OperatorError, after which the policy must not be used.
  /// Sets all that is stored about a student. It goes before what the teacher's files say.
  void setRecord(const std::string& student, const StudentRecord& record);
  void setRubricEdits(const std::vector<RubricEdit>& edits);
  void setRelease(const Release& release) { release_ = release; }
  const Release& release() const { return release_; }
  /// It is asked anew for each mark, and only about students who are late. Null for no free days.
  void setFreeDays(FreeDaySource source) { freeDays_ = std::move(source); }
  bool hasFreeDays() const { return freeDays_ != nullptr; }

  /// What the assignment file and the marks file say.
  const StudentOverrides& overridesInFiles(const std::string& student) const {
    return files_->overrides.at(student);
  }
  const StudentOverrides& overridesOf(const std::string& student) const;

  /// `attempts` are the student's own, oldest first. Those at other assignments are passed over.
  Standing standingOf(const std::string& student, const std::vector<Attempt>& attempts) const;
  /// The mark for work that has been chosen.
  Mark markOf(const std::string& student, const CountedWork& work) const;

  /// What the attempts come to with each number of free late days in `range`.
  DayClaim claimOf(const std::string& student, const std::vector<Attempt>& attempts,
                   const DaysLeft& range) const;
  /// The same with no steps, so that it depends on no result.
  DayClaim claimByTimes(const std::string& student, const std::vector<Attempt>& attempts) const;
  /// The attempts that `work` stands for.
  std::vector<Attempt> attemptsAmong(const std::string& student, const CountedWork& work) const;

  /// The policy of this student alone, with only the marks and comments that have been released. With a
  /// `moment`, the same goes for the other assignments that draw on the student's free late days.
  AttemptPolicy asReleasedTo(const std::string& student, std::optional<Moment> moment = {}) const;

  bool covers(const Attempt& attempt) const;
  bool isLate(const std::string& student, const Attempt& attempt) const;
  /// How many of the allowed attempts at a problem are gone. Our own failure uses none. With
  /// `onDayOf`, only those of that moment's day.
  int attemptsUsed(const std::vector<Attempt>& attempts, const std::string& problem,
                   std::optional<Moment> onDayOf = {}) const;

 private:
  using ByDaysLate = std::map<int, std::vector<const Attempt*>>;

  Standing standingWith(const std::string& student, const std::vector<Attempt>& attempts, int freeDays) const;
  Standing standingGiven(const std::string& student, const std::vector<Attempt>& attempts,
                         const DaysLeft& left) const;
  DaysLeft daysLeftTo(const std::string& student, const std::vector<Attempt>& attempts) const;
  /// The days of lateness that free days could pay for. None stands for late work with no time.
  std::set<std::optional<int>> latenessOf(const std::string& student,
                                          const std::vector<Attempt>& attempts) const;

  /// The lateness of the earliest work that the teacher's points can have been given for; -1 if there is
  /// none.
  int daysOwed(const StudentOverrides& overrides, const ByDaysLate& attempts) const;
  bool takesPlaceOf(const Attempt& attempt, const Attempt& held, bool isLate) const;

  // The server copies a policy at each change, so what is large is shared.
  struct Files {
    Assignment assignment;
    std::map<std::string, StudentOverrides> overrides;
  };
  struct Decided {
    std::vector<Decision> decisions;
    StudentOverrides overrides;
  };

  Assignment assignment_;
  std::shared_ptr<const Files> files_;
  std::map<std::string, std::shared_ptr<const Decided>> decided_;
  Release release_;
  FreeDaySource freeDays_;
  std::optional<Moment> shownAt_;
};

/// Those that no later one has replaced or taken back.
std::vector<Decision> decisionsInForce(std::vector<Decision> decisions);

}  // namespace judge::course
