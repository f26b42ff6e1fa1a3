#pragma once

#include "course/attempt_policy.hpp"
#include "store/store.hpp"

// A pull stores only the commits that can count under each student's deadline as it is then.

namespace judge::session {

/// `terms` are, by person, those under which this pull chose their commits.
void noteDeadlines(const course::Assignment& assignment,
                   const std::map<std::int64_t, course::StudentOverrides>& terms, store::Store& store);

/// The keys of those for whom a commit that counts now may not be in the record.
std::vector<std::string> studentsToPullAgain(const course::AttemptPolicy& policy, const store::Store& store);

/// An OperatorError if there are any.
void requireSameDeadlines(const course::AttemptPolicy& policy, const store::Store& store);

}  // namespace judge::session
