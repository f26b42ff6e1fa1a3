#include "session/served_course.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "course/mark_sheet.hpp"
#include "package/load.hpp"
#include "people/download.hpp"

namespace judge::session {
namespace {

void addRename(store::Renames& renames, const std::string& name, const std::string& was,
               const fs::path& file) {
  renames[name] = "";
  if (was.empty() || was == "new" || was == name) return;
  for (const auto& [other, othersWas] : renames) {
    if (othersWas == was)
      throw OperatorError("{}: '{}' also says that it was '{}'; keep one", file.string(), other, was);
  }
  renames[name] = was;
}

bool problemExists(const std::string& name, const Session& session) try {
  return !package::findProblem(name, session.options.problems).empty();
} catch (const OperatorError&) {
  return false;
}

/// By assignment, the problems that have work; none if it has only decisions.
using WorkedOn = std::map<std::string, std::set<std::string>>;

/// A rename shows as work under a name that is gone, beside a name that has none.
void refuseRenamedProblem(const std::set<std::string>& worked, const course::Assignment& assignment,
                          const Session& session) {
  const bool keepsSome = assignment.file.empty() || std::ranges::any_of(worked, [&](const std::string& name) {
                           return assignment.has(name);
                         });
  for (const package::Problem& problem : session.problems) {
    if (!assignment.has(problem.name) || worked.contains(problem.name) || problem.rules.was == "new")
      continue;
    for (const std::string& old : worked) {
      if (assignment.has(old) || (keepsSome && problemExists(old, session))) continue;
      throw OperatorError(
          "{0}: there is work on the problem '{1}', which the assignment no longer has. If this is the same "
          "problem, write 'was: {1}' in its grading.yaml, and otherwise 'was: new'",
          problem.origin.string(), old);
    }
  }
}

void refuseRenamedAssignment(const WorkedOn& worked, const course::Assignment& assignment,
                             const std::vector<course::Assignment>& all, const Session& session) {
  const auto fits = [](const course::Assignment& each, const std::set<std::string>& problems) {
    return problems.empty() ||
           std::ranges::any_of(problems, [&](const std::string& name) { return each.has(name); });
  };
  if (assignment.was == "new" ||
      (worked.contains(assignment.name()) && fits(assignment, worked.at(assignment.name()))))
    return;
  for (const auto& [old, problems] : worked) {
    const auto served = std::ranges::find(all, old, &course::Assignment::name);
    const bool isStillThere = served != all.end() ? fits(*served, problems) : hasFileBeside(old, assignment);
    const auto exists = [&](const std::string& name) { return problemExists(name, session); };
    if (old == assignment.name() || isStillThere ||
        (!fits(assignment, problems) && std::ranges::all_of(problems, exists)))
      continue;
    throw OperatorError(
        "{0}: there is work or a decision for the assignment '{1}', which is gone or changed. If this is the "
        "same assignment, write 'was: {1}' in it, and otherwise 'was: new'",
        assignment.file.string(), old);
  }
}

/// A server's clock is exact, so a wall clock's time says nothing without its zone. That does not matter
/// where the server `onlyMarks` a download.
void settleZone(course::Assignment& assignment, bool onlyMarks) {
  if (!assignment.clock.zone().empty()) return;
  if (!onlyMarks && assignment.hasLocalTimes()) {
    throw OperatorError(
        "{}: a server needs the zone of its times; add a line such as 'time_zone: Europe/Lisbon'",
        assignment.file.string());
  }
  assignment.clock = course::Clock("UTC");
  assignment.isZoneAssumed = true;
}

/// A line that names an id may have been written for whoever had it before.
void refuseReusedIds(const course::Assignment& assignment, const std::vector<Person>& people,
                     const std::vector<Attempt>& attempts, const std::string& encoding) {
  std::set<std::string> current;
  for (const Person& person : people) current.insert(person.isEnrolled ? person.student.id : "");
  for (const Person& person : people) {
    const auto isOwn = [&](const Attempt& attempt) {
      return std::ranges::count(attempt.owners, person.id) > 0;
    };
    const std::string& id = person.student.id;
    if (person.isEnrolled || id.empty() || !current.contains(id) || std::ranges::none_of(attempts, isOwn))
      continue;
    const auto check = [&](const auto& line) {
      if (line.who == id)
        throw OperatorError("{}: '{}' was also the id of {}, who has work here; write a name", line.where, id,
                            person.student.name);
    };
    std::ranges::for_each(assignment.students, check);
    std::ranges::for_each(course::readMarksFile(assignment, encoding), check);
  }
}

/// A team is who handed in under its name, or until then who the roster says.
course::Teams teamsOf(const std::vector<Person>& people, const std::vector<Attempt>& attempts) {
  std::map<std::int64_t, std::string> teamByPerson;
  std::set<std::string> haveWork;
  for (const Attempt& attempt : attempts) {
    haveWork.insert(attempt.team);
    for (const std::int64_t owner : attempt.owners) teamByPerson[owner] = attempt.team;
  }
  course::Teams teams;
  for (const Person& person : people) {
    if (person.isEnrolled && !haveWork.contains(person.team))
      teamByPerson.try_emplace(person.id, person.team);
    teams[teamByPerson[person.id]].push_back(person.student.key);
  }
  teams.erase("");
  return teams;
}

/// The teams of a download, under their keys and their ids.
void addPulledTeams(course::Teams& teams, const std::vector<Person>& people,
                    const std::vector<store::Participant>& participants) {
  std::map<std::int64_t, std::string> keys;
  for (const Person& person : people) keys[person.id] = person.student.key;
  course::Teams pulled;
  for (const store::Participant& each : participants) {
    for (const std::string& name : std::set{each.team, each.teamId})
      pulled[name].push_back(keys.at(each.person));
  }
  pulled.erase("");
  teams.merge(pulled);
}

std::map<std::string, SiteTerms> siteTermsOf(const std::vector<Person>& people,
                                             const std::vector<store::Participant>& participants) {
  std::map<std::int64_t, SiteTerms> byPerson;
  for (const store::Participant& each : participants) byPerson[each.person] = each.terms;
  std::map<std::string, SiteTerms> terms;
  for (const Person& person : people) {
    if (byPerson.contains(person.id)) terms[person.student.key] = byPerson.at(person.id);
  }
  return terms;
}

/// Everybody, with the ids that the assignment's download has for them. Whoever is known only from other
/// downloads is not enrolled in this one.
std::vector<Person> peopleAt(const store::Store& store, const std::vector<store::Participant>& participants) {
  std::vector<Person> people = store.people();
  if (participants.empty()) return people;
  std::map<std::int64_t, Student> named;
  for (const store::Participant& each : participants) named[each.person] = each.student;
  // The real people may be on the roster, and have not failed to hand in.
  const bool isBlind = std::ranges::any_of(participants, &store::Participant::isAnonymous);
  for (Person& person : people) {
    const auto found = named.find(person.id);
    if (found == named.end()) {
      person.isEnrolled = person.isEnrolled && person.was != people::kOnlyPulled && !isBlind;
      continue;
    }
    const Student own = person.student;
    if (!found->second.id.empty() || own.id.empty()) {
      person.student.id = found->second.id;
      person.student.idKind = found->second.idKind;
    }
    for (const Student& other : {found->second, own}) people::addIdsOf(other, person.student);
    if (found->second.key != own.key && found->second.key != own.name)
      people::addIdsOf({.id = found->second.key}, person.student);
  }
  return people;
}

}  // namespace

bool hasFileBeside(const std::string& name, const course::Assignment& assignment) {
  return fs::exists(assignment.file.parent_path() / (name + assignment.file.extension().string()));
}

void followRenames(store::Store& store, const Session& session,
                   const std::vector<course::Assignment>& assignments) {
  store::Renames problems;
  store::Renames files;
  for (const package::Problem& problem : session.problems)
    addRename(problems, problem.name, problem.rules.was, problem.rules.file);
  for (const course::Assignment& assignment : assignments)
    addRename(files, assignment.name(), assignment.was, assignment.file);
  store.rename(store::Store::Named::Problem, problems,
               [&](const std::string& name) { return !problemExists(name, session); });
  store.rename(store::Store::Named::Assignment, files,
               [&](const std::string& name) { return !hasFileBeside(name, assignments.at(0)); });

  WorkedOn worked;
  std::set<std::string> anywhere;
  for (const Decision& decision : course::decisionsInForce(store.decisions())) worked[decision.assignment];
  for (const auto& [assignment, item] : store.marking().markedItems()) worked[assignment];
  worked.erase("");
  for (const Attempt& attempt : store.attempts()) {
    worked[attempt.assignment].insert(attempt.problem);
    anywhere.insert(attempt.problem);
  }
  const auto warnIfSpent = [&](const std::string& was, bool hasWork, const fs::path& file) {
    if (was == "new" && hasWork)
      session.status.warn(file.string() + ": remove 'was: new', which would hide a later rename");
  };
  for (const package::Problem& problem : session.problems)
    warnIfSpent(problem.rules.was, anywhere.contains(problem.name), problem.rules.file);
  for (const course::Assignment& assignment : assignments) {
    warnIfSpent(assignment.was, worked.contains(assignment.name()), assignment.file);
    if (!assignment.file.empty()) refuseRenamedAssignment(worked, assignment, assignments, session);
    const auto own =
        worked.contains(assignment.name()) ? worked.at(assignment.name()) : std::set<std::string>();
    refuseRenamedProblem(assignment.file.empty() ? anywhere : own, assignment, session);
  }
}

void followMarking(course::AttemptPolicy& policy, const store::Store& store,
                   const std::vector<Person>& people) {
  const std::string assignment = policy.assignment().name();
  // An entry may go in the same change as its last use, or come with its first.
  for (const Person& person : people) policy.setRecord(person.student.key, {});
  policy.setRubricEdits(store.marking().rubricEditsAt(assignment));
  policy.setRelease(store.marking().releaseOf(assignment));
  for (const Person& person : people)
    policy.setRecord(person.student.key,
                     {store.decisionsOf(person.id), store.marking().remarksOf(person.id)});
}

course::AttemptPolicy servedPolicyOf(const store::Store& store, const Session& session,
                                     course::Assignment assignment) {
  const std::vector<store::Participant> participants = store.downloads().participantsAt(assignment.name());
  const std::vector<Person> people = peopleAt(store, participants);
  const std::vector<Attempt> attempts = store.attemptsAt(assignment.name());
  const auto isPulled = [](const Attempt& attempt) { return attempt.time.received == 0; };
  const auto hasNoRoster = [](const Person& person) { return person.was == people::kOnlyPulled; };
  settleZone(assignment, !participants.empty() && std::ranges::all_of(attempts, isPulled) &&
                             std::ranges::all_of(people, hasNoRoster));
  // As in the download itself.
  if (!participants.empty()) assignment.bestCounts = false;
  refuseReusedIds(assignment, people, attempts, session.settings.encoding);
  if (assignment.hasTeams && std::ranges::all_of(people, &std::string::empty, &Person::team))
    session.status.warn(assignment.file.string() + ": has teams, but the roster gives nobody a 'group'");
  ClassOutline outline = session.outline();
  for (const Person& person : people) outline.students.push_back(person.student);
  outline.siteTerms = siteTermsOf(people, participants);
  course::Teams teams = assignment.hasTeams ? teamsOf(people, attempts) : course::Teams();
  addPulledTeams(teams, people, participants);
  course::AttemptPolicy policy =
      course::readPolicy(assignment, outline, session.settings.encoding, course::Scope::Whole, teams);
  followMarking(policy, store, {});
  std::map<std::int64_t, course::StudentRecord> records;
  for (Decision& decision : store.decisionsAt(assignment.name()))
    records[decision.person].decisions.push_back(std::move(decision));
  for (const Remark& remark : store.marking().remarksAt(assignment.name())) {
    for (const std::int64_t owner : remark.owners) records[owner].remarks.push_back(remark);
  }
  std::vector<std::string> faults;
  for (const Person& person : people) {
    try {
      if (records.contains(person.id)) policy.setRecord(person.student.key, records.at(person.id));
    } catch (const OperatorError& fault) {
      faults.push_back(fmt::format("{}: what you decided for {} would no longer count: {}",
                                   assignment.file.string(), person.student.key, fault.what()));
    }
  }
  if (!faults.empty())
    faults.insert(faults.begin(),
                  "Undo the edit, change these decisions on the server, and then edit again.");
  course::refuseFaults(faults);
  return policy;
}

std::vector<std::pair<Person, std::vector<Attempt>>> classOf(const store::Store& store,
                                                             const course::AttemptPolicy& policy) {
  const course::Assignment& assignment = policy.assignment();
  std::map<std::int64_t, std::vector<Attempt>> owned;
  for (const Attempt& attempt :
       assignment.file.empty() ? store.attempts() : store.attemptsAt(assignment.name())) {
    if (!policy.covers(attempt)) continue;
    for (const std::int64_t owner : attempt.owners) owned[owner].push_back(attempt);
  }
  std::vector<std::pair<Person, std::vector<Attempt>>> all;
  for (Person& person : peopleAt(store, store.downloads().participantsAt(assignment.name()))) {
    std::vector<Attempt>& own = owned[person.id];
    if (person.isEnrolled || !own.empty()) all.emplace_back(std::move(person), std::move(own));
  }
  return all;
}

}  // namespace judge::session
