#pragma once

#include "course/term.hpp"
#include "grading/prepared_problem.hpp"
#include "model/class.hpp"
#include "session/status.hpp"

// Drives the store, grading and the course, for every front end. A Session holds the teacher's settings and
// problems. A ClassRecord is a class in a store, and a Pipeline takes its attempts to verdicts.

namespace judge::session {

/// What the operator chooses for every kind of work.
struct Options {
  fs::path problems = "problems";
  fs::path out = "results";
  fs::path assignment;  ///< The assignment file, or empty.
  fs::path term;        ///< The term file, or empty.
  int workers = availableCores();
  fs::path cache;  ///< Empty for the default.
  std::int64_t cacheBytes = job::kDefaultCacheBytes;
  bool noCache = false;
  bool noFastBuild = false;
  fs::path config;       ///< Empty to look for a judge.yaml.
  std::string encoding;  ///< In place of judge.yaml's, or empty.
  std::optional<sandbox::Isolation> isolation;
  grading::GradingOptions grading;

  /// Empty with `noCache`.
  fs::path cacheFolder() const;
};

/// The settings, problems and sandbox of one piece of work. Nothing that goes wrong in it outlives it.
class Session {
 public:
  /// `work` is the class, or with `problem` the one source, that is to be graded. No judge.yaml that its
  /// authors could have written is obeyed.
  Session(Options chosen, Status& listener, const fs::path& work = {}, const std::string& problem = "");
  /// With the same settings, for another assignment of the term.
  Session(const Session& other, const fs::path& assignmentFile);

  /// Where the named problems are, or if none is named, the assignment's, or all.
  std::vector<fs::path> problemPaths(const std::vector<std::string>& names) const;
  /// Adds those to `problems`, and reports every broken one at once. An `unfinished` one may lack tests.
  void loadProblems(const std::vector<std::string>& names = {}, bool unfinished = false);

  /// Who handed in what for `problems`. `roster` is a sheet, or empty.
  Class readClass(const fs::path& path, const fs::path& roster = {});
  /// The same for hand-ins whose authors are known. Each student's come oldest first.
  Class readDeliveries(const std::vector<Student>& students, const std::vector<Delivery>& deliveries);
  /// A file or folder that the operator names, as work on the first problem. The student is named after the
  /// folder that holds it. A missing file, or one in no known language, is an OperatorError.
  Submission readSource(const fs::path& source);
  /// What one of `problems` accepts.
  const SubmissionSpec& specOf(const std::string& problem) const { return specs_.at(problem); }
  /// The problems, with no class.
  ClassOutline outline() const;

  /// Keeps one more path from programs.
  void hide(const fs::path& path) { work_.push_back(path); }
  /// The first call sets up the sandbox and the cache, and hides from programs all that was read until then.
  grading::ExecutionContext& execution();

  const Options options;
  Status& status;
  const grading::Settings settings;
  const course::Assignment assignment;
  const std::optional<course::Term> term;
  std::vector<package::Problem> problems;

 private:
  std::map<std::string, SubmissionSpec> specs_;
  std::vector<fs::path> work_;
  std::unique_ptr<grading::ExecutionContext> execution_;
};

}  // namespace judge::session
