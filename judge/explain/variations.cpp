#include "explain/variations.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace judge::explain {
namespace {

constexpr std::int64_t kNoCap = std::numeric_limits<std::int64_t>::max();
constexpr std::int64_t kLargestCheapCap = 200;

/// The whole number in an argument such as `100`, `1e5`, `n=100` or `--low=-5`.
struct SizeArgument {
  std::string prefix;  ///< With the sign.
  std::int64_t size;
};

std::optional<SizeArgument> sizeIn(const std::string& argument) {
  std::size_t start = argument.rfind('=') + 1;
  if (argument[start] == '-') ++start;
  const std::string digits = argument.substr(start);
  const std::optional<double> value = parseNumber(digits);
  if (!value || *value < 0 || *value > 4e18 || digits.find('.') != std::string::npos ||
      *value != std::floor(*value)) {
    return std::nullopt;
  }
  const bool isPlain = digits.find_first_not_of("0123456789") == std::string::npos;
  return SizeArgument{argument.substr(0, start), isPlain ? std::stoll(digits) : std::llround(*value)};
}

/// Unlike the standard distributions, it gives the same numbers with every library.
std::int64_t drawBetween(std::int64_t least, std::int64_t most, std::mt19937_64& random) {
  return least + static_cast<std::int64_t>(random() % (most - least + 1));
}

/// The nearest positive number that is not taken, a smaller one if there is any.
std::int64_t nearestFree(std::int64_t wanted, const std::set<std::int64_t>& taken) {
  std::int64_t value = wanted;
  while (value > 0 && taken.contains(value)) --value;
  if (value > 0) return value;
  while (value == 0 || taken.contains(value)) ++value;
  return value;
}

}  // namespace

Variations::Variations(const std::vector<package::TestRecipe>& recipes, bool mayResize)
    : mayResize_(mayResize) {
  std::map<std::pair<std::string, std::vector<std::string>>, std::size_t> commands;
  std::int64_t largest = 0;
  for (const package::TestRecipe& recipe : recipes) {
    const package::GeneratorCall& call = *recipe.generator;
    for (int retry = 0; retry < call.retries; ++retry) testSeeds_.insert((call.seed + retry) & 0x7fffffff);
    bool canVary = call.usesSeed();
    for (std::size_t at = 0; at < call.args.size(); ++at) {
      const auto number = sizeIn(call.args[at]);
      if (!number) continue;
      if (!call.usesSeed()) possibleSeeds_[{call.program.name, at}].insert(number->size);
      largest = std::max(largest, number->size);
      canVary = canVary || mayResize;
    }
    if (!canVary) continue;
    const auto [command, isNew] = commands.try_emplace({call.program.name, call.args}, patterns_.size());
    if (isNew) patterns_.push_back({recipe.name, call});
    patternsByTest_[recipe.name] = command->second;
  }
  for (const std::int64_t cap : {3, 5, 8, 12, 20, 50, 200, 2000, 50000}) {
    if (mayResize && cap < largest) caps_.push_back(cap);
  }
  caps_.push_back(largest <= kLargestCheapCap ? kLargestCheapCap : kNoCap);
}

Variations::Variation Variations::varied(Variation pattern, std::int64_t cap, bool boldly,
                                         std::mt19937_64& random) const {
  package::GeneratorCall& call = pattern.call;
  pattern.isFullSize = cap == caps_.back();
  const bool isSeeded = call.usesSeed();
  for (std::size_t at = 0; mayResize_ && at < call.args.size(); ++at) {
    const auto number = sizeIn(call.args[at]);
    if (!number) continue;
    // A number under the cap may be a mode and not a size, so it mostly stays.
    const std::int64_t most = std::min(number->size, cap);
    std::int64_t size = most;
    if (number->size > cap || !isSeeded) size = drawBetween(most - most / 2, most, random);
    if (boldly && most > 0 && random() % 3 == 0) size = drawBetween(1, most, random);
    if (!isSeeded) size = nearestFree(size, possibleSeeds_.at({call.program.name, at}));
    if (size != number->size) call.args[at] = number->prefix + std::to_string(size);
  }
  call.retries = 1;
  do {
    call.seed = random() & 0x7fffffff;
  } while (testSeeds_.contains(call.seed));
  return pattern;
}

std::vector<Variations::Variation> Variations::batch(std::size_t index, std::uint32_t seed) const {
  if (empty()) return {};
  const std::int64_t cap = caps_[index % steps()];
  const std::size_t round = index / steps();
  const std::size_t count = cap <= kLargestCheapCap ? std::clamp<std::size_t>(patterns_.size(), 16, 32)
                                                    : std::clamp<std::size_t>(patterns_.size(), 4, 12);
  std::mt19937_64 random(std::uint64_t{seed} << 32 | index);
  std::vector<Variation> calls;
  for (std::size_t at = 0; at < count; ++at) {
    // Spread over the whole list, and shifted in each batch, where a batch cannot hold every pattern.
    const std::size_t place = at * std::max(patterns_.size(), count) / count + index % steps() + round;
    calls.push_back(
        varied(patterns_[place % patterns_.size()], cap, round > 0 || at >= patterns_.size(), random));
  }
  return calls;
}

std::vector<Variations::Variation> Variations::batchLike(const std::set<std::string>& tests,
                                                         std::size_t index, std::uint32_t seed) const {
  constexpr std::size_t kCount = 32;
  std::vector<std::size_t> chosen;
  for (const auto& [test, pattern] : patternsByTest_) {
    if (tests.contains(test)) chosen.push_back(pattern);
  }
  std::mt19937_64 random(~(std::uint64_t{seed} << 32 | index));
  std::vector<Variation> calls;
  while (!chosen.empty() && calls.size() < (caps_.back() == kNoCap ? kCount / 4 : kCount)) {
    calls.push_back(varied(patterns_[chosen[random() % chosen.size()]], caps_.back(), false, random));
  }
  return calls;
}

}  // namespace judge::explain
