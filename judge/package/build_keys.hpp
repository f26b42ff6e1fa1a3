#pragma once

#include "package/grading_rules.hpp"

namespace judge::package {

/// Reads the keys `build` and `program` of grading.yaml. Tests with `run` need no `build` to use `program`.
void readBuildKeys(GradingRules& rules, const Yaml& build, const Yaml& program, bool hasShellLines);

}  // namespace judge::package
