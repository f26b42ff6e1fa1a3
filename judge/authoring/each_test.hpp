#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/thread_pool.hpp"

namespace judge::authoring {

/// Runs `step` on each index in parallel, and returns the messages that are not empty, in order. Past the
/// first few, one more line counts the rest.
std::vector<std::string> faultsOfEach(ThreadPool& pool, std::size_t count,
                                      const std::function<std::string(std::size_t)>& step);

}  // namespace judge::authoring
