#include "course/marking.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/error.hpp"
#include "course/free_days.hpp"
#include "course/remarks.hpp"

namespace judge::course {
namespace {

MarkItem itemBeforeRemarks(const Assignment::Item& item, const StudentOverrides::Entry& entry,
                           const CountedWork& work) {
  MarkItem line{.item = item.name,
                .points = entry.points,
                .maxPoints = item.points.value_or(0),
                .by = MarkItem::By::Manual,
                .comment = entry.comment,
                .author = entry.author};
  if (item.isManual) return line;
  const auto found = work.results.find(item.name);
  line.result = found == work.results.end() ? AttemptResult() : found->second;
  if (line.result && line.result->score) {
    // A grader's results may have a maximum where the problem has none.
    const bool isScaled = line.result->maxScore > 0.0 && std::isfinite(line.maxPoints);
    line.earned = tidyPoints(isScaled ? shareOf(*line.result).value() * line.maxPoints : *line.result->score);
  }
  line.by = entry.points ? MarkItem::By::Override : MarkItem::By::Judge;
  if (!entry.points) line.points = line.earned;
  return line;
}

/// The teacher's word goes first. A site's text is read only where it matters, since it may be in any
/// language.
std::optional<Moment> momentOf(const Assignment& assignment, const StudentOverrides& overrides,
                               const SubmissionTime& time) {
  if (overrides.handedIn) return overrides.handedIn;
  if (time.received > 0) return Moment{time.received, true};
  if (time.time.empty() || overrides.isExcused || !deadlineOf(assignment, overrides)) return std::nullopt;
  return assignment.clock.read(time.time, Clock::Twice::First);
}

/// A day is 24 hours that have passed, whatever the clocks did meanwhile.
int daysBetween(const Assignment& assignment, std::optional<Moment> due, std::optional<Moment> handedIn) {
  constexpr double kSecondsInDay = 24 * 60 * 60;
  if (!due || !handedIn) return 0;
  const auto seconds = static_cast<double>(handedIn->seconds - due->seconds);
  const double grace = assignment.late ? assignment.late->graceMinutes * 60 : 0;
  return seconds <= grace ? 0 : static_cast<int>(std::ceil(seconds / kSecondsInDay));
}

std::optional<Moment> handInOf(const Assignment& assignment, const std::string& student,
                               const StudentOverrides& overrides, const CountedWork& work) try {
  std::optional<Moment> latest = overrides.handedIn;
  for (const SubmissionTime& time : work.times) {
    const std::optional<Moment> moment = momentOf(assignment, overrides, time);
    if (moment && (!latest || moment->seconds > latest->seconds)) latest = moment;
  }
  return latest;
} catch (const OperatorError& fault) {
  throw OperatorError("{}: give {} a 'handed_in', as the course site's time will not do: {}",
                      assignment.file.string(), student, fault.what());
}

void addCommits(Mark& mark, const Assignment& assignment, const StudentOverrides& overrides,
                const CountedWork& work) {
  const std::optional<Moment> due = deadlineOf(assignment, overrides);
  for (const SubmissionTime& time : std::set(work.times.begin(), work.times.end())) {
    if (time.commit.empty()) continue;
    const Moment moment = assignment.clock.read(time.time, Clock::Twice::First);
    const bool isProved = time.seen > 0 && daysBetween(assignment, due, Moment{time.seen}) <=
                                               daysBetween(assignment, due, moment);
    mark.commits.push_back({time.commit, assignment.clock.text(moment),
                            due && !overrides.handedIn && !isProved, time.isUncommitted});
  }
}

void addLateness(Mark& mark, const Assignment& assignment, const StudentOverrides& overrides,
                 const CountedWork& work, int freeDays) {
  const std::optional<Moment> due = deadlineOf(assignment, overrides);
  const std::optional<Moment> handedIn = handInOf(assignment, mark.student, overrides, work);
  mark.timeZone = assignment.clock.zone();
  if (due && handedIn && due->hasOffset != handedIn->hasOffset && mark.timeZone.empty()) {
    throw OperatorError("{}: needs a 'time_zone' to compare the deadline with the time of {}",
                        assignment.file.string(), mark.student);
  }
  if (due) mark.due = assignment.clock.text(*due);
  if (handedIn) mark.handedIn = assignment.clock.text(*handedIn);
  if (overrides.isExcused) return;
  const Assignment::Late rule = assignment.late.value_or(Assignment::Late());
  mark.isLateUntimed = !handedIn && std::ranges::any_of(work.times, &SubmissionTime::isLate);
  mark.awaitsTime = mark.isLateUntimed && (rule.percentPerDay > 0 || rule.maxDays);
  mark.lateDays = daysBetween(assignment, due, handedIn);
  const LatePrice price = priceOf(assignment, mark.lateDays, freeDays);
  mark.freeDays = price.freeDays;
  mark.isPastLastDay = price.isPastLastDay;
  mark.latePercent = price.percent;
  if (mark.latePercent > 0) mark.latePenalty = tidyPoints(mark.subtotal * mark.latePercent / 100);
}

}  // namespace

Mark markOf(const Assignment& assignment, const std::string& student, const StudentOverrides& overrides,
            const CountedWork& work, int freeDays) {
  Mark mark{.student = student, .isExcused = overrides.isExcused};
  bool isComplete = true;
  for (std::size_t i = 0; i < assignment.items.size(); ++i) {
    MarkItem& item =
        mark.items.emplace_back(itemBeforeRemarks(assignment.items[i], overrides.entries.at(i), work));
    applyRemarks(item, assignment.items[i], overrides.entries[i], work);
    mark.subtotal = tidyPoints(mark.subtotal + item.points.value_or(0));
    mark.maxTotal = tidyPoints(mark.maxTotal + item.maxPoints);
    isComplete = isComplete && item.points.has_value();
  }
  // Work that earns nothing has nothing for a free day to save.
  addLateness(mark, assignment, overrides, work, isComplete && mark.subtotal == 0 ? 0 : freeDays);
  addCommits(mark, assignment, overrides, work);
  if (isComplete && !mark.isExcused && !mark.awaitsTime)
    mark.total = tidyPoints(mark.subtotal - mark.latePenalty);
  return mark;
}

std::optional<Moment> deadlineOf(const Assignment& assignment, const StudentOverrides& overrides) {
  const std::optional<Moment> usual = overrides.siteDue ? overrides.siteDue : assignment.due;
  return overrides.due && (!usual || overrides.due->seconds > usual->seconds) ? overrides.due : usual;
}

int daysLate(const Assignment& assignment, const StudentOverrides& overrides,
             const SubmissionTime& time) try {
  return daysBetween(assignment, deadlineOf(assignment, overrides), momentOf(assignment, overrides, time));
} catch (const OperatorError&) {
  return 0;  // markOf() says what to do about it.
}

double tidyPoints(double points) {
  constexpr double kParts = 1e9;
  return std::abs(points) < kParts ? std::round(points * kParts) / kParts : points;
}

std::optional<double> shareOf(const AttemptResult& result) {
  return result.score && result.maxScore > 0.0 ? *result.score / *result.maxScore : result.score;
}

std::optional<double> pointsAfterPenalty(const Mark& mark, const MarkItem& item) {
  if (!item.points || mark.isExcused || mark.awaitsTime || !mark.awaitsDays.empty()) return std::nullopt;
  return tidyPoints(*item.points * (100 - mark.latePercent) / 100);
}

}  // namespace judge::course
