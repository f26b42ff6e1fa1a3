// The part of a ClassRecord that knows Moodle's worksheet and its numbers.

#include <algorithm>

#include "base/text.hpp"
#include "course/worksheet.hpp"
#include "session/class_record.hpp"
#include "session/served_course.hpp"

namespace judge::session {
namespace {

bool isInMoodlesFolder(const std::string& path, const std::string& number) {
  return contains(path, fmt::format("_{}_assignsubmission_", number));
}

/// By person, the paths of their work.
std::map<std::int64_t, std::string> pathsOfWork(const store::Store& store, const std::string& assignment) {
  std::map<std::int64_t, std::string> paths;
  for (const Attempt& attempt : store.attemptsAt(assignment)) {
    for (const std::int64_t owner : attempt.owners) paths[owner] += attempt.shownPath + "\n";
  }
  return paths;
}

std::map<std::string, std::int64_t> peopleByKey(const store::Store& store) {
  std::map<std::string, std::int64_t> ids;
  for (const Person& person : store.people()) ids[person.student.key] = person.id;
  return ids;
}

}  // namespace

void ClassRecord::addPulledTeams() {
  const std::string assignment = session_.assignment.name();
  std::map<std::int64_t, std::string> paths = pathsOfWork(store_, assignment);
  std::map<std::int64_t, std::string> keys;
  for (const auto& [key, id] : peopleByKey(store_)) keys[id] = key;
  const bool hasTeams = !store_.marking().setting(assignment, kTeamsOnSite).empty();
  for (const store::Participant& each : store_.downloads().participantsAt(assignment)) {
    if (hasTeams) outline_.teams.try_emplace(keys.at(each.person));
    if (each.team.empty()) continue;
    // A site gives its default group the number 0, which no folder can have.
    const bool isFromMoodle = !each.account.empty() && each.student.idKind == Student::IdKind::Moodle;
    const bool isNumbered =
        isFromMoodle ? each.teamId != "0" : isInMoodlesFolder(paths[each.person], each.teamId);
    outline_.teams[keys.at(each.person)] = {
        .key = each.team,
        .name = each.team,
        .id = isNumbered ? each.teamId : "",
        .idKind = isNumbered ? Student::IdKind::Moodle : each.student.idKind};
  }
}

void ClassRecord::followWorksheet(const fs::path& file) {
  const std::string assignment = session_.assignment.name();
  std::vector<store::Participant> pulled = store_.downloads().participantsAt(assignment);
  if (file.empty() || (served_ && pulled.empty())) return;
  const std::optional<people::Worksheet> sheet = people::readWorksheet(file, session_.settings.encoding);
  if (!sheet) return;
  const people::Matches matches = people::match(outline_.students, sheet->list);
  course::followWorksheet(outline_, *sheet, matches, session_.assignment);

  const std::map<std::string, std::int64_t> ids = peopleByKey(store_);
  std::map<std::int64_t, std::string> paths = pathsOfWork(store_, assignment);
  for (const UnmatchedFile& left : outline_.unmatched) {
    if (ids.contains(left.student)) paths[ids.at(left.student)] += left.path + "\n";
  }
  std::map<std::int64_t, std::string> deadlines;
  for (std::size_t i = 0; i < outline_.students.size(); ++i) {
    const Student& student = outline_.students[i];
    const people::Match& found = matches.students[i];
    if (found.places.empty()) continue;
    deadlines[ids.at(student.key)] = outline_.siteTerms[student.key].due;
    if (!found.isTeam && !isInMoodlesFolder(paths[ids.at(student.key)], student.id))
      course::noteTeamOf(outline_, student, sheet->list.people[*found.places.begin()]);
  }
  if (!served_) return;
  for (store::Participant& each : pulled) {
    if (deadlines[each.person].empty()) continue;
    each.terms.due = deadlines[each.person];
    store_.downloads().save(assignment, each);
  }
  served_ =
      withFreeDays(servedPolicyOf(store_, session_, session_.assignment.fittedTo(outline_.problems)), term_);
}

void ClassRecord::dropTimesOfLaterUploads() {
  const course::AttemptPolicy policy =
      course::readPolicy(session_.assignment, outline_, session_.settings.encoding);
  const auto isInDoubt = [&](const std::string& student, const Attempt& attempt) {
    return outline_.sheetTimes.contains(student) &&
           outline_.sheetTimes.at(student).time == attempt.time.time && policy.isLate(student, attempt);
  };
  std::vector<Work> works;
  for (const auto& [person, attempts] : classOf(store_, policy)) {
    for (const Attempt& attempt : attempts) {
      if (isInDoubt(person.student.key, attempt)) works.push_back({person.student.key, attempt});
    }
  }
  if (works.empty()) return;
  Pipeline pipeline(session_);
  pipeline.grade(store_, works, pipeline.savingIn(store_));
  for (const auto& [person, attempts] : classOf(store_, policy)) {
    const std::string& student = person.student.key;
    if (attempts.empty() || !isInDoubt(student, attempts.front()) ||
        !course::mayBeOfLaterUpload(outline_.sheetTimes.at(student),
                                    policy.standingOf(student, attempts).mark))
      continue;
    for (const Attempt& attempt : attempts) store_.downloads().setTime(attempt.id, {.isLate = true});
  }
}

}  // namespace judge::session
