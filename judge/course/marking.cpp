#include "course/marking.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"
#include "people/matcher.hpp"

namespace judge::course {
namespace {

constexpr double kSecondsInDay = 24 * 60 * 60;

/// Without the last bits in which sums of fractions differ.
double tidy(double points) {
  constexpr double kParts = 1e9;
  return std::round(points * kParts) / kParts;
}

class TermsReader {
 public:
  TermsReader(const Assignment& assignment, const ClassOutline& outline, Scope scope)
      : assignment_(assignment), outline_(outline), directory_(outline.students), scope_(scope) {
    for (const Student& student : outline.students)
      terms_.push_back(
          {student.key, std::vector<StudentOverrides::Entry>(assignment.items.size()), assignment.due});
  }

  std::vector<StudentOverrides> run(const std::vector<Decision>& decisions) && {
    for (const Assignment::Exception& exception : assignment_.students) add(exception);
    for (const Decision& decision : decisions) add(decision);
    for (StudentOverrides& terms : terms_) addStamps(terms);
    refuseFaults(faults_);
    return std::move(terms_);
  }

 private:
  StudentOverrides* find(const std::string& who, const std::string& where) {
    if (faults_.size() > kMostFaultsNamed) return nullptr;
    if (scope_ == Scope::Part && directory_.candidates(who).empty()) return nullptr;
    try {
      return &terms_[directory_.find(who, where)];
    } catch (const OperatorError& fault) {
      faults_.emplace_back(fault.what());
      return nullptr;
    }
  }

  void add(const Assignment::Exception& exception) {
    StudentOverrides* terms = find(exception.who, exception.where);
    if (terms == nullptr) return;
    if (const auto [earlier, isNew] = excepted_.emplace(terms, exception.where); !isNew)
      faults_.push_back(fmt::format("{}: {} is about the same student, {}; join them", exception.where,
                                    earlier->second, terms->student));
    if (exception.due) terms->due = exception.due;
    terms->handedIn = exception.handedIn;
    terms->isExcused = exception.isExcused;
  }

  void add(const Decision& decision) {
    StudentOverrides* terms = find(decision.who, decision.where);
    if (terms == nullptr) return;
    StudentOverrides::Entry& entry = terms->entries[decision.item];
    if (!decision.comment.empty() && decision.comment != entry.comment)
      entry.comment += (entry.comment.empty() ? "" : "\n") + decision.comment;
    if (!decision.points) return;
    const std::string& first = decided_.emplace(&entry, decision.where).first->second;
    if (entry.points && entry.points != decision.points) {
      faults_.push_back(fmt::format("{}: {} gives {} other points for '{}'; keep one row", decision.where,
                                    first, terms->student, assignment_.items[decision.item].name));
    }
    entry.points = decision.points;
  }

  /// The last of the work that is graded decides.
  void addStamps(StudentOverrides& terms) {
    const bool needsTime = terms.due && !terms.handedIn && !terms.isExcused;
    const auto [first, last] = outline_.stamps.equal_range(terms.student);
    for (auto each = first; each != last; ++each) {
      const SubmissionTime& stamp = each->second;
      terms.isCalledLate = terms.isCalledLate || stamp.isLate;
      if (!needsTime || stamp.time.empty()) continue;
      try {
        const Moment moment = assignment_.clock.read(stamp.time, Clock::Twice::First);
        if (!terms.handedIn || moment.seconds > terms.handedIn->seconds) terms.handedIn = moment;
      } catch (const OperatorError& fault) {
        faults_.push_back(fmt::format("{}: give {} a 'handed_in', as the course site's time will not do: {}",
                                      assignment_.file.string(), terms.student, fault.what()));
      }
    }
    if (terms.due && terms.handedIn && terms.due->hasOffset != terms.handedIn->hasOffset &&
        assignment_.clock.zone().empty()) {
      faults_.push_back(fmt::format("{}: needs a 'time_zone' to compare the deadline with the time of {}",
                                    assignment_.file.string(), terms.student));
    }
  }

