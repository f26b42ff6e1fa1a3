// What a student's pages say of free late days. All of it comes from the claims as the student may know them.
#include "base/text.hpp"
#include "serve/student_views.hpp"

namespace judge::serve {

std::string freeDaysHtml(const RequestContext& context, const Person& person) {
  const session::TermRecord::Shared& record = context.rules->term;
  if (!record) return "";
  const int budget = record->term().freeLateDays;
  course::DaysLeft left{budget, budget};
  report::PageData page;
  for (const course::Spending& each :
       course::spendFreeDays(budget, record->claimsOf(person.student.key, context.moment()))) {
    left = each.left;
    if (each.spent.most == 0) continue;
    page.item("spent")
        .text("title", record->titleOf(each.assignment))
        .number("days", each.spent.most)
        .flag("settled", each.spent.isCertain());
  }
  page.number("budget", budget).number("left", left.least).flag("certain", left.isCertain());
  return page.render("serve/free_days.html", context.language);
}

double addFreeDays(report::PageData& cost, const RequestContext& context, const course::AttemptPolicy& policy,
                   const Person& person, const course::HandInTerms& now) {
  if (!policy.hasFreeDays() || now.isClosed || course::reachOf(policy.assignment(), now.lateDays) == 0)
    return now.latePercent;
  const session::TermRecord& record = *context.rules->term;
  const course::HandInPrice handIn =
      course::priceOfHandIn(record.term().freeLateDays, record.claimsOf(person.student.key, context.moment()),
                            policy.assignment(), now.due.value(), now.lateDays);
  const course::LatePrice& price = handIn.price;
  cost.flag("at_worst", !handIn.isCertain);
  if (price.freeDays == 0) return price.percent;
  cost.number("spends", price.freeDays).flag("spends_one", price.freeDays == 1);
  if (handIn.spentAlready > 0) cost.number("spent_already", handIn.spentAlready);
  std::vector<std::string> titles;
  titles.reserve(handIn.takesFrom.size());
  for (const std::string& name : handIn.takesFrom) titles.push_back(record.titleOf(name));
  cost.text("takes_from", joined(titles, ", "));
  return price.percent;
}

}  // namespace judge::serve
