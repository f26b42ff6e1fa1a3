#pragma once

#include "course/overrides.hpp"

// What chooses among the commits of a repository.

namespace judge::course {

/// With no zone, a deadline is a time on the wall, so that of the committer's own clock is held against it.
bool goesByWallClock(const Assignment& assignment, const StudentOverrides& terms);

/// The digest where no deadline applies. Every pull stores the newest commit.
inline const std::string kOnlyNewest = "newest";

/// One word, which changes whenever other commits of this student may count.
std::string digestOfDeadline(const Assignment& assignment, const StudentOverrides& terms);

/// The same for everybody, as far as the assignment file says.
std::string digestOfDeadlines(const Assignment& assignment);

}  // namespace judge::course
