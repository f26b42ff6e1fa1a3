#pragma once

#include <stop_token>

#include "explain/explainer.hpp"
#include "session/session.hpp"
#include "store/store.hpp"

namespace judge::session {

/// What AttemptResult::repair holds.
struct CheckedRepair {
  std::string kind;  ///< As explain::repairKindOf() gives it.
  double share = 1;  ///< What the repaired program earns, which a deduction may keep below 1.

  static CheckedRepair in(const std::string& stored);
  std::string stored() const;
};

/// Takes stored attempts to verdicts. Every front end grades through it. Thread-safe.
class Pipeline {
 public:
  /// Gets each verdict, from any thread, with the attempt that it is of, which has its new result.
  using Sink = std::function<void(const Verdict& verdict, const Attempt& attempt)>;

  /// Prepares the session's problems, so that a broken one is an OperatorError before any grading.
  explicit Pipeline(Session& session, const explain::ExplainOptions& explain = {})
      : Pipeline(session, explain, session.problems, session.assignment.feedback) {}
  /// For some of the session's problems, as they were loaded with an assignment's `feedback`. They outlive
  /// it.
  Pipeline(Session& session, const explain::ExplainOptions& explain,
           const std::vector<package::Problem>& problems, std::optional<Feedback> feedback);
  /// Shares the problems that `other` has prepared.
  Pipeline(const Pipeline& other, const explain::ExplainOptions& explain);

  /// Gives a verdict for each piece of work: the stored one if it is current and no explanation is asked for.
  /// Once `stop` is requested, nothing more starts, and work that has not started gets no verdict.
  void grade(const store::Store& store, const std::vector<Work>& works, const Sink& sink,
             const std::stop_token& stop = {});
  /// Gives the verdict of the visible tests alone, with a result that `isHeld`.
  void gradeSamples(const store::Store& store, const Work& work, const Sink& sink);
  /// Explains one program as `grade` does in a class that has the accepted `voters`, and grades what its
  /// repair makes of it. For a pipeline that looks for repairs.
  void seekRepair(const store::Store& store, const Work& work, const std::vector<Work>& voters,
                  const Sink& sink);
  /// A sink that keeps each verdict in the store.
  Sink savingIn(store::Store& store);

  /// Changes with whatever can change a verdict on the problem.
  const std::string& digestOf(const std::string& problem);
  /// Whether grading it again could only give the same. Our own failure may pass.
  bool isCurrent(const Attempt& attempt) { return isCurrent(attempt.result, attempt.problem); }
  bool isCurrent(const std::optional<AttemptResult>& result, const std::string& problem);

  const grading::PreparedProblem& prepared(const std::string& problem) const {
    return *prepared_.at(problem);
  }

 private:
  /// The tasks that precompile the headers which pay. Puts `works` into the best order.
  std::vector<std::function<void()>> planBuilds(const store::Store& store, std::vector<const Work*>& works);
  grading::Graded gradeAttempt(const store::Store& store, const Work& work,
                               grading::TestScope scope = grading::TestScope::All);
  std::optional<CheckedRepair> checkRepair(const store::Store& store, const Work& work,
                                           const Annotation& repair);

  Session& session_;
  const std::vector<package::Problem>& problems_;
  std::optional<Feedback> feedback_;
  grading::ExecutionContext& execution_;
  bool explains_;
  std::map<std::string, std::shared_ptr<const grading::PreparedProblem>> prepared_;
  std::map<std::string, explain::Explainer> explainers_;
  Memo<std::string> digests_;
};

/// Saves a result for each of `works`, by their attempts' ids, that has none that is current.
void gradeUnlessCurrent(Session& session, store::Store& store, const std::map<std::int64_t, Work>& works);

/// That of the attempt's result, with its secrets.
Verdict storedVerdictOf(const store::Store& store, const Attempt& attempt);

}  // namespace judge::session
