#pragma once

#include "cluster/manifest.hpp"

namespace judge::cluster {

struct FoundShard {
  fs::path file;
  Manifest manifest;
};

/// Shards 1 to N of one class, in order, from each of `folders` or, if it holds none, from the folders
/// directly under it. A shard that is missing, repeated, unfinished or unlike most is an OperatorError that
/// names each one.
std::vector<FoundShard> findShards(const std::vector<fs::path>& folders);

}  // namespace judge::cluster
