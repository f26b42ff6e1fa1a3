#include "authoring/add.hpp"

#include "authoring/draft.hpp"
#include "authoring/promises.hpp"
#include "authoring/test_making.hpp"
#include "authoring/test_place.hpp"
#include "authoring/tidy_input.hpp"
#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "package/load.hpp"

namespace judge::authoring {
namespace {

/// Blank lines and spaces can be part of a format, so an input that is valid only with them keeps them.
std::pair<TestPlace, job::Blob> firstValidForm(grading::Grader& grader, const NewTest& test) {
  std::vector<job::Blob> forms{job::Blob(test.input)};
  if (!test.verbatim)
    forms = {job::Blob(tidyInput(test.input)), job::Blob(withLineFeeds(decodeText(test.input)))};
  if (forms[0].size() == 0 && grader.problem().inputValidators.empty())
    throw OperatorError("{}: is empty", test.source);
  std::string firstRefusal;
  for (const TestPlace& place : placesForTest(grader.problem(), test.name, test.group, test.sample)) {
    for (const job::Blob& form : forms) {
      const auto refusal = refusalOf(grader, {place.settings, form});
      if (!refusal) return {place, form};
      if (firstRefusal.empty()) firstRefusal = *refusal;
    }
  }
  throw OperatorError("{}: not a valid input: {}", test.source, firstRefusal);
}

void refuseDuplicate(const package::Problem& problem, const grading::TestData& data,
                     const std::string& source) {
  for (const package::TestCase& test : problem.tests) {
    if (test.args != data.test.args || std::cmp_not_equal(fs::file_size(test.input), data.input.size()))
      continue;
    if (job::Blob::ofFile(test.input) == data.input)
      throw OperatorError("{}: is a duplicate of the test {}", source, test.name);
  }
}

/// The legacy grader can give points for each test, so that one more changes the best score.
std::optional<double> bestStoredScore(const package::Problem& problem) {
  if (problem.scoring != package::Scoring::LegacyGrader) return std::nullopt;
  try {
    return package::maxScore(package::loadProblem(problem.root));
  } catch (const OperatorError&) {
    return std::nullopt;  // This is its first test.
  }
}

/// A program that cannot run here is Skipped, with the cause as its message.
std::vector<AddedTest::Trial> tryExamples(grading::Grader& grader, const grading::TestData& data) {
  const std::vector<package::ExampleSubmission>& examples = grader.problem().examples;
  std::vector<AddedTest::Trial> trials(examples.size());
  grader.bench().pool.forEach(examples.size(), [&](std::size_t index) {
    const package::ExampleSubmission& example = examples[index];
    trials[index] = {example.program.name, isAcceptedExample(example), {.message = "it does not compile"}};
    try {
      const build::Program& program = grader.example(example.program);
      if (program.compile.ok) trials[index].result = grader.runTest(program, data, grader.limits()).result;
    } catch (const build::UnavailableLanguage& error) {
      trials[index].result.message = error.what();
    }
  });
  return trials;
}

void reviewTrials(const package::Problem& problem, std::size_t testIndex, const std::string& source,
                  AddedTest& added) {
  for (std::size_t index = 0; index < added.trials.size(); ++index) {
    const auto& [example, accepted, result] = added.trials[index];
    const std::string outcome = fmt::format("{} gets {}", example, nameOf(result.verdict));
    if (result.verdict == Result::Skipped) {
      added.warnings.push_back(fmt::format("{} was not run: {}", example, result.message));
    } else if (result.verdict == Result::JE || (accepted && result.verdict != Result::AC)) {
      throw OperatorError("{}: not added, since {} on it: {}", source, outcome, result.message);
    } else if (!isPermitted(problem.examples[index], testIndex, result.verdict)) {
      added.warnings.push_back(outcome +
                               " on this test, so `judge verify` will fail until its promise allows that");
    }
  }
}

}  // namespace

AddedTest addTest(grading::Workbench& bench, const package::Problem& problem, const NewTest& test,
                  const grading::GradingOptions& options) {
  if (!problem.reference) {
    throw OperatorError("{}: has no solution to answer a test with; add {}", problem.origin.string(),
                        problem.format == package::Format::Bare ? "one, such as solution.cpp"
                                                                : "one to submissions/accepted");
  }
  grading::Grader before(bench, problem, options);
  const auto [place, input] = firstValidForm(before, test);
  requireFreePlace(problem, place);
  refuseDuplicate(problem, {place.settings, input}, test.source);
  const Answer answer = answerOf(before, *problem.reference, {place.settings, input});
  if (!answer.fault.empty()) throw OperatorError("{}: not added, since {}", test.source, answer.fault);

  Draft draft(problem);
  draft.put(place.stem + ".in", input);
  draft.put(place.stem + ".ans", answer.text);
  const package::Problem after = draft.load();
  const auto isNew = [file = after.root / (place.stem + ".in")](const package::TestCase& one) {
    return one.storedInput == file;
  };
  const std::size_t index = std::find_if(after.tests.begin(), after.tests.end(), isNew) - after.tests.begin();
  grading::Grader grader(bench, after, options);
  grader.prepare();

  AddedTest added{after.tests.at(index).name, problem.origin / (place.stem + ".in"), answer.text,
                  input != job::Blob(test.input), tryExamples(grader, grader.tests()[index])};
  reviewTrials(after, index, test.source, added);
  if (problem.inputValidators.empty())
    added.warnings.emplace_back("the input was not checked: there is no input validator");
  if (const auto was = bestStoredScore(problem), now = package::maxScore(after); was && now && *was != *now) {
    added.warnings.push_back(fmt::format("the best score is now {:g}, not {:g}", *now, *was));
  }
  draft.commit();
  return added;
}

}  // namespace judge::authoring
