#include "report/mark_html.hpp"

#include <algorithm>

#include "report/page_template.hpp"
#include "report/submission_html.hpp"
#include "report/wording.hpp"

namespace judge::report {
namespace {

PageData problemLine(const std::string& problem, const ResultCell& cell, const std::string& language) {
  const std::string_view meaning = meaningOf(cell.verdict, cell.score, cell.maxScore);
  PageData line;
  line.text("item", problem).text("address", pageAddress({{"problem", problem}}));
  line.markup("result", styleOf(cell.verdict, meaning))
      .markup("meaning", translatedPhrase(meaning, language));
  line.text("points", cell.score ? scoreText(cell.score, cell.maxScore) : "");
  return line;
}

PageData itemLine(const ClassResults& results, const Mark& mark, const MarkItem& item,
                  const std::string& language) {
  PageData line;
  if (item.by != MarkItem::By::Manual) {
    const ResultCell& cell = results.cells()[results.indexOf(mark.student, item.item)];
    line = problemLine(item.item, cell, language);
    const bool isScaled =
        cell.score > 0.0 && cell.maxScore != item.maxPoints && item.by == MarkItem::By::Judge;
    line.text("unscaled", isScaled ? scoreText(cell.score, cell.maxScore) : "");
  }
  line.text("item", item.item).text("comment", item.comment);
  line.text("points", item.points ? scoreText(item.points, item.maxPoints) : "");
  line.flag("manual", item.by == MarkItem::By::Manual).flag("overridden", item.by == MarkItem::By::Override);
  line.text("earned", item.earned ? decimalText(*item.earned) : "");
  return line;
}

void addLateness(PageData& page, const Mark& mark) {
  page.text("due", mark.due).text("handed_in", mark.handedIn).text("zone", mark.timeZone);
  page.flag("untimed", mark.isLateUntimed)
      .flag("late", mark.lateDays > 0)
      .flag("too_late", mark.isPastLastDay);
  page.flag("one_day", mark.lateDays == 1).number("days", mark.lateDays);
  page.text("percent", decimalText(mark.latePercent)).text("penalty", decimalText(mark.latePenalty));
  page.text("subtotal", scoreText(mark.subtotal, mark.maxTotal));
}

}  // namespace

std::string markHtml(const ClassResults& results, std::size_t student, const std::string& language) {
  PageData page;
  if (const Mark* mark = markOf(results, student)) {
    for (const MarkItem& item : mark->items) page.item("lines", itemLine(results, *mark, item, language));
    if (!mark->isExcused) addLateness(page, *mark);
    page.flag("excused", mark->isExcused)
        .text("total", mark->total ? scoreText(mark->total, mark->maxTotal) : "");
  } else {
    for (std::size_t problem = 0; problem < results.problemCount(); ++problem)
      page.item("lines", problemLine(results.outline().problems[problem].name, results.row(student)[problem],
                                     language));
    if (const auto total = results.totalOf(student)) page.text("total", scoreText(total, results.maxTotal()));
  }
  return page.render("mark.html", language);
}

const Mark* markOf(const ClassResults& results, std::size_t student) {
  return results.marks().empty() ? nullptr : &results.marks()[student];
}

const MarkItem* markItemOf(const ClassResults& results, std::size_t student, const std::string& item) {
  const Mark* mark = markOf(results, student);
  if (mark == nullptr) return nullptr;
  const auto found = std::ranges::find(mark->items, item, &MarkItem::item);
  return found == mark->items.end() ? nullptr : &*found;
}

}  // namespace judge::report
