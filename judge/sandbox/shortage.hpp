#pragma once

#include <optional>
#include <string>

namespace judge::sandbox {

/// What this machine lacks that our limits promise a program, found by trying: memory, threads or disk.
std::optional<std::string> machineShortage();

}  // namespace judge::sandbox
