#pragma once

#include <random>
#include <set>

#include "package/generators.hpp"

namespace judge::explain {

/// Changes a package's generator commands into new ones: other seeds and smaller sizes. None of them repeats
/// the seed of a test, even one that its command spells out as a plain number.
class Variations {
 public:
  struct Variation {
    std::string test;             ///< The name of the one whose command it comes from.
    package::GeneratorCall call;  ///< With its new seed.
    bool isFullSize = false;
  };

  /// Each recipe has a generator. Without `mayResize` only the value of `{seed}` changes.
  Variations(const std::vector<package::TestRecipe>& recipes, bool mayResize);

  bool empty() const { return patterns_.empty(); }
  /// How many batches it takes to get from the smallest sizes to the package's own.
  std::size_t steps() const { return caps_.size(); }
  /// Batch `steps()` starts from the smallest sizes again. The same arguments give the same calls.
  std::vector<Variation> batch(std::size_t index, std::uint32_t seed) const;
  /// A batch at full size, of the commands of these tests alone.
  std::vector<Variation> batchLike(const std::set<std::string>& tests, std::size_t index,
                                   std::uint32_t seed) const;

 private:
  Variation varied(Variation pattern, std::int64_t cap, bool boldly, std::mt19937_64& random) const;

  std::vector<Variation> patterns_;  ///< One for each different command.
  std::map<std::string, std::size_t> patternsByTest_;
  std::vector<std::int64_t> caps_;
  std::set<std::uint32_t> testSeeds_;
  /// The numbers in commands without `{seed}`, by program and position. Any of them could be a seed.
  std::map<std::pair<std::string, std::size_t>, std::set<std::int64_t>> possibleSeeds_;
  bool mayResize_;
};

}  // namespace judge::explain
