#pragma once

#include <atomic>
#include <mutex>
#include <optional>

#include "job/job.hpp"

namespace judge::job {

constexpr std::int64_t kDefaultCacheBytes = 5 * kGiB;

/// Outcomes by key. Each entry and each large blob is one checksummed file, written and then renamed, with no
/// index and no lock: any number of judges may share the folder, and any of them may be killed. A damaged or
/// missing file is a miss, and a failed write loses only the entry.
class Cache {
 public:
  struct Size {
    std::int64_t files = 0;
    std::int64_t bytes = 0;
  };

  /// With no folder, it lies in the temporary one and ends with this object.
  Cache(const fs::path& folder, std::int64_t maxBytes);
  ~Cache();

  bool contains(const std::string& key) const;
  /// Empty on a miss.
  std::vector<Outcome> load(const std::string& key) const;
  void store(const std::string& key, const std::vector<Outcome>& outcomes);

  Size size() const;
  /// Removes the files that were used longest ago until `maxBytes` hold the rest. Touches nothing but ours.
  void trim(std::int64_t maxBytes);

 private:
  struct StoredBlob;
  struct StoredOutcome;

  fs::path folder() const;
  fs::path pathOf(const std::string& hash) const;
  StoredBlob storeBlob(const std::string& name, const Blob& blob);
  Blob loadBlob(const StoredBlob& stored) const;

  fs::path folder_;
  std::int64_t maxBytes_;
  std::string writer_;  ///< Tells this judge's entries from earlier ones.
  std::atomic<std::int64_t> bytesSinceTrim_ = 0;
  std::mutex trimming_;
};

}  // namespace judge::job
