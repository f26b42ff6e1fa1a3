#pragma once

#include <functional>

#include "course/assignment.hpp"
#include "model/mark.hpp"

// A student's free late days. Each pays for one day of lateness, and they are spent in the order of the
// student's own deadlines. Nothing is booked: what is left is worked out anew from each assignment's claim.
//
// While it is open what an assignment spends, what is left is a range, and a later mark stands only if it is
// the same throughout that range. That one rule covers a JE, results that are missing or held back, a student
// who cannot be followed between assignments, and a team whose members have different budgets.

namespace judge::course {

constexpr int kMostFreeDays = 100;

struct DaysLeft {
  int least = 0;
  int most = 0;
  std::string doubt;  ///< Why the two differ, for the teacher.

  bool isCertain() const { return least == most; }
};

/// What some days of lateness cost a student who has `freeDays` left.
struct LatePrice {
  int freeDays = 0;  ///< None are spent unless they lower `percent`.
  double percent = 0;
  bool isPastLastDay = false;  ///< Free days do not move that day.
};

LatePrice priceOf(const Assignment& assignment, int lateDays, int freeDays);

/// The most free days that work so late can spend. With no `lateDays`, that any work can.
int reachOf(const Assignment& assignment, std::optional<int> lateDays);

/// What one claim comes to.
struct Spending {
  std::string assignment;
  DaysLeft spent;
  std::optional<double> total;  ///< None if it is open, or depends on days that are.
  DaysLeft left;                ///< After it.
};

/// One for each claim, in the order of the deadlines. Of equal ones, the first by name goes first.
std::vector<Spending> spendFreeDays(int budget, std::vector<DayClaim> claims);

/// Gives a claim its steps for the days that it `had`. Working those out is most of the cost of a mark.
using ClaimDetail = std::function<void(DayClaim& claim, const DaysLeft& had)>;

/// What the claims before `own` leave for it. Only its name and its deadline matter.
DaysLeft daysLeftFor(int budget, std::vector<DayClaim> claims, const DayClaim& own,
                     const ClaimDetail& detail = {});

/// What a hand-in would mean if its work counted. Where days are in doubt, the worst that it can mean.
struct HandInPrice {
  LatePrice price;
  int spentAlready = 0;  ///< On the same assignment, and so a part of the price.
  bool isCertain = true;
  std::vector<std::string> takesFrom;  ///< Later assignments that would then have fewer days than they use.
};

HandInPrice priceOfHandIn(int budget, std::vector<DayClaim> claims, const Assignment& assignment, Moment due,
                          int lateDays);

}  // namespace judge::course
