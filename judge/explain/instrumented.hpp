#pragma once

#include <set>

#include "explain/diagnosis.hpp"

// Builds and runs that watch a program. None of them decides a verdict.

namespace judge::explain {

/// What a Budget counts for one quick run with sanitizers.
constexpr double kSanitizedRunSeconds = 0.02;

/// Whether it is C or C++ that the judge compiles itself.
bool canSanitize(const package::Problem& problem, const build::BuildRequest& request);

/// Local variables start with an odd value, so that a program that reads one too early behaves differently.
/// Throws JudgeError if it does not build.
build::Program sanitizedBuild(const grading::ProblemSetup& setup, build::BuildRequest request);

/// Under limits that leave room for the sanitizers. `real` is the verdict of the program's own build.
grading::TestRun sanitizedRun(const grading::ProblemSetup& setup, build::Program program,
                              const grading::TestData& data, Result real = Result::AC);

/// Adds the line that printed the byte at `offset` of the failed run's output, with the sentence `note`, if a
/// traced run prints the same. Without an offset, the line that it is at after 0.2 s of computing.
Finding withTracedLine(Finding finding, const Symptoms& symptoms, std::optional<std::size_t> offset,
                       const std::string& note);

/// The student's lines that have code and that the failed run does not reach. Empty if that is not known.
std::set<Place> linesNotReached(const Symptoms& symptoms);

}  // namespace judge::explain
