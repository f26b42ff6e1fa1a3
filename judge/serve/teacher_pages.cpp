#include <algorithm>
#include <boost/range/adaptor/reversed.hpp>

#include "base/error.hpp"
#include "base/text.hpp"
#include "report/grades_csv.hpp"
#include "report/wording.hpp"
#include "serve/request_context.hpp"
#include "session/served_course.hpp"

namespace judge::serve {
namespace {

constexpr std::size_t kMistakesShown = 8;
/// With more rows than this, the other assignments are only linked.
constexpr std::size_t kRowsOnOnePage = 600;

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
        .text("mistake", mistake.substr(0, mistake.find('\n')));
    row.markup("result", context.resultHtml(*members[0]));
  }
}

/// Returns the number of rows.
std::size_t addClassTable(report::PageData& section, const RequestContext& context,
                          const course::AttemptPolicy& policy) {
  for (const course::Assignment::Item& item : policy.assignment().items) {
    report::PageData& heading = section.item("items");
    heading.text("item", item.name)
        .text("address", item.isManual ? "" : problemPath(policy.assignment().name(), item.name));
    heading.text("points", report::decimalText(item.points.value_or(0)));
  }
  std::vector<Attempt> latest;
  const auto students = session::classOf(context.service.store, policy);
  for (const auto& [person, attempts] : students) {
    const course::Standing standing = policy.standingOf(person.student.key, attempts);
    report::PageData& row = section.item("students");
    for (const MarkItem& item : standing.mark.items) {
      report::PageData& cell = row.item("cells");
      if (item.by != MarkItem::By::Judge && item.points) cell.text("set", report::decimalText(*item.points));
      if (const auto last =
              std::ranges::find(attempts.rbegin(), attempts.rend(), item.item, &Attempt::problem);
          last != attempts.rend()) {
        cell.number("tries", std::ranges::count(attempts, item.item, &Attempt::problem));
        latest.push_back(*last);
      }
      if (standing.counted.contains(item.item))
        cell.markup("result", context.resultHtml(standing.counted.at(item.item)));
    }
    row.text("name", shownName(person.student))
        .text("address", studentPath(person.id))
        .flag("excused", standing.mark.isExcused);
    row.flag("late", standing.mark.lateDays > 0).text("total", report::totalText(standing.mark.total));
  }
  addMistakes(section, context, latest);
  section.flag("shown", true);
  return students.size();
}

/// Who shares the person's work on the assignment, the person too.
std::vector<std::int64_t> partnersOf(const RequestContext& context, const course::AttemptPolicy& policy,
                                     const Person& person, const std::vector<Attempt>& attempts) {
  const auto last = std::find_if(attempts.rbegin(), attempts.rend(),
                                 [&](const Attempt& each) { return policy.covers(each); });
  return last != attempts.rend() ? last->owners : context.service.teamOf(person, policy.assignment());
}

void addHistory(report::PageData& section, const course::Assignment& assignment,
                const std::vector<Decision>& decisions) {
  for (const Decision& decision : boost::adaptors::reverse(decisions)) {
    if (decision.assignment != assignment.name()) continue;
    const auto before = std::ranges::find(decisions, decision.replaces, &Decision::id);
    report::PageData& row = section.item("history");
    row.text("time", assignment.clock.text({decision.made}))
        .text("author", decision.author)
        .text("what", decision.item);
    row.text("value", decision.value)
        .text("note", decision.comment)
        .text("before", before == decisions.end() ? "" : before->value);
  }
}

report::PageData decisionsSection(const RequestContext& context, const course::AttemptPolicy& policy,
                                  const Person& person, const std::vector<Attempt>& attempts,
                                  const std::vector<Decision>& decisions) {
  const course::Assignment& assignment = policy.assignment();
  const Mark mark = policy.standingOf(person.student.key, attempts).mark;
  std::map<std::string, Decision> made;
  for (const Decision& decision : course::decisionsInForce(decisions)) {
    if (decision.assignment == assignment.name()) made[decision.item] = decision;
  }
  report::PageData section;
  section.text("title", assignment.title)
      .text("assignment", assignment.name())
      .text("zone", assignment.clock.zone());
  section.markup("mark", context.markHtml(assignment, mark))
      .markup("attempts", context.attemptsHtml(policy, person, attempts, ""));
  section.text("extension", replaced(made[""].value, " ", "T"));
  section.flag("in_team", partnersOf(context, policy, person, attempts).size() > 1);
  for (const MarkItem& item : mark.items) {
    report::PageData& row = section.item("items");
    row.text("item", item.item)
        .text("most", report::decimalText(item.maxPoints))
        .flag("manual", item.by == MarkItem::By::Manual);
    row.text("points", made[item.item].value).text("comment", made[item.item].comment);
    row.text("earned", item.points && item.earned > item.points ? report::decimalText(*item.earned) : "");
  }
  addHistory(section, assignment, decisions);
  return section;
}

