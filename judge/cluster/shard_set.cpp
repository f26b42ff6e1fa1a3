#include "cluster/shard_set.hpp"

#include <set>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "cluster/shard_search.hpp"
#include "report/verdict_json.hpp"

namespace judge::cluster {

ShardSet::ShardSet(const std::vector<fs::path>& folders, ThreadPool& pool) {
  std::vector<FoundShard> shards = findShards(folders);
  Manifest& first = shards.front().manifest;
  if (!first.outline) throw OperatorError("{}: lacks the list of students", shards.front().file.string());
  outline_ = std::move(*first.outline);
  isPublic_ = first.plan.isPublic;
  for (FoundShard& shard : shards) {
    for (Manifest::Entry& entry : std::exchange(shard.manifest.entries, {})) {
      verdicts_.push_back({manifestFiles_.size(), std::move(entry)});
    }
    manifestFiles_.push_back(shard.file);
  }
  requireWholeClass(first.plan.verdicts);
  requireUnchangedFiles(pool);
}

fs::path ShardSet::fileOf(const StoredVerdict& stored) const {
  return shardVerdictFile(manifestFiles_[stored.shard].parent_path(), stored.entry.student,
                          stored.entry.problem);
}

/// A verdict that is not listed would become MISSING, with a zero.
void ShardSet::requireWholeClass(std::size_t expected) const {
  const std::size_t count = manifestFiles_.size();
  std::vector<std::size_t> listed(count);
  std::set<std::pair<std::string_view, std::string_view>> seen;
  for (const auto& [shard, entry] : verdicts_)
    listed[shard] += seen.emplace(entry.student, entry.problem).second;
  for (std::size_t shard = 0; shard < count; ++shard) {
    const std::size_t dealt = (expected + count - 1 - shard) / count;
    if (listed[shard] == dealt) continue;
    throw OperatorError("{}: shard {}/{} lists {} of its own, not {}; grade it again",
                        manifestFiles_[shard].string(), shard + 1, count, counted(listed[shard], "verdict"),
                        dealt);
  }
}

void ShardSet::requireUnchangedFiles(ThreadPool& pool) const {
  pool.forEach(verdicts_.size(), [&](std::size_t index) {
    const StoredVerdict& stored = verdicts_[index];
    const fs::path file = fileOf(stored);
    const bool exists = fs::exists(file);
    if (exists && sha256OfFile(file) == stored.entry.sha256) return;
    throw OperatorError("{}: {} since shard {}/{} wrote it; grade that shard again", file.string(),
                        exists ? "changed" : "gone", stored.shard + 1, manifestFiles_.size());
  });
}

Verdict ShardSet::verdict(std::size_t index) const {
  const StoredVerdict& stored = verdicts_[index];
  const fs::path file = fileOf(stored);
  Verdict verdict = report::verdictFromJson(readFile(file), file);
  if (verdict.student != stored.entry.student || verdict.problem != stored.entry.problem) {
    throw OperatorError("{}: holds the verdict of {}, {}", file.string(), verdict.student, verdict.problem);
  }
  return verdict;
}

}  // namespace judge::cluster
