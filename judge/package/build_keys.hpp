#pragma once

#include "package/grading_rules.hpp"

namespace judge::package {

/// Reads the keys `build` and `program` of grading.yaml.
void readBuildKeys(GradingRules& rules, const Yaml& build, const Yaml& program);

}  // namespace judge::package