Decision teachersDecision(Decision::Kind kind, const std::string& value) {
  return {.kind = kind, .value = value, .author = "teacher", .made = secondsNow()};
}

}  // namespace

HttpResponse classPage(RequestContext& context) {
  const std::string asked =
      context.form.path.size() > 1 ? context.policy(context.form.path[2]).assignment().name() : "";
  const auto& policies = context.rules->policies;
  std::vector<report::PageData> sections(policies.size());
  // The assignment that was named last is most likely this week's.
  for (std::size_t i = policies.size(), rows = 0, each = 0; i-- > 0;) {
    const course::Assignment& assignment = policies[i]->assignment();
    sections[i].text("title", assignment.title).text("assignment", urlPart(assignment.name()));
    if (asked.empty() ? rows == 0 || rows + each <= kRowsOnOnePage : asked == assignment.name())
      rows += each = addClassTable(sections[i], context, *policies[i]);
  }
  report::PageData page;
  for (report::PageData& section : sections) page.item("assignments", std::move(section));
  page.number("waiting", context.service.waitingCount()).flag("regraded", !context.form["regraded"].empty());
  return context.page(
      "class", "",
      page.text("link", context.form["link"].empty() ? "" : context.service.accounts.teacherLink()));
}

HttpResponse studentPage(RequestContext& context) {
  const Person person = context.person(context.form.path[2]);
  const std::vector<Attempt> attempts = context.service.store.attemptsOf(person.id);
  const std::vector<Decision> decisions = context.service.store.decisionsOf(person.id);
  report::PageData page;
  page.text("name", shownName(person.student))
      .text("id", person.student.id)
      .text("address", studentPath(person.id));
  page.text("link", person.isEnrolled ? context.service.accounts.linkOf(person.token) : "");
  const std::vector<Attempt> inShare = context.service.attemptsInShareOf(person.id);
  std::int64_t bytes = 0;
  for (const Attempt& attempt : inShare) bytes += attempt.bytes;
  page.number("stored", inShare.size()).text("mib", report::decimalText(static_cast<double>(bytes) / kMiB));
  for (const auto& policy : context.rules->policies)
    page.item("assignments", decisionsSection(context, *policy, person, attempts, decisions));
  return context.page("student", shownName(person.student), page);
}

HttpResponse postDecision(RequestContext& context) {
  const Person person = context.person(context.form.path[2]);
  const course::AttemptPolicy& policy = context.policy(context.form["assignment"]);
  const std::string item = context.form["item"];
  const std::string value(trimmed(context.form["value"]));
  if (!item.empty() &&
      std::ranges::count(policy.assignment().items, item, &course::Assignment::Item::name) == 0)
    throw OperatorError("'{}' is not an item of {}", shortened(item, 100), policy.assignment().title);
  Decision decision = item.empty() ? teachersDecision(Decision::Kind::Extension, replaced(value, "T", " "))
                                   : teachersDecision(Decision::Kind::Points, value);
  decision.assignment = policy.assignment().name();
  decision.item = item;
  if (!item.empty()) decision.comment = printable(trimmed(context.form["comment"]));
  context.service.decide(
      decision, context.form["alone"].empty()
                    ? partnersOf(context, policy, person, context.service.store.attemptsOf(person.id))
                    : std::vector{person.id});
  return redirectTo(studentPath(person.id));
}

HttpResponse postMoreStorage(RequestContext& context) {
  const Person person = context.person(context.form.path[2]);
  if (const std::vector<Attempt> attempts = context.service.attemptsInShareOf(person.id); !attempts.empty())
    context.service.decide(teachersDecision(Decision::Kind::Storage, std::to_string(attempts.back().id)),
                           {person.id});
  return redirectTo(studentPath(person.id));
}

HttpResponse postNewLink(RequestContext& context) {
  const Person person = context.person(context.form.path[2]);
  if (!person.isEnrolled) throw OperatorError("{} is not on the roster", person.student.key);
  context.service.accounts.replaceLink(person.id);
  return redirectTo(studentPath(person.id));
}

HttpResponse postNewTeacherLink(RequestContext& context) {
  context.service.accounts.replaceLink(std::nullopt);
  return redirectTo("/link/" + context.service.store.teacherToken() + "?new=1");
}

HttpResponse postRegrade(RequestContext& context) {
  context.service.regrade();
  return redirectTo("/teacher?regraded=1");
}

HttpResponse gradebookFile(RequestContext& context) {
  const course::AttemptPolicy& policy = context.policy(context.form.path[2]);
  ClassOutline outline;
  std::vector<Mark> marks;
  for (const auto& [person, attempts] : session::classOf(context.service.store, policy)) {
    outline.students.push_back(person.student);
    marks.push_back(policy.standingOf(person.student.key, attempts).mark);
  }
  report::ClassResults results(outline);
  results.setMarks(policy.assignment().title, std::move(marks));
  return download(policy.assignment().name() + "-grades.csv", "text/csv; charset=utf-8",
                  report::gradesCsv(results));
}

}  // namespace judge::serve
