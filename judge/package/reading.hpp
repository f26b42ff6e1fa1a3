#pragma once

// The steps of loadProblem. Nothing outside this folder needs them.

#include <algorithm>

#include "base/yaml.hpp"
#include "package/faults.hpp"
#include "package/layout.hpp"
#include "package/problem.hpp"

namespace judge::package {

/// A problem while it is being read.
struct Reading {
  Problem problem;
  Faults faults;
  bool unfinished = false;
  bool wantsChecker = false;             ///< The metadata promises an output validator.
  std::vector<std::string> checkerArgs;  ///< For every test, before its group's.
  std::vector<Yaml> groupSettings;       ///< One for each of `problem.groups`.

  template <class... Args>
  void warn(fmt::format_string<Args...> format, Args&&... args) {
    problem.warnings.push_back(fmt::format(format, std::forward<Args>(args)...));
  }
};

void readMetadata(Reading& reading);
void readDomjudgeFiles(Reading& reading);
void readTestData(Reading& reading);
void readScoringRules(Reading& reading);
void readLegacyGrader(Reading& reading);
void readPackagePrograms(Reading& reading);
void readExamples(Reading& reading);
void readBareFolder(Reading& reading);

/// Points tests whose files have a BOM or CRLF at clean copies.
void tidyTests(Reading& reading);

/// The settings file of a folder under data/, with constants filled in; absent if it has none.
std::optional<Yaml> loadGroupSettings(Reading& reading, const fs::path& folder);

/// Overrides what a group's or a test's settings say about running and checking.
void applyTestSettings(Reading& reading, const Yaml& settings, TestCase& test);
void readTestSettings(Reading& reading, const fs::path& file, TestCase& test);

/// Adds a test, or an empty group, at the end of a group.
void appendTest(Problem& problem, std::size_t group, TestCase test);
std::size_t appendGroup(Problem& problem, std::size_t parent, const std::string& name);

/// Each file or folder in `folder` is a program, apart from shared headers and notes.
std::vector<fs::path> programsIn(Reading& reading, const fs::path& folder);

Checker checkerAt(const Problem& problem, const fs::path& path);

/// The entries of a package's folder, without those whose names the format ignores. None if it is missing.
std::vector<fs::path> packageEntries(Reading& reading, const fs::path& folder);

inline bool isOneOf(std::string_view word, const std::vector<std::string>& words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

/// The value, which must be one of `choices`.
std::string readChoice(const Yaml& value, const std::vector<std::string>& choices);

}  // namespace judge::package
