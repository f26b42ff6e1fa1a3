#pragma once

#include "grading/grader_results.hpp"
#include "grading/problem_setup.hpp"

namespace judge::grading {

/// A test with its content, which need not be in any file.
struct TestData {
  package::TestCase test;  ///< The name and the arguments.
  job::Blob input;
  job::Blob answer;
  job::Blobs files;          ///< For the program's working folder.
  job::Blobs expectedFiles;  ///< What the program must leave there.
};

/// Reads and hashes a test's files. An answer that does not exist yet is empty.
TestData readTestData(const package::TestCase& test);

/// A problem that is ready to grade, and never changes again.
class PreparedProblem : public ProblemSetup {
 public:
  /// Reads or lists the tests, builds the checkers and settles the time limit. problem() gains its unit
  /// tests. A broken problem is an OperatorError.
  PreparedProblem(ExecutionContext& execution, const package::Problem& problem,
                  const GradingOptions& options = {});

  const std::vector<TestData>& tests() const { return tests_; }
  bool skipsTests() const { return skipsTests_; }
  /// What the course's own grader reports for the reference solution, if the problem has both.
  const std::optional<GraderResults>& referenceResults() const { return referenceResults_; }

 private:
  std::vector<TestData> tests_;
  bool skipsTests_;
  std::optional<GraderResults> referenceResults_;
};

}  // namespace judge::grading
