#include "package/comparison.hpp"

#include "base/text.hpp"
#include "package/reading.hpp"

namespace judge::package {
namespace {

const std::string kCaseFlag = "case_sensitive";
const std::string kSpacingFlag = "space_change_sensitive";
const std::string kToleranceFlag = "float_tolerance";

}  // namespace

std::vector<std::string> Comparison::flagsOver(const std::vector<std::string>& own) const {
  const std::string chosen = !mode.empty() ? mode : isOneOf(kCompareLinesFlag, own) ? "lines" : "words";
  std::vector<std::string> flags;
  if (caseSensitive.value_or(chosen == "lines" || chosen == "exact")) flags.push_back(kCaseFlag);
  if (chosen == "exact") flags.push_back(kSpacingFlag);
  if (chosen == "lines") flags.push_back(kCompareLinesFlag);
  if (chosen == "numbers") flags.push_back(kCompareNumbersFlag);
  if (!tolerance.empty()) flags.insert(flags.end(), {kToleranceFlag, tolerance});
  return flags;
}

Comparison readComparison(const Yaml& given) {
  Comparison comparison;
  if (const Yaml mode = given.isMap() ? given["mode"] : given)
    comparison.mode = mode.choice({"words", "lines", "exact", "numbers"});
  if (!given.isMap()) return comparison;
  given.requireKnownKeys({"mode", "case_sensitive", "tolerance"});
  if (const Yaml flag = given["case_sensitive"]) comparison.caseSensitive = flag.flag();
  if (const Yaml tolerance = given["tolerance"]) {
    if (tolerance.number() < 0) tolerance.fail("cannot be negative");
    comparison.tolerance = tolerance.text();
  }
  return comparison;
}

std::vector<std::string> bareFolderFlags() {
  return Comparison{.mode = "lines"}.flagsOver({});
}

std::string comparisonText(const std::vector<std::string>& flags) {
  const char* mode = isOneOf(kCompareLinesFlag, flags)     ? "lines"
                     : isOneOf(kCompareNumbersFlag, flags) ? "numbers"
                     : isOneOf(kSpacingFlag, flags)        ? "exact"
                                                           : "words";
  return fmt::format("{{mode: {}, case_sensitive: {}{}}}", mode, isOneOf(kCaseFlag, flags),
                     isOneOf(kToleranceFlag, flags) ? ", tolerance: " + flags.back() : "");
}

void applyComparison(Reading& reading) {
  Problem& problem = reading.problem;
  const std::optional<Comparison>& comparison = reading.changes.comparison;
  if (!comparison) return;
  const std::vector<std::string> flags = comparison->flagsOver(problem.groups[0].defaults.checkerArgs);
  if (!problem.checkers.empty()) {
    const std::string cause =
        fmt::format("{}: 'compare' has no effect, since the problem has a checker; remove one of them",
                    problem.rules.file);
    // `judge new` writes that line, and a checker may come later.
    if (flags != bareFolderFlags()) throw OperatorError("{}", cause);
    problem.warnings.push_back(cause);
    return;
  }
  const auto hasTolerance = [](const TestCase& test) {
    return contains(joined(test.checkerArgs, " "), "_tolerance");
  };
  if (comparison->tolerance.empty() && std::ranges::any_of(problem.tests, hasTolerance)) {
    reading.warn("{}: 'compare' replaces the package's tolerance; give it a 'tolerance' too, or remove it",
                 problem.rules.file);
  }
  for (TestGroup& group : problem.groups) group.defaults.checkerArgs = flags;
  for (auto* tests : {&problem.tests, &problem.invalidOutputs, &problem.validOutputs}) {
    for (TestCase& test : *tests) test.checkerArgs = flags;
  }
}

}  // namespace judge::package
