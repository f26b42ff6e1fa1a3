#pragma once

#include "lms/moodle_assignment.hpp"

namespace judge::lms {

/// The people of Moodle's grading table, with their deadlines and all their attempts.
SiteClass readMoodleClass(MoodleService& service, const MoodleAssignment& assignment,
                          const std::function<void(std::size_t, std::size_t)>& progress);

}  // namespace judge::lms
