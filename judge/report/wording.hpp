#pragma once

#include "model/attempt.hpp"
#include "model/class.hpp"
#include "model/verdict.hpp"

// The phrases that all outputs share.

namespace judge::report {

/// The meanings that no Result has by itself.
constexpr std::string_view kPartial = "partial credit";
constexpr std::string_view kUnfinished = "no fault so far";

/// Rounded to `decimals` places, with no trailing zeros: "40", "12.5".
std::string decimalText(double value, int decimals = 2);

/// "40 / 100"; "40" if unbounded; "no score" for a JE.
std::string scoreText(std::optional<double> score, std::optional<double> maxScore);

/// "wrong answer" for WA.
std::string_view meaningOf(Result result);
/// The same, but an AC that earned only a part of the points says so.
std::string_view meaningOf(const TestResult& test);
std::string_view meaningOf(Result result, std::optional<double> score, std::optional<double> maxScore);
/// The same, but passing the visible tests is not being accepted while the others are held back.
std::string_view meaningOf(const Verdict& verdict);
std::string_view meaningOf(const AttemptResult& result);

bool isPartial(Result result, std::optional<double> score, std::optional<double> maxScore);

/// "?" for a student with a JE.
std::string totalText(std::optional<double> total);

bool anyTestRan(const Verdict& verdict);

/// "1.2 ms" and "3.4 MiB"; empty for a test that did not run or whose figures are withheld.
std::string timeText(const TestResult& test);
std::string memoryText(const TestResult& test);

/// "WA (wrong answer), score 40 / 100, 11 of 30 tests passed".
std::string headlineOf(const Verdict& verdict);

/// One line on why it was not accepted: the first compiler error, or the test that decided it.
std::string causeOf(const Verdict& verdict);

/// "main.c:3", or as much of it as is known.
std::string placeText(const Place& place);

/// A habit or a deduction on one line: "main.c:3: 2 points off (leaks): ...".
std::string annotationLine(const Annotation& annotation);

/// In this language, or else in English, or else its name.
std::string titleOf(const ClassOutline::ProblemEntry& problem, const std::string& language);

/// "path: reason".
std::string unmatchedText(const UnmatchedFile& entry);

/// The line that the explanation names, or else that of the first compiler error.
Place failingLineOf(const Verdict& verdict);

/// The start of a commit's id, as git shows it.
inline std::string shortCommit(const std::string& id) {
  constexpr std::size_t kDigits = 7;
  return id.substr(0, kDigits);
}

/// The first few, and how many more there are.
std::string someOf(std::vector<std::string> students);

}  // namespace judge::report
