#pragma once

#include "grading/prepared_problem.hpp"
#include "package/generators.hpp"

// The steps that make one test, for preparing a problem, for authoring/ and for explain/. A program that does
// not compile is an OperatorError. `cpuSeconds` limits each run.

namespace judge::grading {

constexpr double kAuthoringSeconds = 30;

/// Why an input validator refuses the input, in the validator's words; nothing if all accept it.
std::optional<std::string> validateInput(const ProblemSetup& setup, const TestData& data,
                                         double cpuSeconds = kAuthoringSeconds);

struct Answer {
  job::Blob text;
  std::string fault;  ///< If the solution did not end well: its name, and how it ended.
  sandbox::Usage usage;
  job::Blobs files;  ///< Those that it wrote in its working folder.
};

/// Runs an example submission with generous limits. An interactive or multi-pass test's answer is empty.
Answer makeAnswer(const ProblemSetup& setup, const package::PackageProgram& solution, const TestData& data,
                  double cpuSeconds = kAuthoringSeconds);

struct Generated {
  job::Blobs files;  ///< By extension. Has ".in" unless there is a fault.
  std::string fault;
  sandbox::Usage usage;  ///< Of the last run.
};

Generated runGenerator(const ProblemSetup& setup, const package::GeneratorCall& call, std::uint32_t seed,
                       double cpuSeconds = kAuthoringSeconds);

/// Typed or pasted text as a test's input: LF after each line, no spaces at the end of a line, and no blank
/// lines at the start or the end.
std::string tidyInput(std::string text);

/// Makes the input and the answer that a package left to its generator and its reference solution, and writes
/// them where the test expects them. A program that fails is an OperatorError.
void makeMissingFiles(const ProblemSetup& setup, const package::TestCase& test);

}  // namespace judge::grading
