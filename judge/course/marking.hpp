#pragma once

#include "course/marks_file.hpp"
#include "model/mark.hpp"

// From what programs earned to marks. Reading and checking end in a student's StudentOverrides; markOf() is
// then pure.

namespace judge::course {

/// All that the assignment file, the marks file and the course site say about one student.
struct StudentOverrides {
  struct Entry {
    std::optional<double> points;
    std::string comment;
  };

  std::string student;
  std::vector<Entry> entries;  ///< From the marks file, one for each of the assignment's items.
  std::optional<Moment> due;
  std::optional<Moment> handedIn;
  bool isCalledLate = false;  ///< By the site.
  bool isExcused = false;
};

/// The terms of each student of `outline`, in order, under a fitted assignment. Whatever
/// cannot be placed or read is an OperatorError that names its row.
std::vector<StudentOverrides> termsOf(const Assignment& assignment, const ClassOutline& outline,
                                      const std::vector<Decision>& decisions, Scope scope = Scope::Whole);

/// By problem, the share of its maximum score that a student's program earned; none for a JE. A problem that
/// is not there had no work.
using Shares = std::map<std::string, std::optional<double>>;

std::optional<double> shareOf(std::optional<double> score, const ClassOutline::ProblemEntry& problem);

Mark markOf(const Assignment& assignment, const StudentOverrides& terms, const Shares& shares);

/// The mark for one problem alone, as a site that grades each upload needs it. `outline` has the one student
/// and the one problem.
Mark markOfProblem(Assignment assignment, const ClassOutline& outline, std::optional<double> score,
                   const std::string& encoding);

/// An item's points less its part of the late penalty.
std::optional<double> pointsAfterPenalty(const Mark& mark, const MarkItem& item);

}  // namespace judge::course
