#include "package/generators.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "package/reading.hpp"

namespace judge::package {
namespace {

/// What a test inherits from the folders above it in generators.yaml.
struct RecipeDefaults {
  std::optional<PackageProgram> solution;
  std::string salt;
  int retries = 1;
  std::map<std::string, PackageProgram> namedGenerators;
};

fs::path generatorFile(const Problem& problem, const Yaml& value, const std::string& name) {
  const fs::path folder = problem.root / "generators";
  if (name.starts_with('/')) value.fail("expected a path relative to generators/");
  if (fs::exists(folder / name)) return folder / name;
  std::vector<std::string> present;
  for (const fs::path& entry : listFolder(folder)) present.push_back(entry.filename().string());
  value.fail("generators/{} does not exist{}", name, didYouMean(name, present));
}

/// `{seed:2}` differs from `{seed}` only in the seed that the command hashes to.
std::string withPlainSeed(std::string arg) {
  const std::size_t start = arg.find("{seed:");
  const std::size_t end = start == std::string::npos ? start : arg.find('}', start);
  return end == std::string::npos ? arg : arg.replace(start, end + 1 - start, "{seed}");
}

GeneratorCall readCall(const Problem& problem, const RecipeDefaults& defaults, const Yaml& value, int count) {
  const std::string command =
      replaced(withConstants(problem, value.text()), "{count}", std::to_string(count));
  const auto split = splitCommand(command);
  if (!split) value.fail("a quote is not closed");
  const std::vector<std::string>& words = *split;
  if (words.empty()) value.fail("expected a generator and its arguments");
  const auto named = defaults.namedGenerators.find(words[0]);
  GeneratorCall call{.program = named != defaults.namedGenerators.end()
                                    ? named->second
                                    : programAt(problem, generatorFile(problem, value, words[0])),
                     .retries = defaults.retries};
  for (std::size_t i = 1; i < words.size(); ++i) {
    call.args.push_back(withPlainSeed(replaced(words[i], "{name}", "testcase")));
  }
  const std::string counter = count == 1 ? "" : fmt::format(":{}", count - 1);
  const std::string hash = sha512(defaults.salt + counter + std::string(trimmed(command)));
  call.seed = std::stoul(hash.substr(hash.size() - 8), nullptr, 16) & 0x7fffffff;
  return call;
}

constexpr int kLargestCount = 100;

std::vector<std::string> testRuleKeys() {
  std::vector<std::string> keys{"generate", "copy", "count", "match"};
  for (const std::string& extension : kTestFileExtensions) keys.push_back(extension.substr(1));
  return keys;
}

int wholeNumber(const Yaml& value, std::string_view text) {
  const auto number = parseNumber(text);
  if (!number || *number != std::floor(*number) || std::abs(*number) > 1e9) {
    value.fail("expected a whole number, got '{}'", text);
  }
  return static_cast<int>(*number);
}

void readCopies(const Problem& problem, const Yaml& value, TestRecipe& recipe) {
  std::string base = value.text();
  if (base.ends_with(".in")) base.resize(base.size() - 3);
  for (const std::string& extension : kTestFileExtensions) {
    const fs::path file = problem.root / "generators" / (base + extension);
    if (fs::exists(file)) recipe.copies[extension] = file;
  }
  if (recipe.copies.empty()) value.fail("generators/{}.in does not exist", base);
}

std::string readLiteral(const std::string& key, const Yaml& value) {
  if (key == "yaml" && value.isMap()) return value.dump();
  const std::string text = value.text();
  return text.empty() || text.ends_with('\n') ? text : text + "\n";
}

bool isTestRule(const Yaml& rule) {
  if (!rule.isMap()) return true;
  return std::ranges::any_of(
      rule.entries(), [keys = testRuleKeys()](const auto& entry) { return isOneOf(entry.first, keys); });
}

RecipeDefaults withOverrides(const Problem& problem, RecipeDefaults defaults, const Yaml& rule) {
  for (const auto& [key, value] : rule.entries()) {
    if (key == "random_salt") defaults.salt = value.text();
    if (key == "retries") defaults.retries = std::clamp(wholeNumber(value, value.text()), 1, 1000);
    if (key != "solution") continue;
    defaults.solution.reset();
    if (!value) continue;
    const fs::path path = problem.root / fs::path(value.text()).relative_path();
    if (!fs::exists(path)) value.fail("{} does not exist", path);
    defaults.solution = programAt(problem, path);
    for (const ExampleSubmission& example : problem.examples) {
      if (example.program.name == defaults.solution->name) defaults.solution = example.program;
    }
  }
  return defaults;
}

/// The values of `{count}`: just 1 if the rule has no `count`.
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
  if (counts.empty() || counts.size() > kLargestCount) value.fail("expected 1 to {} tests", kLargestCount);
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
    if (!value || !isOneOf("." + key, kTestFileExtensions)) continue;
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

using NamedRules = std::vector<std::pair<std::string, Yaml>>;

/// A list keeps its order, and its members get numbers. A map goes by name.
NamedRules childRules(const Yaml& folder) {
  const Yaml data = folder["data"];
  if (!data.isList()) {
    NamedRules rules = data.entries();
    std::ranges::sort(rules, {}, &NamedRules::value_type::first);
    return rules;
  }
  NamedRules rules;
  for (const Yaml& item : data.items()) {
    if (item.entries().size() != 1)
      item.fail("each item of the list is one 'name: rule'; indent the rule's keys more");
    rules.push_back(item.entries()[0]);
  }
  return rules;
}

std::size_t countNumberedTests(const Yaml& folder) {
  std::size_t total = 0;
  const bool numbered = folder["data"].isList();
  for (const auto& [key, rule] : childRules(folder)) {
    if (!isTestRule(rule)) {
      total += countNumberedTests(rule);
    } else if (numbered) {
      total += readCounts(rule).size();
    }
  }
  return total;
}

std::string numberedName(const std::string& key, std::size_t number, std::size_t last) {
  return fmt::format("{:0{}}{}{}", number, std::to_string(last).size(), key.empty() ? "" : "-", key);
}

std::string countSuffix(const std::vector<int>& counts, int count) {
  const auto [least, most] = std::minmax_element(counts.begin(), counts.end());
  const bool consecutive = *most - *least + 1 == static_cast<int>(counts.size());
  const std::size_t width = std::max(std::to_string(*least).size(), std::to_string(*most).size());
  return fmt::format("-{:0{}}", count, consecutive ? width : 1);
}

/// In the order in which BAPCtools numbers their tests.
const std::vector<std::string> kTopFolders{
    "sample",        "secret",       "invalid_output",    "invalid_answer",
    "invalid_input", "valid_output", "testing_tool_test", "fuzz"};

class PlanReader {
 public:
  PlanReader(const Problem& problem, const Yaml& root) : problem_(problem), root_(root) {}

