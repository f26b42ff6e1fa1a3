#include "serve/trial.hpp"

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "build/failure.hpp"
#include "serve/stored_class.hpp"

namespace judge::serve {
namespace {

constexpr std::size_t kKeptBytes = 16 * kKiB;

void runTrial(CustomRun& trial, Edition& edition) {
  const TempFolder folder;
  const Submission submission = submissionIn(folder.path(), trial.files, "student", trial.problem);
  grading::Grader& grader = edition.pipeline().grader(trial.problem);
  const build::BuildRequest request = grading::buildRequestOf(grader, edition.session.read(submission));
  const build::Program program =
      request.language != nullptr
          ? grader.build(request)
          : grading::gradeSubmission(grader, edition.session.read(submission)).program;
  if (!program.compile.ok) {
    trial.ending = "compile error";
    trial.errors = program.compile.message;
    return;
  }
  const job::Job run =
      grader.submissionJob(program, {.input = job::Blob(withLineFeeds(trial.input))}, grader.limits());
  const job::Outcome outcome = grader.bench().runner.runUncached(run);
  trial.output = shortened(outcome.output.text(kKeptBytes + 1), kKeptBytes);
  trial.errors = shortened(outcome.errorOutput, kKeptBytes);
  if (!outcome.succeeded()) trial.ending = build::endingInWords(outcome, run.limits);
}

}  // namespace

bool takesOwnInput(const package::Problem& problem) {
  return !problem.interactive && !problem.rules.unitTests;
}

CustomRun ranTrial(CustomRun trial, Edition& edition) {
  try {
    runTrial(trial, edition);
  } catch (const std::exception& error) {
    edition.session.status.warn(fmt::format("a run on a student's own input failed: {}", error.what()));
    trial.ending = "judge error";
  }
  trial.isDone = true;
  return trial;
}

}  // namespace judge::serve
