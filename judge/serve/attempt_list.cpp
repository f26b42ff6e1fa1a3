#include <algorithm>
#include <boost/range/adaptor/reversed.hpp>

#include "report/submission_html.hpp"
#include "report/wording.hpp"
#include "serve/student_views.hpp"

namespace judge::serve {

std::string titleOfProblem(const RequestContext& context, const std::string& assignment,
                           const std::string& problem) {
  const ServedProblem* served = context.rules->snapshot->find(assignment, problem);
  return served != nullptr ? served->titleIn(context.language) : problem;
}

std::size_t numberOfAttempt(const Attempt& attempt, const std::vector<Attempt>& attempts) {
  return std::ranges::count_if(attempts, [&](const Attempt& other) {
    return other.id <= attempt.id && other.problem == attempt.problem &&
           other.assignment == attempt.assignment;
  });
}

std::string countingHtml(const RequestContext& context, const course::AttemptPolicy& policy,
                         const course::Standing& standing, const Attempt& attempt) {
  using enum course::Reason;
  static const std::map<course::Reason, std::string> flags{{IsLast, "is_last"},
                                                           {IsBest, "is_best"},
                                                           {IsWorthLate, "is_worth_late"},
                                                           {Held, "held"},
                                                           {Waits, "waits"},
                                                           {JudgeError, "judge_error"},
                                                           {NoProgram, "no_program"},
                                                           {LaterCounts, "later_counts"},
                                                           {BetterCounts, "better_counts"},
                                                           {EqualCounts, "equal_counts"},
                                                           {LateAndWorse, "late_and_worse"},
                                                           {NotWorthLate, "not_worth_late"},
                                                           {NotWorthDays, "not_worth_days"}};
  const course::Reason reason = course::reasonFor(policy, standing, attempt);
  return report::PageData()
      .flag(flags.at(reason), true)
      .flag("counts", reason == IsLast || reason == IsBest || reason == IsWorthLate)
      .render("serve/counting.html", context.language);
}

std::string RequestContext::resultHtml(const Attempt& attempt) const {
  report::PageData page;
  if (const std::optional<AttemptResult>& result = attempt.result) {
    const std::string_view meaning = report::meaningOf(*result);
    page.markup("result", report::styleOf(result->verdict, meaning))
        .markup("meaning", report::translatedPhrase(meaning, language))
        .text("score", result->score ? report::scoreText(result->score, result->maxScore) : "");
  }
  return page.flag("graded", attempt.result.has_value())
      .text("address", attemptPath(attempt.id))
      .render("serve/result.html", language);
}

std::string RequestContext::attemptsHtml(const course::AttemptPolicy& policy, const Person& person,
                                         const std::vector<Attempt>& attempts,
                                         const std::string& problem) const {
  const course::Standing standing = standingOf(policy, person, attempts);
  report::PageData table;
  table.flag("all_problems", problem.empty()).flag("own", caller.student.has_value());
  for (const Attempt& attempt : boost::adaptors::reverse(attempts)) {
    if (attempt.assignment != policy.assignment().name() || (!problem.empty() && attempt.problem != problem))
      continue;
    report::PageData& row = table.item("attempts");
    row.number("id", attempt.id).number("number", numberOfAttempt(attempt, attempts));
    row.text("time", timeOf(attempt, policy.assignment()))
        .text("problem", titleOfProblem(*this, attempt.assignment, attempt.problem))
        .text("workspace", problemPath(attempt.assignment, attempt.problem));
    row.markup("result", resultHtml(attempt))
        .markup("counting", countingHtml(*this, policy, standing, attempt));
    row.text("by", attempt.person == person.id
                       ? ""
                       : shownName(service.accounts.withId(attempt.person).value().student));
    row.flag("late", policy.isLate(person.student.key, attempt));
  }
  return table.render("serve/attempts.html", language);
}

}  // namespace judge::serve
