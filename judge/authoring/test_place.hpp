#pragma once

#include "package/problem.hpp"

namespace judge::authoring {

/// Where a new test could go.
struct TestPlace {
  std::string stem;            ///< Its path in the problem, without the extension.
  package::TestCase settings;  ///< What it would get from its group.
};

/// The places for a test, the likeliest first: one if `sample` or a `group` is given, else each folder of
/// secret tests from the last. A bad name or an unknown group is an OperatorError.
std::vector<TestPlace> placesForTest(const package::Problem& problem, std::string name,
                                     const std::string& group, bool sample);

/// An OperatorError if a file, or a rule in generators.yaml, has that name already, in any letter case.
void requireFreePlace(const package::Problem& problem, const TestPlace& place);

}  // namespace judge::authoring
