#include "report/class_page.hpp"

#include <fmt/core.h>
#include <openssl/sha.h>

#include <algorithm>

#include "base/data.hpp"
#include "base/text.hpp"
#include "report/page_template.hpp"
#include "report/submission_html.hpp"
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

/// Lets the page's security policy allow this script and no other.
std::string scriptDigest(std::string_view script) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA256(reinterpret_cast<const unsigned char*>(script.data()), script.size(),
         reinterpret_cast<unsigned char*>(digest.data()));
  return base64(digest);
}

std::string classPageTop(const ClassResults& results) {
  PageData page;
  page.markup("style", dataFile("report/page.css")).markup("class_style", dataFile("report/class.css"));
  page.markup("script_digest", scriptDigest(dataFile("report/class.js")))
      .text("overview", results.overview());
  for (const auto& problem : results.outline().problems)
    page.item("problems", std::move(PageData().text("name", problem.name)));
  for (const ClassResults::Warning& warning : results.warnings()) {
    PageData box;
    box.text("title", warning.title);
    for (const std::string& item : warning.items) box.item("items", std::move(PageData().text("item", item)));
    page.item("warnings", std::move(box));
  }
  return page.render("class_top.html");
}

std::string classPageRow(const ClassResults& results, std::size_t student) {
  const Student& entry = results.outline().students[student];
  PageData row;
  row.text("key", entry.key).text("name", entry.name == entry.key ? "" : entry.name).text("id", entry.id);
  row.text("total", totalText(results.totalOf(student)));
  for (std::size_t problem = 0; problem < results.problemCount(); ++problem) {
    const ResultCell& result = results.row(student)[problem];
    PageData cell;
    cell.number("cell", results.indexOf(student, problem)).markup("verdict", nameOf(result.verdict));
    cell.flag("missing", result.verdict == Result::Missing)
        .markup("score", result.score ? decimalText(*result.score) : "");
    cell.text("cause", result.cause).flag("gap", !result.testGap.empty());
    row.item("cells", std::move(cell));
  }
  return row.render("class_row.html");
}

}  // namespace

ClassPage::ClassPage(const ClassResults& results, Spool& spool)
    : results_(results),
      spool_(spool),
      submissions_(results.cells().size()),
      tallies_(results.problemCount()) {}

void ClassPage::add(std::size_t cell, const Verdict& verdict, const std::string& sources) {
  // Every '<' of a student's is escaped by now, so nothing in there can end the element.
  submissions_[cell] = spool_.put(fmt::format("<script type=\"text/plain\" id=\"text-{}\">{}{}</script>\n",
                                              cell, submissionHtml(verdict), sources));
  Spool::Piece counterexample;
  if (verdict.explanation && verdict.explanation->counterexample) {
    counterexample = spool_.put(counterexampleHtml(*verdict.explanation->counterexample));
  }
  tallies_[cell % results_.problemCount()].add(cell, verdict, counterexample);
}

void ClassPage::write(const fs::path& file, std::uint64_t maxBytes) const {
  StreamedFile page(file);
  page.write(classPageTop(results_));
  for (std::size_t student = 0; student < results_.studentCount(); ++student)
    page.write(classPageRow(results_, student));

  PageData rest;
  rest.markup("script", dataFile("report/class.js"));
  for (std::size_t problem = 0; problem < results_.problemCount(); ++problem) {
    rest.item("problems", std::move(PageData().markup(
                              "section", problemHtml(results_, problem, tallies_[problem], spool_))));
  }
  page.write(rest.render("class_bottom.html"));

  for (const Spool::Piece& submission : submissions_) {
    if (submission.size > maxBytes) break;
    maxBytes -= submission.size;
    page.write(spool_.get(submission));
  }
  page.write("</body>\n</html>\n");
  page.commit();
}

}  // namespace judge::report
