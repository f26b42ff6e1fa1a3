#include "package/generators.hpp"

#include <set>

#include "base/text.hpp"
#include "package/load.hpp"
#include "package/reading.hpp"
#include "package/recipes.hpp"
#include "package/rule_names.hpp"

namespace judge::package {
namespace {

/// In the order in which BAPCtools numbers their tests.
const std::vector<std::string>& topFolders() {
  static const std::vector<std::string> names{
      "sample",        "secret",       "invalid_output",    "invalid_answer",
      "invalid_input", "valid_output", "testing_tool_test", "fuzz"};
  return names;
}

class PlanReader {
 public:
  PlanReader(const Problem& problem, const Yaml& root) : problem_(problem), root_(root) {}

  GeneratorPlan read() {
    numberedTests_ = countNumberedTests(root_);
    root_["data"].requireKnownKeys(topFolders());
    readFolder(root_, "", {.solution = problem_.reference, .namedGenerators = readNamedGenerators()});
    if (!faults_.messages().empty()) throw OperatorError("{}", joined(faults_.messages(), "\n"));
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
    if (!names_.insert(recipe.name).second) rule.fail(fmt::format("there is already a test {}", recipe.name));
    plan_.tests.push_back(std::move(recipe));
  }

  static void checkName(const std::string& name, const Yaml& rule) {
    if (!isPackageName(name) || name.ends_with(".in") || name == "test_group" || name == "testdata") {
      rule.fail(fmt::format("'{}' cannot be the name of a test or a group", name));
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
      if (testsByKey_.count(key) != 1)
        include.fail(fmt::format("'{}' must name exactly one earlier test or group", key));
      const auto [first, end] = testsByKey_.find(key)->second;
      for (std::size_t index = first; index < end; ++index) {
        TestRecipe recipe = plan_.tests[index];
        recipe.name = prefix + fs::path(recipe.name).filename().string();
        const auto isSame = [&](const TestRecipe& other) {
          return other.name == recipe.name && other.where == recipe.where;
        };
        if (std::none_of(plan_.tests.begin(), plan_.tests.end(), isSame)) addTest(recipe, include);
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
      const auto rank = [](const auto& rule) {
        return std::find(topFolders().begin(), topFolders().end(), rule.first);
      };
      std::sort(rules.begin(), rules.end(), [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
    }
    const bool numbered = folder["data"].isList();
    const std::size_t groups =
        std::count_if(rules.begin(), rules.end(), [](const auto& rule) { return !isTestRule(rule.second); });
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

GeneratorPlan readGeneratorPlan(const Problem& problem) {
  const fs::path file = problem.root / "generators/generators.yaml";
  if (problem.format == Format::Bare || !fs::exists(fs::symlink_status(file))) return {};
  const Yaml root = Yaml::load(file);
  return PlanReader(problem, root).read();
}

}  // namespace judge::package
