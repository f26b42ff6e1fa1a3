#include "explain/diagnosis.hpp"

#include "authoring/test_making.hpp"
#include "explain/crash_report.hpp"

namespace judge::explain {
namespace {

/// Standard input is a file, so a program that wants more of it does not wait: it spins on the end.
bool endsWithMoreInput(const Evidence& evidence) {
  const TestResult& failed = evidence.failure.run.result;
  if (!authoring::hasPlainOutput(evidence.grader.problem())) return false;
  std::string longer = evidence.failure.data.input.text() + "\n";
  for (const char* end : {"0\n", "-1\n", "end\n"}) {
    for (int count = 0; count < 8; ++count) longer += end;
  }
  const job::Outcome outcome = evidence.runOn(job::Blob(longer)).outcome;
  return outcome.succeeded() && (failed.verdict == Result::OLE || outcome.cpuMs < failed.cpuMs / 4);
}

std::optional<Finding> whyItNeverEnds(const Evidence& evidence) {
  const sandbox::Ending ending = evidence.failure.run.outcome.ending;
  if (ending == sandbox::Ending::WallLimit)
    return findingAt({}, evidence.grader.problem().interactive ? "waits" : "sleeps");
  if (ending == sandbox::Ending::ScratchLimit) return std::nullopt;
  if (endsWithMoreInput(evidence)) return findingAt({}, "wants-more-input");
  if (auto finding = undefinedBehaviourIn(evidence)) return finding;
  return findingAt({}, ending == sandbox::Ending::CpuLimit ? "computes" : "endless-output");
}

Finding exitCodeFinding(int code) {
  Finding finding = findingAt({}, "exit-code");
  addDetail(finding, "exit-code-value", {{"code", std::to_string(code)}});
  return finding;
}

}  // namespace

std::optional<Finding> diagnose(const Evidence& evidence) {
  const job::Outcome& outcome = evidence.failure.run.outcome;
  const Result verdict = evidence.failure.verdict();
  if (auto finding = localFileIn(evidence)) return finding;
  if (verdict == Result::TLE || verdict == Result::OLE) return whyItNeverEnds(evidence);
  // Also for a wrong answer: a thread can die while the program ends well.
  if (auto finding = crashIn(outcome.errorOutput, evidence.sources)) return finding;
  std::optional<Finding> nearMiss = verdict == Result::WA ? nearMissIn(evidence) : std::nullopt;
  // Printing nothing is a symptom, which may have a line behind it.
  if (nearMiss && nearMiss->kind.key != "no-output") return nearMiss;
  if (auto finding = undefinedBehaviourIn(evidence)) return finding;
  if (verdict == Result::RTE && outcome.ending == sandbox::Ending::Exited) {
    return exitCodeFinding(outcome.exitCode);
  }
  return nearMiss;
}

}  // namespace judge::explain
