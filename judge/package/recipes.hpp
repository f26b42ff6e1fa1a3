#pragma once

// The part of readGeneratorPlan that reads one test.

#include "base/yaml.hpp"
#include "package/generators.hpp"

namespace judge::package {

/// What a test inherits from the folders above it in generators.yaml.
struct RecipeDefaults {
  std::optional<PackageProgram> solution;
  std::string salt;
  int retries = 1;
  std::map<std::string, PackageProgram> namedGenerators;
};

bool isTestRule(const Yaml& rule);
RecipeDefaults withOverrides(const Problem& problem, RecipeDefaults defaults, const Yaml& rule);

/// The values of `{count}`: just 1 if the rule has no `count`.
std::vector<int> readCounts(const Yaml& rule);

GeneratorCall readCall(const Problem& problem, const RecipeDefaults& defaults, const Yaml& value, int count);
TestRecipe readRecipe(const Problem& problem, const RecipeDefaults& inherited, const Yaml& rule, int count);

/// A file that `value` names under generators/.
fs::path generatorFile(const Problem& problem, const Yaml& value, const std::string& name);

}  // namespace judge::package
