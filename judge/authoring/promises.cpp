#include "authoring/promises.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "package/layout.hpp"
#include "package/scoring.hpp"

namespace judge::authoring {
namespace {

/// The format has four verdicts. It counts MLE as RTE, and judges differ on OLE.
bool isAmong(Result result, const std::vector<std::string>& names) {
  if (result == Result::OLE) return isOneOf("RTE", names) || isOneOf("WA", names);
  return isOneOf(result == Result::MLE ? "RTE" : nameOf(result), names);
}

std::string describeTest(const TestResult& test) {
  return fmt::format("{} on {}{}", nameOf(test.verdict), test.name,
                     test.message.empty() ? "" : " (" + test.message + ")");
}

void checkVerdicts(const package::Expectation& promise, const Verdict& verdict,
                   std::vector<std::string>& broken) {
  const std::string scope = promise.scope.empty() ? "" : " in " + promise.scope;
  const auto firstTest = [&](const auto& matches) -> const TestResult* {
    for (const std::size_t index : promise.tests) {
      const TestResult& test = verdict.tests.at(index);
      if (test.verdict != Result::Skipped && matches(test)) return &test;
    }
    return nullptr;
  };
  if (const auto* wrong =
          firstTest([&](const TestResult& test) { return !isAmong(test.verdict, promise.permitted); })) {
    broken.push_back(fmt::format("expected only {}{}, got {}", joined(promise.permitted, " or "), scope,
                                 describeTest(*wrong)));
  }
  if (!promise.required.empty() && !firstTest([&](const TestResult& test) {
        return isAmong(test.verdict, promise.required) ||
               (test.partial && isAmong(Result::WA, promise.required));
      })) {
    broken.push_back(
        fmt::format("expected {}{}, but no test gave that", joined(promise.required, " or "), scope));
  }
  const auto saysIt = [&](const TestResult& test) { return contains(test.message, promise.message); };
  if (!promise.message.empty() && !firstTest(saysIt)) {
    broken.push_back(fmt::format("the checker never said '{}'{}", promise.message, scope));
  }
}

void checkScores(const package::Expectation& promise, const Verdict& verdict,
                 std::vector<std::string>& broken) {
  const double total = verdict.score.value_or(0);
  if (promise.partialScore && (total <= 0 || (verdict.maxScore && total >= *verdict.maxScore))) {
    broken.push_back(fmt::format("expected part of the score, got {:g}", total));
  }
  if (!promise.score) return;
  std::vector<GroupResult> scored;
  if (promise.scope.empty() || promise.scope == "secret") {
    scored.push_back({.name = "all", .score = total});
  } else {
    std::ranges::copy_if(verdict.groups, std::back_inserter(scored), [&](const GroupResult& group) {
      return package::matchesGlobExactly(promise.scope, group.name);
    });
  }
  if (scored.empty())
    broken.push_back(fmt::format("a score is promised for '{}', which is no scored group", promise.scope));
  const auto [lowest, highest] = *promise.score;
  for (const GroupResult& group : scored) {
    const double score = group.score.value_or(0);
    if (score >= lowest - package::kScoreSlack && score <= highest + package::kScoreSlack) continue;
    const std::string range =
        lowest == highest ? fmt::format("{:g}", lowest) : fmt::format("{:g} to {:g}", lowest, highest);
    broken.push_back(fmt::format("expected a score of {} in {}, got {:g}", range, group.name, score));
  }
}

}  // namespace

std::vector<std::string> brokenPromises(const package::ExampleSubmission& example, const Verdict& verdict) {
  if (verdict.verdict == Result::CE) return {"does not compile: " + shortened(verdict.compile.message, 600)};
  if (verdict.verdict == Result::JE) {
    const auto test = std::ranges::find(verdict.tests, Result::JE, &TestResult::verdict);
    return {test == verdict.tests.end() ? "JE: " + verdict.message : describeTest(*test)};
  }
  std::vector<std::string> broken;
  for (const package::Expectation& promise : example.expectations) {
    checkVerdicts(promise, verdict, broken);
    checkScores(promise, verdict, broken);
  }
  return broken;
}

bool isPermitted(const package::ExampleSubmission& example, std::size_t index, Result result) {
  return std::ranges::all_of(example.expectations, [&](const package::Expectation& promise) {
    return std::ranges::count(promise.tests, index) == 0 || isAmong(result, promise.permitted);
  });
}

bool isAcceptedExample(const package::ExampleSubmission& example) {
  return std::ranges::any_of(example.expectations, [](const package::Expectation& promise) {
    return promise.scope.empty() && promise.permitted == std::vector<std::string>{"AC"};
  });
}

}  // namespace judge::authoring
