#pragma once

#include "grading/problem_setup.hpp"

namespace judge::authoring {

struct NewTest {
  std::string name;
  std::string input;
  std::string source = "the input";  ///< What messages call it.
  std::string group;                 ///< If empty, the last group whose validator accepts the input.
  bool sample = false;
  bool verbatim = false;  ///< Store these very bytes: a program made them.
};

struct AddedTest {
  /// An example submission on the new test.
  struct ExampleRun {
    std::string example;
    bool accepted = false;  ///< Whether it is meant to pass every test.
    TestResult result;
  };

  std::string name;  ///< Such as "secret/small/corner".
  fs::path input;
  job::Blob answer;
  bool tidied = false;
  std::vector<ExampleRun> trials;
  std::vector<std::string> warnings;
};

/// Tidies, validates, answers and stores a test. An input that is invalid, that a test has already, or that
/// an accepted solution fails, is an OperatorError, and so is a name in use. Then nothing is stored.
AddedTest addTest(grading::ExecutionContext& execution, const package::Problem& asRead, const NewTest& test,
                  const grading::GradingOptions& options = {});

}  // namespace judge::authoring
