#include "authoring/verify.hpp"

#include <algorithm>
#include <atomic>
#include <set>

#include "authoring/promises.hpp"
#include "authoring/test_making.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "base/yaml.hpp"
#include "grading/deductions.hpp"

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
  if (std::find(known.begin(), known.end(), licence) == known.end()) {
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
    if (!fs::is_directory(problem.root / folder)) continue;
    for (const fs::path& file : listFolder(problem.root / folder)) {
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

/// Those whose printed output is checked.
std::vector<grading::TestData> testsWithOutput(const grading::Grader& grader) {
  std::vector<grading::TestData> tests = grader.tests();
  std::erase_if(tests, [](const grading::TestData& data) {
    return data.test.unit || (data.test.command && !data.test.command->comparesOutput);
  });
  return tests;
}

/// The format lets an answer be empty, or only a hint for the checker. Then none passes as an output.
void checkAnswersAsOutputs(grading::Grader& grader, Findings& findings) {
  std::atomic<bool> anyPassed = false;
  const std::vector<std::string> faults =
      faultsOfTests(grader, testsWithOutput(grader), [&](const grading::TestData& data) {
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

/// Every input must be valid, but for those in data/invalid_input.
void checkInputs(grading::Grader& grader, Findings& findings) {
  const package::Problem& problem = grader.problem();
  if (problem.inputValidators.empty()) return;
  const DataCheck isValid = [&](const grading::TestData& data) {
    const auto refusal = data.test.unit || data.test.command ? std::nullopt : refusalOf(grader, data);
    return refusal ? "invalid input: " + *refusal : "";
  };
  requireOfEach(grader, grader.tests(), findings, isValid);
  requireOfEach(grader, dataOfAll(problem.validOutputs), findings, isValid);
  requireOfEach(grader, dataOfAll(problem.invalidOutputs), findings, isValid);
  requireOfEach(grader, dataOfAll(problem.invalidInputs), findings, [&](const grading::TestData& data) {
    return refusalOf(grader, data) ? "" : "should be refused, but every input validator accepts it";
  });
}

/// The checker must accept the answers and data/valid_output, and refuse junk and data/invalid_output.
void checkAnswers(grading::Grader& grader, Findings& findings) {
  const package::Problem& problem = grader.problem();
  if (!hasPlainOutput(problem)) return;
  checkAnswersAsOutputs(grader, findings);
  requireOfEach(grader, grader.tests(), findings, [&](const grading::TestData& data) {
    return data.test.output.empty() ? "" : faultOfOutFile(grader, data, Result::AC);
  });
  requireOfEach(grader, testsWithOutput(grader), findings,
                [&](const grading::TestData& data) { return faultOnJunk(grader, data); });
  requireOfEach(grader, dataOfAll(problem.validOutputs), findings,
                [&](const grading::TestData& data) { return faultOfOutFile(grader, data, Result::AC); });
  requireOfEach(grader, dataOfAll(problem.invalidOutputs), findings,
                [&](const grading::TestData& data) { return faultOfOutFile(grader, data, Result::WA); });
}

ExampleResult resultOf(const package::ExampleSubmission& example, const Verdict& verdict) {
  const std::string& name = example.program.name;
  return {name.substr(name.find('/') + 1), isAcceptedExample(example), verdict,
          brokenPromises(example, verdict)};
}

/// Whether a timeout that the example promises goes away with `time_limit_to_tle` times the time limit.
bool barelyTimesOut(grading::Grader& grader, const package::ExampleSubmission& example,
                    const build::Program& program, const std::vector<grading::TestRun>& runs) {
  sandbox::Limits longer = grader.limits();
  longer.cpuSeconds *= grader.problem().limits.limitToTimeout;
  const auto stillTimesOut = [&](std::size_t index) {
    const Result before = runs[index].result.verdict;
    return (before == Result::TLE || before == Result::Skipped) &&
           grader.runTest(program, grader.tests()[index], longer).result.verdict == Result::TLE;
  };
  return std::ranges::any_of(example.expectations, [&](const package::Expectation& promise) {
    return promise.boundsTimeLimit && promise.required == std::vector<std::string>{"TLE"} &&
           std::ranges::none_of(promise.tests, stillTimesOut);
  });
}

/// Tests are skipped after a timeout as in grading, unless one of them could be the test that keeps a
/// promise.
ExampleResult runExample(grading::Grader& grader, const package::ExampleSubmission& example,
                         const build::Program& program) {
  std::vector<grading::TestRun> runs =
      program.compile.ok ? grader.runTests(program, grader.limits()) : std::vector<grading::TestRun>();
  const bool hasScopes =
      std::any_of(example.expectations.begin(), example.expectations.end(),
                  [](const package::Expectation& promise) { return !promise.scope.empty(); });
  if (hasScopes || !brokenPromises(example, grader.verdictOf(program, runs)).empty()) {
    grader.bench().pool.forEach(runs.size(), [&](std::size_t index) {
      if (runs[index].result.verdict != Result::Skipped) return;
      runs[index] = grader.runTest(program, grader.tests()[index], grader.limits());
    });
  }
  Verdict verdict = grader.verdictOf(program, runs);
  const build::BuildRequest request = grader.packageRequest(example.program, true);
  grading::deduct(grader, request.files, request, verdict);
  ExampleResult result = resultOf(example, verdict);
  const std::optional<package::PackageProgram>& reference = grader.problem().reference;
  for (const Deduction& deduction : verdict.deductions) {
    if (!reference || reference->name != example.program.name) break;
    result.brokenPromises.push_back(fmt::format("the reference solution loses points for {}, at {}:{}: {}",
                                                deduction.rule, deduction.file, deduction.line,
                                                deduction.message));
  }
  result.barelyTimesOut = result.brokenPromises.empty() && barelyTimesOut(grader, example, program, runs);
  return result;
}

void runExamples(grading::Grader& grader, const std::function<void()>& onExample,
                 Verification& verification) {
  const std::vector<package::ExampleSubmission>& examples = grader.problem().examples;
  std::vector<std::optional<ExampleResult>> results(examples.size());
  std::vector<std::string> whyNot(examples.size(),
                                  "neither its folder nor submissions.yaml promises a result");
  grader.bench().pool.forEach(examples.size(), [&](std::size_t index) {
    const package::ExampleSubmission& example = examples[index];
    const build::Program* program = nullptr;
    try {
      if (!example.expectations.empty()) program = &grader.example(example.program);
    } catch (const build::UnavailableLanguage& error) {
      whyNot[index] = replaced(error.what(), example.program.name + ": ", "");
    } catch (const JudgeError& error) {
      results[index] = resultOf(example, {.message = error.what()});
    }
    if (program != nullptr) results[index] = runExample(grader, example, *program);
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

Verification verifyProblem(grading::ExecutionContext& bench, const package::Problem& problem,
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
  grading::Grader grader(bench, problem, options);
  if (!attempt([&] { grader.prepare(); })) return verification;
  attempt([&] { checkInputs(grader, findings); });
  attempt([&] { checkAnswers(grader, findings); });
  for (const package::TestCase& test : grader.problem().tests) verification.tests.push_back(test.name);
  verification.timeLimitSeconds = grader.limits().cpuSeconds;
  if (attempt([&] { runExamples(grader, onExample, verification); })) checkTimeMargin(problem, verification);
  return verification;
}

}  // namespace judge::authoring
