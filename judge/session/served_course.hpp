#pragma once

#include "course/attempt_policy.hpp"
#include "session/session.hpp"
#include "store/store.hpp"

// Fits what a server has stored to the teacher's files as they are now. The server does so at each start and
// regrade, and `judge grade` on its copy of the store.

namespace judge::session {

/// Whether the assignment called `name` has a file in the folder of this one's.
bool hasFileBeside(const std::string& name, const course::Assignment& assignment);

/// Moves work to the names that say `was`. Where a problem or an assignment seems to have been renamed
/// without it, which would take its work away, this is an OperatorError. The assignments are fitted.
void followRenames(store::Store& store, const Session& session,
                   const std::vector<course::Assignment>& assignments);

/// A fitted assignment's rules, with the stored decisions. A time with no zone, and decisions that no longer
/// fit, are an OperatorError.
course::AttemptPolicy servedPolicyOf(const store::Store& store, const Session& session,
                                     course::Assignment assignment);

/// Reads the rubrics and the release anew, and what is stored about `people`. What does not fit is an
/// OperatorError.
void followMarking(course::AttemptPolicy& policy, const store::Store& store,
                   const std::vector<Person>& people);

/// Those who get a mark, each with their own attempts: who is on the roster, or has work for the assignment.
std::vector<std::pair<Person, std::vector<Attempt>>> classOf(const store::Store& store,
                                                             const course::AttemptPolicy& policy);

}  // namespace judge::session
