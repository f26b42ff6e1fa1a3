#pragma once

#include "build/builder.hpp"

namespace judge::build {

/// What tools keep in /usr/share and need for a build.
std::vector<std::string> dataOfBuildTools();

/// Changes when a program is installed, so that a run that failed for want of one is made again.
std::string installedProgramsIdentity();

/// A job for a teacher's shell line, which may call any installed compiler or interpreter. It lacks the
/// command and the limits.
job::Job shellJob(Builder& builder, const std::vector<Language>& languages,
                  const std::vector<std::string>& readable);

void setShellLimits(job::Job& job, const sandbox::Limits& limits);

/// A command that `script` calls, that the shell says it did not find, and that the job's PATH does lack; or
/// nothing. A program can print the same words, so they alone decide nothing.
std::optional<std::string> missingCommand(const std::string& script, const job::Job& job,
                                          const job::Outcome& outcome);

}  // namespace judge::build
