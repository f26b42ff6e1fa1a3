#pragma once

#include "grading/execution_context.hpp"
#include "package/problem.hpp"

namespace judge::authoring {

struct Generation {
  std::size_t tests = 0;
  std::vector<std::string> changed;   ///< Files that were missing or different, relative to the problem.
  std::vector<std::string> removed;   ///< Files whose rule is gone, likewise.
  std::vector<std::string> unlisted;  ///< Tests that generators.yaml does not make. They stay.
  std::vector<std::string> warnings;

  bool isUpToDate() const { return changed.empty() && removed.empty(); }
};

/// Makes the tests of generators.yaml, validates every input and answers it. It stores the files that differ,
/// unless `compareOnly`. After any fault, an OperatorError, it has stored nothing. Read the problem under
/// package::lockProblems().
Generation generateTests(grading::ExecutionContext& execution, const package::Problem& unfinished,
                         bool compareOnly);

}  // namespace judge::authoring
