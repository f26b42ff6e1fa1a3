#include "authoring/test_making.hpp"
#include "base/pattern.hpp"
#include "build/toolchain.hpp"
#include "explain/diagnosis.hpp"

namespace judge::explain {
namespace {

/// A call that the preprocessor dropped, as under `#ifndef ONLINE_JUDGE`, leaves no name in the program.
bool isCompiledIn(const build::Program& program, const std::string& name) {
  const auto executable = program.start.files.find(build::kProgramFile);
  const std::string tail = name.substr(name.rfind('\\') + 1) + '\0';
  return executable != program.start.files.end() && executable->second.text().find(tail) != std::string::npos;
}

bool ignoresItsInput(const Evidence& evidence) {
  const grading::TestRun& failed = evidence.failure.run;
  const job::Outcome without = evidence.runOn(job::Blob()).outcome;
  return without.ending == failed.outcome.ending && without.output == failed.outcome.output;
}

}  // namespace

std::optional<Finding> localFileIn(const Evidence& evidence) {
  static const Pattern opening(
      R"re((?:\bf(?:re)?open(?:_s)?\s*\((?:[^",]*,)?|\b[io]?fstream\s+\w+\s*[({]|\.open\s*\()\s*"([^"]{1,200})")re");
  static const Pattern writing(R"(ofstream|,\s*"[wa])");
  const Verdict& verdict = evidence.graded.verdict;
  const FailedRun& failure = evidence.failure;
  if (!authoring::hasPlainOutput(evidence.grader.problem()) || !failure.data.files.empty() ||
      2 * verdict.passed > verdict.total)
    return std::nullopt;
  for (const auto& [file, lines] : evidence.sources.lines()) {
    for (std::size_t index = 0; index < lines.size(); ++index) {
      const auto call = opening.find(lines[index]);
      if (!call) continue;
      const std::string& name = call->groups[1];
      const build::Program& program = evidence.graded.program;
      if (name.starts_with("/dev/") || program.start.scratch.contains(name) || !isCompiledIn(program, name))
        continue;
      const bool isSilent = failure.verdict() == Result::WA && failure.run.outcome.output.size() == 0;
      if (writing.find(lines[index].substr(call->begin)) ? !isSilent : !ignoresItsInput(evidence)) continue;
      Finding finding = findingAt({file, static_cast<int>(index) + 1}, "local-file");
      finding.kind.values["name"] = name;
      return finding;
    }
  }
  return std::nullopt;
}

}  // namespace judge::explain
