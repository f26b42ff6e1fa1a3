#pragma once

#include "package/load.hpp"
#include "package/scoring.hpp"
#include "support/support.hpp"

namespace judge::package {

constexpr const char* kCurrent = "problem_format_version: 2025-09\n";
constexpr const char* kCurrentScoring = "problem_format_version: 2025-09\ntype: scoring\n";

/// A problem on disk, for one test.
class SamplePackage {
 public:
  using Files = std::map<std::string, std::string>;

  /// Each of `tests` gets an input and an answer under data/.
  explicit SamplePackage(const Files& files, const std::vector<std::string>& tests = {}) {
    writeTree(path(), files);
    for (const std::string& test : tests) {
      writeTree(path() / "data", {{test + ".in", "1\n"}, {test + ".ans", "2\n"}});
    }
  }

  fs::path path() const { return folder_.path() / "p"; }
  Problem load() const { return loadProblem(path()); }
  std::string error() const {
    return operatorErrorOf([&] { load(); });
  }

 private:
  TempFolder folder_;
};

inline std::vector<std::string> namesOf(const auto& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const auto& item : items) names.push_back(item.name);
  return names;
}

/// One letter for each test: Passed, Failed, Skipped or `?`.
inline std::vector<TestCredit> marksOf(std::string_view letters) {
  std::vector<TestCredit> credits;
  for (const char letter : letters)
    credits.push_back({static_cast<TestCredit::State>(std::string_view("?PFS").find(letter))});
  return credits;
}

inline double scoreOf(const Problem& problem, std::string_view letters) {
  return scoreCredits(problem, marksOf(letters)).score;
}

}  // namespace judge::package
