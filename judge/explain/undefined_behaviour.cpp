#include <csignal>

#include "authoring/test_making.hpp"
#include "base/error.hpp"
#include "explain/crash_report.hpp"
#include "explain/sanitized_run.hpp"

namespace judge::explain {
namespace {

/// The checks make frames and allocations larger, so running out of either may be their own doing.
bool fitsTheRealRun(const Finding& finding, const FailedRun& failure) {
  const std::string& key = finding.kind.key;
  if (key == "large-locals" || key == "no-memory") return failure.verdict() == Result::MLE;
  // The optimiser turns an endless recursion into an endless loop.
  return key != "recursion" || failure.verdict() == Result::MLE || failure.verdict() == Result::TLE ||
         failure.run.outcome.signal == SIGSEGV;
}

/// Whether the sanitized build ends well where the real one fails, or prints something else.
bool dependsOnTheBuild(const Evidence& evidence, const job::Outcome& sanitized) {
  const FailedRun& failure = evidence.failure;
  const job::Outcome& real = failure.run.outcome;
  if (!sanitized.succeeded() || failure.verdict() == Result::MLE ||
      !authoring::hasPlainOutput(evidence.grader.problem()))
    return false;
  if (!real.succeeded()) return true;
  // A program that prints the time differs from itself too.
  return real.output != sanitized.output &&
         real.output == runAgain(evidence.grader, evidence.graded.program, failure.data, 1).outcome.output;
}

std::optional<Finding> sanitizedFindingIn(const Evidence& evidence) {
  const job::Outcome sanitized = sanitizedRun(evidence, evidence.graded.request.files);
  if (std::optional<Finding> crash = crashIn(sanitized.errorOutput, evidence.sources)) {
    if (!fitsTheRealRun(*crash, evidence.failure)) return std::nullopt;
    const bool isOdd = showsOddValue(sanitized);
    if (!isOdd && crash->kind.key != "bad-address") return crash;
    return unsetVariableIn(evidence, sanitized)
        .value_or(isOdd ? findingAt(crash->place, "unset-value") : *crash);
  }
  if (!dependsOnTheBuild(evidence, sanitized)) return std::nullopt;
  return unsetVariableIn(evidence, sanitized).value_or(findingAt({}, "build-dependent"));
}

}  // namespace

std::optional<Finding> undefinedBehaviourIn(const Evidence& evidence) {
  if (evidence.graded.program.language->family != build::Family::Gnu) return std::nullopt;
  try {
    return sanitizedFindingIn(evidence);
  } catch (const JudgeError& error) {
    evidence.warn(error.what());
    return std::nullopt;
  }
}

}  // namespace judge::explain
