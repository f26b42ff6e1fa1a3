#pragma once

#include <set>

#include "job/cache.hpp"
#include "job/executor.hpp"

// This folder turns a Job (a command, files and limits) into an Outcome, which holds no verdict. Whatever
// compiles, generates, runs or checks calls a Runner. The Runner looks in the Cache, and otherwise has the
// Executor run the job on a Worker, which owns a sandbox.

namespace judge::job {

struct RunnerOptions {
  sandbox::Isolation isolation = sandbox::Isolation::Namespaces;
  fs::path cacheFolder;  ///< Empty for a temporary one.
  std::int64_t cacheBytes = kDefaultCacheBytes;
  std::vector<fs::path> hidden;  ///< Kept from programs even if they lie inside the toolchain's folders.
  bool fastBuild = true;         ///< Runners that differ in it share nothing in the cache.
};

/// The one way to run a program: look in the cache, else run it in the sandbox. Blocking and thread-safe;
/// equal jobs asked for at once run once. A failure of ours throws, and is never cached.
class Runner {
 public:
  using Keep = std::function<bool(const Outcome&)>;

  explicit Runner(const RunnerOptions& options);

  sandbox::Isolation isolation() const { return isolation_; }
  bool allowsFastBuild() const { return fastBuild_; }

  /// Caches the outcome unless `keep` refuses it, as it must for one that will be a JE.
  Outcome run(const Job& job, const Keep& keep = {});
  /// `keep` sees the validator's outcome.
  Dialogue run(const Job& program, const Job& validator, int acceptingCode, const Keep& keep);
  Outcome runUncached(const Job& job);
  /// As the Executor's, and with no cache.
  std::optional<Outcome> runWarm(const Job& job) { return executor_.runWarm(job); }
  void warmUp(const Job& job) { executor_.warmUp(job); }

  /// Like run, but `make` gives the outcome on a miss: a faster way to the same result.
  Outcome runBy(const Job& job, const std::function<Outcome()>& make, const Keep& keep = {});
  bool isCached(const Job& job) const;

  /// A small text kept in the cache under a name, or nothing. It may vanish like any entry.
  std::string recall(const std::string& name) const;
  void remember(const std::string& name, const std::string& text);

 private:
  std::string cacheKey(const std::string& workKey) const;
  std::vector<Outcome> loadOrMake(const std::string& key, const std::function<std::vector<Outcome>()>& make,
                                  const Keep& keepLast);

  sandbox::Isolation isolation_;
  bool fastBuild_;
  std::string conditions_;
  Cache cache_;
  Executor executor_;
  std::mutex mutex_;
  std::condition_variable workEnded_;
  std::set<std::string> underWay_;
};

}  // namespace judge::job
