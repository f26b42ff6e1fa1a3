#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "report/grades_csv.hpp"
#include "report/wording.hpp"
#include "serve/visit.hpp"

namespace judge::serve {
namespace {

constexpr std::size_t kMistakesShown = 8;

/// By the students' latest attempts, most frequent first.
void addMistakes(report::PageData& section, const RequestContext& visit, const std::vector<Attempt>& latest) {
  std::map<std::pair<std::string, std::string>, std::vector<const Attempt*>> byCause;
  for (const Attempt& attempt : latest) {
    if (attempt.result == Result::AC || attempt.gradedBy.empty()) continue;
    byCause[{attempt.problem, attempt.cause.empty() ? std::string(nameOf(attempt.result)) : attempt.cause}]
        .push_back(&attempt);
  }
  std::vector<std::vector<const Attempt*>> groups;
  groups.reserve(byCause.size());
  for (auto& [cause, members] : byCause) groups.push_back(std::move(members));
  std::ranges::stable_sort(groups, std::greater(), [](const auto& members) { return members.size(); });
  groups.resize(std::min(groups.size(), kMistakesShown));
  for (const std::vector<const Attempt*>& members : groups) {
    report::PageData row;
    row.number("count", members.size())
        .text("problem", members[0]->problem)
        .text("mistake", members[0]->mistake.substr(0, members[0]->mistake.find('\n')));
    section.item("mistakes", std::move(row.markup("result", visit.resultHtml(*members[0]))));
  }
}

report::PageData classSection(const RequestContext& visit, const Ledger& ledger) {
  report::PageData section;
  section.text("title", ledger.title()).text("assignment", urlPart(ledger.name()));
  for (const course::Assignment::Item& item : ledger.assignment.items) {
    report::PageData heading;
    heading.text("item", item.name)
        .text("address", item.isManual ? "" : problemPath(ledger.name(), item.name));
    section.item("items", std::move(heading.text("points", report::decimalText(item.points.value_or(0)))));
  }
  std::vector<Attempt> latest;
  for (const Account& account : visit.room.accounts.all()) {
    const std::vector<Attempt> attempts = visit.room.attemptsOf(account.id);
    if (account.token.empty() && attempts.empty()) continue;
    const Standing standing = ledger.standingOf(account, attempts);
    report::PageData row;
    for (const MarkItem& item : standing.mark.items) {
      const auto isOfItem = [&](const Attempt& each) {
        return each.assignment == ledger.name() && each.problem == item.item;
      };
      report::PageData cell;
      if (item.by != MarkItem::By::Judge && item.points) cell.text("set", report::decimalText(*item.points));
      if (standing.counted.contains(item.item)) {
        cell.markup("result", visit.resultHtml(standing.counted.at(item.item)))
            .number("tries", std::ranges::count_if(attempts, isOfItem));
        latest.push_back(*std::find_if(attempts.rbegin(), attempts.rend(), isOfItem));
      }
      row.item("cells", std::move(cell));
    }
    row.text("name", shownName(account.student))
        .text("address", studentPath(account.id))
        .flag("excused", standing.mark.isExcused);
    row.flag("late", standing.mark.lateDays > 0).text("total", report::totalText(standing.mark.total));
    section.item("students", std::move(row));
  }
  addMistakes(section, visit, latest);
  return section;
}

report::PageData decisionsSection(const RequestContext& visit, const Ledger& ledger, const Account& account) {
  const Standing standing = ledger.standingOf(account, visit.room.attemptsOf(account.id));
  std::map<std::string, Decision> made;
  for (const Decision& decision : visit.room.records.decisions()) {
    if (decision.account == account.id && decision.assignment == ledger.name())
      made[decision.item] = decision;
  }
  report::PageData section;
  section.text("title", ledger.title())
      .text("assignment", ledger.name())
      .text("zone", ledger.assignment.clock.zone());
  section.markup("mark", visit.markHtml(ledger, standing))
      .markup("attempts", visit.attemptsHtml(ledger, account, ""));
  section.text("extension", replaced(made[""].value, " ", "T"));
  for (const MarkItem& item : standing.mark.items) {
    report::PageData row;
    row.text("item", item.item)
        .text("most", report::decimalText(item.maxPoints))
        .flag("manual", item.by == MarkItem::By::Manual);
    row.text("points", made[item.item].value).text("comment", made[item.item].comment);
    row.text("earned", item.points && item.earned > item.points ? report::decimalText(*item.earned) : "");
    section.item("items", std::move(row));
  }
  return section;
}

}  // namespace

HttpResponse classPage(RequestContext& visit) {
  report::PageData page;
  page.number("waiting", visit.room.waitingCount()).flag("regraded", !visit.form["regraded"].empty());
  for (const Ledger& ledger : visit.rules->ledgers) page.item("assignments", classSection(visit, ledger));
  return visit.page("class", "",
                    page.text("link", visit.form["link"].empty() ? "" : visit.room.accounts.teacherLink()));
}

HttpResponse studentPage(RequestContext& visit) {
  const Account account = visit.account(visit.form.path[2]);
  report::PageData page;
  page.text("name", shownName(account.student))
      .text("id", account.student.id)
      .text("address", studentPath(account.id));
  page.text("link", account.token.empty() ? "" : visit.room.accounts.linkOf(account.token));
  for (const Ledger& ledger : visit.rules->ledgers)
    page.item("assignments", decisionsSection(visit, ledger, account));
  return visit.page("student", shownName(account.student), page);
}

HttpResponse postDecision(RequestContext& visit) {
  const Account account = visit.account(visit.form.path[2]);
  const std::string item = visit.form["item"];
  const std::string value(trimmed(visit.form["value"]));
  visit.room.decide({account.id, visit.ledger(visit.form["assignment"]).name(), item,
                     item.empty() ? replaced(value, "T", " ") : value,
                     printable(trimmed(visit.form["comment"]))});
  return redirectTo(studentPath(account.id));
}

HttpResponse postNewLink(RequestContext& visit) {
  const Account account = visit.account(visit.form.path[2]);
  if (account.token.empty()) throw OperatorError("{} is not on the roster", account.student.key);
  visit.room.accounts.replaceLink(account.id);
  return redirectTo(studentPath(account.id));
}

HttpResponse postNewTeacherLink(RequestContext& visit) {
  visit.room.accounts.replaceLink(std::nullopt);
  return redirectTo("/link/" + visit.room.records.teacherToken() + "?new=1");
}

HttpResponse postRegrade(RequestContext& visit) {
  visit.room.regrade();
  return redirectTo("/teacher?regraded=1");
}

HttpResponse gradebookFile(RequestContext& visit) {
  const Ledger& ledger = visit.ledger(visit.form.path[2]);
  std::vector<Standing> standings;
  for (const Account& account : visit.room.accounts.all()) {
    Standing standing = ledger.standingOf(account, visit.room.attemptsOf(account.id));
    if (!account.token.empty() || !standing.counted.empty()) standings.push_back(std::move(standing));
  }
  return download(ledger.name() + "-grades.csv", "text/csv; charset=utf-8",
                  report::gradesCsv(ledger.resultsOf(standings)));
}

}  // namespace judge::serve
