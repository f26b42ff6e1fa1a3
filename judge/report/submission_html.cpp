#include "report/submission_html.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/units.hpp"
#include "report/page_template.hpp"
#include "report/wording.hpp"

namespace judge::report {
namespace {

constexpr std::size_t kMaxShownSourceBytes = 128 * kKiB;
constexpr std::size_t kMaxShownTextBytes = 16 * kKiB;

std::string excerpt(std::string_view text) {
  return shortened(text, kMaxShownTextBytes);
}

PageData testRow(const TestResult& test) {
  PageData row;
  row.text("name", test.name).markup("result", nameOf(test.verdict));
  if (const std::string time = timeText(test); !time.empty())
    row.markup("time", time).markup("memory", memoryText(test));
  if (!test.message.empty()) row.text("says", excerpt(test.message));
  if (!test.errorOutput.empty()) row.text("stderr", excerpt(test.errorOutput));
  return row;
}

PageData groupRow(const GroupResult& group) {
  PageData row;
  row.text("name", group.name)
      .text("result", nameOf(group.verdict))
      .text("score", scoreText(group.score, group.maxScore));
  return row;
}

void addExplanation(PageData& page, const Explanation& explanation) {
  page.flag("explained", true).text("explanation", explanation.summary);
  page.text("place", placeText(explanation.file, explanation.line));
  if (explanation.counterexample)
    page.markup("counterexample", counterexampleHtml(*explanation.counterexample));
}

std::string conditionsText(const Verdict& verdict) {
  if (verdict.language.empty() || verdict.timeLimitMs <= 0) return "";
  return fmt::format("Language: {}. Limits: {} s, {} MiB.", verdict.language,
                     decimalText(static_cast<double>(verdict.timeLimitMs) / 1000, 3),
                     verdict.memoryLimitKib / kKiB);
}

/// The text in three parts, of which the second is line `marked`.
PageData sourceListing(const std::string& name, std::string_view text, int marked) {
  std::string numbers;
  std::size_t markStart = text.size();
  std::size_t markEnd = text.size();
  int line = 0;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.size(), text.find('\n', start));
    numbers += std::to_string(++line) + '\n';
    if (line != marked) continue;
    markStart = start;
    markEnd = end;
  }
  PageData listing;
  listing.text("name", name).markup("numbers", numbers).text("before", text.substr(0, markStart));
  listing.text("marked", text.substr(markStart, markEnd - markStart)).text("after", text.substr(markEnd));
  return listing;
}

}  // namespace

std::string counterexampleHtml(const Counterexample& example) {
  return PageData()
      .text("input", excerpt(example.input))
      .text("expected", excerpt(example.expected))
      .text("output", excerpt(example.output))
      .text("message", excerpt(example.message))
      .markup("svg", base64(example.pictureSvg))
      .text("picture", excerpt(example.pictureText))
      .render("counterexample.html");
}

std::string submissionHtml(const Verdict& verdict) {
  PageData page;
  page.text("problem", verdict.problem)
      .text("verdict", nameOf(verdict.verdict))
      .text("headline", headlineOf(verdict));
  page.text("conditions", conditionsText(verdict)).text("message", excerpt(verdict.message));
  page.text("compiler", excerpt(verdict.compile.message));
  if (verdict.message.empty()) page.text("cause", causeOf(verdict));
  for (const Habit& habit : verdict.habits)
    page.item("habits", std::move(PageData().text("habit", habitText(habit))));
  if (verdict.explanation) addExplanation(page, *verdict.explanation);
  if (verdict.testGap) {
    page.markup("gap", counterexampleHtml(verdict.testGap->counterexample))
        .text("command", verdict.testGap->command);
  }
  if (anyTestRan(verdict)) {
    for (const GroupResult& group : verdict.groups) page.item("groups", groupRow(group));
    for (const TestResult& test : verdict.tests) page.item("tests", testRow(test));
  }
  return page.render("submission.html");
}

std::string sourcesHtml(const Verdict& verdict) {
  PageData page;
  const FailingLine failing = failingLineOf(verdict);
  std::size_t room = kMaxShownSourceBytes;
  for (const SourceFile& file : verdict.sources) {
    const std::string text = printable(shortened(file.text, room));
    page.item("files", sourceListing(file.name, text, failing.file == file.name ? failing.line : 0));
    room -= std::min(room, file.text.size());
  }
  return page.render("sources.html");
}

}  // namespace judge::report
