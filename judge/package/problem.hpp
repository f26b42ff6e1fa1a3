#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/source_file.hpp"
#include "base/temp_folder.hpp"
#include "base/units.hpp"
#include "package/grading_rules.hpp"

namespace judge::package {

/// Arguments by the name of the program that gets them. Those under "" go to every program.
using ArgsByProgram = std::map<std::string, std::vector<std::string>>;

/// A run of a generator that makes a test's input when it is needed.
struct TestMaker {
  PackageProgram program;
  std::vector<std::string> args;
  std::string file;           ///< That it writes the input to; empty for stdout.
  fs::path input;             ///< That it reads, or empty.
  bool writesAnswer = false;  ///< To stderr.
  bool isBinary = false;      ///< Whether that answer keeps its line ends.
};

struct TestCase {
  std::string name;  ///< Such as "secret/small/03".
  fs::path input;
  fs::path answer;
  fs::path files;      ///< A folder to copy into the program's working folder, or empty.
  bool secret = true;  ///< Whether its data must be kept from students.
  std::vector<std::string> args;
  std::vector<std::string> checkerArgs;
  std::vector<std::string> visualizerArgs;
  ArgsByProgram validatorArgs;
  /// The package's own files. `input` and `answer` are copies if these are not plain UTF-8 with LF line ends.
  fs::path storedInput;
  fs::path storedAnswer;
  /// The copies are in another encoding. The stored files count too, since a program may work on their bytes.
  bool recoded = false;
  fs::path output;        ///< An example of a program's output, or empty.
  std::size_t group = 0;  ///< The innermost one, by index.
  double points = 1;      ///< Its weight in its group.
  /// The package left these out. A PreparedProblem makes them, at `input` and `answer`.
  std::optional<TestMaker> generator;
  bool needsAnswer = false;
  std::vector<std::string> answerNames;  ///< Under which an answer to it can be handed in.
  TestKind kind;
  std::optional<double> timeSeconds;  ///< These two are in the place of the problem's.
  std::optional<std::int64_t> memoryBytes;
  std::vector<std::string> needs;  ///< The tests that must pass for it to earn anything.

  TestTraits traits() const {
    return std::visit([](const auto& one) { return one.traits(); }, kind);
  }
  /// Null for another kind.
  const UnitCase* unitCase() const { return std::get_if<UnitCase>(&kind); }
};

inline const std::string kAnswersLanguage = "answers";

enum class Aggregation { PassFail, Sum, Min, Max, Average };

/// A node in the tree of tests, with the scoring rules of either version of the format.
struct TestGroup {
  struct Member {
    bool isGroup = false;
    std::size_t index = 0;
  };

  std::string name;  ///< Such as "secret/small"; empty for the root.
  std::size_t parent = 0;
  std::vector<Member> members;     ///< In judging order.
  std::vector<std::size_t> tests;  ///< Nested groups' included, in order.
  TestCase defaults;               ///< The settings that a new test here would get.

  Aggregation aggregation = Aggregation::PassFail;
  std::optional<double> maxScore;           ///< None if unbounded.
  std::optional<double> passScore;          ///< Of a test that its checker gives no score; none if it must.
  std::vector<std::size_t> requiredGroups;  ///< Earlier groups that must pass for this one to score.
  bool ignoresSample = false;
  bool stopsAtRejection = false;

