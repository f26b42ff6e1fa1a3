#pragma once

#include "authoring/verify.hpp"
#include "report/console.hpp"

namespace judge::cli {

/// The example submissions, which test catches which of them, and the margin in time.
std::string verificationText(const package::Problem& problem, const authoring::Verification& verification,
                             const report::Palette& palette);

}  // namespace judge::cli
