#pragma once

#include <optional>
#include <string>

#include "sandbox/limits.hpp"

namespace judge::sandbox {

/// Strongest first.
inline constexpr Isolation kIsolations[] = {Isolation::Namespaces, Isolation::Landlock, Isolation::None};

std::string nameOf(Isolation isolation);

/// Why this machine cannot give an isolation, or nothing if it can. It sets up a whole sandbox and runs a
/// program there, because some systems allow the first step and refuse a later one.
std::optional<std::string> isolationFault(Isolation isolation);

/// What programs can learn or cannot do here although the isolation works, or nothing. Found by trying.
std::optional<std::string> isolationGap(Isolation isolation);

/// How to get an isolation that is missing.
std::string isolationRemedy(Isolation isolation);

/// The one that the operator asked for, else the strongest that works, but never None. Throws OperatorError.
Isolation chooseIsolation(std::optional<Isolation> asked);

}  // namespace judge::sandbox
