#include "authoring/verify.hpp"

#include <algorithm>
#include <atomic>
#include <set>

#include "authoring/faults.hpp"
#include "authoring/promises.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "base/yaml.hpp"
#include "grading/checker.hpp"
#include "grading/deductions.hpp"
#include "grading/grader_verdict.hpp"
#include "grading/scorer.hpp"
#include "grading/test_making.hpp"
#include "grading/test_runner.hpp"

namespace judge::authoring {
namespace {

void checkLicence(const Yaml& metadata, Findings& findings) {
  const Yaml value = metadata["license"];
  if (!value) return;
  const std::vector<std::string> known{"unknown",  "public domain", "cc0",       "cc by",
                                       "cc by-sa", "educational",   "permission"};
  const std::string licence = lowerAscii(value.text());
  const bool hasOwner =
      metadata["rights_owner"] || metadata["credits"] || metadata["author"] || metadata["source"];
  std::string fault;
  if (!isOneOf(licence, known)) {
    fault = fmt::format("the license '{}' is not one of {}", value.text(), joined(known, ", "));
  } else if (licence == "public domain") {
    if (metadata["rights_owner"]) fault = "a problem in the public domain has no rights_owner";
  } else if (licence != "unknown" && !hasOwner) {
    fault = "this license needs a rights_owner";
  }
  if (!fault.empty()) findings.errors.push_back(value.where() + ": " + fault);
}

std::set<std::string> statementLanguages(const package::Problem& problem) {
  std::set<std::string> languages;
  for (const char* folder : {"statement", "problem_statement"}) {
    for (const fs::path& file : listFolderIfAny(problem.root / folder)) {
      const fs::path type = file.extension();
      if (file.stem().stem() != "problem" || (type != ".md" && type != ".tex" && type != ".pdf")) continue;
      languages.insert(file.stem().has_extension() ? file.stem().extension().string().substr(1) : "en");
    }
  }
  return languages;
}

void checkStatements(const package::Problem& problem, Findings& findings) {
  const std::set<std::string> languages = statementLanguages(problem);
  if (languages.empty())
    findings.warnings.emplace_back("there is no statement, such as statement/problem.en.md");
  if (languages.empty() || problem.titles.empty() || problem.format == package::Format::Legacy) return;
  for (const std::string& language : languages) {
    if (problem.titles.contains(language)) continue;
    findings.errors.push_back(fmt::format("problem.yaml has no name for the statement in '{}'", language));
  }
  for (const auto& [language, title] : problem.titles) {
    if (languages.contains(language)) continue;
    findings.errors.push_back(
        fmt::format("problem.yaml has a name in '{}', but no statement is in it", language));
  }
}

/// Looks for what the format asks of a package and grading does not need: names, licence, statements.
void checkCompleteness(const package::Problem& problem, Findings& findings) {
  if (!package::isKattisPackage(problem)) return;
  checkStatements(problem, findings);
  if (!problem.reference) findings.errors.emplace_back("submissions/accepted has no solution");
  if (problem.inputValidators.empty()) {
    findings.warnings.emplace_back("no input was checked, since there is no input validator to run");
  }
  const fs::path file = problem.root / "problem.yaml";
  if (!fs::exists(file)) return;
  const Yaml metadata =
      Yaml::parse(readFile(file), (problem.origin / "problem.yaml").string(), problem.encoding);
  checkLicence(metadata, findings);
  if (problem.format == package::Format::Legacy) return;
  for (const char* key : {"name", "uuid"}) {
    if (!metadata[key]) findings.errors.push_back(fmt::format("problem.yaml needs the key '{}'", key));
  }
}

using DataCheck = std::function<std::string(const grading::TestData&)>;

std::vector<std::string> faultsOfTests(const grading::ProblemSetup& setup,
                                       const std::vector<grading::TestData>& tests, const DataCheck& check) {
  return faultsOfEach(setup.execution().pool, tests.size(), [&](std::size_t index) {
    const std::string fault = check(tests[index]);
    return fault.empty() ? "" : fmt::format("{}: {}", tests[index].test.name, fault);
  });
}

void requireOfEach(const grading::ProblemSetup& setup, const std::vector<grading::TestData>& tests,
                   Findings& findings, const DataCheck& check) {
  std::ranges::move(faultsOfTests(setup, tests, check), std::back_inserter(findings.errors));
}

std::vector<grading::TestData> readAll(const std::vector<package::TestCase>& tests) {
  std::vector<grading::TestData> all(tests.size());
  std::ranges::transform(tests, all.begin(), grading::readTestData);
  return all;
}

std::string faultOfOutput(const grading::ProblemSetup& setup, const grading::TestData& data,
                          const job::Blob& output, std::string_view what, Result expected) {
  const grading::Judgement judgement = grading::checkOutput(setup, data, output);
  if (judgement.verdict == expected) return "";
  if (judgement.verdict == Result::AC) return fmt::format("the checker accepts {}", what);
  if (judgement.verdict == Result::WA)
    return fmt::format("the checker refuses {}: {}", what, judgement.message);
  return fmt::format("on {}, {}", what, judgement.message);
}

std::string faultOfOutFile(const grading::ProblemSetup& setup, const grading::TestData& data,
                           Result expected) {
  if (data.test.output.empty()) return "has no .out file";
  return faultOfOutput(setup, data, job::Blob::ofFile(data.test.output), "its .out file", expected);
}

std::string faultOnJunk(const grading::ProblemSetup& setup, const grading::TestData& data) {
  if (!data.test.traits().comparesOutput) return "";
  // A blank output is right where the answer is blank.
  const bool blankAnswer = trimmed(data.answer.text(kKiB)).empty();
  std::string fault = blankAnswer ? "" : faultOfOutput(setup, data, job::Blob(), "empty output", Result::WA);
  if (fault.empty())
    fault = faultOfOutput(setup, data, job::Blob("?! n0t an @nswer {]\n"), "junk text", Result::WA);
  if (fault.empty())
    fault = faultOfOutput(setup, data, job::Blob(std::string("\xFF\0\x80\x1B\xC3(\n", 7)), "binary junk",
                          Result::WA);
  return fault;
}

/// The format lets an answer be empty, or only a hint for the checker. Then none passes as an output.
void checkAnswersAsOutputs(const grading::PreparedProblem& prepared, Findings& findings) {
  std::atomic<bool> anyPassed = false;
  const std::vector<std::string> faults =
      faultsOfTests(prepared, prepared.tests(), [&](const grading::TestData& data) {
        if (!data.test.traits().comparesOutput || !data.test.output.empty() || data.answer.size() == 0)
          return std::string();
        std::string fault = faultOfOutput(prepared, data, data.answer, "its answer", Result::AC);
        if (fault.empty()) anyPassed = true;
        return fault;
      });
  if (anyPassed || prepared.problem().checkers.empty()) {
    findings.errors.insert(findings.errors.end(), faults.begin(), faults.end());
  } else if (!faults.empty()) {
    findings.warnings.push_back(
        "no answer passes as an output, which is right only if they are hints for the checker: " + faults[0]);
  }
}

/// Every input must be valid, but for those in data/invalid_input.
void checkInputs(const grading::PreparedProblem& prepared, Findings& findings) {
  const package::Problem& problem = prepared.problem();
  if (problem.inputValidators.empty()) return;
  const DataCheck isValid = [&](const grading::TestData& data) {
    const auto refusal =
        data.test.traits().isFilePair ? grading::validateInput(prepared, data) : std::nullopt;
    return refusal ? "invalid input: " + *refusal : "";
  };
  requireOfEach(prepared, prepared.tests(), findings, isValid);
  requireOfEach(prepared, readAll(problem.validOutputs), findings, isValid);
  requireOfEach(prepared, readAll(problem.invalidOutputs), findings, isValid);
  requireOfEach(prepared, readAll(problem.invalidInputs), findings, [&](const grading::TestData& data) {
    return grading::validateInput(prepared, data) ? ""
                                                  : "should be refused, but every input validator accepts it";
  });
}

/// The checker must accept the answers and data/valid_output, and refuse junk and data/invalid_output.
void checkAnswers(const grading::PreparedProblem& prepared, Findings& findings) {
  const package::Problem& problem = prepared.problem();
  if (!package::hasPlainOutput(problem)) return;
  checkAnswersAsOutputs(prepared, findings);
  requireOfEach(prepared, prepared.tests(), findings, [&](const grading::TestData& data) {
    return data.test.output.empty() ? "" : faultOfOutFile(prepared, data, Result::AC);
  });
  requireOfEach(prepared, prepared.tests(), findings,
                [&](const grading::TestData& data) { return faultOnJunk(prepared, data); });
  requireOfEach(prepared, readAll(problem.validOutputs), findings,
                [&](const grading::TestData& data) { return faultOfOutFile(prepared, data, Result::AC); });
  requireOfEach(prepared, readAll(problem.invalidOutputs), findings,
                [&](const grading::TestData& data) { return faultOfOutFile(prepared, data, Result::WA); });
}

ExampleResult resultOf(const package::ExampleSubmission& example, const Verdict& verdict) {
  const std::string& name = example.program.name;
  return {name.substr(name.find('/') + 1), isAcceptedExample(example), verdict,
          brokenPromises(example, verdict)};
}

/// Whether a timeout that the example promises goes away with `time_limit_to_tle` times the time limit.
bool barelyTimesOut(const grading::PreparedProblem& prepared, const package::ExampleSubmission& example,
                    const build::Program& program, const std::vector<grading::TestRun>& runs) {
  sandbox::Limits longer = prepared.limits();
  longer.cpuSeconds *= prepared.problem().limits.limitToTimeout;
  const auto stillTimesOut = [&](std::size_t index) {
    const Result before = runs[index].result.verdict;
    return (before == Result::TLE || before == Result::Skipped) &&
           grading::runTest(prepared, program, prepared.tests()[index], longer).result.verdict == Result::TLE;
  };
  return std::ranges::any_of(example.expectations, [&](const package::Expectation& promise) {
    return promise.boundsTimeLimit && promise.required == std::vector<std::string>{"TLE"} &&
           std::ranges::none_of(promise.tests, stillTimesOut);
  });
}

/// Tests are skipped after a timeout as in grading, unless one of them could be the test that keeps a
/// promise.
ExampleResult runExample(const grading::PreparedProblem& prepared, const package::ExampleSubmission& example,
                         const build::Program& program) {
  std::vector<grading::TestRun> runs = grading::runTests(prepared, program);
  const bool hasScopes = std::ranges::any_of(
      example.expectations, [](const package::Expectation& promise) { return !promise.scope.empty(); });
  if (hasScopes || !brokenPromises(example, grading::verdictOf(prepared, program, runs)).empty()) {
    prepared.execution().pool.forEach(runs.size(), [&](std::size_t index) {
      if (runs[index].result.verdict != Result::Skipped) return;
      runs[index] = grading::runTest(prepared, program, prepared.tests()[index]);
    });
  }
  Verdict verdict = grading::verdictOf(prepared, program, runs);
  const build::BuildRequest request = grading::requestForExample(prepared, example.program);
  grading::deduct(prepared, request.files, request, verdict);
  ExampleResult result = resultOf(example, verdict);
  const std::optional<package::PackageProgram>& reference = prepared.problem().reference;
  for (const Annotation& deduction : verdict.all(Annotation::Deduction)) {
    if (!reference || reference->name != example.program.name) break;
    result.brokenPromises.push_back(fmt::format("the reference solution loses points for {}, at {}:{}: {}",
                                                deduction.name, deduction.place.file, deduction.place.line,
                                                deduction.text));
  }
  result.barelyTimesOut = result.brokenPromises.empty() && barelyTimesOut(prepared, example, program, runs);
  return result;
}

/// A problem with a grader has no example but its reference solution.
ExampleResult runByGrader(const grading::PreparedProblem& prepared, const package::ExampleSubmission& example,
                          const build::Program& program) {
  ExampleResult result = resultOf(example, grading::verdictByGrader(prepared, program, ""));
  for (const TestResult& test : result.verdict.tests) {
    if (test.verdict != Result::AC)
      result.brokenPromises.push_back(
          fmt::format("fails the test {}: {}", test.name, shortened(test.message, 600)));
  }
  return result;
}

void runExamples(const grading::PreparedProblem& prepared, const std::function<void()>& onExample,
                 Verification& verification) {
  const std::vector<package::ExampleSubmission>& examples = prepared.problem().examples;
  std::vector<std::optional<ExampleResult>> results(examples.size());
  std::vector<std::string> whyNot(examples.size(),
                                  "neither its folder nor submissions.yaml promises a result");
  prepared.execution().pool.forEach(examples.size(), [&](std::size_t index) {
    const package::ExampleSubmission& example = examples[index];
    const build::Program* program = nullptr;
    try {
      if (!example.expectations.empty()) program = &prepared.example(example.program);
    } catch (const build::UnavailableLanguage& error) {
      whyNot[index] = replaced(error.what(), example.program.name + ": ", "");
    } catch (const JudgeError& error) {
      results[index] = resultOf(example, {.message = error.what()});
    }
    if (program != nullptr)
      results[index] =
          (prepared.problem().rules.grader ? runByGrader : runExample)(prepared, example, *program);
    onExample();
  });
  for (std::size_t index = 0; index < examples.size(); ++index) {
    const std::string& name = examples[index].program.name;
    if (!results[index]) {
      verification.findings.warnings.push_back(fmt::format("{}: not run: {}", name, whyNot[index]));
      continue;
    }
    for (const std::string& broken : results[index]->brokenPromises) {
      verification.findings.errors.push_back(fmt::format("{}: {}", name, broken));
    }
    verification.examples.push_back(std::move(*results[index]));
  }
}

void checkTimeMargin(const package::Problem& problem, Verification& verification) {
  if (problem.rules.grader) return;  // Its tests have no times.
  for (const ExampleResult& example : verification.examples) {
    if (example.barelyTimesOut) {
      verification.findings.warnings.push_back(
          fmt::format("{} should time out even with {:g} times the time limit", example.name,
                      problem.limits.limitToTimeout));
    }
    if (!example.accepted) continue;
    for (const TestResult& test : example.verdict.tests) {
      const double ms = test.cpuMs * verification.timeLimitSeconds * 1000 /
                        std::max<double>(example.verdict.timeLimitMs, 1);
      if (ms < verification.slowestMs) continue;
      verification.slowestMs = ms;
      verification.slowestRun = fmt::format("{} on {}", example.name, test.name);
    }
  }
  Findings& findings = verification.findings;
  if (verification.slowestRun.empty() && problem.reference)
    findings.errors.emplace_back("no accepted submission ran");
  if (verification.slowestMs * problem.limits.acceptedToLimit > verification.timeLimitSeconds * 1000) {
    findings.warnings.push_back(
        fmt::format("the time limit should be at least {:g} times the slowest accepted run",
                    problem.limits.acceptedToLimit));
  }
}

}  // namespace

Verification verifyProblem(grading::ExecutionContext& execution, const package::Problem& problem,
                           const grading::GradingOptions& options, const std::function<void()>& onExample) {
  Verification verification{.findings = {.errors = problem.flaws}};
  Findings& findings = verification.findings;
  const auto attempt = [&](const std::function<void()>& step) {
    try {
      step();
      return true;
    } catch (const OperatorError& error) {
      findings.errors.emplace_back(error.what());
    } catch (const build::UnavailableLanguage& error) {
      findings.errors.emplace_back(error.what());
    }
    return false;
  };
  attempt([&] { checkCompleteness(problem, findings); });
  std::optional<grading::PreparedProblem> made;
  attempt([&] { made.emplace(execution, problem, options); });
  if (!made) return verification;
  const grading::PreparedProblem& prepared = *made;
  std::ranges::copy(prepared.problem().warnings, std::back_inserter(findings.warnings));
  attempt([&] { checkInputs(prepared, findings); });
  attempt([&] { checkAnswers(prepared, findings); });
  for (const package::TestCase& test : prepared.problem().tests) verification.tests.push_back(test.name);
  if (const auto& reported = prepared.referenceResults()) {
    for (const grading::ReportedTest& test : reported->tests) {
      if (!test.isSkipped) verification.tests.push_back(test.name);
    }
  }
  verification.timeLimitSeconds = prepared.limits().cpuSeconds;
  if (attempt([&] { runExamples(prepared, onExample, verification); }))
    checkTimeMargin(problem, verification);
  return verification;
}

}  // namespace judge::authoring
