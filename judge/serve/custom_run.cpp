#include "serve/custom_run.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "build/failure.hpp"

namespace judge::serve {
namespace {

constexpr std::size_t kKeptBytes = 16 * kKiB;

void buildAndRun(CustomRun& run, const SubmittedFiles& files, CourseSnapshot& snapshot) {
  grading::Grader& grader = snapshot.pipeline().grader(run.problem);
  const build::Program program = grader.build(grading::buildRequestOf(grader, files));
  if (!program.compile.ok) {
    run.ending = "compile error";
    run.errors = program.compile.message;
    return;
  }
  const job::Job job =
      grader.submissionJob(program, {.input = job::Blob(withLineFeeds(run.input))}, grader.limits());
  const job::Outcome outcome = grader.bench().runner.runUncached(job);
  run.output = shortened(outcome.output.text(kKeptBytes + 1), kKeptBytes);
  run.errors = shortened(outcome.errorOutput, kKeptBytes);
  if (!outcome.succeeded()) run.ending = build::endingInWords(outcome, job.limits);
}

}  // namespace

bool takesOwnInput(const package::Problem& problem) {
  const bool hidesFiles =
      fs::exists(problem.root / "include") && std::ranges::all_of(problem.tests, &package::TestCase::secret);
  return !problem.interactive && !problem.rules.unitTests && !hidesFiles;
}

CustomRun finishedRun(CustomRun run, const SubmittedFiles& program, CourseSnapshot& snapshot) {
  try {
    buildAndRun(run, program, snapshot);
  } catch (const std::exception& error) {
    snapshot.session.status.warn(fmt::format("a run on a student's own input failed: {}", error.what()));
    run.ending = "judge error";
  }
  run.isDone = true;
  return run;
}

}  // namespace judge::serve
