#pragma once

#include "session/pipeline.hpp"

namespace judge::serve {

struct ServeOptions {
  session::Options session;
  std::vector<fs::path> assignments;
  fs::path roster;
  fs::path data;
  std::string url;  ///< As students reach the server.
  explain::ExplainOptions explain;
};

/// The problems and assignments as they were read at one moment. A regrade makes a new one, and work that is
/// under way keeps the old. Thread-safe.
class CourseSnapshot {
 public:
  /// Any fault of the teacher's files is an OperatorError.
  CourseSnapshot(const ServeOptions& options, session::Status& status);

  /// Fitted, in the order of the command line.
  const std::vector<course::Assignment>& assignments() const { return assignments_; }
  bool has(const std::string& problem) const { return starters_.contains(problem); }
  const package::Problem& problem(const std::string& name) const;
  /// False once the temporary folder that holds a part of it has been removed.
  bool isWhole() const { return generation_ == temporaryFolderGeneration(); }
  /// Whether this machine has its compiler.
  bool canJudge(const build::Language& language);
  /// For pasted code: the problem's own or else the course's main ones, where this machine has them.
  const std::vector<const build::Language*>& languagesFor(const package::Problem& problem) const {
    return languages_.at(problem.name);
  }
  const std::string& statementOf(const package::Problem& problem, const std::string& language) const {
    return statements_.at({problem.name, language});
  }
  /// Empty if it has no starter files.
  const std::string& starterZipOf(const package::Problem& problem) const {
    return starters_.at(problem.name);
  }

  session::Pipeline& pipeline() { return *pipeline_; }
  session::Pipeline& explaining() { return *explaining_; }

  session::Session session;

 private:
  std::uint64_t generation_ = temporaryFolderGeneration();
  std::vector<course::Assignment> assignments_;
  std::map<std::pair<std::string, std::string>, std::string> statements_;
  std::map<std::string, std::string> starters_;
  std::map<std::string, std::vector<const build::Language*>> languages_;
  std::optional<session::Pipeline> pipeline_;
  std::optional<session::Pipeline> explaining_;
};

}  // namespace judge::serve
