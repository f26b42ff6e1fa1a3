// The part of AttemptPolicy that deals with free late days.
#include <algorithm>

#include "course/attempt_policy.hpp"

namespace judge::course {
namespace {

/// One attempt at each problem, all as late as the work is.
std::vector<Attempt> attemptsBehind(const CountedWork& work, const Assignment& assignment,
                                    const StudentOverrides& overrides) {
  const auto latest = std::ranges::max_element(work.times, {}, [&](const SubmissionTime& time) {
    return std::tuple(daysLate(assignment, overrides, time), time.isLate, time.isUnread);
  });
  std::vector<Attempt> attempts;
  for (const auto& [problem, result] : work.results) {
    attempts.push_back({.id = work.attempts.contains(problem) ? work.attempts.at(problem) : 0,
                        .assignment = assignment.name(),
                        .problem = problem,
                        .time = latest == work.times.end() ? SubmissionTime() : *latest,
                        .result = result});
  }
  return attempts;
}

bool countTheSame(const Standing& one, const Standing& other) {
  const auto idOf = [](const auto& counted) { return counted.second.id; };
  return std::ranges::equal(one.counted, other.counted, {}, idOf, idOf);
}

}  // namespace

std::set<std::optional<int>> AttemptPolicy::latenessOf(const std::string& student,
                                                       const std::vector<Attempt>& attempts) const {
  const StudentOverrides& overrides = overridesOf(student);
  if (overrides.isExcused || reachOf(assignment_, std::nullopt) == 0) return {};
  std::set<std::optional<int>> all{daysLate(assignment_, overrides, {})};
  for (const Attempt& attempt : attempts) {
    if (!covers(attempt)) continue;
    const bool isUntimed =
        (attempt.time.isUnread || (attempt.time.isLate && attempt.time.time.empty())) && !overrides.handedIn;
    all.insert(isUntimed ? std::nullopt : std::optional(daysLate(assignment_, overrides, attempt.time)));
  }
  std::erase_if(all, [&](std::optional<int> days) { return reachOf(assignment_, days) == 0; });
  return all;
}

DayClaim AttemptPolicy::claimByTimes(const std::string& student, const std::vector<Attempt>& attempts) const {
  DayClaim claim{assignment_.name(),
                 deadlineOf(assignment_, overridesOf(student)).value_or(Moment()).seconds};
  for (const std::optional<int> days : latenessOf(student, attempts))
    claim.reach = std::max(claim.reach, reachOf(assignment_, days));
  return claim;
}

DayClaim AttemptPolicy::claimOf(const std::string& student, const std::vector<Attempt>& attempts,
                                const DaysLeft& range) const {
  DayClaim claim = claimByTimes(student, attempts);
  if (claim.reach == 0) return claim;
  const std::set<std::optional<int>> lateness = latenessOf(student, attempts);
  const int first = std::min(range.least, claim.reach);
  for (int days = first; days <= std::min(range.most, claim.reach); ++days) {
    const auto takesAll = [&](std::optional<int> late) {
      return late && priceOf(assignment_, *late, days).freeDays == days;
    };
    if (days > first && std::ranges::none_of(lateness, takesAll)) continue;
    const Standing standing = standingWith(student, attempts, days);
    const int spent = standing.mark.freeDays;
    const DayClaim::Step step = standing.mayChange ? DayClaim::Step{days, 0, claim.reach, standing.mark.total}
                                                   : DayClaim::Step{days, spent, spent, standing.mark.total};
    const auto outcomeOf = [](const DayClaim::Step& each) {
      return std::tie(each.leastSpent, each.mostSpent, each.total);
    };
    if (claim.steps.empty() || outcomeOf(step) != outcomeOf(claim.steps.back())) claim.steps.push_back(step);
  }
  return claim;
}

DaysLeft AttemptPolicy::daysLeftTo(const std::string& student, const std::vector<Attempt>& attempts) const {
  if (!freeDays_) return {};
  const DayClaim claim = claimByTimes(student, attempts);
  return claim.reach > 0 ? freeDays_(student, claim, shownAt_) : DaysLeft();
}

Standing AttemptPolicy::standingGiven(const std::string& student, const std::vector<Attempt>& attempts,
                                      const DaysLeft& left) const {
  Standing standing = standingWith(student, attempts, left.least);
  Mark& mark = standing.mark;
  if (left.isCertain()) {
    if (mark.freeDays > 0) mark.freeDaysLeft = left.least - mark.freeDays;
    return standing;
  }
  const Standing atBest = standingWith(student, attempts, left.most);
  standing.choiceAwaitsDays = !countTheSame(standing, atBest);
  if (standing.choiceAwaitsDays || atBest.mark.latePercent != mark.latePercent) {
    mark.awaitsDays = left.doubt;
    mark.total.reset();
  }
  return standing;
}

Standing AttemptPolicy::standingOf(const std::string& student, const std::vector<Attempt>& attempts) const {
  return standingGiven(student, attempts, daysLeftTo(student, attempts));
}

std::vector<Attempt> AttemptPolicy::attemptsAmong(const std::string& student, const CountedWork& work) const {
  if (!latenessOf(student, work.choice).empty() && !work.choice.empty()) return work.choice;
  return attemptsBehind(work, assignment_, overridesOf(student));
}

Mark AttemptPolicy::markOf(const std::string& student, const CountedWork& work) const {
  if (!freeDays_) return course::markOf(assignment_, student, overridesOf(student), work);
  const std::vector<Attempt> attempts = attemptsAmong(student, work);
  const DaysLeft left = daysLeftTo(student, attempts);
  Mark mark = course::markOf(assignment_, student, overridesOf(student), work, left.least);
  if (left.most == 0) return mark;
  const Mark settled = standingGiven(student, attempts, left).mark;
  mark.freeDaysLeft = settled.freeDaysLeft;
  mark.awaitsDays = settled.awaitsDays;
  if (!mark.awaitsDays.empty()) mark.total.reset();
  return mark;
}

}  // namespace judge::course
