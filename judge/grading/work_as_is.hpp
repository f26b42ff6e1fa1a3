#pragma once

#include "model/submission.hpp"
#include "package/problem.hpp"

// Work that the judge does not build, and that the teacher's own commands find by its files' names.

namespace judge::grading {

/// The parts of the tests' lines, or of the grader's files, that may name the student's files and folders.
std::string whatTestsSayOfWork(const package::Problem& problem);

/// Gives files the names that the tests look for, where it is plain which are meant. Returns false if the
/// problem asks for files by name, and the work has none of them.
bool nameAsTestsExpect(const package::Problem& problem, SubmittedFiles& work);

}  // namespace judge::grading
