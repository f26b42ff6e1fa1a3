#include "session/term_record.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "course/student_terms.hpp"
#include "report/results_folder.hpp"
#include "report/term_results.hpp"
#include "session/git_deadlines.hpp"
#include "session/pipeline.hpp"
#include "session/served_course.hpp"

namespace judge::session {
namespace {

/// With no assignment, the term file. With one, that it was served, even if nobody handed in.
const std::string kTermSetting = "term";

/// Without `--term`, lateness is charged that the free days would have paid for.
void warnOfUnusedTerm(const Session& session, const course::Assignment& assignment) {
  const fs::path file = assignment.file.parent_path() / "term.yaml";
  if (std::error_code absent; !assignment.late || !fs::exists(file, absent)) return;
  try {
    const course::Term term = course::loadTerm(file, session.settings.encoding);
    if (term.freeLateDays == 0 || !term.has(assignment.name())) return;
  } catch (const OperatorError&) {
    return;  // It may be some other file.
  }
  session.status.warn(
      fmt::format("{}: has free late days, but none are spent without --term", file.string()));
}

std::optional<course::Term> termOfFolder(const Session& session, const store::Store& store) {
  const fs::path remembered = store.marking().setting("", kTermSetting);
  if (session.term || remembered.empty()) return session.term;
  if (std::error_code absent; !fs::exists(remembered, absent)) {
    throw OperatorError(
        "the data folder's marks have the free late days of {}, which is not here; give --term",
        remembered.string());
  }
  session.status.warn(
      fmt::format("no --term was given, so {} holds, as the data folder remembers", remembered.string()));
  return course::loadTerm(remembered, session.settings.encoding);
}

/// Somebody who cannot be followed, whatever they are called.
Student namelessAs(const Student& student) {
  return {.key = student.key, .idKind = Student::IdKind::Moodle};
}

/// A team whose members no roster names would get a budget of its own.
void hideBareTeams(std::vector<Student>& students, const course::Assignment& assignment) {
  if (assignment.hasTeams && std::ranges::none_of(students, &Student::isTeam))
    std::ranges::transform(students, students.begin(), namelessAs);
}

}  // namespace

class TermRecord::Finder {
 public:
  Finder(const Session& session, course::Term term, store::Store* store) : session_(session), store_(store) {
    fixed_.term = std::move(term);
    record_.store_ = store;
  }

  void noteAtHand(const course::Assignment& assignment) {
    nearby_ = fs::absolute(assignment.file).parent_path();
    seen_.push_back(assignment.name());
    if (assignment.due) lastDue_ = std::max(lastDue_, assignment.due->seconds);
    fixed_.titles[assignment.name()] = assignment.title;
    if (term().has(assignment.name())) return;
    session_.status.warn(fmt::format("{}: '{}' is in no group, so it has no free late days{}",
                                     term().file.string(), assignment.name(),
                                     didYouMean(assignment.name(), term().names())));
  }

  void addStored(const course::AttemptPolicy& policy, std::shared_ptr<Session> session = {}) {
    const std::string name = policy.assignment().name();
    if (!term().has(name)) return;
    Stored stored{std::make_shared<course::AttemptPolicy>(policy), std::move(session), {name}, {name}};
    const std::vector<store::Participant> participants = store_->downloads().participantsAt(name);
    std::vector<Student> students;
    students.reserve(participants.size());
    for (const store::Participant& each : participants) {
      students.push_back(each.student);
      // The site's account would lead to them, but the days that they have left could tell who they are.
      if (each.isAnonymous) fixed_.nameless.insert(each.person);
    }
    for (const std::size_t place : people::namelessAmong(students))
      fixed_.nameless.insert(participants[place].person);
    record_.stored_.push_back(std::move(stored));
  }

  /// Looks for the term's other assignments. `students` are those who get a mark.
  Shared finish(std::vector<Student> students) && {
    const std::size_t size = students.size();
    results_.push_back(
        {.students = std::move(students), .entries = std::vector<report::StoredTotals::Entry>(size)});
    for (const std::string& name : otherNames()) find(name);
    if (store_ != nullptr) followPeople();
    followResults();
    record_.fixed_ = std::make_shared<Fixed>(std::move(fixed_));
    return std::make_shared<TermRecord>(std::move(record_));
  }

 private:
  const course::Term& term() const { return fixed_.term; }

