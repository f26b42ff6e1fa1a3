#pragma once

#include "authoring/findings.hpp"
#include "package/problem.hpp"

namespace judge::authoring {

/// Looks for what the format asks of a package and grading does not need: names, licence, statements.
void checkCompleteness(const package::Problem& problem, Findings& findings);

}  // namespace judge::authoring
