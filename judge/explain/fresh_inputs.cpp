#include "explain/fresh_inputs.hpp"

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "build/failure.hpp"
#include "grading/test_making.hpp"
#include "package/load.hpp"

namespace judge::explain {
namespace {

StressKit readKit(const grading::PreparedProblem& prepared) {
  const package::Problem& problem = prepared.problem();
  const package::GeneratorPlan plan = package::readGeneratorPlan(problem);
  StressKit kit{.solution = problem.reference};
  for (const package::TestRecipe& recipe : plan.tests) {
    if (!recipe.generator || recipe.name.starts_with("invalid_")) continue;
    if (kit.recipes.empty() && recipe.solution) kit.solution = recipe.solution;
    kit.recipes.push_back(recipe);
  }
  const fs::path folder = problem.root / "generators";
  for (const fs::path& path : fs::is_directory(folder) ? listFolder(folder) : std::vector<fs::path>()) {
    const std::string name = path.filename();
    if (name.starts_with('.') || name.starts_with('_') ||
        (!fs::is_directory(path) &&
         build::languageOf({{name, ""}}, prepared.execution().settings.languages) == nullptr))
      continue;
    if (lowerAscii(stemOf(name)) == "shrinker") {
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
std::set<std::string> buildKit(const grading::PreparedProblem& prepared, const StressKit& kit,
                               const Warn& warn) {
  std::map<std::string, package::PackageProgram> byName;
  for (const auto& program : {kit.solution, kit.shrinker, kit.visualizer}) {
    if (program) byName.emplace(program->name, *program);
  }
  for (const package::TestRecipe& recipe : kit.recipes)
    byName.emplace(recipe.generator->program.name, recipe.generator->program);
  for (const package::PackageProgram& validator : prepared.problem().inputValidators) {
    if (kit.solution) byName.emplace(validator.name, validator);
  }
  std::mutex mutex;
  std::set<std::string> broken;
  prepared.execution().pool.forEach(byName.size(), [&](std::size_t index) {
    const auto& [name, program] = *std::next(byName.begin(), index);
    try {
      const bool isSolution = kit.solution && name == kit.solution->name;
      if ((isSolution ? prepared.example(program) : prepared.tool(program)).compile.ok) return;
      warn(name + ": does not compile");
    } catch (const std::exception& error) {
      warn(error.what());
    }
    const std::lock_guard lock(mutex);
    broken.insert(name);
  });
  return broken;
}

/// Without a generators.yaml, each program in generators/ is taken to want a seed as its one argument.
StressKit stressKitOf(const grading::PreparedProblem& prepared, const Warn& warn) {
  StressKit kit;
  try {
    kit = readKit(prepared);
  } catch (const OperatorError& error) {
    warn(error.what());
  }
  kit.visualizer = prepared.problem().visualizer;
  const std::set<std::string> broken = buildKit(prepared, kit, warn);
  const auto isBroken = [&](const package::PackageProgram& program) { return broken.contains(program.name); };
  for (auto* program : {&kit.solution, &kit.shrinker, &kit.visualizer}) {
    if (*program && isBroken(**program)) program->reset();
  }
  std::erase_if(kit.recipes,
                [&](const package::TestRecipe& recipe) { return isBroken(recipe.generator->program); });
  const bool canVouch = kit.solution && std::ranges::none_of(prepared.problem().inputValidators, isBroken);
  return canVouch ? kit : StressKit{.visualizer = kit.visualizer};
}

/// The settings that a new test would get in the folder of the test of this name. None if its program would
/// get more than the input, since a counterexample could not show that.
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

/// A generator may never end when its sizes are too small for what it is asked to make.
double toolSecondsFor(const build::Program& tool, bool isFullSize) {
  if (isFullSize) return 5;
  return tool.family().isNative ? 0.25 : 1;
}

}  // namespace

FreshInputs::FreshInputs(const grading::PreparedProblem& prepared, Warn warn)
    : prepared_(prepared),
      warn_(std::move(warn)),
      kit_(stressKitOf(prepared, warn_)),
      // Only a validator can tell whether smaller sizes still make a legal input.
      variations_(kit_.recipes, !prepared.problem().inputValidators.empty()),
      shaped_(variations_.empty() && (kit_.solution || !hasValidator())
                  ? ShapedInputs::of(prepared, kit_.solution, warn_)
                  : nullptr),
      secrets_(kit_.solution || shaped_ ? prepared.tests() : std::vector<grading::TestData>()) {}

std::vector<grading::TestData> FreshInputs::samples() const {
  std::vector<grading::TestData> samples = prepared_.tests();
  std::erase_if(samples,
                [](const grading::TestData& data) { return data.test.secret || !isInputAlone(data); });
  std::ranges::stable_sort(samples, {}, [](const grading::TestData& data) { return data.input.size(); });
  return samples;
}

std::vector<grading::TestData> FreshInputs::generate(const std::vector<Variations::Variation>& batch,
                                                     Budget& budget) const {
  constexpr int kMostHangs = 2;
  std::map<std::string, int> hangs;
  std::vector<grading::TestData> inputs;
  for (const auto& [test, call, isFullSize] : batch) {
    if (budget.isSpent() && !inputs.empty()) break;
    const std::optional<package::TestCase> settings = settingsBeside(prepared_.problem(), test);
    if (!settings || hangs[call.program.name] == kMostHangs) continue;
    const build::Program& generator = prepared_.tool(call.program);
    grading::Generated made =
        grading::runGenerator(prepared_, call, call.seed, toolSecondsFor(generator, isFullSize));
    budget.charge(generator, made.files[".in"].size(), made.usage);
    if (made.usage.ending == sandbox::Ending::CpuLimit || made.usage.ending == sandbox::Ending::WallLimit)
      ++hangs[call.program.name];
    if (made.fault.empty()) inputs.push_back({*settings, made.files[".in"], made.files[".ans"]});
  }
  std::ranges::stable_sort(inputs, {}, [](const grading::TestData& data) { return data.input.size(); });
  return inputs;
}

std::optional<Candidates> FreshInputs::askShrinker(const job::Blob& input, Budget& budget) const {
  const build::Program& shrinker = prepared_.tool(*kit_.shrinker);
  job::Job job = shrinker.job(job::JobKind::Tool, {.cpuSeconds = toolSecondsFor(shrinker, true)});
  job.input = input;
  const job::Outcome outcome = prepared_.execution().runner.run(job);
  budget.charge(shrinker, outcome.output.size(), outcome);
  if (!outcome.succeeded()) {
    warn_(fmt::format("{} {}", kit_.shrinker->name, job::endingInWords(outcome, job.limits)));
    return std::nullopt;
  }
  const auto text = std::make_shared<const std::string>(outcome.output.text());
  Candidates candidates;
  for (std::size_t start = 0, end = 0; (end = text->find('\0', start)) != std::string::npos;
       start = end + 1) {
    if (std::cmp_greater(end - start, input.size())) continue;
    candidates.emplace_back([text, start, end] { return text->substr(start, end - start); });
  }
  return candidates;
}

Candidates FreshInputs::simplerThan(const job::Blob& input, Budget& budget, Reach reach) const {
  if (kit_.shrinker) {
    if (auto candidates = askShrinker(input, budget)) return std::move(*candidates);
  }
  if (kit_.solution && hasValidator()) return reductionsOf(input.text());
  return shaped_ ? shaped_->simplerThan(input.text(), reach) : Candidates();
}

bool FreshInputs::admit(grading::TestData& data, Budget& budget, const Jury& jury) const {
  constexpr double kSeconds = 3;
  if (secrets_.contains(data.input) || (shaped_ && shaped_->givesAway(data.input.text()))) return false;
  if (shaped_ && !hasValidator()) return shaped_->answer(data, budget, jury);
  for (const package::PackageProgram& validator : prepared_.problem().inputValidators) {
    budget.charge(prepared_.tool(validator), data.input.size());
  }
  if (grading::validateInput(prepared_, data, kSeconds)) return false;
  if (data.answer.size() > 0) return true;  // Its generator made one.
  const grading::Answer answer = grading::makeAnswer(prepared_, *kit_.solution, data, kSeconds);
  budget.charge(prepared_.example(*kit_.solution), data.input.size(), answer.usage);
  if (!answer.fault.empty()) warn_(kit_.solution->name + " fails on a new input that no validator refuses");
  data.answer = answer.text;
  return answer.fault.empty();
}

bool FreshInputs::isFair(const grading::TestData& data, Budget& budget, const Jury& jury) const {
  return !shaped_ || hasValidator() || shaped_->isFair(data, budget, jury);
}

}  // namespace judge::explain
