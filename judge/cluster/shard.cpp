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

/// Cheap, and near enough for balance.
std::string extensionOf(const Submission& submission) {
  const fs::path file = submission.files.empty() ? submission.shownPath : submission.files.front().name;
  return lowerAscii(file.extension().string());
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

ShardPlan::ShardPlan(Class found) : class_(std::move(found)) {
  std::vector<Submission> unsorted = std::exchange(class_.submissions, {});
  std::vector<std::tuple<std::string, std::string, std::string, std::size_t>> order;
  order.reserve(unsorted.size());
  for (const Submission& each : unsorted) {
    order.emplace_back(each.problem, extensionOf(each), each.student, order.size());
  }
  std::sort(order.begin(), order.end());
  for (const auto& place : order) class_.submissions.push_back(std::move(unsorted[std::get<3>(place)]));
}

Class ShardPlan::partOf(Shard shard) const {
  Class part{.unpacked = class_.unpacked};
  const std::size_t submissions = class_.submissions.size();
  for (std::size_t at = shard.index - 1; at < verdictCount(class_); at += shard.count) {
    if (at < submissions) {
      part.submissions.push_back(class_.submissions[at]);
    } else {
      part.undecided.push_back(class_.undecided[at - submissions]);
    }
  }
  return part;
}

}  // namespace judge::cluster
