#include "serve/trial.hpp"

#include "base/text.hpp"
#include "serve/stored_class.hpp"

namespace judge::serve {
namespace {

constexpr std::size_t kKeptBytes = 16 * kKiB;

void runTrial(CustomRun& trial, Edition& edition) {
  const TempFolder folder;
  const Submission submission = submissionIn(folder.path(), trial.files, "student", trial.problem);
  const grading::OwnRun run = grading::runOnInput(edition.pipeline().grader(trial.problem),
                                                  edition.session.read(submission), trial.input);
  trial.output = shortened(run.output.text(kKeptBytes + 1), kKeptBytes);
  trial.errors = shortened(run.errors, kKeptBytes);
  trial.ending = run.ending;
}

}  // namespace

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
