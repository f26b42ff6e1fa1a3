#pragma once

#include "grading/grader.hpp"
#include "model/submission.hpp"

namespace judge::grading {

/// A program's verdict, which names no student yet, and what it came from.
struct Graded {
  Verdict verdict;
  build::BuildRequest request;  ///< Has no language if the submission could not be built at all.
  build::Program program;
};

/// Builds, runs and scores. It never throws: a failure of ours is a JE.
Graded gradeSubmission(Grader& grader, const SubmittedFiles& submitted);

/// Why the files are not one program that the problem accepts, or nothing. It runs nothing.
std::string refusalOf(const Grader& grader, const SubmittedFiles& submitted);

/// What gradeSubmission() would build as a whole program; it has no language if that is nothing.
build::BuildRequest buildRequestOf(const Grader& grader, const SubmittedFiles& submitted);

}  // namespace judge::grading
