#pragma once

#include <functional>
#include <future>
#include <map>
#include <mutex>
#include <string>

#include "base/temp_folder.hpp"

namespace judge::inline base {

/// Makes each value once, however many threads ask for it. A failure reaches those who wait for it, and
/// is then forgotten. A value may keep files in the temporary folder, so it is made again if that was lost.
template <class Value>
class Memo {
 public:
  const Value& get(const std::string& key, const std::function<Value()>& make) {
    const std::uint64_t generation = temporaryFolderGeneration();
    std::unique_lock lock(mutex_);
    const auto [entry, isNew] = values_.try_emplace({generation, key});
    if (isNew) entry->second = std::async(std::launch::deferred, make);
    const std::shared_future<Value> value = entry->second;
    lock.unlock();
    try {
      return value.get();
    } catch (...) {
      lock.lock();
      if (isNew) values_.erase(entry);
      throw;
    }
  }

 private:
  std::mutex mutex_;
  std::map<std::pair<std::uint64_t, std::string>, std::shared_future<Value>> values_;
};

}  // namespace judge::inline base
