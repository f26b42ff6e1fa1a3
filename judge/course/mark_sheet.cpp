#include "course/mark_sheet.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "course/student_terms.hpp"
#include "course/worksheet.hpp"

namespace judge::course {

MarkSheet::MarkSheet(AttemptPolicy policy, const ClassOutline& outline,
                     std::map<std::string, std::vector<Attempt>> choices)
    : policy_(std::move(policy)), sheetTimes_(outline.sheetTimes) {
  for (const auto& [student, time] : outline.times) work_[student].times.push_back(time);
  choices.merge(choicesIn(outline, policy_.assignment().name()));
  std::vector<std::string> faults;
  for (const Student& student : outline.students) {
    CountedWork& work = work_[student.key];
    work.choice = std::move(choices[student.key]);
    for (const auto& problem : outline.problems)
      work.results[problem.name] = AttemptResult{.maxScore = problem.maxScore};
    try {
      if (!work.times.empty() || policy_.overridesOf(student.key).handedIn) policy_.markOf(student.key, work);
    } catch (const OperatorError& fault) {
      faults.emplace_back(fault.what());
    }
  }
  refuseFaults(faults);
}

void MarkSheet::add(const Verdict& verdict, std::int64_t attempt) {
  const std::lock_guard lock(mutex_);
  work_.at(verdict.student).attempts[verdict.problem] = attempt;
  work_.at(verdict.student).results[verdict.problem] =
      AttemptResult{verdict.verdict, verdict.score, verdict.maxScore};
}

CountedWork MarkSheet::timedWork(const std::string& student) const {
  CountedWork work = work_.at(student);
  const auto sheet = sheetTimes_.find(student);
  if (sheet == sheetTimes_.end() ||
      std::ranges::count(work.times, sheet->second.time, &SubmissionTime::time) == 0)
    return work;
  const Mark plain = markOf(policy_.assignment(), student, policy_.overridesOf(student), work);
  // The mark on the site may be higher because free late days paid.
  const bool isInDoubt =
      mayBeOfLaterUpload(sheet->second, plain) &&
      (sheet->second.isAfterDownload || mayBeOfLaterUpload(sheet->second, policy_.markOf(student, work)));
  return isInDoubt ? CountedWork{work.results, {{.isLate = true}}, work.attempts} : work;
}

std::vector<Mark> MarkSheet::marks() const {
  std::vector<Mark> marks;
  marks.reserve(work_.size());
  for (const auto& entry : work_) {
    const std::string& student = entry.first;
    const CountedWork work = timedWork(student);
    marks.push_back(policy_.markOf(student, work));
    marks.back().claim = policy_.claimOf(student, policy_.attemptsAmong(student, work), {0, kMostFreeDays});
  }
  return marks;
}

std::vector<Mark> MarkSheet::shownMarks(Moment moment) const {
  std::vector<Mark> marks;
  marks.reserve(work_.size());
  for (const auto& [student, work] : work_)
    marks.push_back(StudentTerms(policy_, student, moment).markOf(timedWork(student)));
  return marks;
}

std::map<std::string, std::vector<Attempt>> choicesIn(const ClassOutline& outline,
                                                      const std::string& assignment) {
  std::map<std::string, std::vector<Attempt>> attempts;
  for (const ClassOutline::Choice& choice : outline.choices) {
    const auto most = std::ranges::find(outline.problems, choice.problem, &ClassOutline::ProblemEntry::name);
    if (most == outline.problems.end())
      throw OperatorError("the shards name an unknown problem; grade them again");
    attempts[choice.student].push_back(
        {.id = &choice - outline.choices.data(),
         .assignment = assignment,
         .problem = choice.problem,
         .time = choice.time,
         .result = AttemptResult{Result::WA, choice.score, most->maxScore, choice.isProgram}});
    if (!choice.isGraded) attempts[choice.student].back().result.reset();
  }
  return attempts;
}

AttemptPolicy readPolicy(const Assignment& assignment, const ClassOutline& outline,
                         const std::string& encoding, Scope scope, const Teams& teams) {
  const Assignment fitted = assignment.fittedTo(outline.problems);
  auto overrides =
      overridesOf(fitted, readMarksFile(fitted, encoding, scope), outline.students, teams, scope);
  for (const auto& [student, terms] : outline.siteTerms) {
    StudentOverrides& own = overrides.at(student);
    own.isExcused = own.isExcused || terms.isExcused;
    if (!terms.due.empty()) own.siteDue = fitted.clock.read(terms.due, Clock::Twice::Second);
  }
  AttemptPolicy policy(fitted, std::move(overrides));
  // With no server, it is the teacher who hands out the marks file's marks.
  policy.setRelease({Release::State::Carried});
  return policy;
}

}  // namespace judge::course
