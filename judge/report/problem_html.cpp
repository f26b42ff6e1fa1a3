#include "report/problem_html.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/page_template.hpp"
#include "report/wording.hpp"

namespace judge::report {
namespace {

constexpr std::size_t kHistogramSteps = 10;
constexpr std::size_t kMaxShownGroups = 100;
constexpr std::size_t kMaxShownMembers = 500;

std::size_t percentOf(std::size_t part, std::size_t whole) {
  return whole == 0 ? 0 : 100 * part / whole;
}

std::vector<double> scoresOn(const ClassResults& results, std::size_t problem) {
  std::vector<double> scores;
  for (std::size_t student = 0; student < results.studentCount(); ++student) {
    const ResultCell& cell = results.row(student)[problem];
    if (cell.score && cell.verdict != Result::Missing) scores.push_back(*cell.score);
  }
  return scores;
}

/// A bar for each tenth of the best score, and one for that score itself.
void addHistogram(PageData& page, const std::vector<double>& scores, std::optional<double> maxScore) {
  const double top = maxScore.value_or(std::ranges::max(scores));
  std::array<std::size_t, kHistogramSteps + 1> counts{};
  double sum = 0;
  for (const double score : scores) {
    const double step = top > 0 ? score / top * kHistogramSteps + 1e-9 : 0;
    ++counts[static_cast<std::size_t>(std::clamp<double>(step, 0, kHistogramSteps))];
    sum += score;
  }
  for (std::size_t step = 0; step < counts.size(); ++step) {
    PageData bar;
    bar.number("count", counts[step]).number("height", percentOf(counts[step], std::ranges::max(counts)));
    bar.text("from", decimalText(top * step / kHistogramSteps, 1)).flag("empty", counts[step] == 0);
    page.item("bars", std::move(bar));
  }
  page.text("mean", fmt::format("{}, mean {}", counted(scores.size(), "submission"),
                                decimalText(sum / scores.size(), 1)));
}

PageData passRateRow(const ProblemTally::Test& test) {
  PageData row;
  row.text("test", test.name).number("passed", test.passed).number("ran", test.ran);
  row.number("percent", percentOf(test.passed, test.ran));
  return row;
}

PageData sameFailureBox(const ClassResults& results, const ProblemTally::SameFailure& failure,
                        const Spool& spool) {
  PageData box;
  box.number("size", failure.cells.size())
      .flag("one", failure.cells.size() == 1)
      .text("failed", joined(failure.tests, ", "));
  box.text("failed_count", counted(failure.tests.size(), "test"));
  for (std::size_t i = 0; i < std::min(failure.cells.size(), kMaxShownMembers); ++i) {
    const std::size_t cell = failure.cells[i];
    box.item("members", std::move(PageData().number("cell", cell).text("student", results.studentAt(cell))));
  }
  if (failure.cells.size() > kMaxShownMembers)
    box.number("more_members", failure.cells.size() - kMaxShownMembers);
  box.markup("counterexample", spool.get(failure.counterexample));
  box.text("example_student", results.studentAt(failure.exampleCell));
  box.text("cause", results.cells()[failure.exampleCell].cause);
  return box;
}

}  // namespace

std::string problemHtml(const ClassResults& results, std::size_t problem, const ProblemTally& tally,
                        const Spool& spool) {
  const ClassOutline::ProblemEntry& entry = results.outline().problems[problem];
  PageData page;
  page.text("problem", entry.name);
  if (const std::vector<double> scores = scoresOn(results, problem); !scores.empty())
    addHistogram(page, scores, entry.maxScore);
  for (const ProblemTally::Test& test : tally.tests()) page.item("tests", passRateRow(test));
  for (const ProblemTally::SameFailure& failure : tally.commonestFailures(kMaxShownGroups)) {
    page.item("failures", sameFailureBox(results, failure, spool));
  }
  if (tally.failureCount() > kMaxShownGroups)
    page.number("more_failures", tally.failureCount() - kMaxShownGroups);
  return page.render("class_problem.html");
}

}  // namespace judge::report
