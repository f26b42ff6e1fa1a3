#pragma once

#include "session/pull.hpp"
#include "session/site_course.hpp"

namespace judge::session {

/// Fetches the hand-ins that the data folder lacks, and stores the class in one transaction. One that cannot
/// be fetched is a `JE` until a later pull gets it. With `git` in the assignment file, only the people and
/// their terms are taken.
PullSummary pullFromSite(Session& session, const SiteCourse& course, const fs::path& roster,
                         const fs::path& data, store::Store& store);

}  // namespace judge::session
