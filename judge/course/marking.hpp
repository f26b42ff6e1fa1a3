#pragma once

#include "course/overrides.hpp"
#include "model/mark.hpp"

namespace judge::course {

/// The work that counts for one student.
struct CountedWork {
  /// By problem; none while the attempt waits to be graded. A problem that is not there had no work.
  std::map<std::string, std::optional<AttemptResult>> results;
  std::vector<SubmissionTime> times;             ///< The latest decides.
  std::map<std::string, std::int64_t> attempts;  ///< Their ids by problem, for remarks on them.
  /// All attempts, where it was chosen among several. With more free late days, others may count.
  std::vector<Attempt> choice;
};

/// The one way to a mark, under a fitted assignment. A site's time that cannot be compared with the deadline
/// is an OperatorError. `freeDays` are those that the student has left for it.
Mark markOf(const Assignment& assignment, const std::string& student, const StudentOverrides& overrides,
            const CountedWork& work, int freeDays = 0);

/// An extension, unless the class's deadline, or the student's own on the course site, is later.
std::optional<Moment> deadlineOf(const Assignment& assignment, const StudentOverrides& overrides);

/// The days that have begun since the student's deadline; 0 within the grace, or if the time is not known.
int daysLate(const Assignment& assignment, const StudentOverrides& overrides, const SubmissionTime& time);

/// Without the last bits in which sums of fractions differ.
double tidyPoints(double points);

/// The part of the most that the result earned, or its score if there is no most. None for a JE.
std::optional<double> shareOf(const AttemptResult& result);

/// An item's points less its part of the late penalty.
std::optional<double> pointsAfterPenalty(const Mark& mark, const MarkItem& item);

}  // namespace judge::course
