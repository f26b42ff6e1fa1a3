#include "grading/warm_up.hpp"

#include <fmt/core.h>

#include <chrono>

#include "grading/extra_limits.hpp"

namespace judge::grading {

void warmUp(const PreparedProblem& prepared, const build::Language& language) {
  const bool isPython = language.family == &build::kPythonFamily;
  if (!isPython && language.family != &build::kJavaFamily) return;
  const package::Problem& problem = prepared.problem();
  const bool hasUnits = problem.rules.unitTests && problem.reference;
  build::BuildRequest request =
      hasUnits ? requestForExample(prepared, *problem.reference) : build::probeRequestOf(language);
  // So that the cache does not have it.
  const auto now = std::chrono::system_clock::now().time_since_epoch().count();
  for (SourceFile& file : request.files) {
    if (!language.sourcesAmong({file}).empty())
      file.text += fmt::format("\n{} {}\n", isPython ? "#" : "//", now);
  }
  ExecutionContext& execution = prepared.execution();
  const build::Program program =
      hasUnits ? buildProgram(prepared, request) : execution.builder.build(request);
  for (const job::Job& start : {program.unitStart, program.visibleUnitStart}) {
    const build::Program driver{program.language, {}, start};
    execution.runner.warmUp(
        driver.job(job::JobKind::Submission, withExtraLimits(prepared, program, prepared.limits())));
  }
}

}  // namespace judge::grading