  /// Those that may hold a results folder for each assignment, the likeliest first.
  std::vector<fs::path> resultsFolders() const {
    if (!term().results.empty()) return {term().results};
    const fs::path& out = session_.options.out;
    const fs::path beside = (out.has_filename() ? out : out.parent_path()).parent_path();
    std::vector<fs::path> folders{term().file.parent_path() / Options().out, Options().out};
    if (out != Options().out) folders.insert(folders.begin(), beside.empty() ? "." : beside);
    return folders;
  }

  std::set<std::string> otherNames() const {
    const std::vector<std::string> listed = term().names();
    std::set<std::string> names(listed.begin(), listed.end());
    if (listed.empty() && store_ != nullptr) {
      for (const Attempt& attempt : store_->attempts()) names.insert(attempt.assignment);
    }
    for (const fs::path& folder : listed.empty() ? resultsFolders() : std::vector<fs::path>()) {
      std::error_code absent;
      for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
        if (fs::exists(entry.path() / report::ResultsFolder::kSummary, absent))
          names.insert(entry.path().filename());
      }
    }
    std::erase_if(names, [&](const std::string& name) { return name.empty() || isOneOf(name, seen_); });
    return names;
  }

  bool isInStore(const std::string& name) const {
    return store_ != nullptr && !name.empty() &&
           !(store_->marking().setting(name, kTermSetting).empty() &&
             store_->downloads().participantsAt(name).empty() && store_->attemptsAt(name).empty());
  }

  void find(const std::string& name) {
    const std::optional<course::Assignment> assignment =
        term().assignmentNamed(name, session_.settings.encoding, nearby_);
    if (assignment && course::reachOf(*assignment, std::nullopt) == 0) return;
    if (assignment) fixed_.titles[name] = assignment->title;
    if (isInStore(name) || (assignment && isInStore(assignment->was))) return readStored(name, assignment);
    for (const fs::path& folder : resultsFolders()) {
      if (std::error_code absent; fs::exists(folder / name / report::ResultsFolder::kSummary, absent))
        return readResults(folder / name, assignment);
    }
    if (const auto claim = term().claimOfUnseen(name, assignment, seen_, course::now())) {
      fixed_.unseen.push_back(*claim);
      // A later one matters only after an extension, and then the mark says so.
      if (claim->due > lastDue_) return;
      session_.status.warn(fmt::format(
          "{}: there are no results of '{}' in {}, so marks that depend on its free late days have no total; "
          "grade it first",
          term().file.string(), name, (resultsFolders()[0] / name).string()));
    }
  }

  void readStored(const std::string& name, const std::optional<course::Assignment>& assignment) {
    if (!assignment) {
      throw OperatorError(
          "{}: free late days depend on the work for '{}', but its assignment file is not beside this one; "
          "put "
          "it there, or list it with its path",
          term().file.string(), name);
    }
    auto session = std::make_shared<Session>(session_, assignment->file);
    session->loadProblems();
    const course::Assignment fitted = assignment->fittedTo(session->outline().problems);
    followRenames(*store_, *session, {fitted});
    addStored(servedPolicyOf(*store_, *session, fitted), session);
  }

  void readResults(const fs::path& folder, const std::optional<course::Assignment>& assignment) {
    report::StoredTotals stored = report::readResults(folder, true);
    const std::string name = folder.filename();
    if (stored.name != name && !(assignment && stored.name == assignment->was)) {
      // With no groups, any folder may be a copy of another.
      if (term().groups.empty()) return;
      throw OperatorError("{}: holds the results of '{}', and not those of '{}'", folder.string(),
                          stored.name, name);
    }
    stored.name = name;
    fixed_.titles[name] = stored.title;
    if (assignment && assignment->secretResults == course::Assignment::SecretResults::OnRelease)
      fixed_.held.insert(name);
    results_.push_back(std::move(stored));
  }

  void followPeople() {
    for (const Person& person : store_->people()) {
      fixed_.people[person.student.key] = person.id;
      results_[0].students.push_back(fixed_.nameless.contains(person.id) ? namelessAs(person.student)
                                                                         : person.student);
      results_[0].entries.emplace_back();
    }
    if (fixed_.nameless.empty()) return;
    warnOfDoubt();
    for (Stored& stored : record_.stored_) {
      for (const auto& [person, attempts] : classOf(*store_, *stored.policy)) {
        const DayClaim claim = stored.policy->claimByTimes(person.student.key, attempts);
        report::widenClaim(stored.ofAnybody, claim);
        if (fixed_.nameless.contains(person.id)) report::widenClaim(stored.ofAnyNameless, claim);
      }
    }
  }

