#pragma once

#include <map>

#include "cluster/shard.hpp"
#include "grading/problem_setup.hpp"
#include "model/class.hpp"

namespace judge::cluster {

/// All that the shards of one class must share, by a name that a message can use. It holds no path, and
/// nothing else of the machine.
using Fingerprint = std::map<std::string, std::string>;

/// Every problem must have its time limit settled. `flags` are the other flags that can change a verdict.
Fingerprint fingerprintOf(grading::ExecutionContext& bench, const std::vector<package::Problem>& problems,
                          const grading::GradingOptions& options, const ShardPlan& deck,
                          const ClassOutline& outline, const std::string& flags);

/// What `found` has that `expected` does not, in words.
std::string differenceOf(const Fingerprint& found, const Fingerprint& expected);

}  // namespace judge::cluster
