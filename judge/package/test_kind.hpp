#pragma once

#include <map>
#include <variant>

#include "package/package_program.hpp"

// The kinds of test. Each holds the data that only it needs. To add one, write its struct here, list it in
// TestKind, and give it a runAs() in grading/test_kinds.hpp. All other code asks for its traits.

namespace judge::package {

struct DialogueStep {
  enum Kind { Send, Waits, Expect, EndInput };

  Kind kind;
  std::string text;  ///< The line to send, or the pattern to expect.
};

/// The keys of grading.yaml, in the order of DialogueStep::Kind.
inline const std::vector<std::string> kDialogueKeys{"send", "waits", "expect", "end_input"};

/// What a run is given and must do, beyond its arguments, its stdin and the whole of its stdout.
struct SideEffects {
  std::map<std::string, fs::path> files;  ///< By their names in the working folder.
  std::optional<int> exitCode;
  std::optional<std::string> errorOutput;  ///< The whole of it.
  std::vector<std::string> errorOutputHolds;
  std::map<std::string, fs::path> expectedFiles;  ///< By the names under which the program must leave them.
  bool takesAnyExitCode = false;
  std::vector<std::string> outputHolds;
  std::vector<std::string> outputMatches;
  std::string shellLine;  ///< The teacher's, which runs in the place of the program; or empty.
  std::vector<DialogueStep> dialogue;

  /// Whether it takes more than ending well.
  bool asksAny() const {
    return exitCode.value_or(0) != 0 || errorOutput || !errorOutputHolds.empty() || !expectedFiles.empty() ||
           !outputHolds.empty() || !outputMatches.empty() || !dialogue.empty();
  }
};
inline const SideEffects kNoSideEffects{};

/// What code that does not run a test may ask of its kind.
struct TestTraits {
  /// It is an input and an answer among the problem's data, and not stated by a rule.
  bool isFilePair = false;
  bool hasInput = true;
  bool comparesOutput = false;  ///< What the program printed is checked against the answer.
  const SideEffects& effects = kNoSideEffects;
};

/// The program reads an input, and its output is checked afterwards.
struct BatchTest {
  static TestTraits traits() { return {.isFilePair = true, .comparesOutput = true}; }
};

/// The program and the interactor each read what the other writes.
struct InteractiveTest {
  Checker interactor;
  bool unbuffered = false;  ///< Whether the program need not flush.

  static TestTraits traits() { return {.isFilePair = true}; }
};

/// An entry of `tests` in grading.yaml. A text that stands there has no stored file.
struct CommandTest : SideEffects {
  bool comparesOutput = false;

  TestTraits traits() const { return {.comparesOutput = comparesOutput, .effects = *this}; }
};

/// How the reference solution passes a unit test: alone and in a run of all tests, or only in one of these
/// ways.
enum class Company { Either, Alone, AfterOthers };

/// In the order of Company.
inline const std::vector<std::string> kCompanyNames{"either_way", "alone", "after_others"};

/// One case of a test framework. A PreparedProblem adds these.
struct UnitCase {
  std::string executable;  ///< In C and C++, where each test file with a main makes one.
  std::string selector;    ///< What the framework finds it by.
  std::string file;
  int firstLine = 0;  ///< 0 if unknown.
  int lastLine = 0;
  std::string secret;  ///< Known only to those who have the teacher's files.
  std::string title;   ///< What its author calls it, if that is not its name.
  Company company = Company::Alone;
  /// Its executable in the build that holds no secret test, if it runs there.
  std::optional<std::string> apart;

  static TestTraits traits() { return {.hasInput = false}; }
};

using TestKind = std::variant<BatchTest, InteractiveTest, CommandTest, UnitCase>;

}  // namespace judge::package
