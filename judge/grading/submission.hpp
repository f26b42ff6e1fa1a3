#pragma once

#include "grading/grader.hpp"
#include "intake/submission.hpp"

namespace judge::grading {

/// A student's verdict, and what it came from.
struct Graded {
  Verdict verdict;
  build::BuildRequest request;  ///< Has no language if the submission could not be built at all.
  build::Program program;
};

/// Reads, builds, runs and scores. It never throws: a failure of ours is a JE.
Graded gradeSubmission(Grader& grader, const Submission& submission);

/// The JE of work that cannot be graded.
Verdict ungradedVerdict(const Grader& grader, const std::string& student, std::string_view cause);

/// What gradeSubmission() would build as a whole program; it has no language if that is nothing.
build::BuildRequest buildRequestOf(const Grader& grader, const Submission& submission);

}  // namespace judge::grading
