#include "session/site_course.hpp"

#include "base/hash.hpp"
#include "lms/token.hpp"
#include "people/roster.hpp"

namespace judge::session {
namespace {

lms::SiteAddress siteAddressOf(const course::Assignment& assignment) {
  if (assignment.site.empty())
    throw OperatorError("{}: has no 'site', the assignment's address on Moodle or Canvas",
                        assignment.file.string());
  try {
    return lms::SiteAddress(assignment.site);
  } catch (const OperatorError& fault) {
    throw OperatorError("{}: site: {}", assignment.file.string(), fault.what());
  }
}

/// The class's deadline is the assignment file's, if that has one. So only what the site has for this student
/// alone is kept, and an extension never shortens.
std::string ownDeadlineOf(const lms::SitePerson& person, const lms::SiteAssignment& theirs,
                          const course::Assignment& ours) {
  // Canvas's 23:59 lasts until 23:59:59.
  const bool endsOurMinute =
      ours.due && person.due > ours.due->seconds && *person.due / 60 == ours.due->seconds / 60;
  if (ours.due && person.due == theirs.due && !endsOurMinute) return "";
  if (!person.due) return ours.due ? "9999-01-01 00:00:00Z" : "";
  const bool isCovered = ours.due && theirs.due && person.due > theirs.due && person.due <= ours.due->seconds;
  return isCovered ? "" : course::exactTime(*person.due);
}

/// A team hands in once, so the latest of its members' deadlines holds for all, as with Moodle's worksheet.
void shareDeadlines(std::vector<lms::SitePerson>& people) {
  std::map<std::string, std::optional<std::int64_t>> latest;
  for (const lms::SitePerson& person : people) {
    std::optional<std::int64_t>& due = latest.try_emplace(person.teamId, person.due).first->second;
    if (due && (!person.due || person.due > due)) due = person.due;
  }
  for (lms::SitePerson& person : people) {
    if (!person.teamId.empty()) person.due = latest.at(person.teamId);
  }
}

}  // namespace

SiteCourse::SiteCourse(const Session& session, double timeoutSeconds)
    : address_(siteAddressOf(session.assignment)),
      client_(lms::Url(address_.root), lms::tokenFor(address_.root), timeoutSeconds),
      site_(lms::openSite(address_, client_)),
      assignment_(site_->describe()) {
  const std::string stage = "Reading the class";
  listed_ = site_->readClass(
      [&](std::size_t done, std::size_t total) { session.status.progress(stage, done, total); });
  session.status.progress(stage, 1, 1);
  shareDeadlines(listed_.people);
  for (const lms::SitePerson& person : listed_.people) {
    participants_.push_back(
        {.student = person.student,
         .teamId = person.teamId,
         .terms = {ownDeadlineOf(person, assignment_, session.assignment), person.isExcused},
         .account = address_.root + " " + person.user,
         .isAnonymous = assignment_.isBlind});
  }
  nameAuthors();
  noteStates(session.assignment);
}

void SiteCourse::nameAuthors() {
  std::map<std::string, Student> teams;
  std::vector<Student*> all;
  all.reserve(participants_.size());
  for (store::Participant& each : participants_) all.push_back(&each.student);
  for (const lms::SitePerson& person : listed_.people) {
    if (person.teamId.empty()) continue;
    const auto [team, isNew] =
        teams.try_emplace(person.teamId, Student{person.team, person.team, person.teamId});
    if (isNew) all.push_back(&team->second);
  }
  people::makeKeysUnique(all);
  for (std::size_t i = 0; i < participants_.size(); ++i) {
    store::Participant& each = participants_[i];
    if (each.teamId.empty()) {
      keysOfUsers_[listed_.people[i].user] = each.student.key;
    } else {
      keysOfTeams_[each.teamId] = each.team = teams.at(each.teamId).key;
    }
  }
}

void SiteCourse::noteStates(const course::Assignment& ours) {
  std::map<std::string, std::set<std::string>> origins;
  for (const lms::SiteHandIn& handIn : listed_.handIns) {
    if (ours.git.empty()) origins[authorOf(handIn)].insert(handIn.origin);
  }
  for (store::Participant& each : participants_) {
    FieldHasher state;
    state.add("place", address_.text()).add("team", each.teamId).add("due", each.terms.due);
    state.add("excused", each.terms.isExcused).add("blind", each.isAnonymous);
    for (const std::string& origin : origins[each.author()]) state.add("hand-in", origin);
    each.siteState = state.finish();
  }
}

std::string SiteCourse::authorOf(const lms::SiteHandIn& handIn) const {
  const auto& keys = handIn.teamId.empty() ? keysOfUsers_ : keysOfTeams_;
  const auto found = keys.find(handIn.teamId.empty() ? handIn.user : handIn.teamId);
  return found == keys.end() ? "" : found->second;
}

}  // namespace judge::session
