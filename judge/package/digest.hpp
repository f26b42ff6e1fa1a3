#pragma once

#include "package/problem.hpp"

namespace judge::package {

/// A hash of all the problem's files, which is the same wherever they lie.
std::string digestOf(const Problem& problem);

}  // namespace judge::package
