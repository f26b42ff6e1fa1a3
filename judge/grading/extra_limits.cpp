#include "grading/extra_limits.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

namespace judge::grading {

sandbox::Limits withExtraLimits(const ProblemSetup& setup, const build::Program& program,
                                sandbox::Limits limits) {
  const package::ExtraLimits& extra = setup.problem().rules.extraLimits;
  if (program.language != nullptr && isOneOf(program.language->code, extra.languages)) {
    limits.cpuSeconds += extra.seconds;
    limits.memoryBytes += extra.memoryBytes;
  }
  return limits;
}

void checkExtraLimits(const ProblemSetup& setup) {
  const package::GradingRules& rules = setup.problem().rules;
  const std::vector<std::string> codes = build::codesOf(setup.languages());
  for (const std::string& code : rules.extraLimits.languages) {
    if (isOneOf(code, codes)) continue;
    throw OperatorError("{}: extra_limits: '{}' is no language; the judge knows {}", rules.file, code,
                        joined(codes, ", "));
  }
}

}  // namespace judge::grading
