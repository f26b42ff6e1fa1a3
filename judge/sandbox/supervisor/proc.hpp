#pragma once

#include <cstdint>
#include <string>
#include <vector>

// Reading /proc.

namespace judge::sandbox {

constexpr std::size_t kMostProcBytes = 1 << 20;

/// Empty, with `errno` set, if the process has gone or hides. It stops once it has kMostProcBytes.
std::string readProc(const std::string& file);

/// What a folder such as /proc/self/fd holds. It stops once it has more than `most`.
std::vector<std::string> namesIn(const std::string& folder, std::size_t most);

std::vector<std::string> wordsOf(const std::string& text, std::size_t from = 0);

/// The number after `name` in a file such as /proc/self/status, or 0.
std::int64_t statusField(const std::string& status, const std::string& name, int base = 10);

/// A path that leads to what a descriptor of ours stands for.
std::string linkTo(int fd);

/// Empty if `link` is none.
std::string targetOf(const std::string& link);

}  // namespace judge::sandbox
