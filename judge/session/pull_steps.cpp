#include "session/pull_steps.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "people/download.hpp"
#include "people/term.hpp"
#include "session/served_course.hpp"
#include "session/site_place.hpp"

namespace judge::session {
namespace {

/// Marks that were given to a team as one person cannot be dealt out afterwards, nor the other way round.
void refuseOtherTeams(const std::map<std::int64_t, store::Participant>& earlier,
                      const std::vector<store::Participant>& now) {
  std::set<std::string> alone;
  std::set<std::string> teams;
  for (const auto& [person, each] : earlier) {
    if (each.team.empty()) alone.insert(each.student.key);
    teams.insert(each.team);
  }
  for (const store::Participant& each : now) {
    if (alone.contains(each.team))
      throw OperatorError(
          "'{}' was pulled as one student, and is now a team; pull without --roster, or into "
          "a new folder",
          each.team);
    if (each.team.empty() && teams.contains(each.student.key))
      throw OperatorError("'{}' was pulled as a team; give the --roster that names its members",
                          each.student.key);
  }
}

void learnAbout(Person& person, const store::Participant& participant) {
  if (person.was != people::kOnlyPulled) return;
  const Student lasting = people::lastingPart(participant.student);
  Student& known = person.student;
  if (known.key.empty()) known = lasting;
  if (known.id.empty()) known.id = lasting.id;
  if (!lasting.otherIds.empty() && !lasting.name.empty()) known.name = lasting.name;
  people::addIdsOf(lasting, known);
  if (!participant.team.empty()) person.team = participant.team;
}

/// An account is a site's address, a space, and its id for the person.
std::string siteOfAccount(const std::string& account) {
  return account.substr(0, account.find(' '));
}

/// A download or a repository does not tell what the site has told.
void keepWhatSiteSaid(store::Participant& participant, const store::Participant& earlier) {
  if (!participant.account.empty() || earlier.account.empty()) return;
  participant.account = earlier.account;
  participant.isAnonymous = earlier.isAnonymous;
  participant.siteState = earlier.siteState;
  if (participant.terms == SiteTerms()) participant.terms = earlier.terms;
}

}  // namespace

/// A blind download gave only Moodle's numbers, and the site now says whose they are.
void PullSteps::findStandIns(const std::vector<store::Participant>& now) {
  std::map<std::string, const store::Participant*> byNumber;
  for (const store::Participant& each : now) {
    if (!each.account.empty() && !each.isAnonymous && each.student.idKind == Student::IdKind::Moodle)
      byNumber[each.student.id] = &each;
  }
  for (const Person& person : store_.people()) {
    if (person.was != people::kOnlyPulled || !earlier_.contains(person.id)) continue;
    store::Participant& earlier = earlier_.at(person.id);
    const Student& label = earlier.student;
    const auto real = byNumber.find(label.id);
    if (real == byNumber.end() || !earlier.account.empty() || label.idKind != Student::IdKind::Moodle ||
        !person.student.key.ends_with(label.id) || label.name == real->second->student.name)
      continue;
    earlier.account = real->second->account;
    earlier.isAnonymous = true;
    store_.downloads().save(assignment_.name(), earlier);
  }
}

/// A site's account settles who somebody is. Whoever has none yet is followed by their name and ids.
void PullSteps::placePeople(std::vector<store::Participant>& now, const fs::path& roster) const {
  const std::string site = now.empty() ? "" : siteOfAccount(now[0].account);
  const bool isBlind = !now.empty() && now[0].isAnonymous;
  std::map<std::string, std::int64_t> byAccount;
  std::set<std::int64_t> settled;
  for (const store::Participant& each : store_.downloads().participantsWithAccounts()) {
    const bool isOfThisSite = siteOfAccount(each.account) == site;
    if (isOfThisSite && (isBlind ? earlier_.contains(each.person) : !each.isAnonymous))
      byAccount[each.account] = each.person;
    if (isOfThisSite || (each.isAnonymous && !earlier_.contains(each.person))) settled.insert(each.person);
  }
  std::vector<Person> known = store_.people();
  std::erase_if(known, [&](const Person& person) {
    return settled.contains(person.id) || (isBlind && !earlier_.contains(person.id));
  });
  std::vector<store::Participant*> open;
  std::vector<Student> students;
  for (store::Participant& each : now) {
    each.person = byAccount.contains(each.account) ? byAccount.at(each.account) : 0;
    // Canvas can hide the names again, but the record has them by now.
    if (earlier_.contains(each.person) && !earlier_.at(each.person).isAnonymous) each.isAnonymous = false;
    if (each.person == 0) students.push_back(open.emplace_back(&each)->student);
  }
  std::map<std::int64_t, Student> before;
  for (const auto& [person, each] : earlier_) before[person] = each.student;
  const std::vector<std::int64_t> ids = people::followDownload(
      known, before, students,
      roster.empty() ? std::nullopt : std::optional(people::readRoster(roster, session_.settings.encoding)));
  for (std::size_t i = 0; i < open.size(); ++i) open[i]->person = ids[i];
}

/// The work and marks of "Participant 12" become those of the real person.
void PullSteps::endAnonymity(store::Participant& participant) {
  const auto standIn = std::ranges::find_if(earlier_, [&](const auto& each) {
    return each.second.isAnonymous && each.second.account == participant.account;
  });
  if (standIn == earlier_.end()) return;
  store_.downloads().mergePerson(standIn->first, participant.person);
  // The marks file may name them as they were called.
  people::addIdsOf({.id = standIn->second.student.key}, participant.student);
  earlier_.erase(standIn);
}

void PullSteps::savePeople(std::vector<store::Participant>& now) {
  std::map<std::int64_t, Person> all;
  bool hasRoster = false;
  for (const Person& person : store_.people()) {
    all[person.id] = person;
    hasRoster = hasRoster || person.was != people::kOnlyPulled;
  }
  const std::map<std::int64_t, Person> before = all;
  for (store::Participant& each : now) {
    // Once there is a roster, only that gives out links.
    Person person =
        each.person != 0 ? all.at(each.person) : Person{.was = people::kOnlyPulled, .isEnrolled = !hasRoster};
    learnAbout(person, each);
    if (person.id == 0) store_.save(person);
    all[each.person = person.id] = person;
  }
  std::vector<Student*> students;
  students.reserve(all.size());
  for (auto& [id, person] : all) students.push_back(&person.student);
  people::makeKeysUnique(students);
  for (auto& [id, person] : all) {
    if (!before.contains(id) || person != before.at(id)) store_.save(person);
  }
}

PullSummary PullSteps::begin(std::vector<store::Participant> participants, const fs::path& roster) {
  const std::string name = assignment_.name();
  followRenames(store_, session_, {assignment_});
  const bool isFromSite = !participants.empty() && !participants[0].account.empty();
  const std::string noteOnSite = isFromSite ? tieToSite(assignment_, store_) : "";
  for (const store::Participant& each : store_.downloads().participantsAt(name)) earlier_[each.person] = each;
  // As with `judge grade` on a download, it is the teacher who hands out the marks file's marks.
  if (earlier_.empty() && store_.attemptsAt(name).empty() && store_.marking().releaseOf(name).made == 0)
    store_.marking().add(name, {Release::State::Carried, 0, kFirstTeacher, course::now().seconds});
  refuseOtherTeams(earlier_, participants);
  findStandIns(participants);
  placePeople(participants, roster);
  PullSummary summary{.people = participants.size()};
  if (!noteOnSite.empty()) summary.notes.push_back(noteOnSite);
  summary.newPeople = std::ranges::count(participants, 0, &store::Participant::person);
  savePeople(participants);
  for (store::Participant& each : participants) {
    if (!each.isAnonymous) endAnonymity(each);
    std::vector<std::int64_t>& owners = owners_[each.author()];
    summary.authors[each.person] = each.author();
    owners.insert(std::ranges::upper_bound(owners, each.person), each.person);
    if (const auto before = earlier_.find(each.person); before != earlier_.end()) {
      people::addIdsOf(before->second.student, each.student);
      keepWhatSiteSaid(each, before->second);
      if (isFromSite && assignment_.git.empty() && each.team != before->second.team &&
          each.teamId != before->second.teamId && !before->second.account.empty())
        movers_.push_back(each);
    }
    store_.downloads().save(name, each);
  }
  return summary;
}

std::vector<store::Participant> PullSteps::everybody() const {
  std::map<std::int64_t, Student> known;
  for (const Person& person : store_.people()) known[person.id] = person.student;
  std::vector<store::Participant> all = store_.downloads().participantsAt(assignment_.name());
  for (store::Participant& each : all) people::addIdsOf(known.at(each.person), each.student);
  return all;
}

course::AttemptPolicy PullSteps::finish(const std::vector<UnmatchedFile>& unmatched) {
  std::vector<store::LeftFile> left;
  left.reserve(unmatched.size());
  for (const UnmatchedFile& file : unmatched)
    left.push_back(
        {file.path, owners_.contains(file.student) ? owners_.at(file.student)[0] : 0, file.reason});
  store_.downloads().setLeftFiles(assignment_.name(), left);
  noteIntakeRules(session_, store_);
  return servedPolicyOf(store_, session_, assignment_);
}

std::string digestOfWork(const AttemptFiles& files) {
  FieldHasher hasher;
  for (const SourceFile& file : files.program) hasher.add("program " + file.name, file.text);
  for (const SourceFile& file : files.data) hasher.add("data " + file.name, file.text);
  // Their words may hold the path of a temporary folder.
  return hasher.add("refused", files.refusal.empty()).add("in doubt", files.doubt.empty()).finish();
}

}  // namespace judge::session
