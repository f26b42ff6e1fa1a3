#pragma once

#include <mutex>

#include "course/attempt_policy.hpp"

namespace judge::course {

/// Turns the verdicts of the work that counts, as they come, into the marks of a class.
class MarkSheet {
 public:
  /// A time in `outline` that will not do is an OperatorError now, before any grading. `choices` has all
  /// attempts of each student in a data folder; those of a download are in `outline`.
  MarkSheet(AttemptPolicy policy, const ClassOutline& outline,
            std::map<std::string, std::vector<Attempt>> choices = {});

  /// From any thread. `attempt` is its id in a server's store, for the remarks on it.
  void add(const Verdict& verdict, std::int64_t attempt = 0);
  /// By the students' keys, each with its claim on free late days.
  std::vector<Mark> marks() const;
  /// The same as each student may know it at `moment`.
  std::vector<Mark> shownMarks(Moment moment) const;

 private:
  /// The student's work, without a time that may be another upload's.
  CountedWork timedWork(const std::string& student) const;

  AttemptPolicy policy_;
  std::map<std::string, CountedWork> work_;
  std::map<std::string, ClassOutline::SheetTime> sheetTimes_;
  std::mutex mutex_;
};

/// By student, the outline's choices as attempts at `assignment`. Each has its place in the list as its id.
std::map<std::string, std::vector<Attempt>> choicesIn(const ClassOutline& outline,
                                                      const std::string& assignment);

/// The policy that the teacher's files give, for the problems and students of `outline`.
AttemptPolicy readPolicy(const Assignment& assignment, const ClassOutline& outline,
                         const std::string& encoding, Scope scope = Scope::Whole, const Teams& teams = {});

}  // namespace judge::course
