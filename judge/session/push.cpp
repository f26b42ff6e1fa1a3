#include "session/push.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "report/wording.hpp"
#include "session/site_place.hpp"
#include "store/data_folder.hpp"

namespace judge::session {
namespace {

using PushState = PushLine::State;
using store::SentPart;

constexpr std::array<std::string_view, SentPart::Count> kPartWords{"mark", "comment", "feedback page"};

const fs::path& checkedForPush(const fs::path& data, const SiteCourse& course) {
  if (!course.assignment().refusal.empty())
    throw OperatorError("{}: {}", course.address().text(), course.assignment().refusal);
  if (!store::isDataFolder(data))
    throw OperatorError("{}: holds no course; run `judge pull` first", data.string());
  return data;
}

/// Of the students who are in the record, by account.
auto pulledInto(const store::Store& store, const std::string& assignment, const fs::path& data) {
  std::map<std::int64_t, std::string> keys;
  for (const Person& person : store.people()) keys[person.id] = person.student.key;
  std::map<std::string, std::pair<store::Participant, std::string>> pulled;
  for (const store::Participant& each : store.downloads().participantsAt(assignment)) {
    if (!each.account.empty()) pulled[each.account] = {each, keys.at(each.person)};
  }
  if (pulled.empty())
    throw OperatorError("{}: {} has not been pulled from its site; run `judge pull` first", data.string(),
                        assignment);
  return pulled;
}

std::string pointsOrNone(const std::string& value) {
  return value.empty() ? "none" : value;
}

/// "none -> 80, comment, feedback page".
std::string changeText(const std::vector<SentPart>& parts, const lms::SiteMark& held) {
  const std::string before = pointsOrNone(heldValueOf(held, SentPart::Points));
  std::vector<std::string> words{before + " stays"};
  for (const SentPart& part : parts) {
    if (part.kind == SentPart::Points) {
      words[0] =
          before == part.value ? before + " without the site's late penalty" : before + " -> " + part.value;
    } else {
      words.push_back(fmt::format("{}{}", kPartWords.at(part.kind), part.value.empty() ? " removed" : ""));
    }
  }
  return joined(words, ", ");
}

bool holdSame(const lms::SiteMark& one, const lms::SiteMark& other) {
  return std::tie(one.points, one.comment, one.page, one.lock) ==
         std::tie(other.points, other.comment, other.page, other.lock);
}

void setState(PushLine& line, PushState state, std::string text) {
  line.state = state;
  line.text = std::move(text);
}

/// A site that marks a team as one cannot leave out a member.
template <class Unit>
void stopTogether(Unit& unit) {
  const auto stops = [](const auto& each) {
    return each.line.state != PushState::ToSend && each.line.state != PushState::Same;
  };
  const auto first = std::ranges::find_if(unit, stops);
  if (first == unit.end()) return;
  for (auto& member : unit) {
    if (!stops(member))
      setState(member.line, first->line.state,
               "the site marks the team as one, so see " + first->line.student);
  }
}

}  // namespace

Push::Push(Session& session, const SiteCourse& course, const PushOptions& options)
    : session_(session),
      course_(course),
      options_(options),
      record_(session, checkedForPush(options.data, course)),
      pulled_(pulledInto(record_.store(), session.assignment.name(), options.data)),
      log_(options.data, course.address().text()) {
  requireSameIntakeRules(session, record_.store());
  record_.requireSameDeadlines();
  marks_.emplace(session, record_, options.explain, teamsMarkedAsOne());
  std::map<std::string, Unit> units;
  for (std::size_t i = 0; i < course.participants().size(); ++i) {
    const store::Participant& each = course.participants()[i];
    // The site itself passes over a member whom it excuses.
    const bool isJoint = course.assignment().marksTeamsAsOne && !each.team.empty() && !each.terms.isExcused;
    units[isJoint ? each.team : each.student.key].push_back(receiverAt(i));
  }
  for (auto& [key, unit] : units) stopTogether(units_.emplace_back(std::move(unit)));
  forEachOpenUnit("Comparing", [&](Unit& unit) { plan(unit); });
}

std::map<std::string, std::string> Push::teamsMarkedAsOne() const {
  std::map<std::string, std::string> teams;
  for (const auto& [account, each] : pulled_) {
    if (course_.assignment().marksTeamsAsOne && !each.first.team.empty())
      teams[each.second] = each.first.team;
  }
  return teams;
}

Push::Receiver Push::receiverAt(std::size_t index) const {
  const store::Participant& now = course_.participants()[index];
  Receiver receiver{
      .person = &course_.listed().people[index], .account = now.account, .line = {now.student.key}};
  const auto pulled = pulled_.find(now.account);
  if (pulled != pulled_.end()) receiver.entry = marks_->find(receiver.line.student = pulled->second.second);
  if (pulled == pulled_.end() || pulled->second.first.siteState != now.siteState) {
    setState(receiver.line, PushState::Failed,
             "has new work, another team or another deadline on the site; pull again");
  } else if (const std::string reason = reasonToWait(receiver); !reason.empty()) {
    setState(receiver.line, PushState::Waiting, reason);
    // A push takes nothing back, though the student may since have been excused or given more time.
    for (const SentPart& part : log_.partsOf(now.account)) {
      if (part.kind == SentPart::Points)
        receiver.line.notes = {fmt::format("an earlier push sent {}, which only you can remove", part.value)};
    }
  } else {
    const std::string dispute = disputeOnLateness(receiver);
    setState(receiver.line, dispute.empty() ? PushState::ToSend : PushState::Failed, dispute);
  }
  return receiver;
}

std::string Push::reasonToWait(const Receiver& receiver) const {
  if (receiver.entry == nullptr) return "has handed in no program, and is not on the server's roster";
  if (!receiver.entry->whyNot.empty()) return receiver.entry->whyNot;
  const bool hasTime = receiver.entry->isForNothing && receiver.person->due > course::now().seconds;
  return hasTime ? "has handed in no program, and still has time on the site" : "";
}

/// The class's deadline may have been moved on the site, and not in the file. Students go by the site.
std::string Push::disputeOnLateness(const Receiver& receiver) const {
  const Mark& mark = receiver.entry->mark;
  const course::Assignment& ours = session_.assignment;
  const std::optional<std::int64_t> due = receiver.person->due;
  if (!ours.late || !due || mark.due >= ours.clock.text({*due})) return "";
  const auto isAfterOurs = [&](const lms::SiteHandIn& handIn) {
    const bool isTheirs = handIn.teamId.empty() ? handIn.user == receiver.person->user
                                                : handIn.teamId == receiver.person->teamId;
    return isTheirs && ours.clock.text({handIn.time}) > mark.due;
  };
  if (mark.lateDays == 0 && std::ranges::none_of(course_.listed().handIns, isAfterOurs)) return "";
  return fmt::format("is late by {}, but the site's deadline is {}; make the two agree", ours.file.string(),
                     ours.clock.text({*due}));
}

/// Lateness is the site's to charge only if the assignment file has no rule for it, and the work that counts
/// is late.
WantedMark Push::wantedFor(const FinishedMarks::Entry& entry) const {
  const Mark& mark = entry.mark;
  const lms::SiteAssignment& theirs = course_.assignment();
  const double points = mark.maxTotal > 0 ? mark.total.value() / mark.maxTotal * theirs.maxPoints : 0;
  WantedMark wanted{{{SentPart::Points, report::decimalText(points)}},
                    session_.assignment.late || mark.lateDays == 0};
  if (theirs.takesComments)
    wanted.parts.push_back({SentPart::Comment, course_.site().commentAsHeld(entry.comment)});
  if (theirs.takesPages) wanted.parts.push_back({SentPart::Page, sha256(marks_->pageOf(entry)), entry.basis});
  return wanted;
}

PushStep Push::stepFor(const Receiver& receiver, const WantedMark& wanted) const {
  return {wanted, receiver.held, log_.partsOf(receiver.account), options_.overwrites};
}

void Push::forEachOpenUnit(const std::string& stage, const std::function<void(Unit&)>& step) {
  const auto isOpen = [](const Receiver& each) { return each.line.state == PushState::ToSend; };
  const auto hasOpen = [&](const Unit& unit) { return std::ranges::any_of(unit, isOpen); };
  Stage progress(session_.status, stage, std::ranges::count_if(units_, hasOpen));
  std::string outage;
  for (Unit& unit : units_) {
    if (!hasOpen(unit)) continue;
    std::string cause = outage;
    try {
      if (outage.empty()) step(unit);
    } catch (const lms::SiteError& fault) {
      cause = fault.what();
    } catch (const std::runtime_error& fault) {
      cause = outage = fault.what();  // As when the token has expired. What was done so far is still told.
    }
    for (Receiver& each : unit) {
      if (!cause.empty() && isOpen(each)) setState(each.line, PushState::Failed, cause);
    }
    progress.advance();
  }
}

void Push::plan(Unit& unit) {
  const FinishedMarks::Entry& entry = *unit[0].entry;
  const WantedMark wanted = wantedFor(entry);
  const lms::SiteAssignment& theirs = course_.assignment();
  for (Receiver& each : unit) {
    each.held = course_.site().readMark(*each.person);
    const PushStep step = stepFor(each, wanted);
    if (each.entry->mark.total != entry.mark.total || each.entry->comment != entry.comment) {
      setState(each.line, PushState::Failed,
               "has another mark or comment than the team; let the site mark its members one by one");
    } else if (!each.held.lock.empty() && (step.keepsPoints() || !step.toSend.empty())) {
      setState(each.line, PushState::Failed, each.held.lock);
    } else if (step.keepsPoints()) {
      setState(each.line, PushState::Kept,
               fmt::format("has {}, and ours is {}", heldValueOf(each.held, SentPart::Points),
                           wanted.parts[0].value));
    } else if (!theirs.takesExtraPoints && parseNumber(wanted.parts[0].value) > theirs.maxPoints) {
      setState(each.line, PushState::Failed,
               fmt::format("has {} with a bonus, and the site takes nothing above its maximum",
                           wanted.parts[0].value));
    } else {
      setState(each.line, step.toSend.empty() ? PushState::Same : PushState::ToSend,
               changeText(step.toSend, each.held));
      if (!step.toSend.empty()) each.line.notes = entry.cautions;
      for (const SentPart::Kind kind : step.kept)
        each.line.notes.push_back(
            fmt::format("a person's {} stays in the place of ours", kPartWords.at(kind)));
      for (const SentPart::Kind kind : step.overwritten)
        each.line.notes.push_back(fmt::format("overwrites a person's {}", kPartWords.at(kind)));
    }
  }
  stopTogether(unit);
}

void Push::send(Unit& unit) {
  lms::Site& site = course_.site();
  const FinishedMarks::Entry& entry = *unit[0].entry;
  const WantedMark wanted = wantedFor(entry);
  std::vector<std::vector<SentPart>> parts;
  for (const Receiver& each : unit) {
    if (!holdSame(site.readMark(*each.person), each.held))
      throw lms::SiteError("was changed on the site a moment ago; push again");
    parts.push_back(stepFor(each, wanted).toSend);
  }
  for (std::size_t i = 0; i < unit.size(); ++i) log_.addTried(unit[i].account, parts[i]);
  for (std::size_t i = 0; i < unit.size(); ++i) {
    if (parts[i].empty()) continue;
    Receiver& each = unit[i];
    // What went to another member may have come here too.
    if (unit.size() > 1) each.held = site.readMark(*each.person);
    lms::MarkChange change{.settlesLateness = wanted.settlesLateness};
    for (const SentPart& part : parts[i]) {
      if (hasArrived(part, wanted, each.held)) continue;
      if (part.kind == SentPart::Points) change.points = parseNumber(part.value);
      if (part.kind == SentPart::Comment) change.comment = entry.comment;
      if (part.kind == SentPart::Page) change.page = marks_->pageOf(entry);
    }
    std::string cause = "the site took it without a word";
    try {
      if (change.points || change.comment || change.page) site.changeMark(*each.person, change);
    } catch (const lms::SiteError& fault) {
      cause = fault.what();  // It may have arrived all the same.
    }
    const lms::SiteMark now = site.readMark(*each.person);
    std::vector<std::string> missing;
    std::erase_if(parts[i], [&](const SentPart& part) {
      if (!hasArrived(part, wanted, now)) missing.emplace_back(kPartWords.at(part.kind));
      return !hasArrived(part, wanted, now);
    });
    log_.addArrived(each.account, parts[i]);
    each.line.state = PushState::Arrived;
    if (missing.empty()) continue;
    setState(
        each.line, PushState::Failed,
        fmt::format("the {} did not arrive: {}; its mark is {}", joined(missing, " and the "),
                    now.lock.empty() ? cause : now.lock, pointsOrNone(heldValueOf(now, SentPart::Points))));
  }
}

void Push::send() {
  if (session_.term) {
    store::Database database(store::databaseFileOf(options_.data), store::Database::Access::Write);
    TermRecord::remember(record_.term(), store::MarkingStore(database));
  }
  forEachOpenUnit("Sending", [&](Unit& unit) { send(unit); });
}

std::vector<PushLine> Push::lines() const {
  std::vector<PushLine> all;
  for (const Unit& unit : units_) {
    for (const Receiver& each : unit) all.push_back(each.line);
  }
  std::ranges::sort(all, {}, &PushLine::student);
  return all;
}

}  // namespace judge::session