  void followResults() {
    if (results_.size() == 1) return;
    const report::TermResults all(std::move(results_));
    for (const people::Attendee& person : all.attendees()) {
      if (!person.places.contains(0)) continue;
      const std::string& key = all.assignments()[0].students[person.places.at(0)].key;
      const std::vector<DayClaim>& claims = fixed_.inResults[key].emplace_back(all.claimsOf(person));
      if (std::ranges::any_of(claims, [](const DayClaim& claim) { return claim.steps.empty(); }))
        warnOfDoubt();
    }
  }

  void warnOfDoubt() {
    if (std::exchange(hasWarned_, true)) return;
    session_.status.warn(
        "some students cannot be followed between assignments, so marks that depend on their free late days "
        "have "
        "no total; reveal the names of blind marking, and give a --roster with ids");
  }

  const Session& session_;
  store::Store* store_;
  TermRecord record_;
  Fixed fixed_;
  std::vector<std::string> seen_;
  fs::path nearby_;
  std::int64_t lastDue_ = 0;                   ///< Of the assignments at hand.
  std::vector<report::StoredTotals> results_;  ///< The first has only the students who get a mark.
  bool hasWarned_ = false;
};

TermRecord::Shared TermRecord::ofDownload(const Session& session, const ClassOutline& outline) {
  if (!session.term) warnOfUnusedTerm(session, session.assignment);
  if (!session.term || session.term->freeLateDays == 0 || session.assignment.file.empty()) return nullptr;
  Finder finder(session, *session.term, nullptr);
  finder.noteAtHand(session.assignment);
  std::vector<Student> students = outline.students;
  hideBareTeams(students, session.assignment);
  return std::move(finder).finish(std::move(students));
}

TermRecord::Shared TermRecord::ofDataFolder(const Session& session, store::Store& store,
                                            const std::vector<course::AttemptPolicy>& atHand) {
  if (atHand.at(0).assignment().file.empty()) return nullptr;
  const std::optional<course::Term> term = termOfFolder(session, store);
  if (!term) warnOfUnusedTerm(session, atHand[0].assignment());
  if (!term || term->freeLateDays == 0) return nullptr;
  Finder finder(session, *term, &store);
  for (const course::AttemptPolicy& policy : atHand) {
    finder.noteAtHand(policy.assignment());
    finder.addStored(policy);
  }
  return std::move(finder).finish({});
}

TermRecord::Shared TermRecord::in(const store::Store& store) const {
  auto fresh = std::make_shared<TermRecord>(*this);
  fresh->store_ = &store;
  return fresh;
}

TermRecord::Shared TermRecord::with(const course::AttemptPolicy& changed) const {
  auto fresh = std::make_shared<TermRecord>(*this);
  for (Stored& stored : fresh->stored_) {
    if (stored.policy->assignment().name() == changed.assignment().name())
      stored.policy = std::make_shared<course::AttemptPolicy>(withFreeDays(changed, nullptr));
  }
  return fresh;
}

void TermRecord::gradeWhatDecides(store::Store& store, const course::AttemptPolicy& policy) const {
  std::map<std::int64_t, std::int64_t> dues;  // Of those who are late.
  for (const auto& [person, attempts] : classOf(store, policy)) {
    if (const DayClaim claim = policy.claimByTimes(person.student.key, attempts); claim.reach > 0)
      dues[person.id] = claim.due;
  }
  for (const Stored& stored : stored_) {
    if (!stored.session) continue;
    std::map<std::int64_t, Work> deciding;
    for (const auto& [person, attempts] : classOf(store, *stored.policy)) {
      const DayClaim claim = stored.policy->claimByTimes(person.student.key, attempts);
      if (claim.reach == 0 || !dues.contains(person.id) || claim.due > dues.at(person.id)) continue;
      for (const Attempt& attempt : attempts) deciding[attempt.id] = {person.student.key, attempt};
    }
    gradeUnlessCurrent(*stored.session, store, deciding);
  }
}

std::vector<std::string> TermRecord::ungraded() const {
  std::vector<std::string> names;
  names.reserve(fixed_->unseen.size());
  for (const DayClaim& claim : fixed_->unseen) names.push_back(claim.assignment);
  for (const Stored& stored : stored_) {
    const auto waits = [&](const std::pair<Person, std::vector<Attempt>>& member) {
      return stored.policy->claimByTimes(member.first.student.key, member.second).reach > 0 &&
             std::ranges::any_of(member.second, [](const Attempt& each) { return !each.result; });
    };
    if (stored.session && std::ranges::any_of(classOf(*store_, *stored.policy), waits))
      names.push_back(stored.policy->assignment().name());
  }
  return names;
}

