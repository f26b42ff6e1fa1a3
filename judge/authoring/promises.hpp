#pragma once

#include "model/verdict.hpp"
#include "package/problem.hpp"

namespace judge::authoring {

/// Each way in which a verdict differs from what the example's folder and submissions.yaml promise. Skipped
/// tests count neither for nor against it.
std::vector<std::string> brokenPromises(const package::ExampleSubmission& example, const Verdict& verdict);

/// Whether all that is promised of the example lets test `index` have this result.
bool isPermitted(const package::ExampleSubmission& example, std::size_t index, Result result);

/// Whether it is promised to pass every test.
bool isAcceptedExample(const package::ExampleSubmission& example);

}  // namespace judge::authoring
