#include "report/class_page.hpp"

#include <fmt/core.h>
#include <openssl/sha.h>

#include "base/data.hpp"
#include "report/page_template.hpp"
#include "report/problem_html.hpp"
#include "report/submission_html.hpp"
#include "report/wording.hpp"

namespace judge::report {
namespace {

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
