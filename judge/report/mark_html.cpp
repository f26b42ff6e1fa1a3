#include "report/mark_html.hpp"

#include <algorithm>

#include "report/class_results.hpp"
#include "report/page_template.hpp"
#include "report/submission_html.hpp"
#include "report/wording.hpp"

namespace judge::report {
namespace {

PageData itemLine(const MarkItem& item, const std::string& language) {
  PageData line;
  if (const std::optional<AttemptResult>& result = item.result) {
    const std::string_view meaning = meaningOf(result->verdict, result->score, result->maxScore);
    line.markup("result", styleOf(result->verdict, meaning))
        .markup("meaning", translatedPhrase(meaning, language));
    const bool isScaled = result->score > 0.0 && ifBounded(item.maxPoints) &&
                          result->maxScore != item.maxPoints && item.by == MarkItem::By::Judge;
    line.text("unscaled", isScaled ? scoreText(result->score, result->maxScore) : "");
  }
  line.text("item", item.item).text("comment", item.comment);
  line.text("points", item.points ? scoreText(item.points, ifBounded(item.maxPoints)) : "");
  line.flag("manual", item.by == MarkItem::By::Manual).flag("overridden", item.by == MarkItem::By::Override);
  line.text("earned", item.earned ? decimalText(*item.earned) : "");
  return line;
}

void addLateness(PageData& page, const Mark& mark) {
  page.text("due", mark.due).text("handed_in", mark.handedIn).text("zone", mark.timeZone);
  page.flag("untimed", mark.awaitsTime).flag("late", mark.lateDays > 0).flag("too_late", mark.isPastLastDay);
  page.flag("one_day", mark.lateDays == 1).number("days", mark.lateDays);
  page.text("percent", decimalText(mark.latePercent)).text("penalty", decimalText(mark.latePenalty));
  page.text("subtotal", scoreText(mark.subtotal, mark.maxTotal));
}

}  // namespace

std::string markHtml(const Mark& mark, const std::string& language, const ProblemLink& link) {
  PageData page;
  for (const MarkItem& item : mark.items) {
    PageData& line = page.item("lines", itemLine(item, language));
    line.flag("waiting", std::ranges::count(mark.waiting, item.item) > 0);
    if (item.by != MarkItem::By::Manual)
      line.text("address", link ? link(item.item) : "#" + pageAddress({{"problem", item.item}}));
  }
  if (!mark.isExcused) addLateness(page, mark);
  page.flag("excused", mark.isExcused)
      .text("total", mark.total ? scoreText(mark.total, ifBounded(mark.maxTotal)) : "");
  return page.render("mark.html", language);
}

}  // namespace judge::report
