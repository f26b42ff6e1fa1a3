#include "serve/submission_service.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "report/wording.hpp"
#include "session/served_course.hpp"
#include "session/shortcuts.hpp"

namespace judge::serve {
namespace {

constexpr std::chrono::seconds kPauseAfterFailure{2};
/// A server that is only tried out, or a teacher who reloads twice, starts no compiler in vain.
constexpr std::chrono::seconds kPauseBeforeShortcuts{2};

}  // namespace

std::string turnOf(const Attempt& attempt) {
  return std::to_string(attempt.owners.at(0));
}

SubmissionService::SubmissionService(ServeOptions chosen, session::Status& listener)
    : options(std::move(chosen)),
      status(listener),
      folder_(options.data,
              [this](store::Store& draft) {
                rules_ = rulesFor(std::make_shared<CourseSnapshot>(options, draft.addedAssignments(), status),
                                  draft, status);
                draft.dropProposed();
              }),
      store(folder_.store()),
      accounts(store, options.data, options.url) {
  // A new folder's rules were read from a draft of its store.
  if (rules_->term) {
    Rules fresh = *rules_;
    fresh.setTerm(fresh.term->in(store));
    rules_ = std::make_shared<const Rules>(std::move(fresh));
  }
  for (const Attempt& attempt : store.attempts()) enqueueIfDue(attempt);
  // The last thread explains.
  for (int i = 0; i <= options.session.workers; ++i)
    workers_.emplace_back(
        [this, i](const std::stop_token& stop) { queue.serve(stop, i == options.session.workers); });
  // Not in the queue: a busy server would never get to them, and needs them most.
  workers_.emplace_back([this](const std::stop_token& stop) { prepareEachSnapshot(stop); });
}

std::shared_ptr<const Rules> SubmissionService::rules() const {
  const std::lock_guard lock(mutex_);
  return rules_;
}

std::shared_ptr<CourseSnapshot> SubmissionService::currentSnapshot() {
  if (!rules()->snapshot->isWhole())
    adopt(std::make_shared<CourseSnapshot>(options, store.addedAssignments(), status), [] {});
  return rules()->snapshot;
}

void SubmissionService::adopt(const std::shared_ptr<CourseSnapshot>& snapshot,
                              const std::function<void()>& change) {
  const auto alone = store.hold();
  std::shared_ptr<const Rules> fresh;
  store.transaction([&] {
    fresh = rulesFor(snapshot, store, status);
    change();
  });
  {
    const std::lock_guard lock(mutex_);
    rules_.swap(fresh);
    isUnprepared_ = true;
  }
  reloaded_.notify_all();
  accounts.reload();
  for (const Attempt& attempt : store.attempts()) enqueueIfDue(attempt);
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
    for (const ServedProblem* served : snapshot->problems()) {
      if (rules()->snapshot == snapshot) session::prepareShortcuts(served->prepared(), stop);
    }
  }
}

void SubmissionService::changeMarks(const std::string& assignment, const std::vector<std::int64_t>& people,
                                    const std::function<void()>& change) {
  const auto alone = store.hold();
  Rules fresh = *rules();
  const course::AttemptPolicy* inForce = fresh.policyOf(assignment);
  if (inForce == nullptr) throw OperatorError("'{}' is no longer served", assignment);
  course::AttemptPolicy edited = *inForce;
  const Release::State before = edited.release().state;
  std::vector<Person> changed;
  changed.reserve(people.size());
  for (const std::int64_t id : people) changed.push_back(accounts.withId(id).value());
  store.transaction([&] {
    change();
    session::followMarking(edited, store, changed);
  });
  fresh.replace(edited);
  {
    const std::lock_guard lock(mutex_);
    rules_ = std::make_shared<const Rules>(std::move(fresh));
  }
  // An extension, or a release that is taken back, can hold results again.
  if (edited.assignment().secretResults == course::Assignment::SecretResults::AtOnce) return;
  for (const std::int64_t id : people) {
    for (const Attempt& attempt : store.attemptsOf(id)) enqueueSamplesIfDue(attempt);
  }
  if (edited.release().state == before) return;
  for (const Attempt& attempt : store.attemptsAt(assignment)) enqueueSamplesIfDue(attempt);
}

bool SubmissionService::isHeld(const Attempt& attempt) const {
  const std::shared_ptr<const Rules> current = rules();
  const course::AttemptPolicy* policy = current->policyOf(attempt.assignment);
  if (policy == nullptr || policy->assignment().secretResults == course::Assignment::SecretResults::AtOnce)
    return false;
  return std::ranges::any_of(attempt.owners, [&](std::int64_t owner) {
    return course::StudentTerms(*policy, accounts.withId(owner).value().student.key, course::now())
        .holdsResults();
  });
}

