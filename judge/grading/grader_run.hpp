#pragma once

#include "grading/grader_results.hpp"
#include "grading/problem_setup.hpp"

namespace judge::grading {

/// One run of a course's own grader.
struct GraderRun {
  job::Outcome outcome;
  sandbox::Limits limits;
  std::optional<GraderResults> results;  ///< None if a limit stopped it.
  std::string log;                       ///< The end of what it printed, apart from its results.
};

/// Runs the problem's grader on a program that was built. One that crashes, or reports nothing that can be
/// read, throws JudgeError. Only the first line of its message is free of what the grader printed.
GraderRun runGrader(const ProblemSetup& setup, const build::Program& program, const std::string& author);

}  // namespace judge::grading
