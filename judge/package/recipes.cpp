#include "package/recipes.hpp"

#include <cmath>
#include <numeric>

#include "base/text.hpp"
#include "package/load.hpp"
#include "package/reading.hpp"

namespace judge::package {
namespace {

constexpr int kLargestCount = 100;

std::vector<std::string> testRuleKeys() {
  std::vector<std::string> keys{"generate", "copy", "count", "match"};
  for (const std::string& extension : testFileExtensions()) keys.push_back(extension.substr(1));
  return keys;
}

int wholeNumber(const Yaml& value, std::string_view text) {
  const auto number = parseNumber(text);
  if (!number || *number != std::floor(*number) || std::abs(*number) > 1e9) {
    value.fail(fmt::format("expected a whole number, got '{}'", text));
  }
  return static_cast<int>(*number);
}

void readCopies(const Problem& problem, const Yaml& value, TestRecipe& recipe) {
  std::string base = value.text();
  if (base.ends_with(".in")) base.resize(base.size() - 3);
  for (const std::string& extension : testFileExtensions()) {
    const fs::path file = problem.root / "generators" / (base + extension);
    if (fs::exists(file)) recipe.copies[extension] = file;
  }
  if (recipe.copies.empty()) value.fail(fmt::format("generators/{}.in does not exist", base));
}

std::string readLiteral(const std::string& key, const Yaml& value) {
  if (key == "yaml" && value.isMap()) return value.dump();
  const std::string text = value.text();
  return text.empty() || text.ends_with('\n') ? text : text + "\n";
}

}  // namespace

const std::vector<std::string>& testFileExtensions() {
  static const std::vector<std::string> extensions{
      ".in",           ".ans",           ".out",         ".yaml",        ".interaction",
      ".in.statement", ".ans.statement", ".in.download", ".ans.download"};
  return extensions;
}

fs::path generatorFile(const Problem& problem, const Yaml& value, const std::string& name) {
  const fs::path folder = problem.root / "generators";
  if (name.starts_with('/')) value.fail("expected a path relative to generators/");
  if (fs::exists(folder / name)) return folder / name;
  std::vector<std::string> present;
  for (const fs::path& entry : listFolder(folder)) present.push_back(entry.filename().string());
  value.fail(fmt::format("generators/{} does not exist{}", name, didYouMean(name, present)));
}

bool isTestRule(const Yaml& rule) {
  if (!rule.isMap()) return true;
  const auto entries = rule.entries();
  const auto keys = testRuleKeys();
  return std::any_of(entries.begin(), entries.end(),
                     [&](const auto& entry) { return isOneOf(entry.first, keys); });
}

RecipeDefaults withOverrides(const Problem& problem, RecipeDefaults defaults, const Yaml& rule) {
  for (const auto& [key, value] : rule.entries()) {
    if (key == "random_salt") defaults.salt = value.text();
    if (key == "retries") defaults.retries = std::clamp(wholeNumber(value, value.text()), 1, 1000);
    if (key != "solution") continue;
    defaults.solution.reset();
    if (!value) continue;
    const fs::path path = problem.root / fs::path(value.text()).relative_path();
    if (!fs::exists(path)) value.fail(fmt::format("{} does not exist", path.string()));
    defaults.solution = programAt(problem, path);
    for (const ExampleSubmission& example : problem.examples) {
      if (example.program.name == defaults.solution->name) defaults.solution = example.program;
    }
  }
  return defaults;
}

std::vector<int> readCounts(const Yaml& rule) {
  if (!rule.isMap() || !rule["count"]) return {1};
  const Yaml value = rule["count"];
  std::vector<int> counts;
  if (value.isList()) {
    for (const std::string& item : value.texts()) counts.push_back(wholeNumber(value, item));
  } else {
    const std::string text = value.text();
    const std::size_t dots = text.find("..=");
    const int first = dots == std::string::npos ? 1 : wholeNumber(value, text.substr(0, dots));
    const int last = wholeNumber(value, dots == std::string::npos ? text : text.substr(dots + 3));
    counts.resize(std::clamp(last - first + 1, 0, kLargestCount + 1));
    std::iota(counts.begin(), counts.end(), first);
  }
  if (counts.empty() || counts.size() > kLargestCount)
    value.fail(fmt::format("expected 1 to {} tests", kLargestCount));
  return counts;
}

TestRecipe readRecipe(const Problem& problem, const RecipeDefaults& inherited, const Yaml& rule, int count) {
  TestRecipe recipe{.where = rule.where(), .solution = inherited.solution};
  if (!rule.isMap()) {
    if (!rule.isScalar()) rule.fail("expected a generator's command, or one of 'in', 'copy' and 'generate'");
    if (rule.text().ends_with(".in")) {
      readCopies(problem, rule, recipe);
    } else {
      recipe.generator = readCall(problem, inherited, rule, count);
    }
    return recipe;
  }

  std::vector<std::string> keys = testRuleKeys();
  keys.insert(keys.end(), {"solution", "random_salt", "retries"});
  rule.requireKnownKeys(keys);
  const RecipeDefaults defaults = withOverrides(problem, inherited, rule);
  recipe.solution = defaults.solution;
  for (const auto& [key, value] : rule.entries()) {
    if (key == "generate") recipe.generator = readCall(problem, defaults, value, count);
    if (key == "copy") readCopies(problem, value, recipe);
    if (!value || !isOneOf("." + key, testFileExtensions())) continue;
    if (value.isMap() && key.find('.') != std::string::npos) {
      value.requireKnownKeys({"link"});
      recipe.links["." + key] = "." + value["link"].text();
    } else {
      recipe.texts["." + key] = readLiteral(key, value);
    }
  }
  if (!recipe.generator && recipe.copies.empty() && recipe.texts.empty()) {
    rule.fail("needs one of 'in', 'copy' and 'generate'");
  }
  return recipe;
}

}  // namespace judge::package
