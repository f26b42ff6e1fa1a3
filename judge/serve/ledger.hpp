#pragma once

#include "course/marking.hpp"
#include "report/class_results.hpp"
#include "serve/records.hpp"
#include "session/status.hpp"

namespace judge::serve {

/// Which of a student's attempts count, and what they give.
struct Standing {
  Student student;
  std::map<std::string, Attempt> counted;  ///< By problem.
  course::StudentOverrides terms;          ///< With the time of the last of those.
  Mark mark;
};

/// One assignment's rules for turning attempts into marks. The server and `judge grade` share it.
class Ledger {
 public:
  /// `problems` may hold other assignments' too. What the teacher decided on the server goes before the
  /// assignment's own files.
  Ledger(course::Assignment rules, const std::vector<ClassOutline::ProblemEntry>& problems, Records& records,
         const std::string& encoding, session::Status& status);

  /// What attempts and addresses call it.
  std::string name() const { return assignment.file.stem(); }
  std::string title() const { return assignment.title.empty() ? name() : assignment.title; }
  bool has(const std::string& problem) const;

  /// One that does not fit the assignment is an OperatorError, and changes nothing.
  void apply(const Decision& decision);

  /// `attempts` are the student's own, oldest first. One that has no score yet leaves the mark open.
  Standing standingOf(const Account& account, const std::vector<Attempt>& attempts) const;
  report::ClassResults resultsOf(std::vector<Standing> standings) const;

  course::Assignment assignment;
  std::vector<ClassOutline::ProblemEntry> ownProblems;

 private:
  Standing standingAt(std::int64_t time, const Account& account, const std::vector<Attempt>& attempts) const;

  std::map<std::int64_t, course::StudentOverrides> terms_;  ///< By account.
};

}  // namespace judge::serve