  GeneratorPlan read() {
    numberedTests_ = countNumberedTests(root_);
    root_["data"].requireKnownKeys(kTopFolders);
    readFolder(root_, "", {.solution = problem_.reference, .namedGenerators = readNamedGenerators()});
    throwIfAny(faults_.messages);
    return std::move(plan_);
  }

 private:
  std::map<std::string, PackageProgram> readNamedGenerators() const {
    std::map<std::string, PackageProgram> named;
    for (const auto& [name, value] : root_["generators"].entries()) {
      std::vector<fs::path> files;
      for (const std::string& file : value.texts()) files.push_back(generatorFile(problem_, value, file));
      if (files.empty()) value.fail("expected a list of files");
      named[name] = {.name = "generators/" + name,
                     .path = files[0],
                     .entryPoint = files[0].extension() == ".py" ? files[0].filename().string() : "",
                     .companions = {files.begin() + 1, files.end()}};
    }
    return named;
  }

  void checkFolderKeys(const Yaml& folder, bool isRoot) {
    const std::vector<std::string> harmless{"visualizer", "parallel", "gitignore_generated"};
    std::vector<std::string> keys{"data",    "include",         "solution",     "random_salt",
                                  "retries", "test_group.yaml", "testdata.yaml"};
    if (isRoot) keys.insert(keys.end(), {"generators", "version"});
    keys.insert(keys.end(), harmless.begin(), harmless.end());
    folder.requireKnownKeys(keys);
    for (const std::string& key : harmless) warnOfKey(folder, key);
  }

  void warnOfKey(const Yaml& rule, const std::string& key) {
    if (!rule.isMap() || !rule[key]) return;
    plan_.warnings.push_back(
        fmt::format("{}: the key '{}' is not supported, and has no effect", rule[key].where(), key));
  }

