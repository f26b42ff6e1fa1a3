#pragma once

#include <string>

namespace judge::inline base {

/// The release, such as "0.1.0".
const char* version();

/// Differs between any two builds, so that nothing is reused across a change to the judge.
const std::string& buildIdentity();

}  // namespace judge::inline base
