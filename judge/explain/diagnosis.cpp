#include "explain/diagnosis.hpp"

#include "base/pattern.hpp"
#include "build/toolchain.hpp"
#include "explain/instrumented.hpp"

namespace judge::explain {
namespace {

/// A call that the preprocessor dropped, as under `#ifndef ONLINE_JUDGE`, leaves no name in the program.
bool isCompiledIn(const build::Program& program, const std::string& name) {
  const auto executable = program.start.files.find(build::kProgramFile);
  const std::string tail = name.substr(name.rfind('\\') + 1) + '\0';
  return executable != program.start.files.end() && executable->second.text().find(tail) != std::string::npos;
}

/// The same program and limits on another input.
job::Outcome outcomeOn(const job::Blob& input, const Symptoms& symptoms) {
  grading::TestData data = symptoms.failure.data;
  data.input = input;
  return grading::runTest(symptoms.prepared, symptoms.graded.program, data).outcome;
}

bool ignoresItsInput(const Symptoms& symptoms) {
  const job::Outcome without = outcomeOn(job::Blob(), symptoms);
  return without.ending == symptoms.failure.run.outcome.ending && without.output == symptoms.failure.output();
}

/// A file opened by name, in a program that makes no use of standard input or output.
std::optional<Finding> localFileIn(const Symptoms& symptoms) {
  static const Pattern opening(
      R"re((?:\bf(?:re)?open(?:_s)?\s*\((?:[^",]*,)?|\b[io]?fstream\s+\w+\s*[({]|\.open\s*\()\s*"([^"]{1,200})")re");
  static const Pattern writing(R"(ofstream|,\s*"[wa])");
  const Verdict& verdict = symptoms.graded.verdict;
  const FailedRun& failure = symptoms.failure;
  if (!symptoms.printsItsAnswer() || !failure.data.test.traits().isFilePair || !failure.data.files.empty() ||
      2 * verdict.passed > verdict.total)
    return std::nullopt;
  for (const auto& [file, lines] : symptoms.sources.lines()) {
    for (std::size_t index = 0; index < lines.size(); ++index) {
      const auto call = opening.find(lines[index]);
      if (!call) continue;
      const std::string& name = call->groups[1];
      const build::Program& program = symptoms.graded.program;
      if (name.starts_with("/dev/") || program.start.scratch.contains(name) || !isCompiledIn(program, name))
        continue;
      const bool isSilent = failure.verdict() == Result::WA && failure.output().size() == 0;
      if (writing.find(lines[index].substr(call->begin)) ? !isSilent : !ignoresItsInput(symptoms)) continue;
      return findingAt(symptoms.sources.placeAt(file, static_cast<int>(index) + 1), "local-file",
                       {{"name", name}});
    }
  }
  return std::nullopt;
}

/// Standard input is a file, so a program that wants more of it does not wait: it spins on the end.
bool endsWithMoreInput(const Symptoms& symptoms) {
  const TestResult& failed = symptoms.failure.run.result;
  if (!symptoms.printsItsAnswer()) return false;
  std::string longer = symptoms.failure.data.input.text() + "\n";
  for (const char* end : {"0\n", "-1\n", "end\n"}) {
    for (int count = 0; count < 8; ++count) longer += end;
  }
  const job::Outcome outcome = outcomeOn(job::Blob(longer), symptoms);
  return outcome.succeeded() && (failed.verdict == Result::OLE || outcome.cpuMs < failed.cpuMs / 4);
}

std::optional<Finding> whyItNeverEnds(const Symptoms& symptoms) {
  const sandbox::Ending ending = symptoms.failure.run.outcome.ending;
  if (ending == sandbox::Ending::WallLimit)
    return findingAt({}, symptoms.problem().interactive ? "waits" : "sleeps");
  if (ending == sandbox::Ending::ScratchLimit) return std::nullopt;
  const FailedRun& failure = symptoms.failure;
  const auto withItsLine = [&](const Finding& finding) {
    if (!symptoms.printsItsAnswer()) return finding;
    const std::int64_t kept = failure.output().size();
    if (ending == sandbox::Ending::OutputLimit && kept > failure.data.answer.size())
      return withTracedLine(finding, symptoms, kept - 1, "printed-surplus");
    // On a large input, the run might still be reading.
    const bool isPastInput = ending != sandbox::Ending::OutputLimit && failure.data.input.size() < kKiB;
    return isPastInput ? withTracedLine(finding, symptoms, std::nullopt, "stopped-at") : finding;
  };
  if (endsWithMoreInput(symptoms)) return withItsLine(findingAt({}, "wants-more-input"));
  std::optional<Finding> undefined = undefinedBehaviourIn(symptoms);
  if (undefined && undefined->place.line > 0) return undefined;
  return withItsLine(
      undefined.value_or(findingAt({}, ending == sandbox::Ending::CpuLimit ? "computes" : "endless-output")));
}

}  // namespace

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
    Finding finding = findingAt({}, "exit-code");
    addDetail(finding, "exit-code-value", {{"code", std::to_string(outcome.exitCode)}});
    return finding;
  }
  return nearMiss || verdict != Result::WA ? nearMiss : wrongWordIn(symptoms);
}

}  // namespace judge::explain
