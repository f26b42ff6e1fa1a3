#include "report/feedback_pages.hpp"

#include <algorithm>
#include <set>

#include "base/data.hpp"
#include "base/text.hpp"
#include "report/mark_html.hpp"
#include "report/page_template.hpp"
#include "report/remarks.hpp"
#include "report/student_view.hpp"
#include "report/submission_html.hpp"

namespace judge::report {
namespace {

std::string feedbackPageStart(const std::string& student, const std::string& language) {
  return PageData().text("student", student).text("language", language).render("feedback_start.html");
}

}  // namespace

FeedbackPages::FeedbackPages(const ClassResults& results, Spool& spool)
    : results_(results), spool_(spool), sections_(results.cells().size()) {}

void FeedbackPages::add(std::size_t cell, const Verdict& verdict, const std::string& sources) {
  const Verdict shown = studentView(verdict);
  const std::string& language = results_.outline().language;
  const PageStyle style{.language = language, .title = results_.titleAt(cell, language)};
  sections_[cell] = {spool_.put(submissionHtml(shown, style)), spool_.put(sources),
                     spool_.put(firstFixHtml(shown, language, style.title))};
}

std::string FeedbackPages::firstFixOf(std::size_t student, const Mark& shown) const {
  Spool::Piece first;
  double mostLost = -1;
  for (std::size_t problem = 0; problem < results_.problemCount(); ++problem) {
    const std::size_t index = results_.indexOf(student, problem);
    const MarkItem& item = *std::ranges::find(shown.items, results_.problemAt(index), &MarkItem::item);
    const double lost = std::max(0.0, ifBounded(item.maxPoints).value_or(0) - item.points.value_or(0));
    if (sections_[index].firstFix.size == 0 || lost <= mostLost) continue;
    first = sections_[index].firstFix;
    mostLost = lost;
  }
  return spool_.get(first);
}

std::string FeedbackPages::pageOf(std::size_t student, const Student& reader, const Mark* mark,
                                  std::span<const UnmatchedFile> unmatched) const {
  const Mark shown = mark != nullptr ? *mark : Mark();
  const std::string& language = results_.outline().language;
  PageData page;
  const std::string& name = reader.name.empty() ? reader.key : reader.name;
  page.markup("style", dataFile("report/page.css")).text("title", results_.title());
  page.text("name", name).text("id", reader.id == name ? "" : reader.id);
  if (mark != nullptr) page.markup("mark", markHtml(shown, language, {}, results_.outline().problems));
  if (shown.isHeld) return feedbackPageStart(reader.key, language) + page.render("feedback.html", language);
  if (mark != nullptr) page.markup("first_fix", firstFixOf(student, shown));
  for (std::size_t problem = 0; problem < results_.problemCount(); ++problem) {
    const std::size_t index = results_.indexOf(student, problem);
    PageData& section = page.item("problems").text("problem", results_.titleAt(index, language));
    section.markup("submission", spool_.get(sections_[index].submission));
    section.markup("sources",
                   withRemarksOnLines(spool_.get(sections_[index].sources),
                                      remarksOnProblem(shown, results_.problemAt(index)), language));
    section.text("address", pageAddress({{"problem", results_.problemAt(index)}}));
  }
  for (const auto& file : unmatched) {
    PageData& line = page.item("unmatched");
    line.text("path", printableLine(file.path)).text("reason", translatedMessage(file.reason, language));
  }
  return feedbackPageStart(reader.key, language) + page.render("feedback.html", language);
}

std::string FeedbackPages::pageOf(std::size_t student, const Mark& shown) const {
  const Student& reader = results_.outline().students[student];
  return pageOf(student, reader, &shown, results_.unmatchedOf(reader.key));
}

void FeedbackPages::write(const ResultsFolder& folder, const std::vector<Mark>& shown) const {
  for (std::size_t student = 0; student < results_.studentCount(); ++student) {
    writeIfChanged(folder.feedbackFile(results_.outline().students[student].key),
                   pageOf(student, shown.at(student)));
  }
}

bool isFeedbackPageOf(const fs::path& file, const std::string& student) {
  return std::ranges::any_of(pageLanguages(), [&](const std::string& language) {
    return fileStartsWith(file, feedbackPageStart(student, language));
  });
}

std::optional<std::string> FeedbackPages::sharedPage(const Student& team,
                                                     const std::vector<std::size_t>& members,
                                                     const std::vector<Mark>& shown) const {
  const bool isHeld = std::ranges::any_of(members, [&](std::size_t member) { return shown[member].isHeld; });
  // A pull keeps a team's other files with one of its members.
  std::vector<UnmatchedFile> unmatched;
  for (const std::size_t member : members) {
    for (const UnmatchedFile& file : results_.unmatchedOf(results_.outline().students[member].key)) {
      if (file.path.starts_with(team.name)) unmatched.push_back(file);
    }
  }
  for (const bool withMark : {true, false}) {
    std::set<std::string> pages;
    for (const std::size_t member : members)
      pages.insert(pageOf(member, team, withMark ? &shown[member] : nullptr, unmatched));
    if (pages.size() == 1) return *pages.begin();
    if (isHeld) break;
  }
  return std::nullopt;
}

}  // namespace judge::report
