#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/source_file.hpp"

// Plain values with no code behind them, so that reports can use this header alone. All text is printable.

namespace judge::inline model {

/// Skipped is for tests and groups only, and Missing for the class summary.
enum class Result { AC, WA, TLE, MLE, OLE, RTE, CE, JE, Skipped, Missing };

inline constexpr std::array<std::string_view, 10> kResultNames{"AC",  "WA", "TLE", "MLE",     "OLE",
                                                               "RTE", "CE", "JE",  "SKIPPED", "MISSING"};

constexpr std::string_view nameOf(Result result) {
  return kResultNames[static_cast<std::size_t>(result)];
}

/// A small part of an input or an output. A carriage return is written as "␍".
struct Excerpt {
  std::string text;
  std::int64_t firstLine = 1;
  bool isCutBefore = false;
  bool isCutAfter = false;
  std::optional<std::size_t> differsAt;  ///< The byte of `text`, or its end, where the outputs part.

  bool operator==(const Excerpt&) const = default;
};

/// What a failed test gave the program, wanted and got. A kind of test may lack any of them.
struct Evidence {
  std::optional<Excerpt> input;
  std::optional<Excerpt> expected;
  std::optional<Excerpt> output;
  std::vector<std::string> arguments;
  std::string file;        ///< The one that was compared, if it is not stdout.
  bool byChecker = false;  ///< Then outputs other than `expected` may be right too.

  bool operator==(const Evidence&) const = default;
};

/// For a secret test, the program could have put its input into anything but the name and the verdict.
struct TestResult {
  std::string name;
  Result verdict = Result::Skipped;
  bool secret = true;
  double cpuMs = 0;
  double wallMs = 0;
  std::int64_t memoryKib = 0;
  std::optional<int> exitCode;
  std::optional<int> signal;
  std::string message;
  std::string errorOutput;  ///< The start of stderr, kept for a failed test.
  bool cached = false;
  std::optional<Evidence> evidence;
  bool partial = false;                    ///< Whether the checker accepted it for only a part of its points.
  std::optional<std::string> teamMessage;  ///< What the student reads in the place of `message`.
};

struct GroupResult {
  std::string name;
  Result verdict = Result::Skipped;
  std::optional<double> score;     ///< None for a JE.
  std::optional<double> maxScore;  ///< None if unbounded.
};

struct CompileResult {
  bool ok = false;
  std::string message;
  bool cached = false;
};

/// Something in a source that worked on the student's machine, or came with pasted text.
struct Habit {
  std::string name;  ///< Such as "scanf_s".
  std::string file;
  int line = 0;
  std::string advice;    ///< One sentence: what it is, and the fix.
  bool adapted = false;  ///< Whether the judge made it work.
};

/// An input that the program fails. It never comes from a secret test.
struct Counterexample {
  std::string input;
  std::string expected;
  std::string output;
  std::string message;      ///< The checker's, or how the program ended.
  std::string pictureSvg;   ///< From the package's visualizer, or empty.
  std::string pictureText;  ///< The same for a terminal, or empty.
};

/// Safe to show to the student.
struct Explanation {
  std::string summary;
  std::string file;
  int line = 0;  ///< 0 if unknown.
  std::optional<Counterexample> counterexample;
  std::string cause;  ///< A short key that submissions with the same mistake share; empty if unknown.
  /// The SHA-256 of each counterexample of this cause that the program fails. For the teacher alone.
  std::vector<std::string> alsoFails;
};

/// Undefined behaviour in an accepted program. Safe to show to the student.
struct Luck {
  std::string summary;
  std::string file;
  int line = 0;
};

/// A change of one line after which every test passes, for the teacher alone.
struct Repair {
  std::string file;
  int line = 0;
  std::string before;
  std::string after;
};

/// An input that an accepted program fails: a gap in the tests, for the teacher alone.
struct TestGap {
  Counterexample counterexample;
  std::string command;  ///< The `judge add` command that closes it.
};

/// What a rule of grading.yaml took off the score. It tells nothing of a secret test.
struct Deduction {
  std::string rule;   ///< "leaks", "warnings" or "forbidden".
  double points = 0;  ///< What the rule costs, even if the score had less left.
  std::string file;   ///< Empty, with line 0, if the place is not known.
  int line = 0;
  std::string message;
};

struct Verdict {
  std::string student;
  std::string problem;
  std::string language;
  SourceFiles sources;
  std::string sha256;
  Result verdict = Result::JE;
  std::string message;             ///< Why it is a JE, if no test says so.
  std::optional<double> score;     ///< None for a JE.
  std::optional<double> maxScore;  ///< None if unbounded.
  int passed = 0;
  int total = 0;
  std::int64_t timeLimitMs = 0;
  std::int64_t memoryLimitKib = 0;
  std::string isolation;
  std::string cpu;      ///< The model of the processor that timed it.
  bool cached = false;  ///< Whether the build and every test came from an earlier grading.
  CompileResult compile;
  std::vector<Habit> habits;
  std::vector<GroupResult> groups;
  std::vector<TestResult> tests;
  std::optional<Explanation> explanation;
  std::optional<TestGap> testGap;
  std::optional<Luck> luck;
  std::optional<Repair> repair;
  std::vector<Deduction> deductions;
};

}  // namespace judge::inline model
