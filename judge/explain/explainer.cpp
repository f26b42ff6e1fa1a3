#include "explain/explainer.hpp"

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "explain/counterexample.hpp"
#include "explain/diagnosis.hpp"

namespace judge::explain {
namespace {

// In a Budget's seconds of work. The clock is only a backstop.
constexpr double kSearchWork = 8;
constexpr double kGapSearchWork = 2;
constexpr double kShrinkWork = 5;
constexpr double kBackstopSeconds = 120;

Explanation explainCompileError(const grading::Graded& graded, const std::string& language) {
  static const Pattern error(
      R"re(^(?:(.+?):(\d+):(?:\d+:)? (?:fatal )?error: |  File "(.+)", line (\d+)))re");
  const OwnSources sources(graded);
  const auto first = error.find(graded.verdict.compile.message);
  const auto place =
      !first ? std::nullopt
             : sources.placeOf(first->groups[1] + first->groups[3], first->groups[2] + first->groups[4]);
  if (!place) return {wordsOf({{"not-built"}}, language)};
  return {wordsOf({findingAt(*place, "compile-error").kind}, language), place->file, place->line};
}

SearchHints hintsFrom(const Verdict& verdict) {
  SearchHints hints{.verdicts = {verdict.verdict}, .isForStudent = true};
  // One fault often shows as a crash on some inputs and as a wrong answer on others.
  if (verdict.verdict == Result::WA) hints.verdicts.insert(Result::RTE);
  for (const TestResult& test : verdict.tests) {
    if (hints.verdicts.contains(test.verdict)) hints.failedTests.insert(test.name);
  }
  return hints;
}

FailedRun firstFailedTest(grading::Grader& grader, const grading::Graded& graded) {
  const std::vector<TestResult>& results = graded.verdict.tests;
  const auto decisive = std::find_if(results.begin(), results.end(), [&](const TestResult& test) {
    return test.verdict == graded.verdict.verdict;
  });
  const grading::TestData& data = grader.tests().at(decisive - results.begin());
  return {data, grader.runTest(graded.program, data, grader.limits())};
}

}  // namespace

Warn warningsAbout(const package::Problem& problem, Warn warn) {
  return [name = problem.name, warn = std::move(warn),
          said = std::make_shared<Memo<bool>>()](const std::string& text) {
    std::string line = text.substr(0, text.find('\n'));
    if (line.ends_with(':')) line.pop_back();
    said->get(line, [&] {
      warn(name + ": " + line);
      return true;
    });
  };
}

Explainer::Explainer(grading::Grader& grader, ExplainOptions options, Warn warn)
    : grader_(grader),
      options_(std::move(options)),
      warn_(warningsAbout(grader.problem(), std::move(warn))) {}

const FreshInputs& Explainer::inputs() {
  return *inputs_.get("", [&] { return std::make_shared<const FreshInputs>(grader_, warn_); });
}

Explanation Explainer::explainFailure(const grading::Graded& graded) {
  const FreshInputs& fresh = inputs();
  const SearchHints hints = hintsFrom(graded.verdict);
  Budget budget(kBackstopSeconds, kSearchWork);
  FailureSearch search(fresh, graded.program, budget);
  std::optional<FailedRun> found = search.find(0, hints);
  budget.renew(kShrinkWork);
  if (found) found = search.shrink(*found);

  Explanation explanation;
  std::vector<Message> sentences;
  const bool showsTheVerdict = found && hints.verdicts.contains(found->verdict());
  const FailedRun failure = showsTheVerdict ? *found : firstFailedTest(grader_, graded);
  if (const auto finding = diagnose({grader_, graded, OwnSources(graded), failure, warn_})) {
    explanation = {.file = finding->place.file, .line = finding->place.line};
    sentences =
        failure.isSecret() || finding->details.empty() ? std::vector{finding->kind} : finding->details;
  }
  if (!showsTheVerdict) sentences.push_back({"nothing-to-show"});
  if (found && found->data.input.size() > kLargestShownInput) {
    sentences.push_back({"too-large-to-show", {{"kib", std::to_string(found->data.input.size() / kKiB)}}});
  } else if (found) {
    if (!showsTheVerdict) sentences.push_back({"another-fault"});
    sentences.push_back({"shows-" + lowerAscii(nameOf(found->verdict()))});
    explanation.counterexample = counterexampleOf(fresh, *found);
  }
  explanation.summary = wordsOf(sentences, options_.language);
  return explanation;
}

std::optional<TestGap> Explainer::findGap(const grading::Graded& graded, const std::string& source) {
  const FreshInputs& fresh = inputs();
  if (fresh.variations().empty()) return std::nullopt;
  Budget budget(kBackstopSeconds, kGapSearchWork);
  FailureSearch search(fresh, graded.program, budget);
  const std::optional<FailedRun> found = search.find(0);
  if (!found) return std::nullopt;
  budget.renew(kShrinkWork);
  const FailedRun shrunk = search.shrink(*found);
  TestGap gap{counterexampleOf(fresh, shrunk), commandToAdd(grader_.problem(), shrunk, source)};
  gap.counterexample.input = shortened(gap.counterexample.input, kLargestShownInput);
  return gap;
}

void Explainer::explain(grading::Graded& graded, const std::string& source) {
  Verdict& verdict = graded.verdict;
  if (!options_.enabled || verdict.verdict == Result::JE) return;
  try {
    if (verdict.verdict == Result::AC) {
      verdict.testGap = findGap(graded, source);
    } else if (verdict.verdict == Result::CE) {
      verdict.explanation = explainCompileError(graded, options_.language);
    } else {
      verdict.explanation = explainFailure(graded);
    }
  } catch (const std::exception& error) {
    warn_(fmt::format("cannot explain {}: {}", source, error.what()));
  }
}

}  // namespace judge::explain