  // Only the legacy grader has these.
  double failScore = 0;
  double lowestScore = -std::numeric_limits<double>::infinity();
  double highestScore = std::numeric_limits<double>::infinity();
  bool alwaysAccepted = false;
  bool acceptedIfAny = false;
  bool takesFirstError = false;
  std::optional<std::vector<std::string>> graderArgs;  ///< If `Problem::grader` scores it.
};

enum class Format { Bare, Legacy, Draft2023, Version2025, Polygon, Dmoj };

/// How a problem is scored: all or nothing, by `test_group.yaml`, or by the legacy default grader.
enum class Scoring { PassFail, Groups, LegacyGrader };

struct ProblemLimits {
  std::optional<double> timeSeconds;  ///< Without it, the time limit comes from the example submissions.
  std::int64_t memoryBytes = 2048 * kMiB;
  std::int64_t outputBytes = 8 * kMiB;
  std::int64_t codeBytes = 1024 * kKiB;
  double compileSeconds = 20;
  std::int64_t compileMemoryBytes = 2048 * kMiB;
  double checkerSeconds = 10;
  std::int64_t checkerMemoryBytes = 2048 * kMiB;
  std::int64_t checkerOutputBytes = 8 * kMiB;
  int passes = 1;  ///< More than 1 in a multi-pass problem.
  double acceptedToLimit = 2;
  double limitToTimeout = 1.5;
  double timeResolution = 1;
};

/// What an example submission's folder, or one rule of submissions.yaml, promises.
struct Expectation {
  std::string scope;  ///< The pattern of the tests that it covers; empty for all.
  std::vector<std::size_t> tests;
  std::vector<std::string> permitted{"AC", "WA", "TLE", "RTE"};  ///< Each test gets one of these.
  std::vector<std::string> required;                             ///< If any: some test gets one of these.
  std::optional<std::pair<double, double>> score;                ///< Of the groups in scope, inclusive.
  bool partialScore = false;
  std::string message;  ///< Part of what the checker says on some test.
  bool boundsTimeLimit = true;
};

struct ExampleSubmission {
  PackageProgram program;
  std::vector<Expectation> expectations;

  /// The tests, by index, that it must finish in time. They bound a derived time limit from below.
  std::vector<std::size_t> timedTests() const;
};

/// A problem as read from disk. Nothing here runs a program.
struct Problem {
  std::string name;                            ///< Of its folder or zip.
  std::map<std::string, std::string> titles;   ///< By language code.
  fs::path origin;                             ///< The folder or zip, as the operator named it.
  fs::path root;                               ///< The folder; a temporary one for a zip.
  std::shared_ptr<const TempFolder> unpacked;  ///< Keeps that temporary folder alive.
  std::string encoding;  ///< Of its files that are not Unicode, if the operator stated one.
  ProblemLimits limits;
  bool interactive = false;   ///< Whether the first checker is an interactor.
  bool unbuffered = false;    ///< Whether a program need not flush what it says to the interactor.
  bool takesAnswers = false;  ///< Whether answer files may be handed in, as the language kAnswersLanguage.
  std::string inputFile;      ///< That a program reads in place of stdin, or empty.
  std::string outputFile;     ///< That it writes in place of stdout, or empty.
  std::vector<std::string> languages;  ///< The codes that it allows; empty for all.
  std::vector<TestCase> tests;         ///< In name order, samples first; then those of grading.yaml.
  std::vector<Checker> checkers;       ///< All must accept. None means the default comparison.
  std::vector<PackageProgram> inputValidators;
  std::optional<PackageProgram> visualizer;
  std::vector<ExampleSubmission> examples;
  std::optional<PackageProgram> reference;
  GradingRules rules;
  std::vector<std::string> warnings;

  Format format = Format::Bare;
  Scoring scoring = Scoring::PassFail;
  bool checkerScores = false;                    ///< Legacy `validation: custom score`.
  bool lowestWins = false;                       ///< Legacy `objective: min`.
  std::optional<PackageProgram> grader;          ///< Legacy `grading: custom`.
  std::vector<TestGroup> groups;                 ///< The root first, and each group before those in it.
  std::map<std::string, std::string> constants;  ///< By "name" and by "name.variant".
  std::vector<TestCase> invalidInputs;
  std::vector<TestCase> invalidOutputs;
  std::vector<TestCase> validOutputs;
  std::vector<std::string> flaws;            ///< Mistakes that cannot change a verdict, for `verify`.
  std::shared_ptr<const TempFolder> tidied;  ///< Keeps the tidied copies of tests alive.
};

/// Whether a program's output can be had, and checked, apart from a dialogue with the checker.
inline bool hasPlainOutput(const Problem& problem) {
  return !problem.interactive && problem.limits.passes == 1;
}

inline bool isKattisPackage(const Problem& problem) {
  return problem.format == Format::Legacy || problem.format == Format::Draft2023 ||
         problem.format == Format::Version2025;
}

}  // namespace judge::package
