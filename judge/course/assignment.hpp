#pragma once

#include <map>
#include <optional>

#include "course/clock.hpp"
#include "model/class.hpp"
#include "model/remark.hpp"

namespace judge::course {

/// The assignment file. Work that is graded without one gets a default Assignment, which has every problem at
/// its own maximum and no deadline. Each `where` is a file and a line, for messages.
struct Assignment {
  struct Item {
    std::string name;
    std::optional<double> points;  ///< None for a problem that keeps its own maximum, until it is fitted.
    bool isManual = false;
    std::string where;
    std::vector<RubricEntry> rubric;
    std::optional<double> start;  ///< What a manual item has before its remarks. None for its maximum.
  };

  enum class SecretResults { AtOnce, AfterDue, OnRelease };

  struct Late {
    double percentPerDay = 0;
    double graceMinutes = 0;
    std::optional<int> maxDays;
  };

  /// An entry under `students`.
  struct Exception {
    std::string who;
    std::string where;
    std::optional<Moment> due;
    std::optional<Moment> handedIn;
    bool isExcused = false;
    std::map<std::string, std::string> files;  ///< By problem, the one that counts.
  };

  fs::path file;    ///< Empty for the default.
  std::string was;  ///< Its earlier name, or empty.
  std::string title;
  std::vector<Item> items;  ///< The problems, then the manual items.
  Clock clock;
  bool isZoneAssumed = false;  ///< The file names none, and a record reads its times as UTC.
  std::optional<Moment> due;
  std::optional<Late> late;
  std::optional<Feedback> feedback;  ///< In the place of each problem's own.
  SecretResults secretResults = SecretResults::AtOnce;
  std::optional<Moment> opens;  ///< This and the next five are for work that a server takes in.
  std::optional<Moment> closes;
  int attempts = 0;         ///< At each problem; 0 for no limit.
  int attemptsPerDay = 0;   ///< The same for each day of `clock`.
  bool bestCounts = false;  ///< Or else the last attempt does.
  bool hasTeams = false;
  bool namesProblems = false;  ///< Or else it takes all.
  fs::path marksFile;          ///< It need not exist yet. Empty if none is named.
  std::vector<Exception> students;
  std::string site;  ///< Its address on Moodle or Canvas, or empty.
  std::string git;   ///< The address of each student's repository, with columns of the roster in braces.

  /// What attempts and addresses call it.
  std::string name() const { return file.stem(); }
  bool has(const std::string& problem) const;
  /// Whether any of its times was written with no offset, and so says nothing without a zone.
  bool hasLocalTimes() const;
  /// Null if there is none of this name.
  const Item* item(const std::string& itemName) const;
  /// The problems to grade; none if the file leaves that open, which means all.
  std::vector<Item> problems() const;

  /// Settles which problems count and for how much. One that is not among `graded`, or cannot be scaled, is
  /// an OperatorError.
  Assignment fittedTo(const std::vector<ClassOutline::ProblemEntry>& graded) const;
};

/// Any mistake is an OperatorError that names the line. `encoding` is the stated one, or empty.
Assignment loadAssignment(const fs::path& file, const std::string& encoding);

}  // namespace judge::course
