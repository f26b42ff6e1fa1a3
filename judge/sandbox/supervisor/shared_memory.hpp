#pragma once

#include <functional>
#include <map>

#include "sandbox/supervisor/call.hpp"

namespace judge::sandbox {

/// Counts a run's shared memory, once. A process's resident size will not do: the pages stay when they are
/// unmapped, or when the child that touched them has ended.
class SharedMemory {
 public:
  explicit SharedMemory(const Setup& setup) : setup_(setup) {}

  /// For mmap with MAP_SHARED.
  Answer map(const Call& call);
  /// For memfd_create. We keep the file until the run ends, to see its size.
  Answer makeFile(const Call& call);

  /// What is held now. `processes` are the run's folders in /proc.
  std::int64_t heldKib(const std::vector<std::string>& processes) const;
  /// Of the anonymous mappings, however short their lives.
  std::int64_t largestKib() const { return largestKib_; }

 private:
  std::int64_t mappingsKib(const std::vector<std::string>& processes) const;

  const Setup& setup_;
  std::map<std::int64_t, std::int64_t, std::greater<>> mappingsByKib_;  ///< How many were made of each size.
  std::int64_t largestKib_ = 0;
  std::vector<UniqueFd> files_;
};

}  // namespace judge::sandbox
