#pragma once

#include <stop_token>

#include "session/class_record.hpp"

// A class pays for its own shortcuts, in Pipeline. One student cannot, so they are prepared ahead of the
// work. Whatever fails here only leaves programs to be built the plain way.

namespace judge::session {

/// Prepares what the problem's students are likely to gain from. It takes seconds, unless the cache has it
/// all. Once `stop` is requested, nothing more starts.
void prepareShortcuts(const grading::PreparedProblem& prepared, const std::stop_token& stop = {});

/// The work that prepares what this attempt lacks, for the next one like it. It does nothing if the
/// cache would not keep that. Ask before the attempt is graded: one that is built already lacks nothing.
std::function<void()> preparationForNextRun(Session& session, const grading::PreparedProblem& prepared,
                                            const ClassRecord& record, const Attempt& attempt);

}  // namespace judge::session
