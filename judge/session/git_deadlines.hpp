#pragma once

#include "course/assignment.hpp"
#include "store/store.hpp"

// A pull stores only the commits that can count under the deadlines as they are then.

namespace judge::session {

void noteDeadlines(const course::Assignment& assignment, store::Store& store);

/// Whether a commit that counts now may not be in the record.
bool deadlinesHaveMoved(const course::Assignment& assignment, const store::Store& store);

/// An OperatorError if so.
void requireSameDeadlines(const course::Assignment& assignment, const store::Store& store);

}  // namespace judge::session
