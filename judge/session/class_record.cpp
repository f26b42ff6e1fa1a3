#include "session/class_record.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "course/student_terms.hpp"
#include "course/worksheet.hpp"
#include "intake/submission.hpp"
#include "session/git_deadlines.hpp"
#include "session/served_course.hpp"
#include "store/data_folder.hpp"

namespace judge::session {
namespace {

/// Whether there is anything to choose among a student's attempts in a download.
bool offersChoice(const std::vector<Attempt>& attempts) {
  std::set<std::string> problems;
  return std::ranges::any_of(attempts, [&](const Attempt& each) {
    return !problems.insert(each.problem).second || each.time.time != attempts[0].time.time;
  });
}

/// `counts` is for a server. A shard has no gradebook to find a marks file's students by, so rows that fit
/// nobody wait for the marks.
course::AttemptPolicy policyForDownload(course::Assignment assignment, const ClassOutline& outline,
                                        const std::string& encoding,
                                        course::Scope scope = course::Scope::Part) {
  assignment.bestCounts = false;
  return course::readPolicy(assignment, outline, encoding, scope);
}

}  // namespace

course::AttemptPolicy policyForMarks(const Session& session, const ClassOutline& informed,
                                     const TermRecord::Shared& term) {
  return withFreeDays(
      policyForDownload(session.assignment, informed, session.settings.encoding, course::Scope::Whole), term);
}

void requireSameChoices(const Session& session, const ClassOutline& outline, const TermRecord::Shared& term) {
  const course::AttemptPolicy policy =
      withFreeDays(policyForDownload(session.assignment, outline, session.settings.encoding), term);
  for (const auto& [student, own] : course::choicesIn(outline, session.assignment.name())) {
    const std::map<std::string, Attempt> counted = policy.standingOf(student, own).counted;
    for (const Attempt& attempt : own) {
      const bool counts = counted.contains(attempt.problem) && counted.at(attempt.problem).id == attempt.id;
      const bool needsScore = !attempt.result && policy.isLate(student, attempt);
      if (policy.covers(attempt) && (needsScore || counts != outline.choices[attempt.id].counts))
        throw OperatorError("{}: another attempt of {} may count now; grade the shards again",
                            session.assignment.file.string(), student);
    }
  }
}

ClassRecord::ClassRecord(Session& session, const fs::path& path, const fs::path& roster)
    : session_(session), outline_(session.outline()) {
  if (!store::isDataFolder(path)) {
    add(session.readClass(path, roster));
    outline_.downloaded = course::dateOfFile(path);
    followWorksheet(roster);
    return;
  }
  if (!roster.empty()) throw OperatorError("{}: a server's folder has its own roster", path.string());
  session.hide(path);
  store_ = store::copyOfDataFolder(path);
  course::Assignment assignment = session.assignment.fittedTo(outline_.problems);
  // With no assignment file, the work of all counts, and nothing says when a hold ends.
  const auto mayBeHeld = [&](const Attempt& attempt) {
    return attempt.sampleResult && assignment.has(attempt.problem) &&
           store_.marking().releaseOf(attempt.assignment).state != Release::State::Released;
  };
  if (assignment.file.empty() && std::ranges::any_of(store_.attempts(), mayBeHeld))
    assignment.secretResults = course::Assignment::SecretResults::OnRelease;
  followRenames(store_, session, {assignment});
  served_ = servedPolicyOf(store_, session, assignment);
  term_ = TermRecord::ofDataFolder(session, store_, {*served_});
  served_ = withFreeDays(*served_, term_);
  std::set<std::string> names;
  bool hasWork = false;
  for (const Attempt& attempt : store_.attempts()) {
    names.insert(attempt.assignment);
    hasWork = hasWork || served_->covers(attempt);
  }
  if (!hasWork && !names.empty()) {
    throw OperatorError("{}: has no work for {}; its assignment files were called {}", path.string(),
                        assignment.file.empty() ? "these problems" : assignment.name(),
                        joined({names.begin(), names.end()}, ", "));
  }
  std::map<std::int64_t, std::string> keys;
  for (const auto& [person, attempts] : classOf(store_, *served_))
    keys[person.id] = outline_.students.emplace_back(person.student).key;
  for (const store::LeftFile& file : store_.downloads().leftFilesAt(assignment.name()))
    outline_.unmatched.push_back({file.path, keys[file.person], file.reason});
  addPulledTeams();
}

ClassRecord::ClassRecord(Session& session, const Submission& source)
    : session_(session), outline_(session.outline()) {
  add({.students = {{source.student}}, .submissions = {source}});
}

void ClassRecord::add(const Class& found) {
  outline_.students = found.students;
  outline_.unmatched = found.unmatched;
  std::map<std::string, std::int64_t> ids;
  store_.transaction([&] {
    for (const Student& student : found.students) {
      Person person{.student = student};
      store_.save(person);
      ids[student.key] = person.id;
    }
    for (const Submission& work : found.submissions) {
      Attempt attempt{.person = ids.at(work.student),
                      .owners = {ids.at(work.student)},
                      .assignment = session_.assignment.name(),
                      .problem = work.problem,
                      .time = work.time,
                      .shownPath = work.shownPath,
                      .path = work.path,
                      .origin = work.origin};
      store_.add(attempt, intake::bytesOf(work, session_.specOf(work.problem)));
    }
  });
}

void ClassRecord::gradeWhatDecides(const course::AttemptPolicy& policy) {
  std::map<std::int64_t, Work> deciding;
  for (const auto& [person, attempts] : classOf(store_, policy)) {
    // In a download the last attempts count, whatever they earn, if all came in time and are programs.
    const auto needsScore = [&, &student = person.student.key](const Attempt& each) {
      return policy.isLate(student, each) || grading::mayBeNoProgram(store_.filesOf(each.id).program);
    };
    if (!served_ && !(offersChoice(attempts) && std::ranges::any_of(attempts, needsScore))) continue;
    for (const Attempt& attempt : attempts) deciding[attempt.id] = {person.student.key, attempt};
  }
  gradeUnlessCurrent(session_, store_, deciding);
  if (term_) term_->gradeWhatDecides(store_, policy);
}

std::vector<Work> ClassRecord::chooseWork(bool mayRun) {
  if (!served_ && mayRun) term_ = TermRecord::ofDownload(session_, outline_);
  const course::AttemptPolicy policy =
      served_ ? *served_
              : withFreeDays(policyForDownload(mayRun ? session_.assignment : course::Assignment(), outline_,
                                               session_.settings.encoding),
                             term_);
  if (mayRun) gradeWhatDecides(policy);
  std::vector<Work> works;
  for (const auto& [person, attempts] : classOf(store_, policy)) {
    const std::string& student = person.student.key;
    const std::map<std::string, Attempt> counted = policy.standingOf(student, attempts).counted;
    for (const auto& [problem, attempt] : counted) {
      Work& work = works.emplace_back(Work{student, attempt});
      if (served_) work.attempt.shownPath = fmt::format("attempt {}: {}", attempt.id, attempt.shownPath);
      if (attempt.time != SubmissionTime()) outline_.times.emplace(student, attempt.time);
    }
    if (served_) continue;
    const bool hadChoice = offersChoice(attempts);
    for (const Attempt& attempt : attempts) {
      const auto other = counted.find(attempt.problem);
      const bool counts = other != counted.end() && other->second.id == attempt.id;
      const AttemptResult result = attempt.result.value_or(AttemptResult());
      if (hadChoice)
        outline_.choices.push_back({student, attempt.problem, attempt.time, attempt.result.has_value(),
                                    result.score, result.isProgram, counts});
      if (counts) continue;
      // Only a late commit follows another, and only grading shows whether it is worth its penalty.
      if (!mayRun && other != counted.end() && !attempt.time.commit.empty() &&
          attempt.time.commit != other->second.time.commit) {
        outline_.unmatched.push_back(
            {attempt.shownPath, student,
             fmt::format("may count in the place of {}, which is late", other->second.shownPath)});
        continue;
      }
      outline_.unmatched.push_back(
          {attempt.shownPath, student,
           other == counted.end() || (other->second.id < attempt.id && policy.isLate(student, attempt))
               ? "is late, and would not raise the total"
               : fmt::format("{} counts for {} instead", other->second.shownPath, attempt.problem)});
    }
  }
  std::ranges::stable_sort(outline_.unmatched, {}, &UnmatchedFile::path);
  return works;
}

course::MarkSheet ClassRecord::markSheet(const ClassOutline& informed) const {
  // A gradebook may have the times that a pull lacked.
  const bool isPulled = !store_.downloads().participantsAt(session_.assignment.name()).empty();
  if (!served_) return {policyForMarks(session_, informed, term_), informed};
  std::map<std::string, std::vector<Attempt>> choices;
  for (auto& [person, attempts] : classOf(store_, *served_))
    choices[person.student.key] = std::move(attempts);
  return {*served_, isPulled ? informed : outline_, std::move(choices)};
}

void ClassRecord::requireSameDeadlines() const {
  if (!served_) return;
  session::requireSameDeadlines(*served_, store_);
  if (served_->hasFreeDays()) term_->requireSameDeadlines();
}

void ClassRecord::requirePublishable() const {
  course::refusePublicResults(
      served_ ? *served_ : policyForDownload(session_.assignment, outline_, session_.settings.encoding),
      outline_.students);
}

SubmittedFiles ClassRecord::read(const Attempt& attempt) const {
  return intake::readAttempt(store_.filesOf(attempt.id), attempt.problem, session_.specOf(attempt.problem));
}

}  // namespace judge::session
