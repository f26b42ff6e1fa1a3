#pragma once

#include "explain/fresh_inputs.hpp"
#include "grading/submission.hpp"

namespace judge::explain {

struct ExplainOptions {
  bool enabled = false;
  std::string language = "en";  ///< One of messageLanguages().
};

/// Passes each warning about `problem` on once, and only its first line: the others may quote the package's
/// sources. Thread-safe.
Warn warningsAbout(const package::Problem& problem, Warn warn);

/// Explains the verdicts of one problem. Thread-safe.
class Explainer {
 public:
  /// Runs nothing. `grader` outlives this, and is prepared before explain().
  Explainer(grading::Grader& grader, ExplainOptions options, Warn warn);

  /// Sets the explanation of a failed program or the test gap of an accepted one, and nothing else. A failure
  /// of its own is a warning. `source` is the submission's path.
  void explain(grading::Graded& graded, const std::string& source);

 private:
  const FreshInputs& inputs();
  Explanation explainFailure(const grading::Graded& graded);
  std::optional<TestGap> findGap(const grading::Graded& graded, const std::string& source);

  grading::Grader& grader_;
  ExplainOptions options_;
  Warn warn_;
  Memo<std::shared_ptr<const FreshInputs>> inputs_;
};

}  // namespace judge::explain
