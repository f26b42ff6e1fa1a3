#pragma once

#include "course/attempt_policy.hpp"
#include "serve/course_snapshot.hpp"
#include "session/term_record.hpp"

namespace judge::serve {

/// The rules in force at one moment.
struct Rules {
  std::shared_ptr<CourseSnapshot> snapshot;
  std::vector<std::shared_ptr<const course::AttemptPolicy>> policies;  ///< One for each assignment.
  session::TermRecord::Shared term;                                    ///< Null without free late days.

  /// Null if it is not served.
  const course::AttemptPolicy* policyOf(const std::string& assignment) const;
  /// Takes the place of its assignment's policy. The others follow, since they share its free late days.
  void replace(const course::AttemptPolicy& changed);
  void setTerm(session::TermRecord::Shared record);
};

/// Brings the store in line with the snapshot: its people, its renames and its added assignments. What does
/// not fit is an OperatorError, so call it in a transaction. `status` hears who has left.
std::shared_ptr<const Rules> rulesFor(const std::shared_ptr<CourseSnapshot>& snapshot, store::Store& store,
                                      session::Status& status);

}  // namespace judge::serve
