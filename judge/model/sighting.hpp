#pragma once

#include <cstdint>
#include <string>

namespace judge::inline model {

/// What one pull saw of a repository, between two moments of our own clock in seconds since 1970.
struct Sighting {
  std::int64_t began = 0;
  std::int64_t ended = 0;
  std::string tip;  ///< Empty if the repository was empty or missing.
};

}  // namespace judge::inline model
