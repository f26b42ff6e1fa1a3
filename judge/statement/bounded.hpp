#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace judge::statement {

/// What `work` returns in a copy of this process, or nothing if it throws or takes more CPU time or new
/// memory than this. The copy has no other thread, so `work` must take no lock.
std::optional<std::string> runBounded(int seconds, std::int64_t bytes,
                                      const std::function<std::string()>& work);

}  // namespace judge::statement
