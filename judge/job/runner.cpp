#include "job/runner.hpp"

#include <gnu/libc-version.h>

#include "base/hash.hpp"
#include "base/version.hpp"
#include "sandbox/isolation.hpp"
#include "sandbox/machine.hpp"

namespace judge::job {
namespace {

/// What can change an outcome apart from the job.
std::string conditionsOf(sandbox::Isolation isolation) {
  return FieldHasher()
      .add("judge", buildIdentity())
      .add("isolation", sandbox::nameOf(isolation))
      .add("landlock", isolation == sandbox::Isolation::Landlock ? sandbox::landlockAbi() : 0)
      .add("processor", sandbox::processorName())
      .add("libc", gnu_get_libc_version())
      .add("stack", sandbox::stackCeilingBytes())
      .add("processes", sandbox::taskCeiling())
      .add("addresses", sandbox::addressCeilingBytes().value_or(0))
      .finish();
}

}  // namespace

Runner::Runner(const RunnerOptions& options)
    : isolation_(options.isolation),
      fastBuild_(options.fastBuild),
      conditions_(conditionsOf(options.isolation) + (fastBuild_ ? "" : " plain")),
      cache_(options.cacheFolder, options.cacheBytes),
      executor_(options.isolation, options.hidden) {}

std::string Runner::cacheKey(const std::string& workKey) const {
  return sha256(conditions_ + workKey);
}

std::vector<Outcome> Runner::loadOrMake(const std::string& key,
                                        const std::function<std::vector<Outcome>()>& make,
                                        const Keep& keepLast) {
  {
    std::unique_lock lock(mutex_);
    workEnded_.wait(lock, [&] { return underWay_.insert(key).second; });
  }
  const auto release = [&](Runner*) {
    const std::lock_guard lock(mutex_);
    underWay_.erase(key);
    workEnded_.notify_all();
  };
  const std::unique_ptr<Runner, decltype(release)> claim(this, release);

  std::vector<Outcome> outcomes = cache_.load(key);
  if (!outcomes.empty()) return outcomes;
  outcomes = make();
  if (!mayBeKilledFromOutside(outcomes.front()) && (!keepLast || keepLast(outcomes.back()))) {
    cache_.store(key, outcomes);
  }
  return outcomes;
}

Outcome Runner::run(const Job& job, const Keep& keep) {
  return runBy(
      job, [&] { return executor_.run(job); }, keep);
}

Outcome Runner::runUncached(const Job& job) {
  return executor_.run(job);
}

Outcome Runner::runBy(const Job& job, const std::function<Outcome()>& make, const Keep& keep) {
  return std::move(loadOrMake(
                       cacheKey(keyOf(job)), [&] { return std::vector{make()}; }, keep)
                       .front());
}

Dialogue Runner::run(const Job& program, const Job& validator, int acceptingCode, const Keep& keep) {
  const auto make = [&] {
    Dialogue dialogue = executor_.run(program, validator, acceptingCode);
    Outcome order;  // The cache holds outcomes only, so one in the middle says who ended first.
    order.exitCode = dialogue.validatorFirst;
    return std::vector{std::move(dialogue.program), std::move(order), std::move(dialogue.validator)};
  };
  const std::vector<Outcome> outcomes = loadOrMake(cacheKey(keyOf(program) + keyOf(validator)), make, keep);
  return {outcomes.at(0), outcomes.at(2), outcomes.at(1).exitCode != 0};
}

bool Runner::isCached(const Job& job) const {
  return cache_.contains(cacheKey(keyOf(job)));
}

std::string Runner::recall(const std::string& name) const {
  const std::vector<Outcome> found = cache_.load(cacheKey("note " + name));
  return found.empty() ? "" : found.front().output.text();
}

void Runner::remember(const std::string& name, const std::string& text) {
  cache_.store(cacheKey("note " + name), {Outcome{{}, Blob(text)}});
}

}  // namespace judge::job
