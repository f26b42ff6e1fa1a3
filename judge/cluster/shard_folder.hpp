#pragma once

#include <mutex>

#include "cluster/manifest.hpp"

namespace judge::cluster {

/// Writes the verdicts of one shard. Several shards of a class can share a folder.
class ShardWriter {
 public:
  /// Marks the shard as unfinished. A folder that cannot be written is an OperatorError.
  ShardWriter(fs::path folder, Shard shard, ShardSettings plan, const ClassOutline& outline);

  /// Adopts the verdicts that a killed attempt left, and takes their work out of `part`. The folder must have
  /// seen no other plan. From here on, progressOf() tells how far the shard is.
  void resume(std::vector<Work>& part);

  /// From any thread.
  void add(const Verdict& verdict);

  /// Marks the shard as finished. Returns a line for each JE.
  std::vector<std::string> finish();

 private:
  void record(const Verdict& verdict, std::string_view json);

  fs::path folder_;
  Manifest manifest_;
  std::vector<std::string> judgeErrors_;
  bool reportsProgress_ = false;
  std::mutex mutex_;
};

/// The verdict for `work` in a shard's folder, finished or not; none if it has no whole one.
std::optional<Verdict> savedVerdict(const fs::path& folder, const Work& work);

/// How many verdicts the shard that resumed in `folder` has.
std::size_t progressOf(const fs::path& folder);

bool isFinished(const fs::path& folder, Shard shard);

}  // namespace judge::cluster
