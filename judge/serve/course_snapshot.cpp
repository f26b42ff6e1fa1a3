#include "serve/course_snapshot.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/zip_writer.hpp"
#include "package/load.hpp"
#include "report/translation.hpp"
#include "statement/statement.hpp"

namespace judge::serve {
namespace {

/// The server's own threads each take one submission, so the pool adds none.
session::Options withoutHelpers(session::Options options) {
  options.workers = 1;
  return options;
}

std::string starterZip(const package::Problem& problem) {
  const SourceFiles files = package::starterFilesOf(problem);
  if (files.empty()) return "";
  const TempFolder scratch;
  ZipWriter zip(scratch.path() / "starter.zip");
  for (const auto& [name, bytes] : files) zip.add(problem.name + "/" + name, bytes);
  zip.close();
  return readFile(scratch.path() / "starter.zip");
}

}  // namespace

CourseSnapshot::CourseSnapshot(const ServeOptions& options, session::Status& status)
    : session(withoutHelpers(options.session), status, options.data) {
  std::set<std::string> names;
  std::set<std::string> problems;
  for (const fs::path& file : options.assignments) {
    if (!names.insert(file.stem()).second)
      throw OperatorError("{}: another assignment file has this name; rename one", file.string());
    const course::Assignment& assignment =
        assignments_.emplace_back(course::loadAssignment(file, session.settings.encoding));
    std::vector<std::string> own;
    for (const course::Assignment::Item& item : assignment.problems()) own.push_back(item.name);
    for (const fs::path& path : session.problemPaths(own)) problems.insert(path);
    for (const fs::path& secret : {file, assignment.marksFile}) session.hide(secret);
  }
  for (const fs::path& secret : {options.data, options.roster}) session.hide(secret);
  session.loadProblems({problems.begin(), problems.end()});
  pipeline_.emplace(session);
  if (options.explain.enabled)
    explaining_.emplace(session, explain::ExplainOptions{true, options.explain.language, false});

  for (course::Assignment& assignment : assignments_)
    assignment = assignment.fittedTo(session.outline().problems);
  for (const package::Problem& problem : session.problems) {
    const sandbox::Limits& limits = pipeline_->prepared(problem.name).limits();
    pipeline_->digestOf(problem.name);  // Now, while the files are those that were read.
    std::vector<const build::Language*>& offered = languages_[problem.name];
    for (const build::Language& language : pipeline_->prepared(problem.name).languages()) {
      const bool isAsked = problem.languages.empty()
                               ? !language.isFallback
                               : std::ranges::count(problem.languages, language.code) > 0;
      if (isAsked && canJudge(language)) offered.push_back(&language);
    }
    starters_[problem.name] = starterZip(problem);
    std::set<std::string> warnings;
    for (const std::string& language : report::pageLanguages()) {
      statement::Statement text = statement::statementOf(problem, language, limits.cpuSeconds,
                                                         limits.memoryBytes, session.settings.encoding);
      warnings.insert(text.warnings.begin(), text.warnings.end());
      if (!text.hasText)
        warnings.insert(problem.origin.string() +
                        ": has no statement in Markdown, so students see only its samples");
      statements_[{problem.name, language}] = std::move(text.html);
    }
    for (const std::string& warning : warnings) status.warn(warning);
  }
}

bool CourseSnapshot::canJudge(const build::Language& language) try {
  session.execution().builder.toolchain(language);
  return true;
} catch (const JudgeError&) {
  return false;  // `judge doctor` says why.
}

const package::Problem& CourseSnapshot::problem(const std::string& name) const {
  const auto found = std::ranges::find(session.problems, name, &package::Problem::name);
  if (found == session.problems.end()) throw JudgeError("'{}' is no longer served", name);
  return *found;
}

}  // namespace judge::serve
