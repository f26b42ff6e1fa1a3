#pragma once

#include <chrono>

#include "base/units.hpp"
#include "git/address.hpp"
#include "git/repository.hpp"

namespace judge::git {

/// For all that is kept of one repository.
struct FetchLimits {
  std::int64_t bytes = 256 * kMiB;
  std::int64_t objects = 500'000;
  std::chrono::seconds silence{60};
  std::chrono::seconds time{900};
};

struct Fetched {
  enum class State { Found, Empty, Missing, Silent, Failed };

  State state = State::Failed;
  std::string tip;    ///< The newest commit of the default branch, if it was found.
  std::string cause;  ///< Why it failed or was silent.
};

/// Adds the default branch to our repository `kept`, which it makes if need be, and from which nothing is
/// ever taken away. A failure leaves that as it was.
Fetched fetch(const Address& address, const fs::path& kept, const FetchLimits& limits = {});

}  // namespace judge::git
