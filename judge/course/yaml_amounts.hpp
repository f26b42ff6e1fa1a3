#pragma once

#include "base/yaml.hpp"

// The numbers of the assignment file and the term file. A mistake is an OperatorError that names the line.

namespace judge::course {

constexpr double kLargestAmount = 1e6;

double amountIn(const Yaml& value);
int countIn(const Yaml& value);
/// The 10 of "10%".
double percentIn(const Yaml& value);

}  // namespace judge::course
