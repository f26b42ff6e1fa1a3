#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/attempt.hpp"
#include "model/remark.hpp"

namespace judge::inline model {

/// One line of a mark: a problem, or something that a person marks.
struct MarkItem {
  enum class By { Judge, Manual, Override };

  std::string item;
  std::optional<double> points;  ///< None for a JE, and while a verdict or a manual mark is awaited.
  double maxPoints = 0;          ///< Infinite for an unbounded problem, which no assignment file can have.
  By by = By::Judge;
  std::string comment;           ///< The teacher's, for the student. It may have several lines.
  std::optional<double> earned;  ///< By the program, out of `maxPoints`, even under an override.
  std::optional<AttemptResult>
      result;                   ///< Of the attempt that counts. None for a manual item, or one that waits.
  std::string author;           ///< Who set the points or wrote `comment`. Empty for the marks file.
  std::optional<double> base;   ///< The points before those of the remarks.
  std::vector<Remark> remarks;  ///< Oldest first.
  bool isOutdated = false;      ///< The work or its result has changed since a person marked it.
};

/// What one student's work on one assignment asks of their free late days.
struct DayClaim {
  /// What comes of it if the student has `days` left, or more up to the next step.
  struct Step {
    int days = 0;
    int leastSpent = 0;  ///< These two differ while it is open which work counts.
    int mostSpent = 0;
    std::optional<double> total;
  };

  std::string assignment;
  std::int64_t due = 0;     ///< The student's own, in seconds since 1970, UTC.
  int reach = 0;            ///< The most that it could spend, by the times of the work alone.
  std::vector<Step> steps;  ///< From 0 days up. None if it is not known, and so may spend up to `reach`.
};

/// A commit from which some of the work that counts was taken.
struct MarkedCommit {
  std::string id;
  std::string time;            ///< As Mark::handedIn.
  bool isOwnWord = false;      ///< No pull shows that it was not made later, at a higher cost.
  bool isUncommitted = false;  ///< As in SubmissionTime.

  bool operator==(const MarkedCommit&) const = default;
};

/// What a student gets for an assignment: the sum of `items`, less `latePenalty`.
struct Mark {
  std::string student;
  std::vector<std::string> waiting;  ///< The problems with an attempt that is not graded yet.
  std::vector<MarkItem> items;       ///< The problems, then the manual items, in the assignment file's order.
  double subtotal = 0;               ///< Of the items that have points.

  std::string due;         ///< This student's, as "2026-03-01 23:59" in `timeZone`. Empty if there is none.
  std::string handedIn;    ///< In the same form. Empty if it is not known.
  std::string timeZone;    ///< Empty if the assignment names none.
  int lateDays = 0;        ///< Each one that has begun.
  double latePercent = 0;  ///< Of `subtotal`, for all those days together.
  double latePenalty = 0;  ///< The same in points.
  bool isPastLastDay = false;  ///< Later than the assignment allows, so `latePercent` is 100.
  bool isLateUntimed = false;  ///< The site says that it was late but not by how much.
  bool awaitsTime = false;     ///< And lateness costs points, so there is no total.

  int freeDays = 0;                 ///< Those of `lateDays` that the term's budget paid for.
  std::optional<int> freeDaysLeft;  ///< After those, if any were spent and it is certain.
  std::string awaitsDays;           ///< Why it is open how many the student had, so that there is no total.
  DayClaim claim;                   ///< Only in a class's results.

  bool isHeld = false;  ///< The student may not know the results yet, so no item has points or a result.
  bool isExcused = false;
  std::optional<double> total;  ///< None if excused, and while any item has no points.
  double maxTotal = 0;

  std::vector<MarkedCommit> commits;  ///< Oldest first.
};

}  // namespace judge::inline model
