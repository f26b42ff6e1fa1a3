#include "authoring/check_data.hpp"

#include <atomic>

#include "authoring/each_test.hpp"
#include "authoring/test_making.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace judge::authoring {
namespace {

using DataCheck = std::function<std::string(const grading::TestData&)>;

std::vector<std::string> faultsOfTests(grading::Grader& grader, const std::vector<grading::TestData>& tests,
                                       const DataCheck& check) {
  return faultsOfEach(grader.bench().pool, tests.size(), [&](std::size_t index) {
    const std::string fault = check(tests[index]);
    return fault.empty() ? "" : fmt::format("{}: {}", tests[index].test.name, fault);
  });
}

void requireOfEach(grading::Grader& grader, const std::vector<grading::TestData>& tests, Findings& findings,
                   const DataCheck& check) {
  for (std::string& fault : faultsOfTests(grader, tests, check)) findings.errors.push_back(std::move(fault));
}

std::vector<grading::TestData> dataOfAll(const std::vector<package::TestCase>& tests) {
  std::vector<grading::TestData> all(tests.size());
  std::transform(tests.begin(), tests.end(), all.begin(), grading::dataOf);
  return all;
}

std::string faultOfOutput(grading::Grader& grader, const grading::TestData& data, const job::Blob& output,
                          std::string_view what, Result expected) {
  const grading::Judgement judgement = grader.check(data, output);
  if (judgement.verdict == expected) return "";
  if (judgement.verdict == Result::AC) return fmt::format("the checker accepts {}", what);
  if (judgement.verdict == Result::WA)
    return fmt::format("the checker refuses {}: {}", what, judgement.message);
  return fmt::format("on {}, {}", what, judgement.message);
}

std::string faultOfOutFile(grading::Grader& grader, const grading::TestData& data, Result expected) {
  if (data.test.output.empty()) return "has no .out file";
  return faultOfOutput(grader, data, job::Blob::ofFile(data.test.output), "its .out file", expected);
}

std::string faultOnJunk(grading::Grader& grader, const grading::TestData& data) {
  // A blank output is right where the answer is blank.
  const bool blankAnswer = trimmed(data.answer.text(kKiB)).empty();
  std::string fault = blankAnswer ? "" : faultOfOutput(grader, data, job::Blob(), "empty output", Result::WA);
  if (fault.empty())
    fault = faultOfOutput(grader, data, job::Blob("?! n0t an @nswer {]\n"), "junk text", Result::WA);
  if (fault.empty())
    fault = faultOfOutput(grader, data, job::Blob(std::string("\xFF\0\x80\x1B\xC3(\n", 7)), "binary junk",
                          Result::WA);
  return fault;
}

/// The format lets an answer be empty, or only a hint for the checker. Then none passes as an output.
void checkAnswersAsOutputs(grading::Grader& grader, Findings& findings) {
  std::atomic<bool> anyPassed = false;
  const std::vector<std::string> faults =
      faultsOfTests(grader, grader.tests(), [&](const grading::TestData& data) {
        if (!data.test.output.empty() || data.answer.size() == 0) return std::string();
        std::string fault = faultOfOutput(grader, data, data.answer, "its answer", Result::AC);
        if (fault.empty()) anyPassed = true;
        return fault;
      });
  if (anyPassed || grader.problem().checkers.empty()) {
    findings.errors.insert(findings.errors.end(), faults.begin(), faults.end());
  } else if (!faults.empty()) {
    findings.warnings.push_back(
        "no answer passes as an output, which is right only if they are hints for the checker: " + faults[0]);
  }
}

}  // namespace

void checkInputs(grading::Grader& grader, Findings& findings) {
  const package::Problem& problem = grader.problem();
  if (problem.inputValidators.empty()) return;
  const DataCheck isValid = [&](const grading::TestData& data) {
    const auto refusal = refusalOf(grader, data);
    return refusal ? "invalid input: " + *refusal : "";
  };
  requireOfEach(grader, grader.tests(), findings, isValid);
  requireOfEach(grader, dataOfAll(problem.validOutputs), findings, isValid);
  requireOfEach(grader, dataOfAll(problem.invalidOutputs), findings, isValid);
  requireOfEach(grader, dataOfAll(problem.invalidInputs), findings, [&](const grading::TestData& data) {
    return refusalOf(grader, data) ? "" : "should be refused, but every input validator accepts it";
  });
}

void checkAnswers(grading::Grader& grader, Findings& findings) {
  const package::Problem& problem = grader.problem();
  if (!hasPlainOutput(problem)) return;
  checkAnswersAsOutputs(grader, findings);
  requireOfEach(grader, grader.tests(), findings, [&](const grading::TestData& data) {
    return data.test.output.empty() ? "" : faultOfOutFile(grader, data, Result::AC);
  });
  requireOfEach(grader, grader.tests(), findings,
                [&](const grading::TestData& data) { return faultOnJunk(grader, data); });
  requireOfEach(grader, dataOfAll(problem.validOutputs), findings,
                [&](const grading::TestData& data) { return faultOfOutFile(grader, data, Result::AC); });
  requireOfEach(grader, dataOfAll(problem.invalidOutputs), findings,
                [&](const grading::TestData& data) { return faultOfOutFile(grader, data, Result::WA); });
}

}  // namespace judge::authoring
