#include "course/attempt_policy.hpp"

#include <algorithm>
#include <set>

#include "course/remarks.hpp"

namespace judge::course {
namespace {

/// What an attempt is known to be, from the least to the most that can count.
enum class Substance { NoProgram, Waiting, Graded };

Substance substanceOf(const Attempt& attempt) {
  if (!attempt.result) return Substance::Waiting;
  return attempt.result->isProgram ? Substance::Graded : Substance::NoProgram;
}

/// A JE may be the best, unless another has all the points.
double hopedShareOf(const Attempt& attempt) {
  constexpr double kAlmostAll = 1 - 1e-12;
  return shareOf(*attempt.result).value_or(attempt.result->maxScore ? kAlmostAll : 1e300);
}

/// The total if each JE turned out to earn everything, and nothing else that is open earned anything.
double hopedTotalOf(const Mark& mark) {
  double sum = mark.subtotal;
  for (const MarkItem& item : mark.items) {
    if (!item.points && item.result && item.result->isProgram) sum += item.maxPoints;
  }
  return sum * (100 - mark.latePercent) / 100;
}

bool waitsForVerdict(const MarkItem& item) {
  return item.by == MarkItem::By::Judge && !item.result;
}

bool isWorthItsLateness(const Mark& later, const Mark& earlier) {
  constexpr double kRounding = 1e-9;
  const bool costsTheSame = later.latePercent == earlier.latePercent && later.freeDays == earlier.freeDays;
  return hopedTotalOf(later) - hopedTotalOf(earlier) > (costsTheSame ? -kRounding : kRounding) ||
         std::ranges::any_of(earlier.items, waitsForVerdict) ||
         (costsTheSame && std::ranges::any_of(later.items, waitsForVerdict));
}

bool lacksPoints(const Mark& mark, bool isManual) {
  return std::ranges::any_of(mark.items, [&](const MarkItem& item) {
    return !item.points && (item.by == MarkItem::By::Manual) == isManual;
  });
}

CountedWork workOf(const std::map<std::string, Attempt>& counted) {
  CountedWork work;
  for (const auto& [problem, attempt] : counted) {
    work.results[problem] = attempt.result;
    work.times.push_back(attempt.time);
    work.attempts[problem] = attempt.id;
  }
  return work;
}

}  // namespace

std::vector<Decision> decisionsInForce(std::vector<Decision> decisions) {
  std::set<std::int64_t> replaced;
  for (const Decision& decision : decisions) replaced.insert(decision.replaces);
  std::erase_if(decisions, [&](const Decision& each) {
    return replaced.contains(each.id) || (each.value.empty() && each.comment.empty());
  });
  return decisions;
}

AttemptPolicy::AttemptPolicy(Assignment assignment, std::map<std::string, StudentOverrides> overrides)
    : assignment_(std::move(assignment)),
      files_(std::make_shared<Files>(Files{assignment_, std::move(overrides)})) {}

void AttemptPolicy::setRecord(const std::string& student, const StudentRecord& record) {
  StudentOverrides overrides = overridesInFiles(student);
  for (const Decision& decision : decisionsInForce(record.decisions)) {
    if (decision.assignment != assignment_.name() || decision.kind == Decision::Kind::Storage) continue;
    if (decision.kind == Decision::Kind::Extension) {
      overrides.due = assignment_.clock.read(decision.value, Clock::Twice::Second);
      continue;
    }
    const MarksRow row = marksRowOf(assignment_, student, decision.item, decision.value, decision.comment);
    StudentOverrides::Entry& entry = overrides.entries.at(row.item);
    if (row.points) entry = {row.points, entry.comment, decision.lastAttempt};
    if (!row.comment.empty()) entry.comment = row.comment;
    entry.author = decision.author;
  }
  for (const Remark& remark : record.remarks) {
    if (remark.assignment != assignment_.name()) continue;
    requireFit(remark, assignment_);
    overrides.entries.at(assignment_.item(remark.item) - assignment_.items.data()).remarks.push_back(remark);
  }
  decided_[student] = std::make_shared<Decided>(Decided{record.decisions, std::move(overrides)});
}

void AttemptPolicy::setRubricEdits(const std::vector<RubricEdit>& edits) {
  for (std::size_t i = 0; i < assignment_.items.size(); ++i)
    assignment_.items[i].rubric = editedRubric(files_->assignment.items[i], edits);
  for (const auto& [student, decided] : decided_) {
    for (const StudentOverrides::Entry& entry : decided->overrides.entries) {
      for (const Remark& remark : entry.remarks) requireFit(remark, assignment_);
    }
  }
}

const StudentOverrides& AttemptPolicy::overridesOf(const std::string& student) const {
  const auto found = decided_.find(student);
  return found != decided_.end() ? found->second->overrides : overridesInFiles(student);
}

AttemptPolicy AttemptPolicy::asReleasedTo(const std::string& student, std::optional<Moment> moment) const {
  const bool isReleased = release_.state == Release::State::Released;
  StudentOverrides shown = isReleased ? overridesOf(student) : overridesInFiles(student);
  if (release_.state == Release::State::Held) std::ranges::fill(shown.entries, StudentOverrides::Entry());
  AttemptPolicy own(assignment_, {{student, std::move(shown)}});
  own.release_ = release_;
  own.freeDays_ = freeDays_;
  own.shownAt_ = moment;
  if (isReleased || !decided_.contains(student)) return own;
  std::vector<Decision> decisions = decided_.at(student)->decisions;
  std::erase_if(decisions, [&](const Decision& each) {
    return each.kind == Decision::Kind::Points && each.id > release_.lastDecision;
  });
  own.setRecord(student, {decisions});
  return own;
}

bool AttemptPolicy::covers(const Attempt& attempt) const {
  return assignment_.has(attempt.problem) &&
         (assignment_.file.empty() || attempt.assignment == assignment_.name());
}

bool AttemptPolicy::isLate(const std::string& student, const Attempt& attempt) const {
  return daysLate(assignment_, overridesOf(student), attempt.time) > 0;
}

int AttemptPolicy::attemptsUsed(const std::vector<Attempt>& attempts, const std::string& problem,
                                std::optional<Moment> onDayOf) const {
  const std::string day = onDayOf ? assignment_.clock.dayOf(*onDayOf) : "";
  return std::ranges::count_if(attempts, [&](const Attempt& attempt) {
    const bool isFree =
        attempt.result && (attempt.result->verdict == Result::JE || !attempt.result->isProgram);
    return attempt.problem == problem && covers(attempt) && !isFree &&
           (!onDayOf || assignment_.clock.dayOf({attempt.time.received}) == day);
  });
}

bool AttemptPolicy::takesPlaceOf(const Attempt& attempt, const Attempt& held, bool isLate) const {
  if (substanceOf(attempt) != Substance::Graded || substanceOf(held) != Substance::Graded)
    return substanceOf(attempt) >= substanceOf(held);
  if (assignment_.bestCounts) return hopedShareOf(attempt) > hopedShareOf(held);
  return !isLate || hopedShareOf(attempt) >= hopedShareOf(held);
}

int AttemptPolicy::daysOwed(const StudentOverrides& overrides, const ByDaysLate& attempts) const {
  int owed = -1;
  for (std::size_t i = 0; i < overrides.entries.size(); ++i) {
    const Assignment::Item& item = assignment_.items[i];
    const StudentOverrides::Entry& entry = overrides.entries[i];
    const auto isMarked = [&](const Attempt* attempt) {
      const auto mayBeForIt = [&](const Remark& remark) {
        return (remark.points || !remark.entry.empty()) && attempt->id <= remark.lastAttempt;
      };
      if (item.isManual && std::ranges::any_of(entry.remarks, mayBeForIt)) return true;
      if (!entry.points || !entry.lastAttempt) return entry.points.has_value();
      return attempt->id <= *entry.lastAttempt && (item.isManual || attempt->problem == item.name);
    };
    const auto first = std::ranges::find_if(
        attempts, [&](const auto& day) { return std::ranges::any_of(day.second, isMarked); });
    if (first != attempts.end()) owed = std::max(owed, first->first);
  }
  return owed;
}

Standing AttemptPolicy::standingWith(const std::string& student, const std::vector<Attempt>& attempts,
                                     int freeDays) const {
  ByDaysLate byDaysLate;
  std::set<std::string> waiting;
  for (const Attempt& attempt : attempts) {
    if (!covers(attempt)) continue;
    byDaysLate[daysLate(assignment_, overridesOf(student), attempt.time)].push_back(&attempt);
    if (!attempt.result) waiting.insert(attempt.problem);
  }
  const int owed = daysOwed(overridesOf(student), byDaysLate);
  const auto markFor = [&](const CountedWork& work) {
    return course::markOf(assignment_, student, overridesOf(student), work, freeDays);
  };
  std::optional<Standing> chosen;
  if (!byDaysLate.contains(0)) chosen = Standing{{}, markFor({})};
  bool isOpen = !waiting.empty();
  std::optional<double> leastPercent;
  std::map<std::string, Attempt> held;
  for (const auto& [days, ofThatDay] : byDaysLate) {
    for (const Attempt* attempt : ofThatDay) {
      const auto [place, isFirst] = held.try_emplace(attempt->problem, *attempt);
      if (!isFirst && takesPlaceOf(*attempt, place->second, days > 0)) place->second = *attempt;
    }
    Mark mark = markFor(workOf(held));
    isOpen = isOpen || mark.awaitsTime || lacksPoints(mark, false);
    leastPercent = std::min(mark.latePercent, leastPercent.value_or(100));
    const bool hasNothingToLose = !chosen || (chosen->counted.empty() && chosen->mark.subtotal == 0);
    if (hasNothingToLose || days <= owed || isWorthItsLateness(mark, chosen->mark))
      chosen = Standing{held, std::move(mark)};
  }
  Mark& mark = chosen->mark;
  mark.waiting.assign(waiting.begin(), waiting.end());
  // Manual points give a free day something to save, and make a penalty dearer.
  chosen->mayChange =
      isOpen || (lacksPoints(mark, true) && (mark.subtotal == 0 || mark.latePercent > leastPercent));
  return std::move(*chosen);
}

}  // namespace judge::course
