#pragma once

#include <condition_variable>
#include <list>
#include <mutex>
#include <set>

#include "job/warm_worker.hpp"

namespace judge::job {

/// Keeps warm workers, and gives each job the one that has most of it loaded. Thread-safe.
class WarmPool {
 public:
  WarmPool(sandbox::Isolation isolation, std::vector<fs::path> hidden)
      : isolation_(isolation), hidden_(std::move(hidden)) {}

  /// Nothing if the job must be made in a fresh process. Then so are the program's other jobs, which would
  /// mostly be run twice.
  std::optional<Outcome> run(const WarmJob& warm);
  /// Starts the job's host ahead of its need.
  void prepare(const WarmJob& warm);

 private:
  using Use = std::function<bool(WarmWorker&)>;

  /// `use` gets a worker whose host is ready, and says whether to go on with the program.
  void withWorker(const WarmJob& warm, const Use& use);
  std::unique_ptr<WarmWorker> takeIdle(const WarmJob& warm);

  sandbox::Isolation isolation_;
  std::vector<fs::path> hidden_;
  std::mutex mutex_;
  std::condition_variable freed_;
  std::list<std::unique_ptr<WarmWorker>> idle_;  ///< The one that has waited longest is first.
  std::multiset<std::string> busy_;              ///< By program.
  std::size_t mostBusy_ = 0;
  std::list<std::string> displaced_;  ///< The last programs that gave way to another.
  std::set<std::string> givenUp_;     ///< Hosts and programs.
};

}  // namespace judge::job
