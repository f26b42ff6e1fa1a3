#pragma once

#include <cstdint>

namespace judge::sandbox {

/// Whether the working folder holds more than `maxBytes`, too many entries, or a part that hides from us.
bool scratchIsOverLimit(std::int64_t maxBytes);

/// Whether the disk under the working folder has less than this free.
bool scratchDiskHasUnder(std::uint64_t bytes);

}  // namespace judge::sandbox
