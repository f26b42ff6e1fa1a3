#pragma once

#include "grading/compare.hpp"
#include "grading/prepared_problem.hpp"
#include "package/scoring.hpp"

namespace judge::grading {

/// A multi-pass checker leaves the next input in this file.
inline const std::string kNextPassFile = "nextpass.in";
/// What a testlib interactor writes to `tout`.
inline const std::string kInteractorOutput = "output";

/// What was made of a run: by the comparison, by a checker, or by how it ended.
struct Judgement {
  Result verdict = Result::JE;  ///< From a checker: AC, WA or JE.
  std::string message;
  package::TestCredit credit;              ///< A checker's score. The runner sets its state.
  job::Blobs feedback;                     ///< The checker's files, such as judgemessage.txt.
  bool cached = true;                      ///< Whether it took no new run.
  std::optional<Difference> difference;    ///< If the comparison found one.
  std::optional<std::string> teamMessage;  ///< For the student, where `message` is for the teacher alone.
};

/// Judges an output by the comparison or the checkers. An interactor is not asked.
Judgement checkOutput(const ProblemSetup& setup, const TestData& data, const job::Blob& output,
                      const job::Blobs& feedback = {});

/// Lets a submission's job talk with the interactor, which runs under `limits`. The judgement is the
/// interactor's alone.
std::pair<job::Dialogue, Judgement> interact(const ProblemSetup& setup, const package::InteractiveTest& test,
                                             job::Job job, const TestData& data,
                                             const sandbox::Limits& limits, const job::Blobs& feedback = {});

/// A run of a checker or an output visualizer. Its feedback folder is its working folder, and starts with
/// `feedback`. An interactive one has no `output`.
job::Job checkerJob(const build::Program& checker, const package::Checker& source,
                    const sandbox::Limits& limits, const TestData& data,
                    const std::optional<job::Blob>& output, const job::Blobs& feedback = {});

/// What testlib's quitp(points) earns on a test. Throws JudgeError if the scale is not clear.
package::TestCredit creditOfPoints(const ProblemSetup& setup, const TestData& data, double points);

}  // namespace judge::grading
