#include "serve/ledger.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "report/marks.hpp"

namespace judge::serve {
namespace {

/// An attempt with no score may be the best, unless another has all the points.
double worthOf(const Attempt& attempt) {
  constexpr double kUnknown = 1 - 1e-12;
  return attempt.score && attempt.maxScore > 0.0 ? *attempt.score / *attempt.maxScore : kUnknown;
}

bool waitsForJudge(const Mark& mark) {
  return std::ranges::any_of(
      mark.items, [](const MarkItem& item) { return item.by == MarkItem::By::Judge && !item.points; });
}

}  // namespace

Ledger::Ledger(course::Assignment rules, const std::vector<ClassOutline::ProblemEntry>& problems,
               Records& records, const std::string& encoding, session::Status& status)
    : assignment(std::move(rules)), ownProblems(problems) {
  if (!assignment.problems().empty())
    std::erase_if(ownProblems, [&](const auto& problem) { return !has(problem.name); });
  assignment.fitTo(ownProblems);
  if (assignment.clock.zone().empty()) {
    if (assignment.due || assignment.opens)
      status.warn(assignment.file.string() + ": has no 'time_zone', so its times are UTC");
    assignment.clock = course::Clock("UTC");
  }
  const std::vector<Account> accounts = records.accounts();
  ClassOutline outline{ownProblems};
  for (const Account& account : accounts) outline.students.push_back(account.student);
  const auto terms = course::termsOf(assignment, outline, course::readMarksFile(assignment, encoding));
  for (std::size_t i = 0; i < accounts.size(); ++i) terms_[accounts[i].id] = terms[i];
  for (const Decision& decision : records.decisions()) {
    try {
      if (decision.assignment == name()) apply(decision);
    } catch (const OperatorError& fault) {
      status.warn(fmt::format("{}: a decision about {} no longer fits, and does not count: {}",
                              assignment.file.string(), terms_.at(decision.account).student, fault.what()));
    }
  }
}

bool Ledger::has(const std::string& problem) const {
  return std::ranges::any_of(assignment.items,
                             [&](const auto& item) { return !item.isManual && item.name == problem; });
}

void Ledger::apply(const Decision& decision) {
  course::StudentOverrides& terms = terms_.at(decision.account);
  if (decision.item.empty()) {
    if (!decision.value.empty())
      terms.due = assignment.clock.read(decision.value, course::Clock::Twice::Second);
    return;
  }
  const course::Decision row =
      course::decisionOf(assignment, terms.student, decision.item, decision.value, decision.comment);
  course::StudentOverrides::Entry& entry = terms.entries.at(row.item);
  if (row.points) entry.points = row.points;
  if (!row.comment.empty()) entry.comment = row.comment;
}

Standing Ledger::standingAt(std::int64_t time, const Account& account,
                            const std::vector<Attempt>& attempts) const {
  Standing standing{account.student, {}, terms_.at(account.id)};
  for (const Attempt& attempt : attempts) {
    if (attempt.received > time) continue;
    Attempt& counted = standing.counted.try_emplace(attempt.problem, attempt).first->second;
    const bool isBetter = !assignment.bestCounts || worthOf(attempt) > worthOf(counted);
    if (counted.isUnreadable() || (isBetter && !attempt.isUnreadable())) counted = attempt;
  }
  course::Shares shares;
  std::int64_t last = 0;
  for (const auto& [problem, attempt] : standing.counted) {
    shares[problem] = course::shareOf(attempt.score, {problem, attempt.maxScore});
    last = std::max(last, attempt.received);
  }
  if (!standing.terms.handedIn && last > 0) standing.terms.handedIn = {last, true};
  standing.mark = course::markOf(assignment, standing.terms, shares);
  return standing;
}

Standing Ledger::standingOf(const Account& account, const std::vector<Attempt>& attempts) const {
  std::vector<Attempt> own = attempts;
  std::erase_if(
      own, [&](const Attempt& attempt) { return attempt.assignment != name() || !has(attempt.problem); });
  // Lateness costs a share of the whole, so the question is at which moment the student should have stopped.
  Standing chosen = standingAt(0, account, own);
  for (const Attempt& attempt : own) {
    Standing later = standingAt(attempt.received, account, own);
    const auto net = [](const Standing& each) { return each.mark.subtotal - each.mark.latePenalty; };
    const bool costsMore = later.mark.latePercent > chosen.mark.latePercent;
    const bool isWorse =
        assignment.bestCounts && costsMore && !waitsForJudge(later.mark) && (net(later) <= net(chosen));
    if (chosen.counted.empty() || !(isWorse || (later.mark.isPastLastDay && costsMore)))
      chosen = std::move(later);
  }
  return chosen;
}

report::ClassResults Ledger::resultsOf(std::vector<Standing> standings) const {
  std::ranges::sort(standings, {}, [](const Standing& each) { return each.student.key; });
  ClassOutline outline{ownProblems};
  std::vector<course::StudentOverrides> terms;
  for (const Standing& standing : standings) {
    outline.students.push_back(standing.student);
    terms.push_back(standing.terms);
  }
  report::ClassResults results(outline);
  for (const Standing& standing : standings) {
    for (const auto& [problem, attempt] : standing.counted) {
      results.record({.student = standing.student.key,
                      .problem = problem,
                      .verdict = attempt.result,
                      .score = attempt.score,
                      .maxScore = attempt.maxScore});
    }
  }
  report::addMarks(results, assignment, terms);
  return results;
}

}  // namespace judge::serve
