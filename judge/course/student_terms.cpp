#include "course/student_terms.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"

namespace judge::course {

Reason reasonFor(const AttemptPolicy& policy, const Standing& standing, const Attempt& attempt) {
  if (!attempt.result) return Reason::Waits;
  if (attempt.result->verdict == Result::JE) return Reason::JudgeError;
  if (!attempt.result->isProgram) return Reason::NoProgram;
  if (standing.mark.isHeld) return Reason::Held;
  const bool isLate = policy.isLate(standing.mark.student, attempt);
  const bool bestCounts = policy.assignment().bestCounts;
  const auto found = standing.counted.find(attempt.problem);
  if (found == standing.counted.end()) return Reason::NotWorthLate;
  const Attempt& counted = found->second;
  if (counted.id == attempt.id)
    return isLate ? Reason::IsWorthLate : bestCounts ? Reason::IsBest : Reason::IsLast;
  const std::optional<double> own = shareOf(*attempt.result);
  const std::optional<double> other = counted.result ? shareOf(*counted.result) : std::nullopt;
  if (counted.id > attempt.id) return bestCounts && other ? Reason::BetterCounts : Reason::LaterCounts;
  if (!other) return Reason::Waits;
  if (own < other) return bestCounts || !isLate ? Reason::BetterCounts : Reason::LateAndWorse;
  if (own == other && !bestCounts && policy.hasFreeDays()) return Reason::NotWorthDays;
  return own == other && bestCounts ? Reason::EqualCounts : Reason::NotWorthLate;
}

StudentTerms::StudentTerms(const AttemptPolicy& policy, std::string student, Moment moment)
    : policy_(policy.asReleasedTo(student, moment)), student_(std::move(student)), moment_(moment) {}

std::optional<Moment> StudentTerms::lastOnTime() const {
  const Assignment& assignment = policy_.assignment();
  std::optional<Moment> due = deadlineOf(assignment, policy_.overridesOf(student_));
  if (due && assignment.late)
    due->seconds += static_cast<std::int64_t>(std::floor(assignment.late->graceMinutes * 60));
  return due;
}

std::optional<Moment> StudentTerms::holdEnds() const {
  return policy_.assignment().secretResults == Assignment::SecretResults::AfterDue ? lastOnTime()
                                                                                   : std::nullopt;
}

bool StudentTerms::holdsResults() const {
  if (const std::optional<Moment> end = holdEnds()) return moment_.seconds <= end->seconds;
  return policy_.assignment().secretResults == Assignment::SecretResults::OnRelease &&
         policy_.release().state != Release::State::Released;
}

HandInTerms StudentTerms::handIn() const {
  const Assignment& assignment = policy_.assignment();
  const StudentOverrides& overrides = policy_.overridesOf(student_);
  const Mark mark =
      course::markOf(assignment, student_, overrides, {.times = {{.received = moment_.seconds}}});
  HandInTerms terms{.due = deadlineOf(assignment, overrides),
                    .closes = assignment.closes,
                    .lateDays = mark.lateDays,
                    .latePercent = mark.latePercent,
                    .isPastLastDay = mark.isPastLastDay};
  if (terms.closes && overrides.due && overrides.due->seconds > terms.closes->seconds)
    terms.closes = lastOnTime();
  terms.isClosed = terms.closes && moment_.seconds > terms.closes->seconds;
  terms.isInGrace =
      terms.due && moment_.seconds > terms.due->seconds && moment_.seconds <= lastOnTime()->seconds;
  return terms;
}

Attempt StudentTerms::shown(Attempt attempt) const {
  if (attempt.assignment == policy_.assignment().name() && holdsResults())
    attempt.result = attempt.sampleResult;
  return attempt;
}

Mark StudentTerms::markOf(const CountedWork& work) const {
  // The choice of `work` would tell what the other assignments spent, which may depend on a secret test.
  const bool isChoiceHeld =
      policy_.hasFreeDays() &&
      policy_.standingOf(student_, policy_.attemptsAmong(student_, work)).choiceAwaitsDays;
  if (!holdsResults() && !isChoiceHeld) return policy_.markOf(student_, work);
  Mark held = heldMark();
  if (!holdsResults()) held.awaitsDays = "the work that counts depends on free late days that are open";
  return held;
}

DayClaim StudentTerms::claimOf(const std::vector<Attempt>& attempts, const DaysLeft& range) const {
  return holdsResults() ? policy_.claimByTimes(student_, attempts)
                        : policy_.claimOf(student_, attempts, range);
}

Mark StudentTerms::heldMark() const {
  const Mark whole = policy_.markOf(student_, {});
  Mark held{.student = student_,
            .due = whole.due,
            .timeZone = whole.timeZone,
            .isHeld = true,
            .isExcused = whole.isExcused,
            .maxTotal = whole.maxTotal};
  for (const Assignment::Item& item : policy_.assignment().items) {
    held.items.push_back({.item = item.name,
                          .maxPoints = item.points.value_or(0),
                          .by = item.isManual ? MarkItem::By::Manual : MarkItem::By::Judge});
  }
  return held;
}

Standing StudentTerms::standingOf(const std::vector<Attempt>& attempts) const {
  return holdsResults() ? Standing{{}, heldMark()} : policy_.standingOf(student_, attempts);
}

void refusePublicResults(const AttemptPolicy& policy, const std::vector<Student>& students) {
  const auto isHeld = [&](const Student& student) {
    return StudentTerms(policy, student.key, now()).holdsResults();
  };
  if (std::ranges::any_of(students, isHeld)) {
    throw OperatorError(
        "{}: 'secret_results' still holds results back, and --public would show them; leave --public out",
        policy.assignment().file.empty() ? "an assignment" : policy.assignment().file.string());
  }
}

}  // namespace judge::course
