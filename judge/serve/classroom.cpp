#include "serve/classroom.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>

#include "base/archive.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "report/verdict_json.hpp"
#include "serve/http.hpp"
#include "serve/stored_class.hpp"

namespace judge::serve {
namespace {

constexpr std::size_t kMostWaiting = 30;
constexpr std::size_t kMostAttempts = 2000;
constexpr std::int64_t kMostStoredBytes = 64 * kMiB;
constexpr std::int64_t kMostTrialBytes = 128 * kKiB;  // Every student's last one stays in memory.
constexpr std::size_t kLongestFileName = 200;
constexpr std::chrono::seconds kPauseAfterFailure{2};

UniqueFd lockedFolder(const fs::path& folder) {
  UniqueFd lock(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0)
    throw OperatorError("{}: another server is using this folder", folder.string());
  return lock;
}

std::int64_t bytesOf(const SourceFiles& files) {
  std::int64_t bytes = 0;
  for (const SourceFile& file : files) bytes += std::ssize(file.text);
  return bytes;
}

void requireUsable(const SourceFiles& files, const grading::Settings& settings) {
  if (std::ranges::all_of(files, &std::string::empty, &SourceFile::text))
    throw HttpError(400, "there is no code in this");
  std::set<std::string> names;
  for (const auto& [name, text] : files) {
    const bool isPlain = !name.empty() && name != "." && name != ".." && name.size() <= kLongestFileName &&
                         name.find_first_of("/\\") == std::string::npos && printableLine(name) == name;
    if (!isPlain) throw HttpError(400, "a file needs a plain name such as main.c; put folders into a zip");
    if (!names.insert(name).second) throw HttpError(400, fmt::format("two files are called {}", name));
  }
  const std::vector<std::string> known = settings.sourceExtensions();
  const auto holdsCode = [&](const std::string& name) {
    return hasArchiveName(name) || std::ranges::count(known, lowerAscii(extensionOf(name))) > 0;
  };
  if (std::ranges::none_of(names, holdsCode))
    throw HttpError(400, fmt::format("no file is a zip or a source file ({})", joined(known, " ")));
}

}  // namespace

const Ledger* Rules::ledger(const std::string& name) const {
  const auto found = std::ranges::find(ledgers, name, &Ledger::name);
  return found == ledgers.end() ? nullptr : &*found;
}

Classroom::Classroom(ServeOptions chosen, session::Status& listener)
    : options(std::move(chosen)),
      status(listener),
      records(options.data),
      onlyServer(lockedFolder(options.data)),
      accounts(records, options.roster,
               session::Session(options.session, status, options.data).settings.encoding,
               options.data / "links.csv", options.url, status) {
  for (const Attempt& attempt : records.attempts()) {
    attempts_[attempt.id] = attempt;
    idsByAccount_[attempt.account].push_back(attempt.id);
  }
  regrade();
  for (int i = 0; i < options.session.workers; ++i)
    workers_.emplace_back([this](const std::stop_token& stop) { verdicts_.serve(stop); });
  const std::lock_guard lock(mutex_);
  explainer_ = std::jthread([this](const std::stop_token& stop) { explanations_.serve(stop); });
}

std::shared_ptr<const Rules> Classroom::rules() const {
  const std::lock_guard lock(mutex_);
  return rules_;
}

void Classroom::regrade() {
  const std::lock_guard alone(changingRules_);
  const auto edition = std::make_shared<Edition>(options, status);
  auto fresh = std::make_shared<const Rules>(Rules{edition, edition->readLedgers(records)});
  const std::scoped_lock lock(storing_, mutex_);
  rules_.swap(fresh);
  for (auto& [id, attempt] : attempts_) {
    const std::string digest = edition->digestOf(attempt.problem);
    if (digest.empty() || waiting_.contains(id)) continue;
    if (attempt.gradedBy != digest || attempt.result == Result::JE) {
      enqueue(attempt, attempt.gradedBy.empty() ? kNew : kRegrade);
      attempt.gradedBy.clear();
    } else {
      awaitExplanation(attempt);
    }
  }
}

void Classroom::decide(const Decision& decision) {
  const std::lock_guard alone(changingRules_);
  const std::shared_ptr<const Rules> old = rules();
  Ledger(*old->ledger(decision.assignment)).apply(decision);
  old->edition->readLedgers(
      records);  // A marks file that has become unreadable must stop this before it is stored.
  records.add(decision);
  auto fresh = std::make_shared<const Rules>(Rules{old->edition, old->edition->readLedgers(records)});
  const std::lock_guard lock(mutex_);
  rules_.swap(fresh);
}

std::int64_t Classroom::handIn(const Account& account, const Ledger& ledger, const std::string& problem,
                               const SourceFiles& files, const std::string& language) {
  Attempt attempt{.account = account.id,
                  .assignment = ledger.name(),
                  .problem = problem,
                  .received = secondsNow(),
                  .language = language,
                  .bytes = bytesOf(files)};
  requireUsable(files, rules()->edition->session.settings);

  const std::lock_guard inTurn(storing_);
  const std::vector<Attempt> earlier = attemptsOf(account.id);
  if (const int most = ledger.assignment.attempts; most > 0 && attemptsUsed(earlier, ledger, problem) >= most)
    throw HttpError(403, "you have no attempts left at this problem");
  std::int64_t stored = attempt.bytes;
  std::size_t ungraded = 0;
  for (const Attempt& each : earlier) {
    stored += each.bytes;
    ungraded += !each.maxScore && each.gradedBy.empty() ? 1 : 0;
  }
  if (ungraded >= kMostWaiting)
    throw HttpError(429, "too many of your attempts are waiting; try again when they are graded");
  if (stored > kMostStoredBytes || earlier.size() >= kMostAttempts)
    throw HttpError(403, "your share of the server's disk is full; tell your teacher");
  try {
    attempt.id = records.add(attempt, files);
  } catch (const JudgeError& error) {
    status.warn(fmt::format("work of {} was not received: {}", account.student.key, error.what()));
    throw HttpError(507, "your work was not received, because the server cannot store it; tell your teacher");
  }
  const std::lock_guard lock(mutex_);
  attempts_[attempt.id] = attempt;
  idsByAccount_[account.id].push_back(attempt.id);
  enqueue(attempt, kNew);
  return attempt.id;
}

void Classroom::enqueue(const Attempt& attempt, Rank rank) {
  waiting_[attempt.id] =
      verdicts_.add([this, id = attempt.id] { grade(id); }, std::to_string(attempt.account), rank);
}

void Classroom::grade(std::int64_t id) {
  const std::shared_ptr<Edition> edition = rules()->edition;
  Attempt work = attempt(id).value();
  bool isSettled = edition->digestOf(work.problem).empty();
  try {
    const TempFolder folder;
    const Submission submission = submissionIn(
        folder.path(), records.filesOf(id), accounts.withId(work.account).value().student.key, work.problem);
    const Verdict verdict = edition->pipeline().grade(submission);
    noteVerdict(work, verdict, submission, edition->session);
    work.isExplained = false;
    if (store(work, verdict, *edition)) return;
  } catch (const std::exception& error) {
    if (!isSettled) status.warn(fmt::format("attempt {} waits to be graded again: {}", id, error.what()));
    std::this_thread::sleep_for(kPauseAfterFailure);
  }
  const std::lock_guard lock(mutex_);
  waiting_.erase(id);
  if (!isSettled) enqueue(work, kRegrade);
}

bool Classroom::store(Attempt attempt, const Verdict& verdict, const Edition& edition) {
  attempt.gradedBy = edition.digestOf(attempt.problem);
  const std::string json = report::verdictToJson(verdict);
  const std::lock_guard inTurn(storing_);
  if (rules()->edition->digestOf(attempt.problem) != attempt.gradedBy) return false;
  records.saveVerdict(attempt, json);
  const std::lock_guard lock(mutex_);
  attempts_[attempt.id] = attempt;
  waiting_.erase(attempt.id);
  awaitExplanation(attempt);
  idle_.notify_all();
  return true;
}

/// Only a student's newest attempt at a problem is worth the time.
void Classroom::awaitExplanation(const Attempt& attempt) {
  if (!options.explain.enabled || attempt.isExplained || attempt.result == Result::JE ||
      unexplained_.contains(attempt.id))
    return;
  for (const std::int64_t other : idsByAccount_.at(attempt.account)) {
    if (attempts_.at(other).problem != attempt.problem) continue;
    if (other > attempt.id) return;
    if (unexplained_.contains(other) && explanations_.cancel(unexplained_.at(other)))
      unexplained_.erase(other);
  }
  const int rank = attempt.result == Result::AC ? 1 : 0;
  unexplained_[attempt.id] =
      explanations_.add([this, id = attempt.id] { explain(id); }, std::to_string(attempt.account), rank);
}

void Classroom::explain(std::int64_t id) {
  std::unique_lock lock(mutex_);
  idle_.wait(lock, explainer_.get_stop_token(), [&] { return waiting_.empty(); });
  Attempt work = attempts_.at(id);
  const std::shared_ptr<Edition> edition = rules_->edition;
  lock.unlock();
  try {
    const TempFolder folder;
    const Submission submission = submissionIn(
        folder.path(), records.filesOf(id), accounts.withId(work.account).value().student.key, work.problem);
    Verdict verdict = edition->explainingIn(work.language).grade(submission);
    // A verdict that a student has seen changes only in a regrade.
    if (verdict.verdict != work.result || verdict.score != work.score) verdict = verdictOf(work);
    noteVerdict(work, verdict, submission, edition->session);
    work.isExplained = true;
    store(work, verdict, *edition);
  } catch (const std::exception& error) {
    status.warn(fmt::format("attempt {} has no explanation: {}", id, error.what()));
  }
  lock.lock();
  unexplained_.erase(id);
}

Attempt Classroom::current(Attempt attempt) const {
  if (!waiting_.contains(attempt.id)) return attempt;
  attempt.result = Result::JE;
  attempt.score.reset();
  attempt.cause = attempt.mistake = "";
  return attempt;
}

std::vector<Attempt> Classroom::attemptsOf(std::int64_t account) const {
  const std::lock_guard lock(mutex_);
  std::vector<Attempt> own;
  if (!idsByAccount_.contains(account)) return own;
  for (const std::int64_t id : idsByAccount_.at(account)) own.push_back(current(attempts_.at(id)));
  return own;
}

std::optional<Attempt> Classroom::attempt(std::int64_t id) const {
  const std::lock_guard lock(mutex_);
  return attempts_.contains(id) ? std::optional(current(attempts_.at(id))) : std::nullopt;
}

Progress Classroom::progressOf(const Attempt& attempt) const {
  const std::lock_guard lock(mutex_);
  if (!attempt.gradedBy.empty()) return {.awaitsExplanation = unexplained_.contains(attempt.id)};
  const auto ahead =
      waiting_.contains(attempt.id) ? verdicts_.placeOf(waiting_.at(attempt.id)) : std::nullopt;
  return {ahead ? Progress::State::Queued : Progress::State::Running, ahead.value_or(0)};
}

Verdict Classroom::verdictOf(const Attempt& attempt) {
  return report::verdictFromJson(records.verdictOf(attempt.id), fmt::format("attempt {}", attempt.id));
}

std::size_t Classroom::waitingCount() const {
  const std::lock_guard lock(mutex_);
  return waiting_.size();
}

void Classroom::startTrial(const Account& account, CustomRun trial) {
  const std::shared_ptr<Edition> edition = rules()->edition;
  requireUsable(trial.files, edition->session.settings);
  if (bytesOf(trial.files) + std::ssize(trial.input) > kMostTrialBytes)
    throw HttpError(413, fmt::format("a run takes at most {} KiB of code and input", kMostTrialBytes / kKiB));
  const std::lock_guard lock(mutex_);
  if (trials_.contains(account.id) && !trials_.at(account.id).isDone)
    throw HttpError(429, "your last run has not ended yet");
  trials_[account.id] = std::move(trial);
  const auto run = [this, account, edition] {
    CustomRun done = ranTrial(trialOf(account).value(), *edition);
    const std::lock_guard ending(mutex_);
    trials_[account.id] = std::move(done);
  };
  verdicts_.add(run, std::to_string(account.id), kNew);
}

std::optional<CustomRun> Classroom::trialOf(const Account& account) const {
  const std::lock_guard lock(mutex_);
  return trials_.contains(account.id) ? std::optional(trials_.at(account.id)) : std::nullopt;
}

int attemptsUsed(const std::vector<Attempt>& attempts, const Ledger& ledger, const std::string& problem) {
  return std::ranges::count_if(attempts, [&](const Attempt& attempt) {
    return attempt.assignment == ledger.name() && attempt.problem == problem &&
           (attempt.result != Result::JE || attempt.gradedBy.empty());
  });
}

std::int64_t secondsNow() {
  return std::chrono::system_clock::to_time_t(std::chrono::system_clock::now());
}

}  // namespace judge::serve
