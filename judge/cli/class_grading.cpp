#include "cli/class_grading.hpp"

#include "base/interrupt.hpp"
#include "base/text.hpp"
#include "cli/progress.hpp"
#include "grading/schedule.hpp"
#include "grading/submission.hpp"

namespace judge::cli {

intake::IntakeRules intakeRulesFor(const std::vector<package::Problem>& problems,
                                   const grading::Settings& settings) {
  intake::IntakeRules rules{.sourceExtensions = settings.sourceExtensions()};
  auto unusedAliases = settings.aliases;
  std::vector<std::string> names;
  for (const package::Problem& problem : problems) {
    intake::ProblemNames& entry = rules.problems.emplace_back(intake::ProblemNames{problem.name});
    for (const auto& [language, title] : problem.titles) entry.otherNames.push_back(title);
    for (const auto& [name, aliases] : settings.aliases) {
      if (lowerAscii(name) != lowerAscii(problem.name)) continue;
      entry.otherNames.insert(entry.otherNames.end(), aliases.begin(), aliases.end());
      unusedAliases.erase(name);
    }
    names.push_back(problem.name);
  }
  for (const auto& [name, aliases] : unusedAliases) {
    warn(fmt::format("{}: has aliases for '{}', which is not a problem{}", settings.file.string(), name,
                     didYouMean(name, names)));
  }
  return rules;
}

ClassOutline outlineOf(const Class& found, const std::vector<package::Problem>& problems) {
  ClassOutline outline;
  for (const package::Problem& problem : problems)
    outline.problems.push_back({problem.name, package::maxScore(problem)});
  for (const Student& student : found.students)
    outline.students.push_back({student.key, student.name, student.id});
  for (const UnmatchedFile& file : found.unmatched)
    outline.unmatched.push_back({file.path, file.student, file.reason});
  return outline;
}

ClassGrading::ClassGrading(grading::Workbench& bench, const std::vector<package::Problem>& problems,
                           const SharedFlags& flags, const explain::ExplainOptions& explain)
    : bench_(bench), quiet_(flags.quiet) {
  for (const package::Problem& problem : problems) {
    grading::Grader& grader = graders_.try_emplace(problem.name, bench, problem, flags.grading).first->second;
    explainers_.try_emplace(problem.name, grader, explain, warn);
  }
  bench.pool.forEach(problems.size(),
                     [&](std::size_t index) { graders_.at(problems[index].name).prepare(); });
}

void ClassGrading::grade(const Class& found, const Sink& sink) {
  for (const UndecidedWork& work : found.undecided) {
    sink(grading::ungradedVerdict(graders_.at(work.problem), work.student, work.reason), {});
  }
  const std::vector<Submission>& submissions = found.submissions;
  Progress progress("Grading", submissions.size(), quiet_);
  const auto requestOf = [&](std::size_t index) {
    return grading::buildRequestOf(graders_.at(submissions[index].problem), submissions[index]);
  };
  grading::forEachProgram(bench_, submissions.size(), requestOf, [&](std::size_t index) {
    const Submission& submission = submissions[index];
    grading::Graded graded = grading::gradeSubmission(graders_.at(submission.problem), submission);
    explainers_.at(submission.problem).explain(graded, submission.shownPath);
    stopIfInterrupted();
    sink(graded.verdict, submission.path);
    progress.advance();
  });
}

}  // namespace judge::cli
