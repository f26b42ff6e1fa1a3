#include "cluster/machine_tally.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace judge::cluster {
namespace {

std::string sharesOf(const std::map<std::string, std::size_t>& counts) {
  std::string text;
  for (const auto& [name, count] : counts) text += fmt::format("\n  {}: {}", name, counted(count, "verdict"));
  return text;
}

}  // namespace

void MachineTally::add(const Verdict& verdict) {
  if (verdict.tests.empty()) return;
  const std::lock_guard lock(mutex_);
  ++processors_[verdict.cpu];
  ++isolations_[verdict.isolation];
}

std::vector<std::string> MachineTally::warnings() const {
  std::vector<std::string> warnings;
  if (processors_.size() > 1) {
    warnings.push_back(
        "the shards ran on different CPUs, so a time limit was not the same test for everyone:" +
        sharesOf(processors_));
  }
  if (isolations_.size() > 1)
    warnings.push_back("the shards had different isolation:" + sharesOf(isolations_));
  return warnings;
}

}  // namespace judge::cluster
