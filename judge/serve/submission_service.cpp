#include "serve/submission_service.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "report/wording.hpp"
#include "serve/http.hpp"
#include "serve/uploads.hpp"
#include "session/served_course.hpp"
#include "session/shortcuts.hpp"

namespace judge::serve {
namespace {

constexpr int kMostWaiting = 30;
constexpr std::size_t kMostAttempts = 2000;
constexpr std::int64_t kMostStoredBytes = 64 * kMiB;
constexpr std::int64_t kMostRunBytes = 128 * kKiB;  // Every student's last one stays in memory.
constexpr std::chrono::seconds kPauseAfterFailure{2};
/// A server that is only tried out, or a teacher who reloads twice, starts no compiler in vain.
constexpr std::chrono::seconds kPauseBeforeShortcuts{2};

std::int64_t sizeOf(const SourceFiles& files) {
  std::int64_t bytes = 0;
  for (const SourceFile& file : files) bytes += std::ssize(file.text);
  return bytes;
}

std::shared_ptr<const Rules> rulesFor(const std::shared_ptr<CourseSnapshot>& snapshot, store::Store& store) {
  session::followRenames(store, snapshot->session, snapshot->assignments());
  Rules rules{snapshot};
  for (const course::Assignment& assignment : snapshot->assignments())
    rules.policies.push_back(std::make_shared<course::AttemptPolicy>(
        session::servedPolicyOf(store, snapshot->session, assignment)));
  return std::make_shared<const Rules>(std::move(rules));
}

CustomRun finishedRun(CustomRun run, const SubmittedFiles& program, CourseSnapshot& snapshot) {
  constexpr std::size_t kKeptBytes = 16 * kKiB;
  try {
    const grading::OwnRun ran =
        grading::runOnInput(snapshot.pipeline().prepared(run.problem), program, run.input);
    run.output = shortened(ran.output.text(kKeptBytes + 1), kKeptBytes);
    run.errors = shortened(ran.errors, kKeptBytes);
    run.ending = ran.ending;
  } catch (const std::exception& error) {
    snapshot.session.status.warn(fmt::format("a run on a student's own input failed: {}", error.what()));
    run.ending = "judge error";
  }
  run.isDone = true;
  return run;
}

/// A team has one turn, as a student has.
std::string turnOf(const Attempt& attempt) {
  return std::to_string(attempt.owners.at(0));
}

}  // namespace

SubmissionService::SubmissionService(ServeOptions chosen, session::Status& listener)
    : options(std::move(chosen)),
      status(listener),
      folder_(options.data,
              [this](store::Store& draft) {
                const auto snapshot = std::make_shared<CourseSnapshot>(options, status);
                enrol(draft, options.roster, snapshot->session.settings.encoding, status);
                rules_ = rulesFor(snapshot, draft);
              }),
      store(folder_.store()),
      accounts(store, options.data / "links.csv", options.url) {
  enqueueWhatIsDue();
  // The last thread explains.
  for (int i = 0; i <= options.session.workers; ++i)
    workers_.emplace_back(
        [this, i](const std::stop_token& stop) { queue_.serve(stop, i == options.session.workers); });
  // Not in the queue: a busy server would never get to them, and needs them most.
  workers_.emplace_back([this](const std::stop_token& stop) { prepareEachSnapshot(stop); });
}

std::shared_ptr<const Rules> SubmissionService::rules() const {
  const std::lock_guard lock(mutex_);
  return rules_;
}

void SubmissionService::regrade() {
  const auto snapshot = std::make_shared<CourseSnapshot>(options, status);
  const auto alone = store.hold();
  std::shared_ptr<const Rules> fresh;
  store.transaction([&] { fresh = rulesFor(snapshot, store); });
  {
    const std::lock_guard lock(mutex_);
    rules_.swap(fresh);
    isUnprepared_ = true;
  }
  reloaded_.notify_all();
  enqueueWhatIsDue();
}

void SubmissionService::prepareEachSnapshot(const std::stop_token& stop) {
  while (true) {
    {
      std::unique_lock lock(mutex_);
      reloaded_.wait(lock, stop, [&] { return isUnprepared_; });
      reloaded_.wait_for(lock, stop, kPauseBeforeShortcuts, [] { return false; });
      isUnprepared_ = false;
    }
    if (stop.stop_requested()) return;
    const std::shared_ptr<CourseSnapshot> snapshot = rules()->snapshot;
    for (const package::Problem& problem : snapshot->session.problems) {
      if (rules()->snapshot == snapshot)
        session::prepareShortcuts(snapshot->pipeline().prepared(problem.name), stop);
    }
  }
}

void SubmissionService::enqueueWhatIsDue() {
  const std::shared_ptr<CourseSnapshot> snapshot = rules()->snapshot;
  for (const Attempt& attempt : store.attempts()) {
    if (!snapshot->has(attempt.problem)) continue;
    if (snapshot->pipeline().isCurrent(attempt))
      awaitExplanation(attempt);
    else
      enqueue(attempt);
  }
}

void SubmissionService::decide(const Decision& decision, const std::vector<std::int64_t>& people) {
  const auto alone = store.hold();
  Rules fresh = *rules();
  const auto place = std::ranges::find(fresh.policies, decision.assignment,
                                       [](const auto& policy) { return policy->assignment().name(); });
  const auto policy =
      place == fresh.policies.end() ? nullptr : std::make_shared<course::AttemptPolicy>(**place);
  store.transaction([&] {
    for (const std::int64_t person : people) {
      Decision own = decision;
      own.person = person;
      store.add(own);
      if (policy)
        policy->setDecisions(accounts.withId(person).value().student.key, store.decisionsOf(person));
    }
  });
  if (policy) *place = policy;
  const std::lock_guard lock(mutex_);
  rules_ = std::make_shared<const Rules>(std::move(fresh));
}

std::vector<std::int64_t> SubmissionService::teamOf(const Person& person,
                                                    const course::Assignment& assignment) const {
  if (!assignment.hasTeams || !person.isEnrolled || person.team.empty()) return {person.id};
  // New groups for the next lab must not join two teams that each have work on this one.
  std::map<std::int64_t, std::int64_t> lastWork;
  std::set<std::int64_t> works;
  std::vector<std::int64_t> members = accounts.membersOf(person.team);
  for (const std::int64_t member : members) {
    for (const Attempt& attempt : store.attemptsOf(member)) {
      if (attempt.assignment == assignment.name() && !attempt.team.empty()) lastWork[member] = attempt.id;
    }
    if (lastWork.contains(member)) works.insert(lastWork[member]);
  }
  const std::int64_t own = lastWork[person.id];
  std::erase_if(members, [&](std::int64_t member) {
    return works.size() > 1 && lastWork[member] != own && lastWork[member] != 0;
  });
  return members;
}

int SubmissionService::attemptsUsed(const Person& person, const course::AttemptPolicy& policy,
                                    const std::string& problem) const {
  int most = 0;
  for (const std::int64_t member : teamOf(person, policy.assignment()))
    most = std::max(most, policy.attemptsUsed(store.attemptsOf(member), problem));
  return most;
}

std::vector<Attempt> SubmissionService::attemptsInShareOf(std::int64_t person) const {
  std::int64_t freedUpTo = 0;
  for (const Decision& decision : course::decisionsInForce(store.decisionsOf(person))) {
    if (decision.kind == Decision::Kind::Storage) freedUpTo = std::stoll(decision.value);
  }
  std::vector<Attempt> own = store.attemptsOf(person);
  std::erase_if(own, [&](const Attempt& each) { return each.person != person || each.id <= freedUpTo; });
  return own;
}

std::int64_t SubmissionService::handIn(Attempt attempt, const course::AttemptPolicy& policy,
                                       const SourceFiles& files) try {
  const Person person = accounts.withId(attempt.person).value();
  const course::Assignment& assignment = policy.assignment();
  attempt.owners = teamOf(person, assignment);
  attempt.team = assignment.hasTeams ? person.team : "";
  attempt.assignment = assignment.name();
  attempt.bytes = sizeOf(files);
  attempt.shownPath = files.size() == 1 ? files[0].name : attempt.problem;
  programIn(files, attempt.problem, *currentSnapshot());

  const auto alone = store.hold();
  if (!rules()->snapshot->has(attempt.problem)) refuseAsMissing();  // It has just been renamed.
  if (assignment.attempts > 0 && attemptsUsed(person, policy, attempt.problem) >= assignment.attempts)
    throw HttpError(403, "you have no attempts left at this problem");
  const std::vector<Attempt> earlier = attemptsInShareOf(person.id);
  if (std::ranges::count_if(earlier, [](const Attempt& each) { return !each.result; }) >= kMostWaiting)
    throw HttpError(429, "too many of your attempts are waiting; try again when they are graded");
  std::int64_t stored = attempt.bytes;
  for (const Attempt& each : earlier) stored += each.bytes;
  if (stored > kMostStoredBytes || earlier.size() >= kMostAttempts)
    throw HttpError(403, "your share of the server's disk is full; tell your teacher");
  store.add(attempt, {.uploads = files});
  enqueue(attempt);
  return attempt.id;
} catch (const JudgeError& error) {
  status.warn(fmt::format("work of {} was not received: {}",
                          accounts.withId(attempt.person).value().student.key, error.what()));
  throw HttpError(507, "your work was not received, because the server cannot store it; tell your teacher");
}

session::Queue::Ticket SubmissionService::ticketFor(const Attempt& attempt) {
  // New work goes before a regrade.
  return queue_.add([this, attempt] { grade(attempt); }, turnOf(attempt), attempt.result ? 1 : 0);
}

void SubmissionService::enqueue(const Attempt& attempt) {
  const std::lock_guard lock(mutex_);
  if (!waiting_.contains(attempt.id)) waiting_[attempt.id] = ticketFor(attempt);
}

void SubmissionService::grade(const Attempt& queued) {
  bool isDone = false;
  try {
    const std::shared_ptr<CourseSnapshot> snapshot = currentSnapshot();
    const Attempt attempt = store.attempt(queued.id).value();
    const auto keepIt = [&](const Verdict& verdict, const Attempt& graded) {
      isDone = keep(verdict, graded, *snapshot);
    };
    if (snapshot->has(attempt.problem))
      snapshot->pipeline().grade(store, {{accounts.withId(attempt.person).value().student.key, attempt}},
                                 keepIt);
    if (isDone) return;
    isDone = !snapshot->has(attempt.problem);
  } catch (const std::exception& error) {
    status.warn(fmt::format("attempt {} waits to be graded again: {}", queued.id, error.what()));
    std::this_thread::sleep_for(kPauseAfterFailure);
  }
  const std::lock_guard lock(mutex_);
  if (isDone)
    waiting_.erase(queued.id);
  else
    waiting_[queued.id] = ticketFor(queued);
}

bool SubmissionService::keep(const Verdict& verdict, const Attempt& attempt, CourseSnapshot& snapshot) {
  const auto alone = store.hold();
  if (rules()->snapshot.get() != &snapshot || !snapshot.isWhole()) return false;
  snapshot.pipeline().savingIn(store)(verdict, attempt);
  if (verdict.verdict == Result::JE)
    status.warn(fmt::format("attempt {} of {} has no score: {}", attempt.id, verdict.student,
                            report::causeOf(verdict)));
  awaitExplanation(attempt);
  const std::lock_guard lock(mutex_);
  waiting_.erase(attempt.id);
  return true;
}

void SubmissionService::awaitExplanation(const Attempt& attempt) {
  const AttemptResult& result = attempt.result.value();
  if (!options.explain.enabled || result.isExplained || result.verdict == Result::JE) return;
  // Only a student's newest attempt at a problem is worth the time.
  const std::vector<Attempt> others = store.attemptsOf(attempt.person);
  const std::lock_guard lock(mutex_);
  for (const Attempt& other : others) {
    if (other.problem != attempt.problem || other.id == attempt.id) continue;
    if (other.id > attempt.id) return;
    if (unexplained_.contains(other.id) && queue_.cancel(unexplained_.at(other.id)))
      unexplained_.erase(other.id);
  }
  if (unexplained_.contains(attempt.id)) return;
  const int rank = session::Queue::kBackground + (result.verdict == Result::AC ? 1 : 0);
  unexplained_[attempt.id] = queue_.add([this, id = attempt.id] { explain(id); }, turnOf(attempt), rank);
}

void SubmissionService::explain(std::int64_t id) {
  try {
    const std::shared_ptr<CourseSnapshot> snapshot = currentSnapshot();
    const Attempt before = store.attempt(id).value();
    const auto keepIfSame = [&](const Verdict& verdict, Attempt graded) {
      // A verdict that a student has seen changes only in a regrade.
      const bool isSame = verdict.verdict == before.result->verdict && verdict.score == before.result->score;
      if (!isSame) graded = before;
      graded.result->isExplained = true;
      const auto alone = store.hold();
      if (rules()->snapshot->has(before.problem) && rules()->snapshot->pipeline().isCurrent(before))
        snapshot->pipeline().savingIn(store)(isSame ? verdict : session::storedVerdictOf(store, before),
                                             graded);
    };
    if (snapshot->has(before.problem) && snapshot->pipeline().isCurrent(before))
      snapshot->explaining().grade(store, {{accounts.withId(before.person).value().student.key, before}},
                                   keepIfSame);
  } catch (const std::exception& error) {
    status.warn(fmt::format("attempt {} has no explanation: {}", id, error.what()));
  }
  const std::lock_guard lock(mutex_);
  unexplained_.erase(id);
}

std::shared_ptr<CourseSnapshot> SubmissionService::currentSnapshot() {
  if (!rules()->snapshot->isWhole()) regrade();
  return rules()->snapshot;
}

Progress SubmissionService::progressOf(std::int64_t attempt) const {
  const std::lock_guard lock(mutex_);
  if (!waiting_.contains(attempt)) return {.awaitsExplanation = unexplained_.contains(attempt)};
  const std::optional<std::size_t> ahead = queue_.placeOf(waiting_.at(attempt));
  return {ahead ? Progress::State::Queued : Progress::State::Running, ahead.value_or(0)};
}

std::size_t SubmissionService::waitingCount() const {
  const std::lock_guard lock(mutex_);
  return waiting_.size();
}

void SubmissionService::startRun(const Person& person, const CustomRun& run) {
  if (sizeOf(run.files) + std::ssize(run.input) > kMostRunBytes)
    throw HttpError(413, fmt::format("a run takes at most {} KiB of code and input", kMostRunBytes / kKiB));
  const std::shared_ptr<CourseSnapshot> snapshot = currentSnapshot();
  const SubmittedFiles program = programIn(run.files, run.problem, *snapshot);
  const std::lock_guard lock(mutex_);
  if (runs_.contains(person.id) && !runs_.at(person.id).isDone)
    throw HttpError(429, "your last run has not ended yet");
  runs_[person.id] = run;
  const auto task = [this, id = person.id, run, program, snapshot] {
    CustomRun done = finishedRun(run, program, *snapshot);
    const std::lock_guard ending(mutex_);
    runs_[id] = std::move(done);
  };
  queue_.add(task, std::to_string(person.id));
}

std::optional<CustomRun> SubmissionService::runOf(const Person& person) const {
  const std::lock_guard lock(mutex_);
  return runs_.contains(person.id) ? std::optional(runs_.at(person.id)) : std::nullopt;
}

}  // namespace judge::serve
