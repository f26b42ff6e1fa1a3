#pragma once

#include "explain/explainer.hpp"
#include "session/queue.hpp"
#include "session/session.hpp"

namespace judge::session {

/// Takes submissions to verdicts. Every front end grades through it. Thread-safe.
class Pipeline {
 public:
  /// Gets each verdict, from any thread, with the file or folder that it is of.
  using Sink = std::function<void(const Verdict& verdict, const fs::path& source)>;

  /// Prepares the session's problems, so that a broken one is an OperatorError before any grading.
  explicit Pipeline(Session& session, const explain::ExplainOptions& explain = {});

  /// Gives a verdict for each submission, and a JE for each piece of undecided work. Once `stop` is
  /// requested, nothing more starts, and work that has not started gets no verdict.
  void grade(const Class& found, const Sink& sink, const std::stop_token& stop = {});
  Verdict grade(const Submission& submission);

  const grading::PreparedProblem& grader(const std::string& problem) { return *graders_.at(problem); }
  explain::Explainer& explainer(const std::string& problem) { return explainers_.at(problem); }

 private:
  /// Queues the headers that pay to precompile, and returns the best order for the submissions.
  std::vector<std::size_t> planBuilds(const std::vector<Submission>& submissions, Queue& queue);

  Session& session_;
  grading::ExecutionContext& bench_;
  bool explains_;
  std::map<std::string, std::unique_ptr<const grading::PreparedProblem>> graders_;
  std::map<std::string, explain::Explainer> explainers_;
};

}  // namespace judge::session