void SubmissionService::enqueueSamplesIfDue(const Attempt& attempt) {
  const std::shared_ptr<CourseSnapshot> snapshot = rules()->snapshot;
  const ServedProblem* served = snapshot->find(attempt);
  if (served != nullptr && !served->pipeline.isCurrent(attempt.sampleResult, attempt.problem) &&
      isHeld(attempt))
    enqueue({attempt.id, true}, turnOf(attempt), attempt.sampleResult ? 1 : 0);
}

void SubmissionService::enqueueIfDue(const Attempt& attempt) {
  const std::shared_ptr<CourseSnapshot> snapshot = rules()->snapshot;
  const ServedProblem* served = snapshot->find(attempt);
  if (served == nullptr) return;
  enqueueSamplesIfDue(attempt);
  if (served->pipeline.isCurrent(attempt)) return explanations.consider(attempt);
  // New work goes before a regrade. Secret tests take no turn of their student's, who could time them by
  // that.
  const bool isSecret = isHeld(attempt);
  enqueue({attempt.id, false}, (isSecret ? "secret " : "") + turnOf(attempt),
          attempt.result || isSecret ? 1 : 0);
}

void SubmissionService::enqueue(const Task& task, const std::string& owner, int rank, bool isRetry) {
  const auto run = [this, task, owner, rank] {
    if (!grade(task)) enqueue(task, owner, rank, true);
  };
  const std::lock_guard lock(mutex_);
  if (isRetry || !waiting_.contains(task)) waiting_[task] = queue.add(run, owner, rank);
}

Work SubmissionService::workOf(const Attempt& attempt) const {
  return {accounts.withId(attempt.person).value().student.key, attempt};
}

bool SubmissionService::grade(const Task& task) try {
  const std::shared_ptr<CourseSnapshot> snapshot = currentSnapshot();
  const Attempt attempt = store.attempt(task.first).value();
  const ServedProblem* served = snapshot->find(attempt);
  if (served == nullptr) {
    const auto alone = store.hold();
    if (rules()->snapshot != snapshot) return false;
    const std::lock_guard lock(mutex_);
    waiting_.erase(task);
    return true;
  }
  bool isKept = false;
  const auto keepIt = [&](const Verdict& verdict, const Attempt& graded) {
    isKept = keep(verdict, graded, *snapshot);
  };
  task.second ? served->pipeline.gradeSamples(store, workOf(attempt), keepIt)
              : served->pipeline.grade(store, {workOf(attempt)}, keepIt);
  return isKept;
} catch (const std::exception& error) {
  status.warn(fmt::format("attempt {} waits to be graded again: {}", task.first, error.what()));
  std::this_thread::sleep_for(kPauseAfterFailure);
  return false;
}

bool SubmissionService::keep(const Verdict& verdict, const Attempt& attempt, CourseSnapshot& snapshot) {
  const auto alone = store.hold();
  if (rules()->snapshot.get() != &snapshot || !snapshot.isWhole()) return false;
  if (!attempt.result->isHeld) regrade.noteUnasked(attempt);
  snapshot.find(attempt)->pipeline.savingIn(store)(verdict, attempt);
  if (verdict.verdict == Result::JE)
    status.warn(fmt::format("attempt {} of {} has no score: {}", attempt.id, verdict.student,
                            report::causeOf(verdict)));
  if (!attempt.result->isHeld) explanations.consider(attempt);
  const std::lock_guard lock(mutex_);
  waiting_.erase({attempt.id, attempt.result->isHeld});
  return true;
}

Progress SubmissionService::progressOf(std::int64_t attempt, bool isHeld) const {
  {
    const std::lock_guard lock(mutex_);
    if (const auto found = waiting_.find({attempt, isHeld}); found != waiting_.end()) {
      const std::optional<std::size_t> ahead = queue.placeOf(found->second);
      return {ahead ? Progress::State::Queued : Progress::State::Running, ahead.value_or(0)};
    }
  }
  return {.awaitsExplanation = !isHeld && explanations.isAwaited(attempt)};
}

std::size_t SubmissionService::waitingCount() const {
  const std::lock_guard lock(mutex_);
  std::set<std::int64_t> attempts;
  for (const auto& [task, ticket] : waiting_) attempts.insert(task.first);
  return attempts.size();
}

}  // namespace judge::serve
