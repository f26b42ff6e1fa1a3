// The teacher's table of the class, and what is done for a whole assignment from there.
#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "course/remarks.hpp"
#include "report/grades_csv.hpp"
#include "report/rounded_mark.hpp"
#include "report/submission_html.hpp"
#include "report/wording.hpp"
#include "serve/request_context.hpp"
#include "session/git_deadlines.hpp"
#include "session/served_course.hpp"

namespace judge::serve {
namespace {

constexpr std::size_t kMistakesShown = 8;

void addAttemptResult(report::PageData& cell, const AttemptResult& result, const std::string& language) {
  const std::string_view meaning = report::meaningOf(result);
  cell.markup("result", report::styleOf(result.verdict, meaning))
      .markup("meaning", report::translatedPhrase(meaning, language));
}

/// By the students' latest attempts, most frequent first.
void addMistakes(report::PageData& section, const RequestContext& context,
                 const std::vector<Attempt>& latest) {
  std::map<std::pair<std::string, std::string>, std::vector<const Attempt*>> byCause;
  for (const Attempt& attempt : latest) {
    const std::optional<AttemptResult>& result = attempt.result;
    if (!result || result->verdict == Result::AC) continue;
    byCause[{attempt.problem, result->cause.empty() ? std::string(nameOf(result->verdict)) : result->cause}]
        .push_back(&attempt);
  }
  std::vector<std::vector<const Attempt*>> groups;
  groups.reserve(byCause.size());
  for (auto& [cause, members] : byCause) groups.push_back(std::move(members));
  std::ranges::stable_sort(groups, std::greater(), [](const auto& members) { return members.size(); });
  groups.resize(std::min(groups.size(), kMistakesShown));
  for (const std::vector<const Attempt*>& members : groups) {
    const std::string& mistake = members[0]->result->mistake;
    report::PageData& row = section.item("mistakes");
    row.number("count", members.size())
        .text("problem", members[0]->problem)
        .words("mistake", mistake.substr(0, mistake.find('\n')));
    addAttemptResult(row.text("address", attemptPath(members[0]->id)), *members[0]->result, context.language);
  }
}

/// What a person must still do about a mark, the most pressing first. The template has a section of each
/// name.
constexpr std::array kNeeds{"judge_error", "asks",    "outdated", "untimed",
                            "awaits_days", "lowered", "unmarked"};

std::array<bool, kNeeds.size()> needsOf(const Mark& mark, bool asks) {
  const auto any = [&](const auto& holds) {
    return !mark.isExcused && std::ranges::any_of(mark.items, holds);
  };
  return {
      any([](const MarkItem& item) {
        return !item.points && item.result && item.result->verdict == Result::JE;
      }),
      asks,
      any(&MarkItem::isOutdated),
      mark.awaitsTime,
      !mark.awaitsDays.empty(),
      any([](const MarkItem& item) { return item.by == MarkItem::By::Override && item.base < item.earned; }),
      any([](const MarkItem& item) { return item.by == MarkItem::By::Manual && !course::isMarked(item); })};
}

/// Every figure is in the item's points.
void fillCell(report::PageData& cell, const MarkItem& item, const course::Standing& standing,
              const std::vector<Attempt>& attempts, const std::string& language) {
  cell.text("points", item.points ? report::decimalText(*item.points) : "");
  const auto counts = [](const Remark& remark) {
    return remark.points.value_or(0) != 0 && !remark.hasLapsed;
  };
  cell.flag("by_hand", item.by == MarkItem::By::Override ||
                           (item.by == MarkItem::By::Judge && std::ranges::any_of(item.remarks, counts)));
  const auto counted = standing.counted.find(item.item);
  if (counted == standing.counted.end()) return;
  cell.text("attempt", attemptPath(counted->second.id))
      .number("tries", std::ranges::count(attempts, item.item, &Attempt::problem));
  if (counted->second.result) addAttemptResult(cell, *counted->second.result, language);
}

struct ClassRow {
  std::size_t urgency = 0;         ///< The place in kNeeds of its first need.
  std::vector<std::string> kinds;  ///< The filters that show it.
  report::PageData data;
};

ClassRow rowOf(const Person& person, const course::Standing& standing, const std::vector<Attempt>& attempts,
               bool asks, const std::string& language) {
  const Mark mark = report::roundedMark(standing.mark);
  const auto needs = needsOf(standing.mark, asks);
  ClassRow row{static_cast<std::size_t>(std::ranges::find(needs, true) - needs.begin())};
  // A flag that is left out is false, and a large class has many rows.
  for (std::size_t i = 0; i < needs.size(); ++i) {
    if (needs.at(i)) row.data.flag(kNeeds.at(i), true);
  }
  const auto sortInto = [&](const char* kind, bool holds) {
    if (holds) row.data.flag(row.kinds.emplace_back(kind), true);
  };
  sortInto("needy", row.urgency < needs.size());
  sortInto("late", mark.lateDays > 0);
  sortInto("absent", attempts.empty());
  sortInto("failing", std::ranges::any_of(standing.counted, [](const auto& each) {
             return each.second.result && each.second.result->verdict != Result::AC;
           }));
  sortInto("excused", mark.isExcused);
  sortInto("removed", !person.isEnrolled);
  for (const MarkItem& item : mark.items)
    fillCell(row.data.item("cells"), item, standing, attempts, language);
  row.data.text("name", shownName(person.student))
      .text("id", person.student.id)
      .text("team", attempts.empty() ? "" : attempts.back().team);
  row.data.text("address", studentPath(person.id))
      .text("kinds", joined(row.kinds, " "))
      .number("days", mark.lateDays);
  if (mark.freeDays > 0) row.data.number("free_days", mark.freeDays);
  row.data.text("total", mark.total ? report::decimalText(*mark.total) : "");
  return row;
}

void addClassTable(report::PageData& page, const RequestContext& context,
                   const course::AttemptPolicy& policy) {
  const course::Assignment& assignment = policy.assignment();
  double most = 0;
  for (const course::Assignment::Item& item : assignment.items) {
    page.item("items")
        .text("item", item.name)
        .text("points", report::decimalText(item.points.value_or(0)))
        .text("address", item.isManual ? "" : problemPath(assignment.name(), item.name));
    most += item.points.value_or(0);
  }
  std::set<std::int64_t> asking;
  for (const ReviewRequest& request : context.service.store.marking().requestsAt(assignment.name())) {
    if (request.answeredBy.empty()) asking.insert(request.person);
  }
  std::map<std::int64_t, Attempt> latest;  // A team's counts once.
  std::vector<ClassRow> rows;
  std::map<std::string, std::size_t> counts;
  for (const auto& [person, attempts] : session::classOf(context.service.store, policy)) {
    const course::Standing standing = policy.standingOf(person.student.key, attempts);
    rows.push_back(rowOf(person, standing, attempts, asking.contains(person.id), context.language));
    for (const std::string& kind : rows.back().kinds) ++counts[kind];
    if (!standing.mark.total && !standing.mark.isExcused) ++counts["open"];
    std::map<std::string, const Attempt*> own;
    for (const Attempt& attempt : attempts) own[attempt.problem] = &attempt;
    for (const auto& [problem, attempt] : own) latest.emplace(attempt->id, *attempt);
  }
  for (std::size_t urgency = 0; urgency <= kNeeds.size(); ++urgency) {
    for (ClassRow& row : rows) {
      if (row.urgency == urgency) page.item("students", std::move(row.data));
    }
  }
  for (const auto& [kind, count] : counts) page.number("count_" + kind, count);
  page.number("count", rows.size()).text("most", report::decimalText(most));
  std::vector<Attempt> newest;
  newest.reserve(latest.size());
  for (auto& [id, attempt] : latest) newest.push_back(std::move(attempt));
  addMistakes(page, context, newest);
}

void addTimesAndRelease(report::PageData& page, const course::AttemptPolicy& policy) {
  using When = course::Assignment::SecretResults;
  const course::Assignment& assignment = policy.assignment();
  for (const auto& [name, moment] :
       {std::pair("opens", assignment.opens), {"due", assignment.due}, {"closes", assignment.closes}})
    page.text(name, moment ? assignment.clock.text(*moment) : "");
  const Release& release = policy.release();
  page.text("zone", assignment.clock.zone()).flag("carried", release.state == Release::State::Carried);
  page.flag("upgraded", release.lastDecision > 0);
  page.flag("after_due", assignment.secretResults == When::AfterDue)
      .flag("on_release", assignment.secretResults == When::OnRelease);
  if (release.state == Release::State::Released)
    page.text("released", assignment.clock.text({release.made})).text("released_by", release.author);
}

HttpResponse classPage(RequestContext& context) {
  // The assignment that was named last is most likely this week's.
  const course::AttemptPolicy& policy =
      context.form.path.size() > 1 ? context.policy(context.form.path[2]) : *context.rules->policies.back();
  report::PageData page;
  for (const auto& each : context.rules->policies)
    page.item("assignments")
        .text("tab", each->assignment().title)
        .text("path", urlPart(each->assignment().name()))
        .flag("current", each.get() == &policy);
  page.text("title", policy.assignment().title).text("assignment", urlPart(policy.assignment().name()));
  page.flag("several", context.rules->policies.size() > 1).number("waiting", context.service.waitingCount());
  page.flag("proposed", context.service.regrade.isProposed());
  if (const std::size_t moved = context.service.regrade.unaskedCount()) page.number("moved", moved);
  page.text("pull_again", report::someOf(session::studentsToPullAgain(policy, context.service.store)));
  addTimesAndRelease(page, policy);
  addClassTable(page, context, policy);
  return context.page("class", policy.assignment().title, page, {"class.js", "class.css"});
}

void requireSameDeadlines(const RequestContext& context, const course::AttemptPolicy& policy) {
  session::requireSameDeadlines(policy, context.service.store);
  if (policy.hasFreeDays()) context.rules->term->requireSameDeadlines();
}

HttpResponse postRelease(RequestContext& context) {
  const course::AttemptPolicy& policy = context.policy(context.form.path[2]);
  const std::string assignment = policy.assignment().name();
  const std::string state = context.form["state"];
  if (state != "released" && state != "held") throw OperatorError("the state is released or held");
  if (state == "released") requireSameDeadlines(context, policy);
  const Release release{state == "released" ? Release::State::Released : Release::State::Held, 0,
                        context.caller.staff->name, secondsNow()};
  context.service.changeMarks(assignment, {},
                              [&] { context.service.store.marking().add(assignment, release); });
  return redirectTo("/teacher/assignments/" + urlPart(assignment));
}

HttpResponse gradebookFile(RequestContext& context) {
  const course::AttemptPolicy& policy = context.policy(context.form.path[2]);
  requireSameDeadlines(context, policy);
  ClassOutline outline;
  std::vector<Mark> marks;
  std::map<std::int64_t, std::string> keys;
  for (const auto& [person, attempts] : session::classOf(context.service.store, policy)) {
    keys[person.id] = person.student.key;
    outline.students.push_back(person.student);
    marks.push_back(policy.standingOf(person.student.key, attempts).mark);
  }
  for (const store::LeftFile& file :
       context.service.store.downloads().leftFilesAt(policy.assignment().name()))
    outline.unmatched.push_back({file.path, keys[file.person], file.reason});
  report::ClassResults results(outline);
  results.setMarks(policy.assignment().title, std::move(marks));
  return download(policy.assignment().name() + "-grades.csv", "text/csv; charset=utf-8",
                  report::gradesCsv(results));
}

}  // namespace

Routes classRoutes() {
  return {{"GET", {"teacher"}, For::Teachers, classPage},
          {"GET", {"teacher", "assignments", "*"}, For::Teachers, classPage},
          {"POST", {"teacher", "assignments", "*", "release"}, For::Teachers, postRelease},
          {"GET", {"teacher", "gradebook", "*"}, For::Teachers, gradebookFile}};
}

}  // namespace judge::serve
