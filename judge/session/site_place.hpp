#pragma once

#include "session/session.hpp"
#include "store/store.hpp"

namespace judge::session {

/// Ties an assignment of the record to its address on a course site, since a file is often a copy of last
/// week's. An address that is another assignment's is an OperatorError. Work from an earlier address no
/// longer counts, which the returned note says; it is empty if nothing changed.
std::string tieToSite(const course::Assignment& assignment, store::Store& store);

/// A pull deals the files out to the problems. This notes the rules that it went by.
void noteIntakeRules(const Session& session, store::Store& store);

/// An OperatorError if those have changed, so that the stored work may lack an answer.
void requireSameIntakeRules(const Session& session, const store::Store& store);

/// The same if a problem then has no work at all, and otherwise a warning: a record must stay readable when
/// its site is gone.
void checkIntakeRules(const Session& session, const store::Store& store);

}  // namespace judge::session
