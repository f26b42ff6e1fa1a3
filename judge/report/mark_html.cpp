#include "report/mark_html.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "report/class_results.hpp"
#include "report/page_template.hpp"
#include "report/remarks.hpp"
#include "report/rounded_mark.hpp"
#include "report/submission_html.hpp"
#include "report/wording.hpp"

namespace judge::report {
namespace {

/// Whoever gave a manual item its points.
std::string markersOf(const MarkItem& item, const std::string& language) {
  std::vector<std::string> names;
  if (!item.author.empty()) names.push_back(item.author);
  for (const Remark& remark : item.remarks) {
    if (remark.points && !isOneOf(remark.author, names)) names.push_back(remark.author);
  }
  if (names == std::vector{kFirstTeacher}) return "";
  std::ranges::replace(names, kFirstTeacher, translatedPhrase("the teacher", language));
  return joined(names, ", ");
}

/// The steps from the item's base to its points. `shown` is what the mark's rounding made of those.
void addRemarks(PageData& line, const MarkItem& item, std::optional<double> shown,
                const std::string& language, bool linksLines) {
  constexpr double kSlack = 1e-6;
  std::optional<double> sum;
  for (const Remark& remark : item.remarks) {
    if (remark.points && !remark.hasLapsed) sum = sum.value_or(0) + *remark.points;
    const bool isListed = linksLines && remark.isOnCountedWork && remark.firstLine > 0;
    PageData place;
    place.text("place", placeText(remark)).text("address", isListed ? remarkAddress(remark) : "");
    place.flag("elsewhere", !remark.isOnCountedWork && remark.attempt != 0);
    line.item("remarks").markup("remark", markersRemarkHtml(remark, language, std::move(place)));
  }
  if (!sum || !item.base || !item.points || !shown) return;
  const double beyond = *item.base + *sum - *item.points;
  const bool isCut = std::abs(beyond) > kSlack;
  const bool isRound = decimalText(*item.base) == decimalText(*item.base, 6);
  line.text("base", isCut || isRound ? decimalText(*item.base) : decimalText(*shown - *sum, 4));
  line.flag("floor", beyond < -kSlack).text("ceiling", beyond > kSlack ? decimalText(*shown) : "");
}

PageData itemLine(const MarkItem& item, const std::string& language) {
  PageData line;
  if (const std::optional<AttemptResult>& result = item.result) {
    const std::string_view meaning = meaningOf(*result);
    line.markup("result", styleOf(result->verdict, meaning))
        .markup("meaning", translatedPhrase(meaning, language));
    const bool isScaled = result->score > 0.0 && ifBounded(item.maxPoints) &&
                          result->maxScore != item.maxPoints && item.by == MarkItem::By::Judge;
    line.text("unscaled", isScaled ? scoreText(result->score, result->maxScore) : "");
  }
  line.text("item", item.item).text("comment", item.comment).text("markers", markersOf(item, language));
  line.text("author", item.author == kFirstTeacher ? "" : item.author);
  line.text("points", item.points ? scoreText(item.points, ifBounded(item.maxPoints)) : "");
  line.flag("manual", item.by == MarkItem::By::Manual).flag("overridden", item.by == MarkItem::By::Override);
  line.text("earned", item.earned ? decimalText(*item.earned) : "");
  return line;
}

void addLateness(PageData& page, const Mark& mark) {
  page.text("due", mark.due).text("handed_in", mark.handedIn).text("zone", mark.timeZone);
  page.flag("untimed", mark.awaitsTime).flag("late", mark.lateDays > 0).flag("too_late", mark.isPastLastDay);
  const bool isSettled = mark.awaitsDays.empty();
  page.flag("costs", mark.latePercent > 0 && isSettled).flag("awaits_days", !isSettled);
  if (mark.freeDays > 0 && isSettled) page.number("free_days", mark.freeDays);
  if (mark.freeDaysLeft) page.number("days_left", *mark.freeDaysLeft);
  page.flag("one_day", mark.lateDays == 1).number("days", mark.lateDays);
  page.text("percent", decimalText(mark.latePercent)).text("penalty", decimalText(mark.latePenalty));
  page.text("subtotal", scoreText(mark.subtotal, mark.maxTotal));
}

}  // namespace

std::string markHtml(const Mark& mark, const std::string& language, const ProblemLink& link,
                     const std::vector<ClassOutline::ProblemEntry>& titled) {
  const Mark shown = roundedMark(mark);
  PageData page;
  for (std::size_t i = 0; i < mark.items.size(); ++i) {
    const MarkItem& item = shown.items[i];
    PageData& line = page.item("lines", itemLine(item, language));
    addRemarks(line, mark.items[i], item.points, language, !link);
    const auto problem = std::ranges::find(titled, item.item, &ClassOutline::ProblemEntry::name);
    if (problem != titled.end()) line.text("item", titleOf(*problem, language));
    line.flag("waiting", std::ranges::count(mark.waiting, item.item) > 0);
    if (item.by != MarkItem::By::Manual)
      line.text("address", link ? link(item.item) : "#" + pageAddress({{"problem", item.item}}));
  }
  for (const MarkedCommit& commit : mark.commits) {
    PageData& line = page.item("commits").text("commit", shortCommit(commit.id)).text("time", commit.time);
    line.flag("own_word", commit.isOwnWord).flag("uncommitted", commit.isUncommitted);
  }
  if (!mark.isExcused) addLateness(page, shown);
  page.flag("excused", mark.isExcused)
      .flag("held", mark.isHeld)
      .text("total", shown.total ? scoreText(shown.total, ifBounded(mark.maxTotal)) : "");
  return page.render("mark.html", language);
}

}  // namespace judge::report
