#pragma once

#include <thread>

#include "serve/accounts.hpp"
#include "serve/trial.hpp"

namespace judge::serve {

/// The rules in force at one moment.
struct Rules {
  std::shared_ptr<Edition> edition;
  std::vector<Ledger> ledgers;

  /// Null if there is none of this name.
  const Ledger* ledger(const std::string& name) const;
};

/// How far the judge is with an attempt.
struct Progress {
  enum class State { Queued, Running, Done };

  State state = State::Done;
  std::size_t ahead = 0;  ///< In the queue.
  bool awaitsExplanation = false;
};

/// What the server does, apart from HTTP: it takes in work, stores it, and grades it in turn. Thread-safe.
class Classroom {
 public:
  /// Starts on whatever was waiting when the last server stopped.
  Classroom(ServeOptions chosen, session::Status& listener);

  std::shared_ptr<const Rules> rules() const;

  /// Returns the attempt's id once it is on the disk. Work that cannot be taken is a HttpError.
  std::int64_t handIn(const Account& account, const Ledger& ledger, const std::string& problem,
                      const SourceFiles& files, const std::string& language);
  /// Oldest first. One whose verdict is from before a change to the problem has no score.
  std::vector<Attempt> attemptsOf(std::int64_t account) const;
  std::optional<Attempt> attempt(std::int64_t id) const;
  Progress progressOf(const Attempt& attempt) const;
  /// Of an attempt that is done, with its secrets.
  Verdict verdictOf(const Attempt& attempt);
  std::size_t waitingCount() const;

  void startTrial(const Account& account, CustomRun trial);
  std::optional<CustomRun> trialOf(const Account& account) const;

  /// One that does not fit is an OperatorError.
  void decide(const Decision& decision);
  /// Reads the teacher's files again, and grades what they change and every JE. After an OperatorError the
  /// old rules stay.
  void regrade();

  const ServeOptions options;
  session::Status& status;
  Records records;
  const UniqueFd onlyServer;  ///< A lock on the data folder.
  Accounts accounts;

 private:
  enum Rank { kNew, kRegrade };

  void enqueue(const Attempt& attempt, Rank rank);
  void grade(std::int64_t id);
  void awaitExplanation(const Attempt& attempt);
  void explain(std::int64_t id);
  /// Stores the verdict, unless a regrade has overtaken `edition`.
  bool store(Attempt attempt, const Verdict& verdict, const Edition& edition);
  Attempt current(Attempt attempt) const;

  std::mutex changingRules_;
  std::mutex storing_;
  mutable std::mutex mutex_;
  std::condition_variable_any idle_;
  std::shared_ptr<const Rules> rules_;
  std::map<std::int64_t, Attempt> attempts_;
  std::map<std::int64_t, std::vector<std::int64_t>> idsByAccount_;
  std::map<std::int64_t, session::Queue::Ticket> waiting_;
  std::map<std::int64_t, session::Queue::Ticket> unexplained_;
  std::map<std::int64_t, CustomRun> trials_;
  session::Queue verdicts_;
  session::Queue explanations_;
  std::vector<std::jthread> workers_;
  std::jthread explainer_;
};

/// How many of the assignment's attempts at a problem are used up. Our own failure uses none.
int attemptsUsed(const std::vector<Attempt>& attempts, const Ledger& ledger, const std::string& problem);

std::int64_t secondsNow();

}  // namespace judge::serve
