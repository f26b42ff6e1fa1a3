#include "grading/refused_reference.hpp"

#include "base/error.hpp"
#include "grading/test_runner.hpp"

namespace judge::grading {

std::optional<std::string> refusedReferenceWarning(const PreparedProblem& prepared) try {
  const package::Problem& problem = prepared.problem();
  // The reference has passed its unit tests already.
  if (!problem.reference || problem.rules.file.empty() || problem.rules.unitTests) return std::nullopt;
  const build::Program& reference = prepared.example(*problem.reference);
  if (!reference.compile.ok) return std::nullopt;
  std::vector<std::optional<TestResult>> failures(prepared.tests().size());
  prepared.execution().pool.forEach(failures.size(), [&](std::size_t index) {
    TestRun run = runTest(prepared, reference, prepared.tests()[index]);
    if (run.result.verdict != Result::AC && run.outcome.refusal) failures[index] = std::move(run.result);
  });
  for (const std::optional<TestResult>& failure : failures) {
    if (!failure) continue;
    return fmt::format(
        "{}: the reference solution {} gets {} on {} ({}); a program that fails in this way gets a JE",
        problem.name, problem.reference->name, nameOf(failure->verdict), failure->name, failure->message);
  }
  return std::nullopt;
} catch (const JudgeError&) {
  return std::nullopt;  // Students may use a language that this machine has, even if the reference does not.
}

}  // namespace judge::grading
