#pragma once

#include "intake/class.hpp"
#include "session/session.hpp"

namespace judge::session {

/// Adds the work in the class's `clones`: the commits that are attempts, and then what was never committed.
void readClones(const Session& session, const intake::IntakeRules& rules, Class& found);

}  // namespace judge::session
