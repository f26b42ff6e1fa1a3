#pragma once

#include "grading/test_kinds.hpp"
#include "job/runner.hpp"

namespace judge::grading {

/// A multi-pass checker leaves the next input in this file.
inline const std::string kNextPassFile = "nextpass.in";
/// What a testlib interactor writes to `tout`.
inline const std::string kInteractorOutput = "output";

/// The exit code with which a checker accepts.
int acceptingCode(package::CheckerProtocol protocol);

/// A run of a checker or an output visualizer. Its feedback folder is its working folder, and starts with
/// `feedback`. An interactive one has no `output`.
job::Job checkerJob(const build::Program& checker, const package::Checker& source,
                    const sandbox::Limits& limits, const TestData& data,
                    const std::optional<job::Blob>& output, const job::Blobs& feedback = {});

/// Makes each write to stdout reach the other side at once.
void turnOffBuffering(job::Job& job);

/// A checker that ends in any way that its protocol does not name gives a JE.
Judgement judgementOf(const job::Outcome& outcome, const build::Program& checker,
                      package::CheckerProtocol protocol, const sandbox::Limits& limits);

/// Keeps a failure of the checker out of the cache.
job::Runner::Keep unlessJudgeError(const build::Program& checker, package::CheckerProtocol protocol);

/// What testlib's quitp(points) earns on a test. `pointsOfAnswer` asks the checker about the test's own
/// answer. Throws JudgeError if the scale is not clear.
package::TestCredit creditOfPoints(const package::Problem& problem, const package::TestCase& test,
                                   double points,
                                   const std::function<std::optional<double>()>& pointsOfAnswer);

}  // namespace judge::grading
