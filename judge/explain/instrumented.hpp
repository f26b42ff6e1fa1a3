#pragma once

#include <set>

#include "grading/prepared_problem.hpp"
#include "grading/test_runner.hpp"

// Builds and runs that watch a program. None of them decides a verdict.

namespace judge::explain {

/// What a Budget counts for one quick run with sanitizers.
constexpr double kSanitizedRunSeconds = 0.02;

/// Whether it is C or C++ that the judge compiles itself.
bool canSanitize(const package::Problem& problem, const build::BuildRequest& request);

build::Program buildWithFlags(const grading::ProblemSetup& grader, build::BuildRequest request,
                              std::vector<std::string> flags);

/// Local variables start with an odd value, so that a program that reads one too early behaves differently.
/// Throws JudgeError if it does not build.
build::Program sanitizedBuild(const grading::ProblemSetup& grader, build::BuildRequest request);

/// Under limits that leave room for the sanitizers. `real` is the verdict of the program's own build.
grading::TestRun sanitizedRun(const grading::ProblemSetup& grader, build::Program program,
                              const grading::TestData& data, Result real = Result::AC);

/// Where a run was stopped.
struct Trace {
  job::Blob output;
  std::vector<Place> stack;  ///< Innermost first.
};

/// Stops a run as soon as it has printed the byte at `offset`, in C, C++, Python or Java. Without an offset
/// it stops it after 0.2 s of computing, but not in Java. Throws JudgeError if the tracing build fails.
Trace traceOf(const grading::ProblemSetup& grader, const build::BuildRequest& request, build::Program program,
              const grading::TestData& data, std::optional<std::size_t> offset);

/// The lines that have code and that the run does not reach. Empty if that is not known.
std::set<Place> linesNotReached(const grading::ProblemSetup& grader, const build::BuildRequest& request,
                                const build::Program& program, const grading::TestData& data);

}  // namespace judge::explain
