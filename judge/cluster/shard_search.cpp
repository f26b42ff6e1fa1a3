#include "cluster/shard_search.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace judge::cluster {
namespace {

constexpr std::size_t kMostShardFaults = 20;

std::vector<fs::path> manifestsIn(const fs::path& folder) {
  std::vector<fs::path> files = listFolder(folder);
  std::erase_if(files, [](const fs::path& file) { return !shardOfManifest(file); });
  return files;
}

std::vector<fs::path> manifestsInOrUnder(const fs::path& folder) {
  std::vector<fs::path> files = manifestsIn(folder);
  if (!files.empty()) return files;
  for (const fs::path& entry : listFolder(folder)) {
    if (!fs::is_directory(entry)) continue;
    for (const fs::path& file : manifestsIn(entry)) files.push_back(file);
  }
  if (files.empty()) {
    throw OperatorError("{}: holds no shard; `judge grade --shard I/N` writes one", folder.string());
  }
  return files;
}

/// The odd ones out are then the ones to grade again.
const FoundShard& mostTypical(const std::vector<FoundShard>& shards) {
  std::map<std::pair<int, Fingerprint>, int> votes;
  const auto votesFor = [&](const FoundShard& each) -> int& {
    return votes[{each.manifest.shard.count, each.manifest.plan.fingerprint}];
  };
  for (const FoundShard& each : shards) ++votesFor(each);
  return *std::max_element(shards.begin(), shards.end(),
                           [&](const auto& a, const auto& b) { return votesFor(a) < votesFor(b); });
}

std::vector<std::string> faultsOf(const std::vector<FoundShard>& shards) {
  const FoundShard& typical = mostTypical(shards);
  const int count = typical.manifest.shard.count;
  std::vector<std::string> faults;
  std::map<int, fs::path> seen;
  for (const auto& [file, manifest] : shards) {
    const std::string name = fmt::format("{}: shard {}", file.string(), manifest.shard.text());
    if (manifest.shard.count != count) {
      faults.push_back(fmt::format("{} is of another split than {}", name, typical.file.string()));
    } else if (const auto [first, isNew] = seen.emplace(manifest.shard.index, file); !isNew) {
      faults.push_back(fmt::format("{} is repeated; it is also {}", name, first->second.string()));
    } else if (!manifest.finished) {
      faults.push_back(name + " is unfinished");
    } else if (manifest.plan.fingerprint != typical.manifest.plan.fingerprint) {
      faults.push_back(
          fmt::format("{} differs from {} in {}", name, typical.file.string(),
                      differenceOf(manifest.plan.fingerprint, typical.manifest.plan.fingerprint)));
      if (manifest.plan.timeLimits != typical.manifest.plan.timeLimits) {
        faults.back() += "; a derived time limit depends on the machine, so state one";
      }
    }
  }
  for (int index = 1; index <= count; ++index) {
    if (!seen.contains(index)) faults.push_back(fmt::format("shard {}/{} is missing", index, count));
  }
  return faults;
}

}  // namespace

std::vector<FoundShard> findShards(const std::vector<fs::path>& folders) {
  std::vector<FoundShard> shards;
  for (const fs::path& folder : folders) {
    for (const fs::path& file : manifestsInOrUnder(folder)) shards.push_back({file, readManifest(file)});
  }
  std::stable_sort(shards.begin(), shards.end(), [](const auto& a, const auto& b) {
    return a.manifest.shard.index < b.manifest.shard.index;
  });
  std::vector<std::string> faults = faultsOf(shards);
  if (const std::size_t all = faults.size(); all > kMostShardFaults) {
    faults.resize(kMostShardFaults);
    faults.push_back(fmt::format("and {} more", all - kMostShardFaults));
  }
  if (!faults.empty()) throw OperatorError("cannot merge:\n  {}", joined(faults, "\n  "));
  return shards;
}

}  // namespace judge::cluster
