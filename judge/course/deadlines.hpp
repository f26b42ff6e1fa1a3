#pragma once

#include "course/attempt_policy.hpp"

namespace judge::course {

/// Of all that chooses among a repository's commits. Only extensions matter among the `decisions`.
std::string digestOfDeadlines(const Assignment& assignment, const std::vector<Decision>& decisions = {});

}  // namespace judge::course
