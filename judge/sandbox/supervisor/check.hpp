#pragma once

#include <cerrno>
#include <string>
#include <system_error>

namespace judge::sandbox {

/// Passes on a system call's result, or throws with what was being done.
inline int check(long result, const std::string& doing) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), "cannot " + doing);
  return static_cast<int>(result);
}

}  // namespace judge::sandbox
