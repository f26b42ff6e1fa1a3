#include "course/free_days.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "course/marking.hpp"

namespace judge::course {
namespace {

auto turnOf(const DayClaim& claim) {
  return std::tie(claim.due, claim.assignment);
}

DayClaim::Step stepAt(const DayClaim& claim, int days) {
  DayClaim::Step found{.mostSpent = claim.reach};
  for (const DayClaim::Step& step : claim.steps) {
    if (step.days <= days) found = step;
  }
  found.mostSpent = std::min(found.mostSpent, days);
  return found;
}

Spending spend(const DayClaim& claim, const DaysLeft& had) {
  Spending all{claim.assignment, {kMostFreeDays, 0}, stepAt(claim, had.least).total, {kMostFreeDays, 0}};
  for (int days = had.least; days <= had.most; ++days) {
    const DayClaim::Step step = stepAt(claim, days);
    all.spent = {std::min(all.spent.least, step.leastSpent), std::max(all.spent.most, step.mostSpent)};
    all.left = {std::min(all.left.least, days - step.mostSpent),
                std::max(all.left.most, days - step.leastSpent)};
    if (step.total != all.total) all.total.reset();
  }
  if (!all.left.isCertain()) {
    all.left.doubt = had.isCertain()
                         ? fmt::format("it is open how many free late days {} took", claim.assignment)
                         : had.doubt;
  }
  all.spent.doubt = had.doubt;
  return all;
}

int daysSpentOn(const std::vector<Spending>& all, const std::string& assignment, int DaysLeft::*bound) {
  const auto found = std::ranges::find(all, assignment, &Spending::assignment);
  return found == all.end() ? 0 : found->spent.*bound;
}

}  // namespace

LatePrice priceOf(const Assignment& assignment, int lateDays, int freeDays) {
  const Assignment::Late rule = assignment.late.value_or(Assignment::Late());
  if (rule.maxDays && lateDays > *rule.maxDays) return {0, 100, true};
  const auto percentFor = [&](int days) { return std::min(100.0, tidyPoints(days * rule.percentPerDay)); };
  const int paid = std::min(freeDays, lateDays);
  const double percent = percentFor(lateDays - paid);
  return {percent < percentFor(lateDays) ? paid : 0, percent};
}

int reachOf(const Assignment& assignment, std::optional<int> lateDays) {
  if (!assignment.late) return 0;
  return priceOf(assignment, lateDays.value_or(assignment.late->maxDays.value_or(kMostFreeDays)),
                 kMostFreeDays)
      .freeDays;
}

std::vector<Spending> spendFreeDays(int budget, std::vector<DayClaim> claims) {
  std::ranges::sort(claims, {}, turnOf);
  std::vector<Spending> all;
  all.reserve(claims.size());
  for (const DayClaim& claim : claims)
    all.push_back(spend(claim, all.empty() ? DaysLeft{budget, budget} : all.back().left));
  return all;
}

DaysLeft daysLeftFor(int budget, std::vector<DayClaim> claims, const DayClaim& own,
                     const ClaimDetail& detail) {
  std::ranges::sort(claims, {}, turnOf);
  DaysLeft left{budget, budget};
  for (DayClaim& claim : claims) {
    if (left.most == 0 || turnOf(claim) > turnOf(own)) break;
    if (claim.assignment == own.assignment) continue;
    if (detail) detail(claim, left);
    left = spend(claim, left).left;
  }
  return left;
}

HandInPrice priceOfHandIn(int budget, std::vector<DayClaim> claims, const Assignment& assignment, Moment due,
                          int lateDays) {
  DayClaim own{assignment.name(), due.seconds};
  const DaysLeft had = daysLeftFor(budget, claims, own);
  const std::vector<Spending> before = spendFreeDays(budget, claims);
  HandInPrice handIn{priceOf(assignment, lateDays, had.least)};
  handIn.isCertain = handIn.price.freeDays == priceOf(assignment, lateDays, had.most).freeDays;
  handIn.spentAlready =
      std::min(handIn.price.freeDays, daysSpentOn(before, own.assignment, &DaysLeft::least));
  for (int days = had.least; days <= had.most; ++days) {
    const int spent = priceOf(assignment, lateDays, days).freeDays;
    own.steps.push_back({days, spent, spent});
  }
  std::erase_if(claims, [&](const DayClaim& each) { return each.assignment == own.assignment; });
  claims.push_back(own);
  for (const Spending& then : spendFreeDays(budget, std::move(claims))) {
    const auto fell = [&](int DaysLeft::*bound) {
      return then.spent.*bound < daysSpentOn(before, then.assignment, bound);
    };
    if (then.assignment != own.assignment && (fell(&DaysLeft::least) || fell(&DaysLeft::most)))
      handIn.takesFrom.push_back(then.assignment);
  }
  return handIn;
}

}  // namespace judge::course
