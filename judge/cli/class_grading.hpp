#pragma once

#include "cli/session.hpp"
#include "explain/explainer.hpp"
#include "intake/class.hpp"
#include "model/class.hpp"

namespace judge::cli {

/// The problems' names and the languages' extensions, for reading a class.
intake::IntakeRules intakeRulesFor(const std::vector<package::Problem>& problems,
                                   const grading::Settings& settings);

ClassOutline outlineOf(const Class& found, const std::vector<package::Problem>& problems);

/// Grades the work of a class on a set of problems.
class ClassGrading {
 public:
  /// Gets each verdict, from any thread, with the file or folder that it is of.
  using Sink = std::function<void(const Verdict& verdict, const fs::path& source)>;

  /// Prepares every problem, so that a broken one is an OperatorError before any grading.
  ClassGrading(grading::Workbench& bench, const std::vector<package::Problem>& problems,
               const SharedFlags& flags, const explain::ExplainOptions& explain = {});

  /// Gives a verdict for each submission, and a JE for each piece of undecided work.
  void grade(const Class& found, const Sink& sink);

 private:
  grading::Workbench& bench_;
  bool quiet_;
  std::map<std::string, grading::Grader> graders_;
  std::map<std::string, explain::Explainer> explainers_;
};

}  // namespace judge::cli
