#pragma once

#include <thread>

#include "course/attempt_policy.hpp"
#include "serve/accounts.hpp"
#include "serve/course_snapshot.hpp"
#include "session/queue.hpp"
#include "store/data_folder.hpp"

namespace judge::serve {

/// The rules in force at one moment.
struct Rules {
  std::shared_ptr<CourseSnapshot> snapshot;
  std::vector<std::shared_ptr<const course::AttemptPolicy>> policies;  ///< One for each assignment.
};

/// How far the judge is with an attempt.
struct Progress {
  enum class State { Queued, Running, Done };

  State state = State::Done;
  std::size_t ahead = 0;  ///< In the queue.
  bool awaitsExplanation = false;
};

/// A run on an input of the student's own. It is no attempt, and is not stored.
struct CustomRun {
  std::string problem;
  SourceFiles files;
  std::string input;
  bool isDone = false;
  std::string output;
  std::string errors;  ///< The compiler's, or the program's stderr.
  std::string ending;  ///< If it did not end well.
};

/// What the server does, apart from HTTP: it takes in work, stores it, and grades it in turn. Thread-safe.
class SubmissionService {
 public:
  /// Starts on whatever was waiting when the last server stopped. If it throws, nothing stored has changed.
  SubmissionService(ServeOptions chosen, session::Status& listener);

  std::shared_ptr<const Rules> rules() const;

  /// `attempt` has its person, problem and time. Returns its id once it is on the disk. Work that
  /// cannot be taken is an HttpError.
  std::int64_t handIn(Attempt attempt, const course::AttemptPolicy& policy, const SourceFiles& files);
  /// Who shares the person's next hand-in, the person too.
  std::vector<std::int64_t> teamOf(const Person& person, const course::Assignment& assignment) const;
  /// For a team, the most that any member has used.
  int attemptsUsed(const Person& person, const course::AttemptPolicy& policy,
                   const std::string& problem) const;
  /// The person's own hand-ins since the teacher last made room.
  std::vector<Attempt> attemptsInShareOf(std::int64_t person) const;
  Progress progressOf(std::int64_t attempt) const;
  std::size_t waitingCount() const;

  void startRun(const Person& person, const CustomRun& run);
  std::optional<CustomRun> runOf(const Person& person) const;

  /// Makes the same decision for each of `people`. One that does not fit is an OperatorError.
  void decide(const Decision& decision, const std::vector<std::int64_t>& people);
  /// Reads the teacher's files again, and grades what they change and every JE. After an OperatorError the
  /// old rules stay.
  void regrade();

  const ServeOptions options;
  session::Status& status;

 private:
  mutable std::mutex mutex_;  ///< For the members below. Never take it and then wait for the store.
  std::shared_ptr<const Rules> rules_;
  store::DataFolder folder_;

 public:
  store::Store& store;
  Accounts accounts;

 private:
  /// The one in force, read anew if its temporary files have been taken away.
  std::shared_ptr<CourseSnapshot> currentSnapshot();
  void enqueueWhatIsDue();
  /// Prepares the shortcuts of each snapshot that comes into force, until `stop`.
  void prepareEachSnapshot(const std::stop_token& stop);
  session::Queue::Ticket ticketFor(const Attempt& attempt);
  void enqueue(const Attempt& attempt);
  void grade(const Attempt& queued);
  void awaitExplanation(const Attempt& attempt);
  void explain(std::int64_t id);
  /// Stores the verdict, unless a regrade has overtaken `snapshot`.
  bool keep(const Verdict& verdict, const Attempt& attempt, CourseSnapshot& snapshot);

  std::map<std::int64_t, session::Queue::Ticket> waiting_;
  std::map<std::int64_t, session::Queue::Ticket> unexplained_;
  std::map<std::int64_t, CustomRun> runs_;
  bool isUnprepared_ = true;
  std::condition_variable_any reloaded_;
  session::Queue queue_;
  std::vector<std::jthread> workers_;
};

}  // namespace judge::serve
