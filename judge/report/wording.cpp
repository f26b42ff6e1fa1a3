#include "report/wording.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/units.hpp"
#include "source/diagnostics.hpp"

namespace judge::report {
namespace {

constexpr std::size_t kMaxCauseBytes = 300;

bool isMeasured(const TestResult& test) {
  return test.cpuMs > 0 || test.wallMs > 0 || test.memoryKib > 0;
}

std::string firstCompilerError(const std::string& message) {
  const std::string error = source::firstErrorIn(message).text;
  const std::string_view said = trimmed(error.empty() ? message : error);
  return std::string(said.substr(0, said.find('\n')));
}

std::string progressOf(const Verdict& verdict, int testsToCome) {
  const std::string passed = anyTestRan(verdict) ? fmt::format(", {} of {} passed", verdict.passed,
                                                               counted(verdict.total, "visible test"))
                                                 : "";
  if (testsToCome == 0) return passed + "; there is no score yet";
  return fmt::format("{}; {} {} still to come", passed, counted(testsToCome, "test"),
                     testsToCome == 1 ? "is" : "are");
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

std::string_view meaningOf(const Verdict& verdict) {
  return meaningOf(AttemptResult{.verdict = verdict.verdict,
                                 .score = verdict.score,
                                 .maxScore = verdict.maxScore,
                                 .isHeld = verdict.testsToCome.has_value()});
}

std::string_view meaningOf(const AttemptResult& result) {
  if (result.isHeld && result.verdict == Result::AC) return kUnfinished;
  return meaningOf(result.verdict, result.score, result.maxScore);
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
  const std::string result = meaningOf(verdict) == kUnfinished
                                 ? std::string(kUnfinished)
                                 : fmt::format("{} ({})", nameOf(verdict.verdict), meaningOf(verdict));
  if (verdict.testsToCome && verdict.verdict != Result::JE)
    return result + progressOf(verdict, *verdict.testsToCome);
  if (!verdict.score) return result + ", no score";
  return fmt::format("{}, score {}, {} of {} passed", result, scoreText(verdict.score, verdict.maxScore),
                     verdict.passed, counted(verdict.total, "test"));
}

std::string causeOf(const Verdict& verdict) {
  if (verdict.verdict == Result::AC) return "";
  return printableLine(shortened(trimmed(fullCause(verdict)), kMaxCauseBytes));
}

std::string placeText(const Place& place) {
  if (place.line <= 0) return place.file;
  if (place.cell > 0) return fmt::format("{}, cell {}, line {}", place.file, place.cell, place.cellLine);
  return place.file.empty() ? fmt::format("line {}", place.line)
                            : fmt::format("{}:{}", place.file, place.line);
}

std::string annotationLine(const Annotation& annotation) {
  std::string label = annotation.name;
  if (annotation.points) {
    const std::string points = decimalText(*annotation.points);
    label = fmt::format("{} point{} off ({})", points, points == "1" ? "" : "s", label);
  }
  const std::string place = placeText(annotation.place);
  return printableLine(fmt::format("{}{}{}: {}{}", place, place.empty() ? "" : ": ", label, annotation.text,
                                   annotation.adapted ? " (the judge made it work)" : ""));
}

std::string titleOf(const ClassOutline::ProblemEntry& problem, const std::string& language) {
  for (const std::string& code : {language, kEnglish}) {
    if (problem.titles.contains(code)) return problem.titles.at(code);
  }
  return problem.name;
}

std::string unmatchedText(const UnmatchedFile& entry) {
  return printableLine(entry.path + ": " + entry.reason);
}

Place failingLineOf(const Verdict& verdict) {
  const Annotation* explanation = verdict.first(Annotation::Explanation);
  if (explanation != nullptr && explanation->place.line > 0) return explanation->place;
  if (verdict.verdict != Result::CE) return {};
  if (const Annotation* cell = verdict.first(Annotation::FailedCell)) return cell->place;
  std::vector<source::Diagnostic> diagnostics = source::diagnosticsIn(verdict.compile.message);
  diagnostics.insert(diagnostics.begin(), source::firstErrorIn(verdict.compile.message));
  for (const source::Diagnostic& diagnostic : diagnostics) {
    if (const SourceFile* file = source::fileMeantBy(diagnostic.place.file, verdict.sources))
      return {file->name, diagnostic.place.line};
  }
  return {};
}

std::string someOf(std::vector<std::string> students) {
  constexpr std::size_t kStudentsNamed = 20;
  const std::size_t more = students.size() - std::min(students.size(), kStudentsNamed);
  students.resize(students.size() - more);
  return joined(students, "; ") + (more > 0 ? fmt::format("; and {} more", more) : "");
}

}  // namespace judge::report
