#include "report/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "base/text.hpp"
#include "base/units.hpp"

namespace judge::report {
namespace {

constexpr std::size_t kMaxCauseBytes = 300;
constexpr std::string_view kPartial = "partial credit";

bool isMeasured(const TestResult& test) {
  return test.cpuMs > 0 || test.wallMs > 0 || test.memoryKib > 0;
}

std::string firstCompilerError(const std::string& message) {
  const std::vector<std::string> lines = splitLines(trimmed(message));
  for (const std::string& line : lines) {
    if (lowerAscii(line).find("error:") != std::string::npos) return line;
  }
  return lines.empty() ? "" : lines.front();
}

std::string fullCause(const Verdict& verdict) {
  if (!verdict.message.empty()) return verdict.message;
  if (verdict.verdict == Result::CE) return firstCompilerError(verdict.compile.message);
  for (const TestResult& test : verdict.tests) {
    if (test.verdict != verdict.verdict) continue;
    return fmt::format("{}: {}", test.name, test.message.empty() ? meaningOf(test.verdict) : test.message);
  }
  return std::string(meaningOf(verdict.verdict));
}

/// The number in `main.c:12:` or in Python's `main.py", line 12`; 0 if `text` has neither.
int lineOfFileIn(const std::string& text, const std::string& file) {
  for (const std::string& prefix : {file + ":", file + "\", line "}) {
    const std::size_t at = text.find(prefix);
    if (at == std::string::npos ||
        (at > 0 && std::string_view("/\" ").find(text[at - 1]) == std::string::npos))
      continue;
    return static_cast<int>(std::strtol(&text[at + prefix.size()], nullptr, 10));
  }
  return 0;
}

}  // namespace

std::string decimalText(double value, int decimals) {
  std::string text = fmt::format("{:.{}f}", value, decimals);
  if (decimals > 0) text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text == "-0" ? "0" : text;
}

std::string scoreText(std::optional<double> score, std::optional<double> maxScore) {
  if (!score) return "no score";
  return maxScore ? decimalText(*score) + " / " + decimalText(*maxScore) : decimalText(*score);
}

std::string_view meaningOf(Result result) {
  static constexpr std::array<std::string_view, kResultNames.size()> kMeanings{"accepted",
                                                                               "wrong answer",
                                                                               "time limit exceeded",
                                                                               "memory limit exceeded",
                                                                               "output limit exceeded",
                                                                               "run-time error",
                                                                               "compile error",
                                                                               "judge error",
                                                                               "skipped",
                                                                               "nothing handed in"};
  return kMeanings[static_cast<std::size_t>(result)];
}

std::string_view meaningOf(const TestResult& test) {
  return test.partial ? kPartial : meaningOf(test.verdict);
}

std::string_view meaningOf(Result result, std::optional<double> score, std::optional<double> maxScore) {
  return isPartial(result, score, maxScore) ? kPartial : meaningOf(result);
}

bool isPartial(Result result, std::optional<double> score, std::optional<double> maxScore) {
  return result == Result::AC && score && maxScore && *score < *maxScore - 1e-6;
}

std::string totalText(std::optional<double> total) {
  return total ? decimalText(*total) : "?";
}

bool anyTestRan(const Verdict& verdict) {
  return std::ranges::any_of(verdict.tests, [](const auto& test) { return test.verdict != Result::Skipped; });
}

std::string timeText(const TestResult& test) {
  return isMeasured(test) ? fmt::format("{:.1f} ms", test.cpuMs) : "";
}

std::string memoryText(const TestResult& test) {
  return isMeasured(test) ? fmt::format("{:.1f} MiB", static_cast<double>(test.memoryKib) / kKiB) : "";
}

std::string headlineOf(const Verdict& verdict) {
  const std::string result = fmt::format("{} ({})", nameOf(verdict.verdict),
                                         meaningOf(verdict.verdict, verdict.score, verdict.maxScore));
  if (!verdict.score) return result + ", no score";
  return fmt::format("{}, score {}, {} of {} passed", result, scoreText(verdict.score, verdict.maxScore),
                     verdict.passed, counted(verdict.total, "test"));
}

std::string causeOf(const Verdict& verdict) {
  if (verdict.verdict == Result::AC) return "";
  return printableLine(shortened(trimmed(fullCause(verdict)), kMaxCauseBytes));
}

std::string placeText(const std::string& file, int line) {
  if (line <= 0) return file;
  return file.empty() ? fmt::format("line {}", line) : fmt::format("{}:{}", file, line);
}

std::string habitText(const Habit& habit) {
  return fmt::format("{}: {}: {}{}", placeText(habit.file, habit.line), habit.name, habit.advice,
                     habit.adapted ? " (the judge made it work)" : "");
}

std::string deductionText(const Deduction& deduction) {
  const std::string place = placeText(deduction.file, deduction.line);
  const std::string points = decimalText(deduction.points);
  return printableLine(fmt::format("{}{}{} point{} off ({}): {}", place, place.empty() ? "" : ": ", points,
                                   points == "1" ? "" : "s", deduction.rule, deduction.message));
}

std::string unmatchedText(const UnmatchedFile& entry) {
  return printableLine(entry.path + ": " + entry.reason);
}

FailingLine failingLineOf(const Verdict& verdict) {
  if (verdict.explanation && verdict.explanation->line > 0)
    return {verdict.explanation->file, verdict.explanation->line};
  if (verdict.verdict != Result::CE) return {};
  for (const std::string& text : {causeOf(verdict), verdict.compile.message}) {
    for (const SourceFile& source : verdict.sources) {
      if (const int line = lineOfFileIn(text, source.name); line > 0) return {source.name, line};
    }
  }
  return {};
}

}  // namespace judge::report
