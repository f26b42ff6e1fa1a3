#pragma once

#include "serve/edition.hpp"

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

/// Builds and runs it under the problem's limits. It never throws.
CustomRun ranTrial(CustomRun trial, Edition& edition);

}  // namespace judge::serve
