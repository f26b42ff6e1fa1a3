#include "report/wording.hpp"
#include "serve/student_views.hpp"

namespace judge::serve {
namespace {

std::string momentText(const course::Assignment& assignment, const std::optional<course::Moment>& moment) {
  return moment ? assignment.clock.text(*moment) : "";
}

}  // namespace

std::string termsHtml(const RequestContext& context, const course::StudentTerms& terms, const Person& person,
                      bool withDaysLeft) {
  const course::Assignment& assignment = terms.policy().assignment();
  const course::HandInTerms now = terms.handIn();
  report::PageData page;
  page.text("due", momentText(assignment, now.due)).text("closes", momentText(assignment, now.closes));
  page.text("zone", assignment.clock.zone()).flag("best", assignment.bestCounts);
  page.text("team", assignment.hasTeams ? person.team : "");
  if (const auto& late = assignment.late; late && now.due) {
    page.text("per_day", late->percentPerDay > 0 ? report::decimalText(late->percentPerDay) : "");
    page.text("grace", late->graceMinutes > 0 ? report::decimalText(late->graceMinutes) : "");
    if (late->maxDays) page.number("max_days", *late->maxDays);
  }
  const bool hasFreeDays = terms.policy().hasFreeDays() && course::reachOf(assignment, std::nullopt) > 0;
  page.flag("has_free_days", hasFreeDays)
      .markup("free_days", hasFreeDays && withDaysLeft ? freeDaysHtml(context, person) : "");
  return page.render("serve/terms.html", context.language);
}

std::string costHtml(const RequestContext& context, const course::AttemptPolicy& policy, const Person& person,
                     const std::string& problem) {
  const course::Assignment& assignment = policy.assignment();
  const course::StudentTerms terms = context.termsOf(policy, person);
  const course::HandInTerms now = terms.handIn();
  report::PageData page;
  const bool isLate = now.lateDays > 0;
  page.flag(now.isClosed        ? "closed"
            : now.isPastLastDay ? "too_late"
            : isLate            ? "late"
            : now.isInGrace     ? "in_grace"
            : now.due           ? "on_time"
                                : "no_deadline",
            true);
  page.flag("at_work", !problem.empty()).number("days", now.lateDays).flag("one_day", now.lateDays == 1);
  const double percent = addFreeDays(page, context, policy, person, now);
  page.text("percent", percent > 0 ? report::decimalText(percent) : "");
  page.text("due", momentText(assignment, now.due)).text("closes", momentText(assignment, now.closes));
  page.flag("held", terms.holdsResults()).text("hold_ends", momentText(assignment, terms.holdEnds()));
  if (!problem.empty() && !now.isClosed) {
    const AttemptsLeft left = context.service.attemptsLeft(person, policy, problem, context.moment());
    if (left.inAll) page.number("most", assignment.attempts).number("left", *left.inAll);
    if (left.today) page.number("most_today", assignment.attemptsPerDay).number("left_today", *left.today);
    page.flag("unlimited", !left.inAll && !left.today).flag("spent", left.inAll == 0 || left.today == 0);
  }
  return page.render("serve/cost.html", context.language);
}

std::optional<std::int64_t> secondsUntilDearer(const course::StudentTerms& terms, course::Moment now) {
  constexpr std::int64_t kSecondsInDay = std::int64_t{24} * 60 * 60;
  const course::HandInTerms handIn = terms.handIn();
  const auto& late = terms.policy().assignment().late;
  std::optional<std::int64_t> least;
  const auto consider = [&](std::int64_t moment) {
    if (const std::int64_t left = moment - now.seconds; left >= 0)
      least = std::min(left, least.value_or(left));
  };
  if (handIn.closes) consider(handIn.closes->seconds);
  if (!handIn.due || handIn.isPastLastDay) return least;
  consider(handIn.due->seconds + handIn.lateDays * kSecondsInDay);
  if (late) consider(handIn.due->seconds + static_cast<std::int64_t>(late->graceMinutes * 60));
  return least;
}

}  // namespace judge::serve
