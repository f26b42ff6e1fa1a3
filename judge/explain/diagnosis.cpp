#include "explain/diagnosis.hpp"

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "build/toolchain.hpp"
#include "explain/crash_report.hpp"
#include "explain/instrumented.hpp"

namespace judge::explain {
namespace {

/// A call that the preprocessor dropped, as under `#ifndef ONLINE_JUDGE`, leaves no name in the program.
bool isCompiledIn(const build::Program& program, const std::string& name) {
  const auto executable = program.start.files.find(build::kProgramFile);
  const std::string tail = name.substr(name.rfind('\\') + 1) + '\0';
  return executable != program.start.files.end() && executable->second.text().find(tail) != std::string::npos;
}

bool ignoresItsInput(const Symptoms& symptoms) {
  const grading::TestRun& failed = symptoms.failure.run;
  const job::Outcome without = symptoms.runOn(job::Blob()).outcome;
  return without.ending == failed.outcome.ending && without.output == failed.outcome.output;
}

/// A file opened by name, in a program that makes no use of standard input or output.
std::optional<Finding> localFileIn(const Symptoms& symptoms) {
  static const Pattern opening(
      R"re((?:\bf(?:re)?open(?:_s)?\s*\((?:[^",]*,)?|\b[io]?fstream\s+\w+\s*[({]|\.open\s*\()\s*"([^"]{1,200})")re");
  static const Pattern writing(R"(ofstream|,\s*"[wa])");
  const Verdict& verdict = symptoms.graded.verdict;
  const FailedRun& failure = symptoms.failure;
  if (!printsItsAnswer(symptoms.grader.problem(), failure.data) || !failure.data.test.traits().isFilePair ||
      !failure.data.files.empty() || 2 * verdict.passed > verdict.total)
    return std::nullopt;
  for (const auto& [file, lines] : symptoms.sources.lines()) {
    for (std::size_t index = 0; index < lines.size(); ++index) {
      const auto call = opening.find(lines[index]);
      if (!call) continue;
      const std::string& name = call->groups[1];
      const build::Program& program = symptoms.graded.program;
      if (name.starts_with("/dev/") || program.start.scratch.contains(name) || !isCompiledIn(program, name))
        continue;
      const bool isSilent = failure.verdict() == Result::WA && failure.run.outcome.output.size() == 0;
      if (writing.find(lines[index].substr(call->begin)) ? !isSilent : !ignoresItsInput(symptoms)) continue;
      return findingAt({file, static_cast<int>(index) + 1}, "local-file", {{"name", name}});
    }
  }
  return std::nullopt;
}

/// Standard input is a file, so a program that wants more of it does not wait: it spins on the end.
bool endsWithMoreInput(const Symptoms& symptoms) {
  const TestResult& failed = symptoms.failure.run.result;
  if (!printsItsAnswer(symptoms.grader.problem(), symptoms.failure.data)) return false;
  std::string longer = symptoms.failure.data.input.text() + "\n";
  for (const char* end : {"0\n", "-1\n", "end\n"}) {
    for (int count = 0; count < 8; ++count) longer += end;
  }
  const job::Outcome outcome = symptoms.runOn(job::Blob(longer)).outcome;
  return outcome.succeeded() && (failed.verdict == Result::OLE || outcome.cpuMs < failed.cpuMs / 4);
}

std::optional<Finding> whyItNeverEnds(const Symptoms& symptoms) {
  const sandbox::Ending ending = symptoms.failure.run.outcome.ending;
  if (ending == sandbox::Ending::WallLimit)
    return findingAt({}, symptoms.grader.problem().interactive ? "waits" : "sleeps");
  if (ending == sandbox::Ending::ScratchLimit) return std::nullopt;
  const FailedRun& failure = symptoms.failure;
  const auto withItsLine = [&](const Finding& finding) {
    const std::int64_t kept = failure.run.outcome.output.size();
    if (!printsItsAnswer(symptoms.grader.problem(), failure.data)) return finding;
    if (ending == sandbox::Ending::OutputLimit)
      return kept > failure.data.answer.size()
                 ? withTracedLine(finding, symptoms, kept - 1, "printed-surplus")
                 : finding;
    // On a large input, the run might still be reading.
    return failure.data.input.size() < kKiB ? withTracedLine(finding, symptoms, std::nullopt, "stopped-at")
                                            : finding;
  };
  if (endsWithMoreInput(symptoms)) return withItsLine(findingAt({}, "wants-more-input"));
  std::optional<Finding> undefined = undefinedBehaviourIn(symptoms);
  if (undefined && undefined->place.line > 0) return undefined;
  return withItsLine(
      undefined.value_or(findingAt({}, ending == sandbox::Ending::CpuLimit ? "computes" : "endless-output")));
}

Finding exitCodeFinding(int code) {
  Finding finding = findingAt({}, "exit-code");
  addDetail(finding, "exit-code-value", {{"code", std::to_string(code)}});
  return finding;
}

}  // namespace

Finding withTracedLine(Finding finding, const Symptoms& symptoms, std::optional<std::size_t> offset,
                       const std::string& note) {
  Trace trace;
  try {
    trace = traceOf(symptoms.grader, symptoms.graded.request, symptoms.graded.program, symptoms.failure.data,
                    offset);
  } catch (const JudgeError& error) {
    symptoms.warn(error.what());
  }
  if (offset) {
    const std::size_t same = note == "printed-in-second-run" ? *offset : *offset + 1;
    if (std::cmp_not_equal(trace.output.size(), *offset + 1) ||
        trace.output.text(same) != symptoms.failure.run.outcome.output.text(same))
      return finding;
  }
  for (const Place& frame : trace.stack) {
    const auto place = symptoms.sources.placeOf(frame);
    if (!place) continue;
    finding.place = *place;
    finding.note = sentenceAt(*place, note);
    break;
  }
  return finding;
}

std::optional<Finding> diagnose(const Symptoms& symptoms) {
  const job::Outcome& outcome = symptoms.failure.run.outcome;
  const Result verdict = symptoms.failure.verdict();
  if (auto finding = localFileIn(symptoms)) return finding;
  if (verdict == Result::TLE || verdict == Result::OLE) return whyItNeverEnds(symptoms);
  // Also for a wrong answer: a thread can die while the program ends well.
  if (auto finding = crashIn(outcome.errorOutput, symptoms.sources)) return finding;
  std::optional<Finding> nearMiss = verdict == Result::WA ? nearMissIn(symptoms) : std::nullopt;
  // Printing nothing is a symptom, which may have a line behind it.
  if (nearMiss && !nearMiss->kind.key.starts_with("no-output")) {
    // A sanitizer may have ended the traced run before it printed that much.
    const auto undefined = nearMiss->place.line == 0 ? undefinedBehaviourIn(symptoms) : std::nullopt;
    if (undefined && undefined->place.line > 0) {
      nearMiss->place = undefined->place;
      nearMiss->note = undefined->kind;
    }
    return nearMiss;
  }
  if (auto finding = undefinedBehaviourIn(symptoms))
    return finding->place.line == 0 && verdict == Result::WA ? withLineOfFirstDifference(*finding, symptoms)
                                                             : finding;
  if (verdict == Result::RTE && outcome.ending == sandbox::Ending::Exited &&
      symptoms.failure.data.test.traits().hasInput) {
    return exitCodeFinding(outcome.exitCode);
  }
  return nearMiss || verdict != Result::WA ? nearMiss : wrongWordIn(symptoms);
}

}  // namespace judge::explain
