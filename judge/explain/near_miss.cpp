#include <algorithm>
#include <cmath>

#include "base/encoding.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "explain/difference.hpp"
#include "explain/instrumented.hpp"
#include "grading/checker.hpp"

namespace judge::explain {
namespace {

constexpr std::size_t kComparedBytes = kMiB;
constexpr std::size_t kQuotedTextBytes = 60;

/// An output in two parts: what may be the answer, and the rest.
struct Parted {
  std::string answer;
  std::string extra;
};

/// Where the `count`th run of separators ends, counting from the start.
std::size_t afterFirst(const std::string& text, std::size_t count, const std::string& separators) {
  std::size_t at = 0;
  for (; count > 0; --count) at = text.find_first_not_of(separators, text.find_first_of(separators, at));
  return std::min(at, text.size());
}

/// The ways in which an output may hold an answer as long as the expected one, and more: lines or words,
/// before or after it.
std::vector<Parted> partingsOf(std::string_view whole, std::string_view expected) {
  const std::string output(trimmed(whole));
  const std::string backwards(output.rbegin(), output.rend());
  std::string wordEnds = " \t\r\n:=";
  // A label in Chinese needs no space.
  const bool isPlain = isAscii(expected);
  for (int byte = 0x80; isPlain && byte <= 0xff; ++byte) wordEnds += static_cast<char>(byte);
  std::vector<Parted> partings;
  for (const auto& [count, separators] : {std::pair(splitLines(trimmed(expected)).size(), std::string("\n")),
                                          std::pair(splitWords(expected).size(), wordEnds)}) {
    const std::size_t end =
        output.find_last_not_of(separators, afterFirst(output, count, separators) - 1) + 1;
    partings.push_back({output.substr(0, end) + "\n", output.substr(end)});
    const std::size_t tail =
        backwards.find_last_not_of(separators, afterFirst(backwards, count, separators) - 1) + 1;
    partings.push_back({output.substr(output.size() - tail) + "\n", output.substr(0, output.size() - tail)});
  }
  return partings;
}

/// `offset` is where the output has the text.
Finding quotingFinding(const std::string& key, std::string_view text, std::size_t offset,
                       const Symptoms& symptoms) {
  Finding finding = findingAt({}, key);
  addDetail(finding, key + "-text",
            {{"text", shortened(trimmed(splitLines(trimmed(text)).at(0)), kQuotedTextBytes)}});
  return withTracedLine(finding, symptoms, offset, "printed-there");
}

/// Nothing if a checker judges: no word is then known to be wrong.
std::optional<OutputDifference> differenceIn(const Symptoms& symptoms) {
  const FailedRun& failure = symptoms.failure;
  const job::Blob& output = failure.output();
  if (!symptoms.problem().checkers.empty() ||
      std::cmp_greater(std::max(output.size(), failure.data.answer.size()), kComparedBytes))
    return std::nullopt;
  return differenceOf(output.text(), failure.data.answer.text(),
                      grading::comparisonRules(failure.data.test.checkerArgs));
}

/// Adds the line that printed the first wrong byte.
Finding withPrintingLine(const Finding& finding, const Symptoms& symptoms,
                         const std::optional<OutputDifference>& difference, const std::string& note) {
  return difference && difference->offset ? withTracedLine(finding, symptoms, difference->offset, note)
                                          : finding;
}

Finding findingOf(const OutputDifference& difference, const Symptoms& symptoms) {
  Finding finding = findingAt({}, difference.key);
  addDetail(finding, difference.key + "-at", difference.values);
  return withPrintingLine(finding, symptoms, difference,
                          difference.isBefore ? "printed-before" : "printed-there");
}

/// By how much every number that differs is too large, if that is 1 or -1; else 0.
int offsetOf(const FailedRun& wrong) {
  const auto got = splitWords(wrong.output().text(kComparedBytes));
  const auto expected = splitWords(wrong.data.answer.text(kComparedBytes));
  std::set<double> offsets;
  for (std::size_t at = 0; got.size() == expected.size() && at < got.size(); ++at) {
    if (got[at] == expected[at]) continue;
    const auto a = parseNumber(got[at]);
    const auto b = parseNumber(expected[at]);
    offsets.insert(a && b && std::abs(*b) < 1e15 ? *a - *b : 0);
  }
  return offsets.size() == 1 && std::abs(*offsets.begin()) == 1 ? static_cast<int>(*offsets.begin()) : 0;
}

/// Whether `holds` is true of each test that got a wrong answer. The runs come from the cache.
bool holdsForWrongTests(const Symptoms& symptoms, const std::function<bool(const FailedRun&)>& holds) {
  const std::vector<TestResult>& results = symptoms.graded.verdict.tests;
  for (std::size_t index = 0; index < results.size(); ++index) {
    if (results[index].verdict != Result::WA) continue;
    const grading::TestData& data = symptoms.prepared.tests()[index];
    if (!holds({data, grading::runTest(symptoms.prepared, symptoms.graded.program, data)})) return false;
  }
  return true;
}

std::optional<Finding> offByOneIn(const Symptoms& symptoms) {
  const Verdict& verdict = symptoms.graded.verdict;
  const int offset = offsetOf(symptoms.failure);
  const auto wrong = std::ranges::count(verdict.tests, Result::WA, &TestResult::verdict);
  if (offset == 0 || wrong < 2 || wrong + verdict.passed != verdict.total ||
      !holdsForWrongTests(symptoms, [&](const FailedRun& test) { return offsetOf(test) == offset; })) {
    return std::nullopt;
  }
  const std::string key = std::string(offset > 0 ? "one-too-large" : "one-too-small") +
                          (verdict.passed == 0 ? "" : "-when-wrong");
  return withPrintingLine(findingAt({}, key), symptoms, differenceIn(symptoms), "printed-first-wrong");
}

Finding silenceIn(const Symptoms& symptoms) {
  const auto isSilent = [](const FailedRun& test) { return trimmed(test.output().text(kKiB)).empty(); };
  const auto isWrong = [](const TestResult& test) { return test.verdict == Result::WA; };
  const bool isAlways =
      std::ranges::all_of(symptoms.graded.verdict.tests, isWrong) && holdsForWrongTests(symptoms, isSilent);
  return findingAt({}, isAlways ? "no-output" : "no-output-sometimes");
}

/// The checker decides whether the output would pass without the extra text.
std::optional<Finding> extraTextIn(const Symptoms& symptoms) {
  const auto extraOf = [&](const FailedRun& wrong, std::size_t way) -> std::string {
    const std::string expected = wrong.data.answer.text(kComparedBytes);
    if (trimmed(expected).empty() || std::cmp_greater(wrong.output().size(), kComparedBytes)) return "";
    const Parted parted = partingsOf(wrong.output().text(), expected)[way];
    const bool passes =
        !trimmed(parted.extra).empty() &&
        grading::checkOutput(symptoms.prepared, wrong.data, job::Blob(parted.answer)).verdict == Result::AC;
    return passes ? parted.extra : "";
  };
  static const Pattern words(R"(\p{L})");
  for (const std::size_t way : {0, 1, 2, 3}) {
    const std::string extra = extraOf(symptoms.failure, way);
    const auto passesToo = [&](const FailedRun& test) { return !extraOf(test, way).empty(); };
    // Extra numbers on one input may as well be a part of a wrong answer.
    const bool comesFirst = way % 2 == 1;
    if (extra.empty() || !(words.find(extra) || (comesFirst && holdsForWrongTests(symptoms, passesToo))))
      continue;
    const std::string output = symptoms.failure.output().text();
    const std::size_t offset = comesFirst ? output.find(trimmed(extra)) : output.rfind(trimmed(extra));
    return quotingFinding("extra-text", extra, offset, symptoms);
  }
  return std::nullopt;
}

}  // namespace

std::optional<Finding> nearMissIn(const Symptoms& symptoms) {
  static const Pattern prompt(R"((?i)^.{0,60}?(\b(enter|input|please)\b|输入|輸入).*)");
  const grading::TestData& data = symptoms.failure.data;
  // A whole-program test can fail for its exit code or its files.
  if (!symptoms.printsItsAnswer() ||
      (!data.test.traits().isFilePair &&
       grading::checkOutput(symptoms.prepared, data, symptoms.failure.output()).verdict != Result::WA))
    return std::nullopt;
  const std::string output = symptoms.failure.output().text(kComparedBytes);
  const std::string expected = symptoms.failure.data.answer.text(kComparedBytes);
  if (trimmed(output).empty())
    return trimmed(expected).empty() ? std::nullopt : std::optional(silenceIn(symptoms));
  const auto difference = differenceIn(symptoms);
  if (difference && difference->isOfForm) return findingOf(*difference, symptoms);
  if (std::ranges::count(data.test.checkerArgs, package::kCompareNumbersFlag) > 0)
    return offByOneIn(symptoms);
  const auto asks = prompt.find(output.substr(0, output.find('\n')));
  if (asks && !prompt.find(expected) && !prompt.find(symptoms.failure.data.input.text(kComparedBytes)))
    return quotingFinding("prompt", asks->groups[0], output.find(asks->groups[1]), symptoms);
  if (auto finding = extraTextIn(symptoms)) return finding;
  return offByOneIn(symptoms);
}

Finding withLineOfFirstDifference(const Finding& finding, const Symptoms& symptoms) {
  return withPrintingLine(finding, symptoms, differenceIn(symptoms), "printed-in-second-run");
}

std::optional<Finding> wrongWordIn(const Symptoms& symptoms) {
  const auto difference = symptoms.printsItsAnswer() ? differenceIn(symptoms) : std::nullopt;
  return difference ? std::optional(findingOf(*difference, symptoms)) : std::nullopt;
}

}  // namespace judge::explain
