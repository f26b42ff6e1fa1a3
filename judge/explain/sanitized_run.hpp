#pragma once

#include "explain/diagnosis.hpp"

namespace judge::explain {

/// `files` in the place of the program's own, with more flags.
build::Program rebuilt(const Evidence& evidence, const SourceFiles& files, std::vector<std::string> flags);

/// Builds `files` with sanitizers and runs them on the failed input. Local variables start with an odd value,
/// so that a program that reads one too early behaves differently. Throws JudgeError if they do not build.
job::Outcome sanitizedRun(const Evidence& evidence, const SourceFiles& files);

/// Whether a sanitizer's report shows that odd value.
bool showsOddValue(const job::Outcome& sanitized);

/// A variable that the compiler warns of, if giving it an initial value changes the `sanitized` outcome.
std::optional<Finding> unsetVariableIn(const Evidence& evidence, const job::Outcome& sanitized);

}  // namespace judge::explain
