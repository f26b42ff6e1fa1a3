#include "report/feedback_pages.hpp"

#include "base/data.hpp"
#include "report/audience.hpp"
#include "report/page_template.hpp"
#include "report/submission_html.hpp"
#include "report/wording.hpp"

namespace judge::report {

FeedbackPages::FeedbackPages(const ClassResults& results, Spool& spool)
    : results_(results), spool_(spool), sections_(results.cells().size()) {}

void FeedbackPages::add(std::size_t cell, const Verdict& verdict, const std::string& sources) {
  sections_[cell] = spool_.put(submissionHtml(forFeedback(verdict)) + sources);
}

std::string FeedbackPages::pageOf(std::size_t student) const {
  const Student& entry = results_.outline().students[student];
  PageData page;
  page.markup("style", dataFile("report/page.css")).text("name", entry.name.empty() ? entry.key : entry.name);
  page.text("id", entry.id).text("total", scoreText(results_.totalOf(student), results_.maxTotal()));
  for (std::size_t problem = 0; problem < results_.problemCount(); ++problem) {
    const std::size_t index = results_.indexOf(student, problem);
    const ResultCell& cell = results_.cells()[index];
    PageData section;
    section.number("index", problem)
        .text("problem", results_.problemAt(index))
        .text("verdict", nameOf(cell.verdict));
    section.text("meaning", meaningOf(cell.verdict)).text("score", scoreText(cell.score, cell.maxScore));
    section.markup("submission", spool_.get(sections_[index]));
    page.item("problems", std::move(section));
  }
  for (const auto& file : results_.unmatchedOf(entry.key)) {
    page.item("unmatched", std::move(PageData().text("file", unmatchedText(file))));
  }
  return feedbackPageStart(entry.key) + page.render("feedback.html");
}

void FeedbackPages::write(const ResultsFolder& folder) const {
  for (std::size_t student = 0; student < results_.studentCount(); ++student) {
    writeIfChanged(folder.feedbackFile(results_.outline().students[student].key), pageOf(student));
  }
}

std::string feedbackPageStart(const std::string& student) {
  return PageData().text("student", student).render("feedback_start.html");
}

}  // namespace judge::report