  void addTest(TestRecipe recipe, const Yaml& rule) {
    if (!names_.insert(recipe.name).second) rule.fail("there is already a test {}", recipe.name);
    plan_.tests.push_back(std::move(recipe));
  }

  static void checkName(const std::string& name, const Yaml& rule) {
    if (!isPackageName(name) || name.ends_with(".in") || name == "test_group" || name == "testdata") {
      rule.fail("'{}' cannot be the name of a test or a group", name);
    }
  }

  void readTests(const std::string& key, const Yaml& rule, const std::string& prefix, bool numbered,
                 const RecipeDefaults& defaults) {
    if (prefix.empty()) rule.fail("expected a folder, with its tests under 'data'");
    warnOfKey(rule, "match");
    const std::vector<int> counts = readCounts(rule);
    for (const int count : counts) {
      std::string name = numbered ? numberedName(key, ++lastNumber_, numberedTests_) : key;
      if (rule.isMap() && rule["count"]) name += countSuffix(counts, count);
      checkName(name, rule);
      TestRecipe recipe = readRecipe(problem_, defaults, rule, count);
      recipe.name = prefix + name;
      addTest(std::move(recipe), rule);
    }
  }

  /// Adds the tests of earlier rules again, under this folder.
  void readIncludes(const Yaml& include, const std::string& prefix) {
    for (const std::string& key : include.texts()) {
      if (testsByKey_.count(key) != 1) include.fail("'{}' must name exactly one earlier test or group", key);
      const auto [first, end] = testsByKey_.find(key)->second;
      for (std::size_t index = first; index < end; ++index) {
        TestRecipe recipe = plan_.tests[index];
        recipe.name = prefix + fs::path(recipe.name).filename().string();
        const auto isSame = [&](const TestRecipe& other) {
          return other.name == recipe.name && other.where == recipe.where;
        };
        if (std::ranges::none_of(plan_.tests, isSame)) addTest(recipe, include);
      }
    }
  }

  void readFolder(const Yaml& folder, const std::string& prefix, const RecipeDefaults& inherited) {
    checkFolderKeys(folder, prefix.empty());
    const RecipeDefaults defaults = withOverrides(problem_, inherited, folder);
    for (const char* file : {"test_group.yaml", "testdata.yaml"}) {
      if (folder[file]) plan_.groupFiles[prefix + file] = folder[file].dump();
    }
    readIncludes(folder["include"], prefix);

    NamedRules rules = childRules(folder);
    if (prefix.empty()) {
      std::ranges::sort(rules, {},
                        [](const auto& rule) { return std::ranges::find(kTopFolders, rule.first); });
    }
    const bool numbered = folder["data"].isList();
    const std::size_t groups =
        std::ranges::count_if(rules, [](const auto& rule) { return !isTestRule(rule.second); });
    std::size_t lastGroup = 0;
    for (const auto& child : rules) {
      const std::size_t firstTest = plan_.tests.size();
      faults_.attempt([&] {
        const auto& [key, rule] = child;
        if (isTestRule(rule)) return readTests(key, rule, prefix, numbered, defaults);
        const std::string name = numbered ? numberedName(key, ++lastGroup, groups) : key;
        checkName(name, rule);
        readFolder(rule, prefix + name + "/", defaults);
      });
      testsByKey_.emplace(child.first, std::pair(firstTest, plan_.tests.size()));
    }
  }

  const Problem& problem_;
  const Yaml& root_;
  GeneratorPlan plan_{.present = true};
  Faults faults_;
  std::size_t numberedTests_ = 0;
  std::size_t lastNumber_ = 0;
  std::set<std::string> names_;
  std::multimap<std::string, std::pair<std::size_t, std::size_t>> testsByKey_;
};

}  // namespace

bool GeneratorCall::usesSeed() const {
  return argsWithSeed(0) != args;
}

std::vector<std::string> GeneratorCall::argsWithSeed(std::uint32_t value) const {
  std::vector<std::string> filled = args;
  for (std::string& arg : filled) arg = replaced(arg, "{seed}", std::to_string(value & 0x7fffffff));
  return filled;
}

GeneratorPlan readGeneratorPlan(const Problem& problem) {
  const fs::path file = problem.root / "generators/generators.yaml";
  if (!isKattisPackage(problem) || !entryExists(file)) return {};
  const Yaml root = Yaml::load(file, problem.encoding);
  return PlanReader(problem, root).read();
}

}  // namespace judge::package
