#include "authoring/test_place.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "package/bare_names.hpp"
#include "package/generators.hpp"
#include "package/layout.hpp"

namespace judge::authoring {
namespace {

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
  throw OperatorError("{}: '{}' is not one of its groups: {}", problem.origin.string(), group,
                      joined({folders.rbegin(), folders.rend()}, ", "));
}

package::TestCase settingsIn(const package::Problem& problem, const std::string& folder) {
  const auto holdsIt = [&](const package::TestGroup& group) {
    return group.name.empty() || isWithin(folder, group.name);
  };
  return std::find_if(problem.groups.rbegin(), problem.groups.rend(), holdsIt)->defaults;
}

}  // namespace

std::vector<TestPlace> placesForTest(const package::Problem& problem, std::string name,
                                     const std::string& group, bool sample) {
  if (name.ends_with(".in")) name.resize(name.size() - 3);
  if (!package::isPackageName(name + ".ans") || name == "test_group" || name == "testdata") {
    throw OperatorError(
        "'{}' cannot name a test: use letters, digits, '_', '.' and '-', and start with a letter or a digit",
        name);
  }
  if (problem.format == package::Format::Bare) {
    if (!group.empty()) throw OperatorError("{}: a bare folder has no groups", problem.origin.string());
    if (sample && !package::isBareSample(name)) name = "sample-" + name;
    if (sample != package::isBareSample(name)) {
      throw OperatorError("{}: students would {} a test named '{}'; choose another --name",
                          problem.origin.string(), sample ? "not see" : "see", name);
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

void requireFreePlace(const package::Problem& problem, const TestPlace& place) {
  const fs::path stem = problem.root / place.stem;
  const std::string name = lowerAscii(stem.filename().string());
  for (const fs::path& entry :
       fs::exists(stem.parent_path()) ? listFolder(stem.parent_path()) : std::vector<fs::path>()) {
    if (lowerAscii(entry.stem().string()) != name && lowerAscii(entry.filename().string()) != name) continue;
    throw OperatorError("{}: exists already; choose another --name", entry.string());
  }
  for (const package::TestRecipe& recipe : package::readGeneratorPlan(problem).tests) {
    if (lowerAscii("data/" + recipe.name) != lowerAscii(place.stem)) continue;
    throw OperatorError("{}: makes a test named {} already; choose another --name", recipe.where,
                        recipe.name);
  }
}

}  // namespace judge::authoring
