#pragma once

// The steps of loadProblem. Outside this folder, only importers/ needs any of it.

#include <algorithm>
#include <functional>

#include "base/archive.hpp"
#include "base/error.hpp"
#include "base/yaml.hpp"
#include "package/comparison.hpp"
#include "package/layout.hpp"
#include "package/load.hpp"

namespace judge::package {

inline const std::string kPolygonFile = "problem.xml";
inline const std::string kDmojFile = "init.yml";
inline const std::string kDomjudgeFile = "domjudge-problem.ini";
constexpr ArchiveLimits kPackageArchiveLimits{8 * kGiB, 200'000};

/// Collects the faults of a problem, so that one run reports them all.
struct Faults {
  std::vector<std::string> messages;

  template <class... Args>
  void add(fmt::format_string<Args...> format, Args&&... args) {
    messages.push_back(fmt::format(format, std::forward<Args>(args)...));
  }

  /// Runs `step`, and keeps its OperatorError as a fault.
  void attempt(const std::function<void()>& step) {
    try {
      step();
    } catch (const OperatorError& error) {
      messages.emplace_back(error.what());
    } catch (const std::filesystem::filesystem_error& error) {
      add("{}: {}", error.path1(), error.code().message());
    }
  }
};

/// What a problem's grading.yaml changes once the rest of the problem has been read.
struct GradingChanges {
  std::optional<double> timeSeconds;
  std::optional<std::int64_t> memoryBytes;
  std::optional<Comparison> comparison;
  std::vector<std::string> languages;
  std::vector<TestCase> tests;
  std::map<std::string, Comparison> ownComparisons;  ///< By the names of those.
};

/// A problem while it is being read.
struct Reading {
  Problem problem;
  Faults faults;
  bool unfinished = false;
  bool wantsChecker = false;             ///< The metadata promises an output validator.
  std::vector<std::string> checkerArgs;  ///< For every test, before its group's.
  std::vector<Yaml> groupSettings;       ///< One for each of `problem.groups`.
  GradingChanges changes;

  /// Whether grading.yaml brings tests, so that the folder needs none of its own.
  bool hasListedTests() const {
    return !changes.tests.empty() || problem.rules.unitTests || problem.rules.grader;
  }

  template <class... Args>
  void warn(fmt::format_string<Args...> format, Args&&... args) {
    problem.warnings.push_back(fmt::format(format, std::forward<Args>(args)...));
  }
};

/// Reads grading.yaml, if there is one, into `problem.rules` and `reading.changes`. It comes first, since the
/// files that it names are no pairs of input and answer.
void readGradingFile(Reading& reading);
void applyGradingFile(Reading& reading);

/// Gives every test the comparison that grading.yaml asks for.
void applyComparison(Reading& reading);

void readMetadata(Reading& reading);
void readDomjudgeFiles(Reading& reading);
void readTestData(Reading& reading);
void readScoringRules(Reading& reading);
void readPackagePrograms(Reading& reading);
void readExamples(Reading& reading);
void readBareFolder(Reading& reading);
void readPolygonPackage(Reading& reading);
void readDmojProblem(Reading& reading);

/// A path in a temporary folder that lasts as long as the problem.
fs::path madeFile(Problem& problem, const std::string& name);

/// Splits at white space as a shell would, with quotes and backslashes. None if a quote is not closed.
std::optional<std::vector<std::string>> splitCommand(const std::string& command);

/// A statement, a picture or a note, which says nothing to a judge.
bool isDocument(const fs::path& path);

/// Warns of files or folders that nothing reads. One that looks like the missing checker is a fault.
void nameUnusedFiles(Reading& reading, const std::vector<fs::path>& paths);

/// Points tests whose files are not plain UTF-8 with LF line ends at copies that are.
void tidyTests(Reading& reading);

/// Adds a test, or an empty group, at the end of a group.
void appendTest(Problem& problem, std::size_t group, TestCase test);
std::size_t appendGroup(Problem& problem, std::size_t parent, const std::string& name);

/// Makes the program at `path` the reference solution, which is promised to pass every test there is.
void takeAsReference(Problem& problem, const fs::path& path);

/// Where no limit was stated, a correct program must not fail for printing a long answer.
void allowOutputOf(Problem& problem, const fs::path& answer);

bool isSourceFile(const fs::path& path);

/// A file of a program under `name`. Code is decoded, and constants are filled in.
SourceFile readSource(const Problem& problem, const fs::path& file, const fs::path& name);

/// Each file or folder in `folder` is a program, apart from shared headers and notes.
std::vector<fs::path> programsIn(Reading& reading, const fs::path& folder);

Checker checkerAt(const Problem& problem, const fs::path& path);

/// The entries of a package's folder, without those whose names the format ignores. None if it is missing.
std::vector<fs::path> packageEntries(Reading& reading, const fs::path& folder);

/// A file of settings or code, in the problem's encoding. Its comments may be in any.
std::string readSavedText(const Problem& problem, const fs::path& file);

}  // namespace judge::package
