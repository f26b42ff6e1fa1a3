#pragma once

#include "package/problem.hpp"

namespace judge::package {

/// A hash of the problem's files that can change a verdict, which is the same wherever they lie.
std::string digestOf(const Problem& problem);

}  // namespace judge::package
