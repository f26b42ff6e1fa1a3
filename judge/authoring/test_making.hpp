#pragma once

#include "grading/grader.hpp"
#include "package/generators.hpp"

// The steps that make one test. None needs Grader::prepare(). A program that does not compile is an
// OperatorError. `cpuSeconds` limits each run.

namespace judge::authoring {

constexpr double kAuthoringSeconds = 30;

/// Why an input validator refuses the input, in the validator's words; nothing if all accept it.
std::optional<std::string> refusalOf(grading::Grader& grader, const grading::TestData& data,
                                     double cpuSeconds = kAuthoringSeconds);

struct Answer {
  job::Blob text;
  std::string fault;  ///< If the solution did not end well: its name, and how it ended.
  sandbox::Usage usage;
  job::Blobs files;  ///< Those that it wrote in its working folder.
};

/// The fault of a solution whose answer is in `file`, and not in what it prints.
std::string writesItsAnswer(const package::PackageProgram& solution, const std::string& file);

/// Runs an example submission with generous limits. An interactive or multi-pass test's answer is empty.
Answer answerOf(grading::Grader& grader, const package::PackageProgram& solution,
                const grading::TestData& data, double cpuSeconds = kAuthoringSeconds);

struct Generated {
  job::Blobs files;  ///< By extension. Has ".in" unless there is a fault.
  std::string fault;
  sandbox::Usage usage;  ///< Of the last run.
};

Generated runGenerator(grading::Grader& grader, const package::GeneratorCall& call, std::uint32_t seed,
                       double cpuSeconds = kAuthoringSeconds);

/// Runs `step` on each index in parallel, and returns the messages that are not empty, in order. Past the
/// first few, one more line counts the rest.
std::vector<std::string> faultsOfEach(ThreadPool& pool, std::size_t count,
                                      const std::function<std::string(std::size_t)>& step);

/// Whether a program's output can be had, and checked, apart from a dialogue with the checker.
inline bool hasPlainOutput(const package::Problem& problem) {
  return !problem.interactive && problem.limits.passes == 1;
}

}  // namespace judge::authoring