  const Assignment& assignment_;
  const ClassOutline& outline_;
  const people::Directory directory_;
  Scope scope_;
  std::vector<StudentOverrides> terms_;
  std::vector<std::string> faults_;
  std::map<const StudentOverrides*, std::string> excepted_;
  std::map<const StudentOverrides::Entry*, std::string> decided_;
};

MarkItem itemOf(const Assignment::Item& item, const StudentOverrides::Entry& entry, const Shares& shares) {
  MarkItem line{.item = item.name,
                .points = entry.points,
                .maxPoints = item.points.value_or(0),
                .by = MarkItem::By::Manual,
                .comment = entry.comment};
  if (item.isManual) return line;
  const auto found = shares.find(item.name);
  if (const std::optional<double> share = found == shares.end() ? 0.0 : found->second)
    line.earned = tidy(*share * line.maxPoints);
  line.by = entry.points ? MarkItem::By::Override : MarkItem::By::Judge;
  if (!entry.points) line.points = line.earned;
  return line;
}

/// A day is 24 hours that have passed, whatever the clocks did meanwhile.
void addLateness(Mark& mark, const Assignment& assignment, const StudentOverrides& terms) {
  mark.timeZone = assignment.clock.zone();
  if (terms.due) mark.due = assignment.clock.text(*terms.due);
  if (terms.handedIn) mark.handedIn = assignment.clock.text(*terms.handedIn);
  if (terms.isExcused) return;
  mark.isLateUntimed = terms.isCalledLate && !terms.handedIn;
  if (!terms.due || !terms.handedIn) return;
  const Assignment::Late rule = assignment.late.value_or(Assignment::Late());
  const auto secondsLate = static_cast<double>(terms.handedIn->seconds - terms.due->seconds);
  if (secondsLate <= rule.graceMinutes * 60) return;
  mark.lateDays = static_cast<int>(std::ceil(secondsLate / kSecondsInDay));
  mark.isPastLastDay = rule.maxDays && mark.lateDays > *rule.maxDays;
  mark.latePercent = mark.isPastLastDay ? 100 : std::min(100.0, tidy(mark.lateDays * rule.percentPerDay));
  mark.latePenalty = tidy(mark.subtotal * mark.latePercent / 100);
}

}  // namespace

std::vector<StudentOverrides> termsOf(const Assignment& assignment, const ClassOutline& outline,
                                      const std::vector<Decision>& decisions, Scope scope) {
  return TermsReader(assignment, outline, scope).run(decisions);
}

Mark markOf(const Assignment& assignment, const StudentOverrides& terms, const Shares& shares) {
  Mark mark{.student = terms.student, .isExcused = terms.isExcused};
  bool isComplete = true;
  for (std::size_t i = 0; i < assignment.items.size(); ++i) {
    const MarkItem& item = mark.items.emplace_back(itemOf(assignment.items[i], terms.entries.at(i), shares));
    mark.subtotal = tidy(mark.subtotal + item.points.value_or(0));
    mark.maxTotal = tidy(mark.maxTotal + item.maxPoints);
    isComplete = isComplete && item.points.has_value();
  }
  addLateness(mark, assignment, terms);
  if (isComplete && !mark.isExcused) mark.total = tidy(mark.subtotal - mark.latePenalty);
  return mark;
}

Mark markOfProblem(Assignment assignment, const ClassOutline& outline, std::optional<double> score,
                   const std::string& encoding) {
  const ClassOutline::ProblemEntry& problem = outline.problems.at(0);
  const bool takesAll = assignment.problems().empty();
  std::erase_if(assignment.items,
                [&](const Assignment::Item& item) { return item.isManual || item.name != problem.name; });
  if (assignment.items.empty() && !takesAll)
    throw OperatorError("{}: '{}' is not one of its problems", assignment.file.string(), problem.name);
  assignment.fitTo(outline.problems);
  const std::vector<StudentOverrides> terms =
      termsOf(assignment, outline, readMarksFile(assignment, encoding, Scope::Part), Scope::Part);
  return markOf(assignment, terms.at(0), {{problem.name, shareOf(score, problem)}});
}

std::optional<double> shareOf(std::optional<double> score, const ClassOutline::ProblemEntry& problem) {
  return score && problem.maxScore && *problem.maxScore > 0 ? std::optional(*score / *problem.maxScore)
                                                            : std::nullopt;
}

std::optional<double> pointsAfterPenalty(const Mark& mark, const MarkItem& item) {
  if (!item.points || mark.isExcused) return std::nullopt;
  return tidy(*item.points * (100 - mark.latePercent) / 100);
}

}  // namespace judge::course
