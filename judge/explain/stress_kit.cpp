#include "explain/stress_kit.hpp"

#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "package/load.hpp"

namespace judge::explain {
namespace {

bool isShrinker(const fs::path& path) {
  return lowerAscii(path.stem().string()) == "shrinker";
}

std::vector<fs::path> generatorPrograms(const grading::Grader& grader) {
  const fs::path folder = grader.problem().root / "generators";
  if (!fs::is_directory(folder)) return {};
  std::vector<fs::path> paths = listFolder(folder);
  std::erase_if(paths, [&](const fs::path& path) {
    const std::string name = path.filename();
    return name.starts_with('.') || name.starts_with('_') ||
           (!fs::is_directory(path) &&
            build::languageOf({{name, ""}}, grader.bench().settings.languages) == nullptr);
  });
  return paths;
}

StressKit readKit(const grading::Grader& grader) {
  const package::Problem& problem = grader.problem();
  const package::GeneratorPlan plan = package::readGeneratorPlan(problem);
  StressKit kit{.solution = problem.reference};
  for (const package::TestRecipe& recipe : plan.tests) {
    if (!recipe.generator || recipe.name.starts_with("invalid_")) continue;
    if (kit.recipes.empty() && recipe.solution) kit.solution = recipe.solution;
    kit.recipes.push_back(recipe);
  }
  for (const fs::path& path : generatorPrograms(grader)) {
    if (isShrinker(path)) {
      kit.shrinker = package::programAt(problem, path);
    } else if (!plan.present) {
      kit.recipes.push_back(
          {"secret/", "", package::GeneratorCall{package::programAt(problem, path), {"{seed}"}}});
    }
  }
  // Some may be no generators at all, and only a validator could tell.
  if (!plan.present && kit.recipes.size() > 1 && problem.inputValidators.empty()) kit.recipes.clear();
  return kit.solution ? kit : StressKit();
}

/// The names of the programs that do not build.
std::set<std::string> buildKit(grading::Grader& grader, const StressKit& kit, const Warn& warn) {
  std::map<std::string, package::PackageProgram> byName;
  for (const auto& program : {kit.solution, kit.shrinker, kit.visualizer}) {
    if (program) byName.emplace(program->name, *program);
  }
  for (const package::TestRecipe& recipe : kit.recipes)
    byName.emplace(recipe.generator->program.name, recipe.generator->program);
  for (const package::PackageProgram& validator : grader.problem().inputValidators) {
    if (kit.solution) byName.emplace(validator.name, validator);
  }
  std::mutex mutex;
  std::set<std::string> broken;
  grader.bench().pool.forEach(byName.size(), [&](std::size_t index) {
    const auto& [name, program] = *std::next(byName.begin(), index);
    try {
      const bool isSolution = kit.solution && name == kit.solution->name;
      if ((isSolution ? grader.example(program) : grader.tool(program)).compile.ok) return;
      warn(name + ": does not compile");
    } catch (const std::exception& error) {
      warn(error.what());
    }
    const std::lock_guard lock(mutex);
    broken.insert(name);
  });
  return broken;
}

}  // namespace

StressKit stressKitOf(grading::Grader& grader, const Warn& warn) {
  StressKit kit;
  try {
    kit = readKit(grader);
  } catch (const OperatorError& error) {
    warn(error.what());
  }
  kit.visualizer = grader.problem().visualizer;
  const std::set<std::string> broken = buildKit(grader, kit, warn);
  const auto isBroken = [&](const package::PackageProgram& program) { return broken.contains(program.name); };
  for (auto* program : {&kit.solution, &kit.shrinker, &kit.visualizer}) {
    if (*program && isBroken(**program)) program->reset();
  }
  std::erase_if(kit.recipes,
                [&](const package::TestRecipe& recipe) { return isBroken(recipe.generator->program); });
  const std::vector<package::PackageProgram>& validators = grader.problem().inputValidators;
  const bool canVouch = kit.solution && std::none_of(validators.begin(), validators.end(), isBroken);
  return canVouch ? kit : StressKit{.visualizer = kit.visualizer};
}

std::optional<package::TestCase> settingsBeside(const package::Problem& problem,
                                                const std::string& testName) {
  package::TestCase settings;
  for (const package::TestGroup& group : problem.groups) {
    if (group.name.empty() || testName.starts_with(group.name + "/")) settings = group.defaults;
  }
  for (const package::TestCase& test : problem.tests) {
    if (test.name != testName) continue;
    if (!test.args.empty() || !test.files.empty()) return std::nullopt;
    settings.checkerArgs = test.checkerArgs;
    settings.validatorArgs = test.validatorArgs;
  }
  settings.secret = false;
  return settings.args.empty() ? std::optional(settings) : std::nullopt;
}

}  // namespace judge::explain
