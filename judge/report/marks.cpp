#include "report/marks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/csv.hpp"
#include "base/text.hpp"
#include "report/grades_csv.hpp"
#include "report/remarks.hpp"
#include "report/rounded_mark.hpp"
#include "report/wording.hpp"

namespace judge::report {
namespace {

/// A whole class may be on such a list, which would bury the other warnings.
TextTable::Cell rightCell(std::string text) {
  return {.text = std::move(text), .align = TextTable::Align::Right};
}

/// "WA 40", "JE" or "MISSING"; for a manual item, only the points.
TextTable::Cell itemCell(const MarkItem& item, std::size_t scoreWidth) {
  if (!item.result) return {totalText(item.points)};
  const Result verdict = item.result->verdict;
  const std::string name(nameOf(verdict));
  if (item.by == MarkItem::By::Override) return {name + " set to " + totalText(item.points), verdict};
  if (!item.points || verdict == Result::Missing) return {name, verdict};
  const std::string points = decimalText(*item.points);
  return {scoreWidth > 0 ? fmt::format("{:<3} {:>{}}", name, points, scoreWidth) : name + " " + points,
          verdict};
}

}  // namespace

std::vector<ClassResults::Warning> warningsOn(const std::vector<Mark>& marks, const ClassResults& results,
                                              const course::Assignment& assignment) {
  ClassResults::Warning waiting{"Manual marks that are still missing, so that there is no total"};
  ClassResults::Warning lowered{"Overrides below what the program now earns"};
  ClassResults::Warning outdated{"Marked by a person before the work or its result changed"};
  ClassResults::Warning untimed{
      "Late by the course site, which gives no time, so that there is no total until you give 'handed_in'"};
  ClassResults::Warning newer{
      "Moodle's late time may be that of a newer upload, so that there is no total until you download the "
      "work "
      "again or give 'handed_in'"};
  ClassResults::Warning unknown{"No hand-in time is known, so nothing is taken off for lateness"};
  ClassResults::Warning unsettled{"Late, with no total until the free late days are settled"};
  std::map<std::string, std::vector<std::string>> awaited;
  std::map<std::string, std::vector<std::string>> awaitingDays;
  std::vector<std::string> timeless;
  ClassResults::Warning unproved{
      "Commits whose time rests on the student's word, as no pull saw them by then"};
  std::vector<std::string> commits;
  for (std::size_t student = 0; student < marks.size(); ++student) {
    const Mark& mark = marks[student];
    if (mark.isExcused) continue;
    for (const MarkItem& item : mark.items) {
      if (item.by == MarkItem::By::Manual && !item.points) awaited[item.item].push_back(mark.student);
      if (item.isOutdated) outdated.items.push_back(mark.student + ", " + item.item);
      if (item.by == MarkItem::By::Override && item.points && item.earned && *item.points < *item.earned &&
          decimalText(*item.points) != decimalText(*item.earned)) {
        lowered.items.push_back(fmt::format("{}, {}: the override gives {}, and the program earns {}",
                                            mark.student, item.item, decimalText(*item.points),
                                            decimalText(*item.earned)));
      }
    }
    if (!mark.commits.empty() && mark.commits.back().isOwnWord)
      commits.push_back(mark.student + "@" + shortCommit(mark.commits.back().id));
    const Student::IdKind site = results.outline().students[student].idKind;
    if (mark.awaitsTime) (site == Student::IdKind::Moodle ? newer : untimed).items.push_back(mark.student);
    if (!mark.awaitsDays.empty()) awaitingDays[mark.awaitsDays].push_back(mark.student);
    // Canvas marks all late work, so the rest was on time.
    const bool isOnTime = site == Student::IdKind::Canvas;
    if (assignment.late && mark.handedIn.empty() && results.hasWork(student) && !isOnTime && !mark.awaitsTime)
      timeless.push_back(mark.student);
  }
  for (const auto& [item, students] : awaited) waiting.items.push_back(item + ": " + someOf(students));
  for (const auto& [why, students] : awaitingDays) unsettled.items.push_back(why + ": " + someOf(students));
  if (!timeless.empty()) unknown.items.push_back(someOf(timeless));
  if (!commits.empty()) unproved.items.push_back(someOf(commits));
  return {waiting, lowered, outdated, untimed, newer, unsettled, unknown, unproved};
}

std::vector<std::vector<TextTable::Cell>> markRows(const ClassResults& results, std::size_t scoreWidth) {
  const std::vector<Mark>& marks = results.marks();
  const bool anyIsLate = std::ranges::any_of(marks, [](const Mark& mark) { return mark.lateDays > 0; });
  const auto heading = [&](const std::string& name, double most) {
    return printableLine(name) + (results.hasAssignment() ? " (" + decimalText(most) + ")" : "");
  };
  std::vector<std::vector<TextTable::Cell>> rows{{{"student"}}};
  if (marks.empty()) return rows;
  for (const MarkItem& item : marks.front().items) rows[0].push_back({heading(item.item, item.maxPoints)});
  if (anyIsLate) rows[0].push_back(rightCell("late"));
  rows[0].push_back(rightCell(heading("total", marks.front().maxTotal)));
  for (const Mark& exact : marks) {
    const Mark mark = roundedMark(exact);
    std::vector<TextTable::Cell>& row = rows.emplace_back(1, TextTable::Cell{printableLine(mark.student)});
    for (const MarkItem& item : mark.items) row.push_back(itemCell(item, scoreWidth));
    if (anyIsLate) row.push_back(rightCell(mark.lateDays > 0 ? decimalText(-mark.latePenalty) : ""));
    row.push_back(rightCell(mark.isExcused ? "excused" : totalText(mark.total)));
  }
  return rows;
}

std::string blankMarksFile(const ClassResults& results) {
  Sheet sheet{.rows = {{{"student", "item", "points", "comment"}}}, .style = {.encoding = {.bom = true}}};
  for (const Mark& mark : results.marks()) {
    const bool hasManual = std::ranges::count(mark.items, MarkItem::By::Manual, &MarkItem::by) > 0;
    for (const MarkItem& item : mark.items) {
      if (!hasManual || item.by == MarkItem::By::Manual)
        sheet.rows.push_back({{spreadsheetText(mark.student), spreadsheetText(item.item), "", ""}});
    }
  }
  return formatSheet(sheet);
}

bool isWhole(const Mark& shown, const Mark& mark) {
  if (shown.freeDays != mark.freeDays || shown.total != mark.total) return false;
  return std::ranges::equal(shown.items, mark.items, [](const MarkItem& seen, const MarkItem& item) {
    return item.points == seen.points && item.comment == seen.comment &&
           item.remarks.size() == seen.remarks.size();
  });
}

std::string reasonForNoTotal(const Mark& mark) {
  if (mark.isExcused) return "excused";
  if (mark.isHeld) return "the results are not out yet";
  if (mark.awaitsTime) return "it is late by the course site, which gives no time";
  if (!mark.awaitsDays.empty()) return mark.awaitsDays;
  const auto open = std::ranges::find_if(mark.items, [](const MarkItem& item) { return !item.points; });
  if (open == mark.items.end()) return "";
  return open->by == MarkItem::By::Manual ? fmt::format("'{}' is not marked yet", open->item)
                                          : "a judge error left no score";
}

std::string latenessText(const Mark& mark) {
  if (mark.isLateUntimed) return "late by the course site, which gives no time";
  if (!mark.awaitsDays.empty()) return "has late work, and " + mark.awaitsDays;
  if (mark.lateDays == 0) return "";
  return fmt::format("{} late (handed in {}, due {}): {}{}% off{}", counted(mark.lateDays, "day"),
                     mark.handedIn, mark.due,
                     mark.freeDays > 0 ? counted(mark.freeDays, "free late day") + " used, " : "",
                     decimalText(mark.latePercent), mark.isPastLastDay ? ", as it is past the last day" : "");
}

std::string markSummary(const Mark& mark) {
  std::vector<std::string> lines = commentLines(mark);
  lines.insert(lines.begin(), "Mark: " + (mark.total ? scoreText(mark.total, mark.maxTotal)
                                                     : "none; " + reasonForNoTotal(mark)));
  return joined(lines, "\n") + "\n";
}

std::vector<std::string> commentLines(const Mark& mark) {
  std::vector<std::string> lines;
  for (const MarkItem& item : mark.items) {
    const auto add = [&](const std::string& text) {
      std::ranges::copy(splitLines(item.item + ": " + text), std::back_inserter(lines));
    };
    if (!item.comment.empty()) add(item.comment);
    for (const Remark& remark : item.remarks) add(remarkText(remark));
  }
  if (mark.latePercent > 0 || mark.freeDays > 0) lines.push_back(latenessText(mark));
  return lines;
}

}  // namespace judge::report
