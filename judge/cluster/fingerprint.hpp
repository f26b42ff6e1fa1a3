#pragma once

#include <map>

#include "cluster/shard.hpp"
#include "session/class_record.hpp"

namespace judge::cluster {

/// All that the shards of one class must share, by a name that a message can use. It holds no path, and
/// nothing else of the machine.
using Fingerprint = std::map<std::string, std::string>;

/// Every problem must have its time limit settled. `flags` are the other flags that can change a verdict.
Fingerprint fingerprintOf(session::Session& session, const session::ClassRecord& record,
                          const ShardPlan& plan, const std::string& flags);

/// What `found` has that `expected` does not, in words.
std::string differenceOf(const Fingerprint& found, const Fingerprint& expected);

/// An OperatorError unless the shards hid the tests that the assignment's `feedback` hides.
void requireSameFeedback(const Fingerprint& graded, const course::Assignment& assignment);

/// The same unless its deadlines are those by which the shards chose commits, if they did.
void requireSameCommits(const Fingerprint& graded, const course::Assignment& assignment);

}  // namespace judge::cluster
