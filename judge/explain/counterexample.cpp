#include "explain/counterexample.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "build/failure.hpp"
#include "grading/checker.hpp"
#include "grading/test_making.hpp"

namespace judge::explain {
namespace {

constexpr std::int64_t kLargestSvg = 512 * kKiB;
constexpr std::int64_t kLargestTextPicture = 8 * kKiB;
constexpr std::int64_t kLargestQuotedInput = 2 * kKiB;

std::string startOf(const job::Blob& blob, std::size_t bytes) {
  return printable(shortened(blob.text(bytes + 1), bytes));
}

/// Only what the format marks as the team's: judgeimage files may give more away.
void addPicture(Counterexample& example, const FreshInputs& inputs, const FailedRun& failure) {
  const grading::PreparedProblem& prepared = inputs.prepared();
  job::Blobs files = failure.run.feedback;
  if (const auto& visualizer = inputs.kit().visualizer) {
    grading::TestData data = failure.data;
    data.test.checkerArgs = data.test.visualizerArgs;
    // What a program wrote before it was stopped is no answer.
    const job::Blob output = failure.verdict() == Result::WA ? failure.output() : job::Blob();
    const job::Job job = grading::checkerJob(prepared.tool(*visualizer), {*visualizer}, prepared.toolLimits(),
                                             data, output, files);
    const job::Outcome outcome = prepared.execution().runner.run(job);
    if (!outcome.succeeded())
      return inputs.warn(visualizer->name + " " + job::endingInWords(outcome, job.limits));
    if (outcome.output.size() <= kLargestTextPicture) example.pictureText = printable(outcome.output.text());
    files = outcome.files;
  }
  const auto svg = files.find("teamimage.svg");
  if (svg != files.end() && svg->second.size() <= kLargestSvg)
    example.pictureSvg = printable(svg->second.text());
}

std::string commandToPrint(const std::string& text) {
  return "printf %b " + shellWord(replaced(replaced(replaced(text, "\\", "\\\\"), "\n", "\\n"), "\t", "\\t"));
}

}  // namespace

Counterexample counterexampleOf(const FreshInputs& inputs, const FailedRun& failure) {
  if (failure.isSecret()) throw JudgeError("a secret test cannot be a counterexample");
  Counterexample example{.input = printable(failure.data.input.text()),
                         .expected = startOf(failure.data.answer, kLargestShownInput),
                         .message = failure.run.result.teamMessage.value_or(failure.run.result.message)};
  example.output = startOf(failure.output(), example.expected.size() + 512);
  addPicture(example, inputs, failure);
  return example;
}

std::string testNameFor(const FailedRun& failure) {
  return "stress-" + failure.data.input.hash().substr(0, 8);
}

std::string commandToAdd(const FreshInputs& inputs, const FailedRun& failure, const std::string& source) {
  const package::Problem& problem = inputs.prepared().problem();
  const std::string input = failure.data.input.text();
  const std::string folder = shellWord(problem.origin);
  if (inputs.shaped() && !inputs.shaped()->hasSolution()) {
    const bool isBare = problem.format == package::Format::Bare;
    const std::string stem = problem.origin / (isBare ? "" : "data/secret") / testNameFor(failure);
    return printableLine(fmt::format("{} >{} && {} >{}", commandToPrint(input), shellWord(stem + ".in"),
                                     commandToPrint(failure.data.answer.text()), shellWord(stem + ".ans")));
  }
  if (!inputs.shaped() && (std::ssize(input) > kLargestQuotedInput || printable(input) != input)) {
    // The search is seeded, so it finds a long input again.
    return printableLine(fmt::format("judge stress {} {} --budget 60 --add", folder, shellWord(source)));
  }
  return printableLine(fmt::format("{} | judge add {} - --name {}{}", commandToPrint(input), folder,
                                   testNameFor(failure),
                                   grading::tidyInput(input) == input ? "" : " --verbatim"));
}

}  // namespace judge::explain
