#include "serve/edition.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/version.hpp"
#include "base/zip_writer.hpp"
#include "grading/problem_rules.hpp"
#include "package/digest.hpp"
#include "package/layout.hpp"
#include "report/translation.hpp"
#include "statement/statement.hpp"

namespace judge::serve {
namespace {

/// The server's own threads each take one submission, so the pool adds none.
session::Options withoutHelpers(session::Options options) {
  options.workers = 1;
  return options;
}

std::vector<const build::Language*> languagesOffered(grading::ExecutionContext& bench,
                                                     const package::Problem& problem) {
  std::vector<const build::Language*> offered;
  const grading::ProblemSetup setup(bench, problem);
  for (const build::Language& language : setup.languages()) {
    if (problem.languages.empty() ? language.isFallback
                                  : std::ranges::count(problem.languages, language.code) == 0)
      continue;
    try {
      bench.builder.toolchain(language);
      offered.push_back(&language);
    } catch (const JudgeError&) {
      continue;  // `judge doctor` says why.
    }
  }
  return offered;
}

/// Only what is meant for students by its place. Unlike an export, nobody reads it over first.
std::string starterZip(const package::Problem& problem) {
  std::map<std::string, std::string> files;
  for (const SourceFile& file : problem.rules.provided) files[file.name] = file.text;
  for (const fs::path& folder : {problem.root / "attachments", problem.root / "starter"}) {
    if (!fs::is_directory(folder)) continue;
    for (const fs::path& file : package::filesUnder(folder))
      files[file.lexically_relative(folder)] = readFile(file);
  }
  if (files.empty()) return "";
  const TempFolder scratch;
  ZipWriter zip(scratch.path() / "starter.zip");
  for (const auto& [name, bytes] : files) zip.add(problem.name + "/" + name, bytes);
  zip.close();
  return readFile(scratch.path() / "starter.zip");
}

}  // namespace

Edition::Edition(const ServeOptions& options, session::Status& status)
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

  const std::string settings = session.settings.file.empty() ? "" : readFile(session.settings.file);
  for (const package::Problem& problem : session.problems) {
    const sandbox::Limits& limits = pipeline_->grader(problem.name).limits();
    digests_[problem.name] = FieldHasher()
                                 .add("judge", version())
                                 .add("problem", package::digestOf(problem))
                                 .add("settings", settings)
                                 .add("encoding", session.settings.encoding)
                                 .add("time", limits.cpuSeconds)
                                 .add("memory", limits.memoryBytes)
                                 .finish();
    languages_[problem.name] = languagesOffered(session.bench(), problem);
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

std::vector<Ledger> Edition::readLedgers(Records& records) const {
  std::vector<Ledger> ledgers;
  ledgers.reserve(assignments_.size());
  for (const course::Assignment& assignment : assignments_)
    ledgers.emplace_back(assignment, session.outlineOf({}).problems, records, session.settings.encoding,
                         session.status);
  return ledgers;
}

const package::Problem& Edition::problem(const std::string& name) const {
  const auto found = std::ranges::find(session.problems, name, &package::Problem::name);
  if (found == session.problems.end()) throw JudgeError("'{}' is no longer served", name);
  return *found;
}

session::Pipeline& Edition::explainingIn(const std::string& language) {
  return *explaining_.get(language, [&] {
    return std::make_shared<session::Pipeline>(
        session, explain::ExplainOptions{.enabled = true, .language = language, .repairs = false});
  });
}

}  // namespace judge::serve
