#include "cluster/shard.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <tuple>

#include "base/text.hpp"

namespace judge::cluster {
namespace {

int wholeNumberOrZero(std::string_view text) {
  int number = 0;
  return std::from_chars(text.begin(), text.end(), number).ptr == text.end() ? number : 0;
}

}  // namespace

std::string Shard::text() const {
  return fmt::format("{}/{}", index, count);
}

std::optional<Shard> parseShard(std::string_view text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos) return std::nullopt;
  const Shard shard{wholeNumberOrZero(text.substr(0, slash)), wholeNumberOrZero(text.substr(slash + 1))};
  return shard.isValid() ? std::optional(shard) : std::nullopt;
}

ShardPlan::ShardPlan(std::vector<Work> works) : works_(std::move(works)) {
  // The extension is cheap, and near enough to the language for balance.
  std::ranges::sort(works_, {}, [](const Work& work) {
    return std::tuple(work.attempt.problem, lowerAscii(extensionOf(work.attempt.shownPath)), work.student);
  });
}

std::vector<Work> ShardPlan::partOf(Shard shard) const {
  std::vector<Work> part;
  for (std::size_t at = shard.index - 1; at < works_.size(); at += shard.count) part.push_back(works_[at]);
  return part;
}

}  // namespace judge::cluster
