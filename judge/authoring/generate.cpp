#include "authoring/generate.hpp"

#include "authoring/draft.hpp"
#include "authoring/faults.hpp"
#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "grading/checker.hpp"
#include "grading/test_making.hpp"
#include "grading/test_runner.hpp"

namespace judge::authoring {
namespace {

/// Lists what `gen` made, in the form of sha256sum, so that a test can go with its rule while tests from
/// elsewhere stay.
constexpr const char* kGeneratedList = "data/.generated";

/// The hash of each listed file, by name.
std::map<std::string, std::string> readGeneratedList(const Draft& draft) {
  std::map<std::string, std::string> hashes;
  if (!fs::exists(draft.root() / kGeneratedList)) return hashes;
  for (const std::string& line : splitLines(readFile(draft.root() / kGeneratedList))) {
    const std::vector<std::string> words = splitWords(line);
    if (words.size() == 2) hashes[fs::path(words[1]).lexically_normal()] = words[0];
  }
  return hashes;
}

/// Removes the listed files that are not `planned` any more, unless someone has edited them.
void removeFormerFiles(Draft& draft, const std::set<std::string>& planned) {
  for (const auto& [name, hash] : readGeneratedList(draft)) {
    if (planned.contains(name) || !isWithin(name, "data") || !fs::is_regular_file(draft.root() / name))
      continue;
    if (sha256OfFile(draft.root() / name) == hash) draft.remove(name);
  }
}

/// Without a list, any input may be generated.
void refuseToReplaceOwnInputs(const Draft& draft, const package::Problem& original) {
  const std::map<std::string, std::string> listed = readGeneratedList(draft);
  for (const std::string& name : draft.changes()) {
    if (listed.empty() || !name.ends_with(".in") || listed.contains(name) ||
        !fs::exists(original.root / name))
      continue;
    throw OperatorError(
        "{}: a rule in generators.yaml would replace this test, which `judge gen` did not make; rename or "
        "delete one of them",
        original.origin / name);
  }
}

void listGeneratedFiles(Draft& draft, const std::set<std::string>& planned) {
  std::string list;
  for (const std::string& name : planned) {
    if (fs::exists(draft.root() / name)) list += sha256OfFile(draft.root() / name) + "  " + name + "\n";
  }
  draft.put(kGeneratedList, job::Blob(list));
}

/// Returns the files of each recipe, by extension.
std::vector<job::Blobs> followRecipes(const grading::ProblemSetup& setup,
                                      const std::vector<package::TestRecipe>& recipes) {
  std::vector<job::Blobs> made(recipes.size());
  throwIfAny(faultsOfEach(setup.execution().pool, recipes.size(), [&](std::size_t index) -> std::string {
    const package::TestRecipe& recipe = recipes[index];
    if (recipe.generator) {
      grading::Generated generated = grading::runGenerator(setup, *recipe.generator, recipe.generator->seed);
      if (!generated.fault.empty())
        return fmt::format("{}: {}: {}", recipe.where, recipe.name, generated.fault);
      made[index] = std::move(generated.files);
    }
    for (const auto& [extension, file] : recipe.copies) made[index][extension] = job::Blob::ofFile(file);
    for (const auto& [extension, text] : recipe.texts) made[index][extension] = job::Blob(text);
    return "";
  }));
  return made;
}

/// Compiling takes most of the time, so the programs that later steps need are built beside the generators.
void buildAhead(const grading::ProblemSetup& setup, const package::GeneratorPlan& plan) {
  const package::Problem& problem = setup.problem();
  std::map<std::string, const package::PackageProgram*> byName;
  for (const package::PackageProgram& validator : problem.inputValidators)
    byName[validator.name] = &validator;
  for (const package::TestRecipe& recipe : plan.tests) {
    if (recipe.generator) byName[recipe.generator->program.name] = &recipe.generator->program;
  }
  setup.execution().pool.forEach(byName.size(), [&](std::size_t index) {
    setup.tool(*std::next(byName.begin(), static_cast<std::ptrdiff_t>(index))->second);
  });
}

std::set<std::string> plannedFiles(const package::GeneratorPlan& plan, const std::vector<job::Blobs>& made) {
  std::set<std::string> names;
  for (const auto& [name, text] : plan.groupFiles) names.insert("data/" + name);
  for (std::size_t index = 0; index < made.size(); ++index) {
    const std::string stem = "data/" + plan.tests[index].name;
    names.insert(stem + ".ans");
    for (const auto& [extension, content] : made[index]) names.insert(stem + extension);
    for (const auto& [extension, source] : plan.tests[index].links) names.insert(stem + extension);
  }
  return names;
}

struct AnswerRule {
  std::optional<package::PackageProgram> solution;
  std::string where;  ///< Of its recipe; empty for a test that has none.
  bool inputChanged = false;
};

/// Why an answer that a person may have written must not give way to what the solution printed, or nothing.
std::string reasonToKeep(const grading::ProblemSetup& setup, const grading::TestData& data,
                         const grading::Answer& made, const package::PackageProgram& solution) {
  const auto isBlank = [](const job::Blob& text) { return trimmed(text.text(kKiB)).empty(); };
  if (made.text == data.answer || isBlank(data.answer)) return "";
  for (const auto& [name, content] : made.files) {
    const bool isAnswer = grading::checkOutput(setup, data, content).verdict == Result::AC &&
                          grading::checkOutput(setup, data, made.text).verdict != Result::AC;
    if (isAnswer || isBlank(made.text)) return writesItsAnswer(solution, name);
  }
  return isBlank(made.text) ? solution.name + " prints nothing; if that is right, delete the answer first"
                            : "";
}

/// Adds to `answers` if the stored one must change, and returns a fault or nothing.
std::string validateAndAnswer(const grading::ProblemSetup& setup, const package::TestCase& test,
                              const AnswerRule& rule, std::map<fs::path, job::Blob>& answers) {
  const package::Problem& problem = setup.problem();
  const std::string where =
      fmt::format("{}: {}", rule.where.empty() ? problem.origin.string() : rule.where, test.name);
  const grading::TestData data = grading::readTestData(test);
  if (const auto refusal = grading::validateInput(setup, data))
    return fmt::format("{}: invalid input: {}", where, *refusal);
  const bool answered = fs::exists(test.storedAnswer);
  if (!package::hasPlainOutput(problem)) {
    if (!answered) answers[test.storedAnswer] = job::Blob();
    return "";
  }
  if (!rule.solution) return answered ? "" : where + ": has no answer, and there is no solution to make one";
  const grading::Answer made = grading::makeAnswer(setup, *rule.solution, data);
  if (!made.fault.empty()) return fmt::format("{}: {}", where, made.fault);
  // An answer from elsewhere may hold more than an output does, such as hints for the checker.
  const bool keep =
      rule.where.empty() && answered &&
      (made.text == data.answer || grading::checkOutput(setup, data, made.text).verdict == Result::AC);
  if (keep || (test.recoded &&
               grading::runTest(setup, setup.example(*rule.solution), data).result.verdict == Result::AC))
    return "";
  const std::string reason = rule.inputChanged ? "" : reasonToKeep(setup, data, made, *rule.solution);
  if (!reason.empty()) return fmt::format("{}: its answer was kept, since {}", where, reason);
  answers[test.storedAnswer] = made.text;
  return "";
}

/// Renews the files that a test of grading.yaml expects, if the reference does not give them. Returns a fault
/// or nothing.
std::string answerListedTest(const grading::ProblemSetup& setup, const package::TestCase& test,
                             std::map<fs::path, job::Blob>& answers) {
  const package::Problem& problem = setup.problem();
  const auto fault = [&](const std::string& cause) {
    return fmt::format("{}: {}: {}", problem.origin / package::kGradingFile, test.name, cause);
  };
  // By the name under which the program writes each, and "" for stdout.
  std::map<std::string, fs::path> expected = test.traits().effects.expectedFiles;
  if (!test.storedAnswer.empty()) expected[""] = test.storedAnswer;
  const bool isComplete =
      std::ranges::all_of(expected, [](const auto& file) { return fs::exists(file.second); });
  if (!problem.reference)
    return isComplete ? "" : fault("an expected file is missing, and there is no solution to make it");

  grading::TestData data = grading::readTestData(test);
  const grading::Answer made = grading::makeAnswer(setup, *problem.reference, data);
  if (!made.fault.empty()) return fault(made.fault);
  const auto trial = [&] { return grading::runTest(setup, setup.example(*problem.reference), data).result; };
  if (isComplete && trial().verdict == Result::AC) return "";
  const auto isInput = [&](const fs::path& file) {
    return std::ranges::any_of(problem.tests, [&](const package::TestCase& other) {
      return other.storedInput == file ||
             std::ranges::any_of(other.traits().effects.files,
                                 [&](const auto& given) { return given.second == file; });
    });
  };
  for (const auto& [name, file] : expected) {
    // What the program must not change has no other source.
    if (isInput(file) || (!name.empty() && !made.files.contains(name))) continue;
    const std::string reason = name.empty() ? reasonToKeep(setup, data, made, *problem.reference) : "";
    if (!reason.empty()) return fault("its answer was kept, since " + reason);
    answers[file] = (name.empty() ? data.answer : data.expectedFiles[name]) =
        name.empty() ? made.text : made.files.at(name);
  }
  const TestResult result = trial();
  return result.verdict == Result::AC ? ""
                                      : fault(fmt::format("{} gets {}: {}", problem.reference->name,
                                                          nameOf(result.verdict), result.message));
}

void answerTests(grading::ExecutionContext& execution, Draft& draft,
                 const std::map<std::string, AnswerRule>& rules) {
  const package::Problem problem = draft.loadUnfinished();
  const grading::ProblemSetup setup(execution, problem);
  std::vector<std::map<fs::path, job::Blob>> answers(problem.tests.size());
  throwIfAny(faultsOfEach(execution.pool, answers.size(), [&](std::size_t index) {
    const package::TestCase& test = problem.tests[index];
    if (!test.traits().isFilePair) return answerListedTest(setup, test, answers[index]);
    const auto listed = rules.find(test.name);
    const AnswerRule rule = listed != rules.end() ? listed->second : AnswerRule{problem.reference};
    return validateAndAnswer(setup, test, rule, answers[index]);
  }));
  std::map<fs::path, job::Blob> all;
  for (const auto& files : answers) {
    for (const auto& [file, content] : files) {
      const fs::path name = file.lexically_relative(problem.root);
      if (all.emplace(name, content).first->second != content)
        throw OperatorError("{}: two tests expect this file, and their outputs differ",
                            problem.origin / name);
      draft.put(name, content);
    }
  }
}

void copyLinkedFiles(Draft& draft, const package::GeneratorPlan& plan) {
  for (const package::TestRecipe& recipe : plan.tests) {
    for (const auto& [extension, source] : recipe.links) {
      const fs::path file = draft.root() / "data" / (recipe.name + source);
      if (!fs::exists(file))
        throw OperatorError("{}: {} has no {} to link to", recipe.where, recipe.name, source);
      draft.put("data/" + recipe.name + extension, job::Blob::ofFile(file));
    }
  }
}

/// A Polygon package keeps the files that it has, and gains those that grading would make each time.
Generation storeMadeFiles(grading::ExecutionContext& execution, const package::Problem& problem,
                          bool compareOnly) {
  const grading::PreparedProblem makesTheFiles(execution, problem);
  Draft draft(problem);
  for (const package::TestCase& test : problem.tests) {
    if (test.generator && problem.format == package::Format::Polygon)
      draft.put(test.storedInput.lexically_relative(problem.root), job::Blob::ofFile(test.input));
    if (test.needsAnswer)
      draft.put(test.storedAnswer.lexically_relative(problem.root), job::Blob::ofFile(test.answer));
  }
  if (!compareOnly) draft.commit();
  return {.tests = problem.tests.size(), .changed = {draft.changes().begin(), draft.changes().end()}};
}

}  // namespace

Generation generateTests(grading::ExecutionContext& execution, const package::Problem& unfinished,
                         bool compareOnly) {
  if (!package::isKattisPackage(unfinished) && unfinished.format != package::Format::Bare)
    return storeMadeFiles(execution, unfinished, compareOnly);
  const package::GeneratorPlan plan = package::readGeneratorPlan(unfinished);
  const grading::ProblemSetup setup(execution, unfinished);
  buildAhead(setup, plan);
  const std::vector<job::Blobs> made = followRecipes(setup, plan.tests);

  const std::set<std::string> planned = plannedFiles(plan, made);
  Draft draft(unfinished);
  // An empty file is more likely an accident than a wish to lose every test.
  if (!plan.tests.empty()) removeFormerFiles(draft, planned);
  for (const auto& [name, text] : plan.groupFiles) draft.put("data/" + name, job::Blob(text));
  std::map<std::string, AnswerRule> rules;
  for (std::size_t index = 0; index < made.size(); ++index) {
    const package::TestRecipe& recipe = plan.tests[index];
    for (const auto& [extension, content] : made[index])
      draft.put("data/" + recipe.name + extension, content);
    rules[recipe.name] = {made[index].contains(".ans") ? std::nullopt : recipe.solution, recipe.where,
                          draft.changes().contains("data/" + recipe.name + ".in")};
  }
  refuseToReplaceOwnInputs(draft, unfinished);
  answerTests(execution, draft, rules);
  copyLinkedFiles(draft, plan);

  const package::Problem finished = draft.load();
  Generation generation{.tests = finished.tests.size(), .warnings = plan.warnings};
  generation.changed = {draft.changes().begin(), draft.changes().end()};
  for (const package::TestCase& test : finished.tests) {
    if (plan.present && test.traits().isFilePair && !rules.contains(test.name))
      generation.unlisted.push_back(test.name);
  }
  generation.removed = {draft.removals().begin(), draft.removals().end()};
  if (compareOnly || (generation.isUpToDate() && unfinished.unpacked)) return generation;
  if (!plan.tests.empty()) listGeneratedFiles(draft, planned);
  draft.commit();
  return generation;
}

}  // namespace judge::authoring
