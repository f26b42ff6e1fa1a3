// Tells data/dmoj/checker.py what DMOJ tells a checker of a submission, and reads its ruling.

#include "base/error.hpp"
#include "base/text.hpp"
#include "grading/test_kinds.hpp"

namespace judge::grading {
namespace {

const std::string kShareFile = "share.txt";

/// On DMOJ, an exit code other than 0 is an invalid return.
std::string dmojStatusOf(const job::Outcome& outcome, const std::optional<Judgement>& failure) {
  if (!failure) return "AC";
  if (failure->verdict == Result::RTE && outcome.ending == sandbox::Ending::Exited) return "IR";
  return std::string(nameOf(failure->verdict));
}

}  // namespace

Judgement judgeRun(const TestContext& context, const job::Outcome& outcome) {
  const std::optional<Judgement> failure = context.failureOf(outcome);
  const std::vector<package::Checker>& checkers = context.setup.problem().checkers;
  if (checkers.empty() || !checkers[0].seesRuns || (failure && failure->verdict == Result::JE))
    return failure ? *failure : checkOutput(context.setup, context.data, outcome.output, context.feedback);

  const build::Language* language = context.program.language;
  const std::string facts = fmt::format(
      "{}\n{}\n{}\n{}\n{}\n{}\n", dmojStatusOf(outcome, failure), language != nullptr ? language->code : "",
      language != nullptr ? language->standard : "", outcome.cpuMs, outcome.wallMs, outcome.memoryKib);
  const bool isEndless = outcome.ending == sandbox::Ending::OutputLimit;
  Judgement judgement = checkOutput(context.setup, context.data, isEndless ? job::Blob() : outcome.output,
                                    {{"run.txt", job::Blob(facts)}, {"source.txt", context.program.source}});
  if (judgement.verdict == Result::JE) return judgement;
  const std::string said = judgement.feedback[kShareFile].text(100);
  const double share = parseNumber(trimmed(said)).value_or(-1);
  if (share < 0 || share > 1)
    throw JudgeError("the checker gave '{}' times the points of the case", printableLine(said));
  const package::Ruling ruling{judgement.verdict == Result::AC, share};
  if (failure)
    judgement = {.verdict = failure->verdict, .message = failure->message, .cached = judgement.cached};
  judgement.credit.ruling = ruling;
  return judgement;
}

}  // namespace judge::grading
