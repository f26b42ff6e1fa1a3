#pragma once

#include "serve/course_snapshot.hpp"

namespace judge::serve {

/// A run on an input of the student's own. It is no attempt, and is not stored.
struct CustomRun {
  std::string problem;
  SourceFiles files;
  std::string input;
  bool isDone = false;
  std::string output;
  std::string errors;  ///< The compiler's, or the program's stderr.
  std::string ending;  ///< If it did not end well.
};

/// Not where a program is only a part or talks to a checker, nor where its output could show a file of the
/// teacher's that no test would.
bool takesOwnInput(const package::Problem& problem);

/// Builds and runs it under the problem's limits. It never throws.
CustomRun finishedRun(CustomRun run, const SubmittedFiles& program, CourseSnapshot& snapshot);

}  // namespace judge::serve
