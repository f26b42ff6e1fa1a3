#pragma once

#include <optional>

#include "model/attempt.hpp"

namespace judge::cluster {

constexpr int kMostShards = 100'000;

/// Part `index` of `count`, from 1.
struct Shard {
  int index = 1;
  int count = 1;

  bool isValid() const { return index >= 1 && index <= count && count <= kMostShards; }
  /// "2/8".
  std::string text() const;
};

/// None unless `text` is I/N for a valid shard.
std::optional<Shard> parseShard(std::string_view text);

/// The work of a class in the order that it is dealt to shards, which depends on nothing but its names. Work
/// of one problem and language stands together, so each shard gets an equal share of each kind.
class ShardPlan {
 public:
  explicit ShardPlan(std::vector<Work> works);

  const std::vector<Work>& whole() const { return works_; }
  std::vector<Work> partOf(Shard shard) const;

 private:
  std::vector<Work> works_;
};

}  // namespace judge::cluster