void TermRecord::requireSameDeadlines() const {
  for (const Stored& stored : stored_) session::requireSameDeadlines(*stored.policy, *store_);
}

void TermRecord::remember(const Shared& record, store::MarkingStore settings) {
  const auto set = [&](const std::string& assignment, const std::string& value) {
    if (settings.setting(assignment, kTermSetting) != value)
      settings.setSetting(assignment, kTermSetting, value);
  };
  set("", record ? fs::absolute(record->term().file).lexically_normal().string() : "");
  if (!record) return;
  for (const Stored& stored : record->stored_) set(stored.policy->assignment().name(), "served");
}

std::string TermRecord::titleOf(const std::string& assignment) const {
  return fixed_->titles.contains(assignment) ? fixed_->titles.at(assignment) : assignment;
}

TermRecord::Claims TermRecord::findClaims(const std::string& student, std::optional<course::Moment> shownAt,
                                          std::size_t member) const {
  std::vector<DayClaim> claims = fixed_->unseen;
  if (const auto found = fixed_->inResults.find(student); found != fixed_->inResults.end()) {
    for (const DayClaim& claim : found->second.at(member)) {
      claims.push_back(claim);
      if (shownAt && fixed_->held.contains(claim.assignment)) claims.back().steps.clear();
    }
  }
  if (!fixed_->people.contains(student)) return {std::move(claims)};
  const std::int64_t person = fixed_->people.at(student);
  std::map<std::string, std::vector<Attempt>> attempts;
  for (Attempt& attempt : store_->attemptsOf(person))
    attempts[attempt.assignment].push_back(std::move(attempt));
  std::map<std::string, const course::AttemptPolicy*> known;
  for (const Stored& stored : stored_) {
    const std::string& name = stored.ofAnybody.assignment;
    DayClaim claim = stored.policy->claimByTimes(student, attempts[name]);
    if (fixed_->nameless.contains(person)) {
      claim = stored.ofAnybody;
    } else if (claim.reach == 0 && attempts[name].empty()) {
      claim = stored.ofAnyNameless;
    } else {
      known[name] = stored.policy.get();
    }
    if (claim.reach > 0) claims.push_back(std::move(claim));
  }
  return {std::move(claims), [student, shownAt, known = std::move(known), attempts = std::move(attempts)](
                                 DayClaim& claim, const course::DaysLeft& had) {
            if (!known.contains(claim.assignment)) return;
            const course::AttemptPolicy& policy = *known.at(claim.assignment);
            const std::vector<Attempt>& own = attempts.at(claim.assignment);
            claim = shownAt ? course::StudentTerms(policy, student, *shownAt).claimOf(own, had)
                            : policy.claimOf(student, own, had);
          }};
}

std::vector<DayClaim> TermRecord::claimsOf(const std::string& student,
                                           std::optional<course::Moment> shownAt) const {
  Claims claims = findClaims(student, shownAt, 0);
  if (!claims.detail) return std::move(claims.all);
  for (DayClaim& claim : claims.all) claims.detail(claim, {0, term().freeLateDays});
  return std::move(claims.all);
}

course::DaysLeft TermRecord::daysLeftFor(const std::string& student, const DayClaim& own,
                                         std::optional<course::Moment> shownAt) const {
  const auto leftTo = [&](std::size_t member) {
    Claims claims = findClaims(student, shownAt, member);
    return course::daysLeftFor(term().freeLateDays, std::move(claims.all), own, claims.detail);
  };
  course::DaysLeft all = leftTo(0);
  const auto team = fixed_->inResults.find(student);
  for (std::size_t member = 1; team != fixed_->inResults.end() && member < team->second.size(); ++member) {
    const course::DaysLeft left = leftTo(member);
    if (left.least == all.least && left.most == all.most) continue;
    all = {std::min(all.least, left.least), std::max(all.most, left.most),
           "the team's members do not have the same free late days left"};
  }
  return all;
}

course::AttemptPolicy withFreeDays(course::AttemptPolicy policy, const TermRecord::Shared& record) {
  policy.setFreeDays(nullptr);
  if (record && record->term().has(policy.assignment().name()))
    policy.setFreeDays(std::bind_front(&TermRecord::daysLeftFor, record));
  return policy;
}

}  // namespace judge::session
