#pragma once

#include "explain/finding.hpp"
#include "explain/search.hpp"

namespace judge::explain {

/// A program, and a run of it that failed.
struct Symptoms {
  const grading::PreparedProblem& prepared;
  const grading::Graded& graded;
  const OwnSources& sources;
  const FailedRun& failure;
  const Warn& warn;

  const package::Problem& problem() const { return prepared.problem(); }
  bool printsItsAnswer() const { return explain::printsItsAnswer(problem(), failure.data); }
};

/// Why a program did not build: the line of the first error, or the name that the linker lacks.
Finding buildFailureOf(const grading::Graded& graded);

/// The likeliest cause of the failure, of those below.
std::optional<Finding> diagnose(const Symptoms& symptoms);

/// For a wrong answer: no output, a prompt, debug lines, spacing, letter case, decimals, or numbers that are
/// off by one. With the line that printed it.
std::optional<Finding> nearMissIn(const Symptoms& symptoms);

/// For any other wrong answer: the first wrong word, with the line that printed it.
std::optional<Finding> wrongWordIn(const Symptoms& symptoms);

/// Adds the line that printed the first wrong byte, in a program that prints something else in each build.
Finding withLineOfFirstDifference(const Finding& finding, const Symptoms& symptoms);

/// Reads what a sanitizer, a failed `assert`, Python or Java wrote to stderr as the program died. Nothing if
/// that names no line of the student's.
std::optional<Finding> crashIn(const std::string& errors, const OwnSources& sources);

/// For C and C++: what sanitizers and the compiler's warnings show.
std::optional<Finding> undefinedBehaviourIn(const Symptoms& symptoms);

/// The same for a program that passes every test.
std::optional<Finding> luckIn(const grading::PreparedProblem& prepared, const grading::Graded& graded,
                              const Warn& warn);

}  // namespace judge::explain
