#pragma once

#include "explain/search.hpp"

namespace judge::explain {

/// Larger inputs teach nothing, and a part of one would not be a counterexample.
constexpr std::int64_t kLargestShownInput = 64 * kKiB;

/// With the whole input, and the picture if the package's visualizer draws one. Throws JudgeError for a run
/// on a secret test.
Counterexample counterexampleOf(const FreshInputs& inputs, const FailedRun& failure);

/// A name for the input as a new test.
std::string testNameFor(const FailedRun& failure);

/// A shell command that adds the input to the problem. `source` is the program that fails it.
std::string commandToAdd(const FreshInputs& inputs, const FailedRun& failure, const std::string& source);

}  // namespace judge::explain
