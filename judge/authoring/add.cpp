#include "authoring/add.hpp"

#include <algorithm>

#include "authoring/draft.hpp"
#include "authoring/faults.hpp"
#include "authoring/promises.hpp"
#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "grading/test_making.hpp"
#include "grading/test_runner.hpp"
#include "package/bare_folder.hpp"
#include "package/change.hpp"
#include "package/generators.hpp"
#include "package/layout.hpp"
#include "package/load.hpp"

namespace judge::authoring {
namespace {

/// Where a new test could go.
struct TestPlace {
  std::string stem;            ///< Its path in the problem, without the extension.
  package::TestCase settings;  ///< What it would get from its group.
};

/// The folders under data/secret that hold tests, or are groups that could. The likeliest comes first.
std::vector<std::string> secretFolders(const package::Problem& problem) {
  std::vector<std::string> folders;
  for (const package::TestGroup& group : problem.groups) {
    if (group.name.starts_with("secret/") && group.members.empty()) folders.push_back(group.name);
  }
  for (const package::TestCase& test : problem.tests) {
    if (test.name.starts_with("secret/")) folders.push_back(fs::path(test.name).parent_path());
  }
  std::sort(folders.begin(), folders.end(), std::greater());
  folders.erase(std::unique(folders.begin(), folders.end()), folders.end());
  if (folders.empty()) folders.emplace_back("secret");
  if (folders.back() == "secret") std::rotate(folders.begin(), folders.end() - 1, folders.end());
  return folders;
}

/// "secret/2-loops" is also "2-loops" and "loops".
std::string chosenFolder(const package::Problem& problem, std::string group) {
  if (group.ends_with('/')) group.pop_back();
  const std::vector<std::string> folders = secretFolders(problem);
  std::vector<std::string> byLastWord;
  for (const std::string& folder : folders) {
    if (folder == group || folder == "secret/" + group || "data/" + folder == group) return folder;
    const std::string last = fs::path(folder).filename();
    if (last.substr(std::min(last.find_first_not_of("0123456789-_"), last.size())) == group)
      byLastWord.push_back(folder);
  }
  if (byLastWord.size() == 1) return byLastWord[0];
  throw OperatorError("{}: '{}' is not one of its groups: {}", problem.origin, group,
                      joined({folders.rbegin(), folders.rend()}, ", "));
}

package::TestCase settingsIn(const package::Problem& problem, const std::string& folder) {
  const auto holdsIt = [&](const package::TestGroup& group) {
    return group.name.empty() || isWithin(folder, group.name);
  };
  return std::find_if(problem.groups.rbegin(), problem.groups.rend(), holdsIt)->defaults;
}

/// The places for a test, the likeliest first: one if `sample` or a `group` is given, else each folder of
/// secret tests from the last. A bad name or an unknown group is an OperatorError.
std::vector<TestPlace> placesForTest(const package::Problem& problem, std::string name,
                                     const std::string& group, bool sample) {
  if (name.ends_with(".in")) name.resize(name.size() - 3);
  if (!package::isPackageName(name + ".ans") || name == "test_group" || name == "testdata") {
    throw OperatorError(
        "'{}' cannot name a test: use letters, digits, '_', '.' and '-', and start with a letter or a digit",
        name);
  }
  if (problem.format == package::Format::Bare) {
    if (!group.empty()) throw OperatorError("{}: a bare folder has no groups", problem.origin);
    if (sample && !package::isBareSample(name))
      name = (package::isBareSample("sample-" + name) ? "sample-" : "sample/") + name;
    if (sample != package::isBareSample(name)) {
      throw OperatorError("{}: students would {} a test named '{}'; choose another --name", problem.origin,
                          sample ? "not see" : "see", name);
    }
    return {{name, problem.groups[0].defaults}};
  }
  std::vector<std::string> folders{"sample"};
  if (!sample && group != "sample")
    folders = group.empty() ? secretFolders(problem) : std::vector{chosenFolder(problem, group)};
  std::vector<TestPlace> places;
  places.reserve(folders.size());
  for (const std::string& folder : folders)
    places.push_back({fmt::format("data/{}/{}", folder, name), settingsIn(problem, folder)});
  return places;
}

/// An OperatorError if a file, or a rule in generators.yaml, has that name already, in any letter case.
void requireFreePlace(const package::Problem& problem, const TestPlace& place) {
  const fs::path stem = problem.root / place.stem;
  const std::string name = lowerAscii(stem.filename().string());
  for (const fs::path& entry :
       fs::exists(stem.parent_path()) ? listFolder(stem.parent_path()) : std::vector<fs::path>()) {
    if (lowerAscii(entry.stem().string()) != name && lowerAscii(entry.filename().string()) != name) continue;
    throw OperatorError("{}: exists already; choose another --name", entry);
  }
  for (const package::TestCase& test : problem.tests) {
    if (!test.traits().isFilePair && test.name == place.stem)
      throw OperatorError("{}: has a test named {} already; choose another --name", problem.rules.file,
                          test.name);
  }
  for (const package::TestRecipe& recipe : package::readGeneratorPlan(problem).tests) {
    if (lowerAscii("data/" + recipe.name) != lowerAscii(place.stem)) continue;
    throw OperatorError("{}: makes a test named {} already; choose another --name", recipe.where,
                        recipe.name);
  }
}

/// Blank lines and spaces can be part of a format, so an input that is valid only with them keeps them.
std::pair<TestPlace, job::Blob> firstValidForm(const grading::ProblemSetup& setup, const NewTest& test) {
  std::vector<job::Blob> forms{job::Blob(test.input)};
  if (!test.verbatim) {
    const std::string text = savedText(test.input, setup.problem().encoding, test.source);
    forms = {job::Blob(grading::tidyInput(text)), job::Blob(text)};
  }
  if (forms[0].size() == 0 && setup.problem().inputValidators.empty())
    throw OperatorError("{}: is empty", test.source);
  std::string firstRefusal;
  for (const TestPlace& place : placesForTest(setup.problem(), test.name, test.group, test.sample)) {
    for (const job::Blob& form : forms) {
      const auto refusal = grading::validateInput(setup, {place.settings, form});
      if (!refusal) return {place, form};
      if (firstRefusal.empty()) firstRefusal = *refusal;
    }
  }
  throw OperatorError("{}: not a valid input: {}", test.source, firstRefusal);
}

void refuseDuplicate(const package::Problem& problem, const grading::TestData& data,
                     const std::string& source) {
  for (const package::TestCase& test : problem.tests) {
    if (!test.traits().isFilePair || test.args != data.test.args ||
        std::cmp_not_equal(fs::file_size(test.input), data.input.size()))
      continue;
    if (job::Blob::ofFile(test.input) == data.input)
      throw OperatorError("{}: is a duplicate of the test {}", source, test.name);
  }
}

/// The legacy grader can give points for each test, so that one more changes the best score.
std::optional<double> bestStoredScore(const package::Problem& problem) try {
  if (problem.scoring != package::Scoring::LegacyGrader) return std::nullopt;
  return package::maxScore(package::loadProblem(problem.root, problem.encoding));
} catch (const OperatorError&) {
  return std::nullopt;  // This is its first test.
}

/// A program that cannot run here is Skipped, with the cause as its message.
std::vector<AddedTest::ExampleRun> tryExamples(const grading::ProblemSetup& setup,
                                               const grading::TestData& data) {
  const std::vector<package::ExampleSubmission>& examples = setup.problem().examples;
  std::vector<AddedTest::ExampleRun> trials(examples.size());
  setup.execution().pool.forEach(examples.size(), [&](std::size_t index) {
    const package::ExampleSubmission& example = examples[index];
    trials[index] = {example.program.name, isAcceptedExample(example), {.message = "it does not compile"}};
    try {
      const build::Program& program = setup.example(example.program);
      if (program.compile.ok) trials[index].result = grading::runTest(setup, program, data).result;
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

AddedTest addTest(grading::ExecutionContext& execution, const package::Problem& asRead, const NewTest& test,
                  const grading::GradingOptions& options) {
  // Another judge may have added a test since.
  const auto lock = package::lockProblems({asRead.origin});
  const package::Problem problem = package::loadUnfinishedProblem(asRead.origin, asRead.encoding);
  if (!package::isKattisPackage(problem) && problem.format != package::Format::Bare) {
    throw OperatorError(
        "{}: a test can be added only to a bare folder or a Kattis package; `judge export` makes one",
        problem.origin);
  }
  if (problem.rules.grader || problem.rules.recipe.isAsIs())
    throw OperatorError("{}: its tests are your own commands, so add the new one there", problem.origin);
  if (!problem.reference) {
    throw OperatorError("{}: has no solution to answer a test with; add {}", problem.origin,
                        problem.format == package::Format::Bare ? "one, such as solution.cpp"
                                                                : "one to submissions/accepted");
  }
  if (problem.rules.unitTests && problem.tests.empty()) {
    throw OperatorError("{}: has only unit tests, which read no input; add a test to {}", problem.origin,
                        problem.rules.unitTests->files.at(0).name);
  }
  const grading::ProblemSetup before(execution, problem, options);
  const auto [place, input] = firstValidForm(before, test);
  requireFreePlace(problem, place);
  refuseDuplicate(problem, {place.settings, input}, test.source);
  const grading::Answer answer = grading::makeAnswer(before, *problem.reference, {place.settings, input});
  if (!answer.fault.empty()) throw OperatorError("{}: not added, since {}", test.source, answer.fault);
  if (answer.text.size() == 0 && !answer.files.empty()) {
    throw OperatorError("{}: not added, since {}", test.source,
                        writesItsAnswer(*problem.reference, answer.files.begin()->first));
  }

  Draft draft(problem);
  draft.put(place.stem + ".in", input);
  draft.put(place.stem + ".ans", answer.text);
  const package::Problem after = draft.load();
  const auto stored =
      std::ranges::find(after.tests, after.root / (place.stem + ".in"), &package::TestCase::storedInput);
  const std::size_t index = stored - after.tests.begin();
  const grading::PreparedProblem prepared(execution, after, options);

  AddedTest added{after.tests.at(index).name, problem.origin / (place.stem + ".in"), answer.text,
                  input != job::Blob(test.input), tryExamples(prepared, prepared.tests()[index])};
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
