#pragma once

#include <fmt/core.h>

#include <cerrno>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <system_error>
#include <vector>

#include "base/text.hpp"

// base/ is the plumbing that every other folder uses: errors, files, text and its encodings, YAML, CSV,
// archives and threads. It knows no problem and no student.

namespace judge::inline base {

/// The operator's mistake: exit code 2. The message names the file, the line and the cause.
class OperatorError : public std::runtime_error {
 public:
  template <class... Args>
  explicit OperatorError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// Our own failure, or a package's: a `JE` and exit code 3. Any other exception counts as one too.
class JudgeError : public std::runtime_error {
 public:
  template <class... Args>
  explicit JudgeError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// One OperatorError for all of `faults`, with a line for each.
inline void throwIfAny(const std::vector<std::string>& faults) {
  if (!faults.empty()) throw OperatorError("{}", joined(faults, "\n"));
}

/// The cause of the last failed system call, in words.
inline std::string lastError() {
  return std::generic_category().message(errno);
}

}  // namespace judge::inline base

/// A message shows a path as it is, where fmt/std.h would put quotes around it.
template <>
struct fmt::formatter<std::filesystem::path> {
  constexpr auto parse(format_parse_context& context) { return context.begin(); }
  auto format(const std::filesystem::path& path, format_context& context) const {
    auto out = context.out();
    for (const char c : path.native()) *out++ = c;
    return out;
  }
};
