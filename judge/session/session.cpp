#include "session/session.hpp"

#include <algorithm>

#include "base/archive.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "grading/problem_rules.hpp"
#include "intake/deliveries.hpp"
#include "lms/token.hpp"
#include "package/load.hpp"
#include "package/scoring.hpp"
#include "sandbox/isolation.hpp"
#include "session/git_clones.hpp"
#include "session/settings_file.hpp"

namespace judge::session {
namespace {

fs::path pathFromEnvironment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr && *value == '/' ? value : "";
}

std::vector<fs::path> pathsToHide(const Options& options, const std::vector<package::Problem>& problems,
                                  std::vector<fs::path> hidden) {
  hidden.insert(hidden.end(),
                {options.problems, options.out, options.cacheFolder(), fs::current_path(),
                 temporaryPath().parent_path(), pathFromEnvironment("HOME"), lms::tokenFolder()});
  for (const package::Problem& problem : problems) {
    hidden.push_back(problem.origin);
    for (const fs::path& file : problem.rules.namedFiles) {
      if (!isWithin(fs::weakly_canonical(file), fs::weakly_canonical(problem.root))) hidden.push_back(file);
    }
    // Its links may lead anywhere.
    std::error_code unreadable;
    for (fs::recursive_directory_iterator entry(problem.root, unreadable), end; entry != end;
         entry.increment(unreadable)) {
      if (entry->is_symlink() && isWithin(entry->path(), problem.root / "data"))
        hidden.push_back(entry->path());
    }
    for (const package::TestCase& test : problem.tests) {
      for (const fs::path& file : {test.storedInput, test.storedAnswer}) {
        if (fs::is_symlink(file, unreadable)) hidden.push_back(file);
      }
    }
    for (const package::ExampleSubmission& example : problem.examples) hidden.push_back(example.program.path);
  }
  return hidden;
}

grading::Settings settingsFor(const Options& options, Status& status, const fs::path& work,
                              const std::string& problem) {
  grading::Settings settings = grading::loadSettings(
      !options.config.empty() ? options.config
      : problem.empty()       ? settingsFileForClass(work, options.problems, status)
                              : settingsFileForSource(work, options.problems, problem, status));
  if (!options.encoding.empty()) settings.encoding = options.encoding;
  return settings;
}

/// In the order of their names, as without an assignment.
std::vector<fs::path> problemsOf(const course::Assignment& assignment, const fs::path& folder) {
  std::vector<fs::path> paths;
  for (const course::Assignment::Item& item : assignment.problems()) {
    try {
      paths.push_back(package::findProblem(item.name, folder));
    } catch (const OperatorError& fault) {
      throw OperatorError("{}: {}", item.where, fault.what());
    }
  }
  std::ranges::sort(paths);
  return paths;
}

std::vector<intake::FileChoice> fileChoicesOf(const Session& session) {
  std::vector<intake::FileChoice> choices;
  for (const course::Assignment::Exception& each : session.assignment.students) {
    if (!each.files.empty()) choices.push_back({each.who, each.where, each.files});
  }
  return choices;
}

std::vector<intake::ProblemNames> namesOfProblems(const Session& session) {
  std::vector<intake::ProblemNames> all;
  auto unusedAliases = session.settings.aliases;
  std::vector<std::string> names;
  for (const package::Problem& problem : session.problems) {
    intake::ProblemNames& entry =
        all.emplace_back(intake::ProblemNames{problem.name, {}, session.specOf(problem.name)});
    for (const auto& [language, title] : problem.titles) entry.otherNames.push_back(title);
    for (const auto& [name, aliases] : session.settings.aliases) {
      if (lowerAscii(name) != lowerAscii(problem.name)) continue;
      entry.otherNames.insert(entry.otherNames.end(), aliases.begin(), aliases.end());
      unusedAliases.erase(name);
    }
    names.push_back(problem.name);
  }
  if (!session.assignment.file.empty()) unusedAliases.clear();  // They may be for another week's problems.
  for (const auto& [name, aliases] : unusedAliases) {
    session.status.warn(fmt::format("{}: has aliases for '{}', which is not a problem{}",
                                    session.settings.file.string(), name, didYouMean(name, names)));
  }
  return all;
}

intake::IntakeRules intakeRulesOf(const Session& session, const fs::path& roster) {
  const Options& options = session.options;
  const grading::Settings& settings = session.settings;
  intake::IntakeRules rules{.problems = namesOfProblems(session),
                            .sourceExtensions = settings.sourceExtensions(),
                            .roster = roster,
                            .encoding = settings.encoding,
                            .ownFolders = {options.problems, options.out,
                                           session.assignment.file.empty() ? options.out : Options().out},
                            .choices = fileChoicesOf(session),
                            .fallbackExtensions = build::fallbackExtensionsOf(settings.languages)};
  // A class is searched for whatever any of its problems accepts.
  for (const package::Problem& problem : session.problems) {
    const SubmissionSpec& spec = session.specOf(problem.name);
    for (const std::string& extension : spec.sourceExtensions) {
      if (std::ranges::count(rules.sourceExtensions, extension) == 0)
        rules.sourceExtensions.push_back(extension);
    }
    std::erase_if(rules.fallbackExtensions, [&](const std::string& each) {
      return std::ranges::count(spec.fallbackExtensions, each) == 0;
    });
  }
  return rules;
}

}  // namespace

fs::path Options::cacheFolder() const {
  if (noCache || !cache.empty()) return noCache ? "" : cache;
  if (const fs::path base = pathFromEnvironment("XDG_CACHE_HOME"); !base.empty()) return base / "judge";
  const fs::path home = pathFromEnvironment("HOME");
  return home.empty() ? "" : home / ".cache/judge";
}

Session::Session(Options chosen, Status& listener, const fs::path& work, const std::string& problem)
    : options(std::move(chosen)),
      status(listener),
      settings(settingsFor(options, status, work, problem)),
      assignment(options.assignment.empty() ? course::Assignment()
                                            : course::loadAssignment(options.assignment, settings.encoding)),
      term(options.term.empty() ? std::nullopt
                                : std::optional(course::loadTerm(options.term, settings.encoding))) {}

Session::Session(const Session& other, const fs::path& assignmentFile)
    : options(other.options),
      status(other.status),
      settings(other.settings),
      assignment(course::loadAssignment(assignmentFile, settings.encoding)),
      work_(pathsToHide(options, other.problems, other.work_)) {}

std::vector<fs::path> Session::problemPaths(const std::vector<std::string>& names) const {
  std::vector<fs::path> paths;
  if (names.empty()) paths = problemsOf(assignment, options.problems);
  if (names.empty() && paths.empty()) paths = package::listProblems(options.problems);
  for (const std::string& name : names) paths.push_back(package::findProblem(name, options.problems));
  if (paths.empty()) throw OperatorError("{}: holds no problem", options.problems.string());
  return paths;
}

void Session::loadProblems(const std::vector<std::string>& names, bool unfinished) {
  std::vector<std::string> faults;
  for (const fs::path& path : problemPaths(names)) {
    try {
      problems.push_back(unfinished ? package::loadUnfinishedProblem(path, settings.encoding)
                                    : package::loadProblem(path, settings.encoding, assignment.feedback));
      specs_[problems.back().name] = grading::submissionSpecOf(settings, problems.back());
      for (const std::string& warning : problems.back().warnings) status.warn(warning);
    } catch (const OperatorError& error) {
      faults.emplace_back(error.what());
    }
  }
  if (!faults.empty()) throw OperatorError("{}", joined(faults, "\n"));
}

Class Session::readClass(const fs::path& path, const fs::path& roster) {
  work_.push_back(path);
  intake::IntakeRules rules = intakeRulesOf(*this, roster);
  rules.leavesClones = !assignment.file.empty();
  Class found = intake::readClass(path, rules);
  readClones(*this, rules, found);
  return found;
}

Class Session::readDeliveries(const std::vector<Student>& students, const std::vector<Delivery>& deliveries) {
  return intake::readDeliveries(students, deliveries, intakeRulesOf(*this, {}));
}

Submission Session::readSource(const fs::path& source) {
  std::error_code error;
  const fs::path path = fs::canonical(source, error);
  if (error) throw OperatorError("{}: {}", source.string(), error.message());
  const bool isFolder = fs::is_directory(path);
  const package::GradingRules& rules = problems.at(0).rules;
  if (!isFolder && !hasArchiveName(path) && rules.submit.empty() && !rules.recipe.isAsIs() &&
      build::languageOf({{path.filename(), ""}}, grading::changedLanguages(settings, problems.at(0))) ==
          nullptr) {
    throw OperatorError("{}: not a source file of a known language ({}); judge.yaml can add one",
                        source.string(), joined(settings.sourceExtensions(), " "));
  }
  // A link is the student's, so it must stay in the folder that holds it.
  const bool isLink = fs::is_symlink(source);
  const fs::path folder = isLink ? fs::canonical(fs::absolute(source).parent_path()) : path.parent_path();
  const std::string student = printableLine(folder.filename().string());
  Submission submission{student.empty() ? "student" : student, problems.at(0).name, path, path};
  if (isLink) {
    submission.path = folder / source.filename();
    submission.root = folder;
  }
  submission.shownPath = source;
  work_.push_back(submission.root);
  return submission;
}

ClassOutline Session::outline() const {
  ClassOutline outline;
  for (const package::Problem& problem : problems)
    outline.problems.push_back(
        {problem.name, problem.groups.empty() ? std::nullopt : package::maxScore(problem), problem.titles});
  if (!assignment.file.empty()) outline.assignment = fs::absolute(assignment.file);
  if (term) outline.term = fs::absolute(term->file);
  return outline;
}

grading::ExecutionContext& Session::execution() {
  if (execution_) return *execution_;
  const job::RunnerOptions runner{sandbox::chooseIsolation(options.isolation), options.cacheFolder(),
                                  options.cacheBytes, pathsToHide(options, problems, work_),
                                  !options.noFastBuild};
  if (runner.isolation == sandbox::Isolation::None)
    status.warn("no isolation: programs can read and change all that you can");
  if (const auto gap = sandbox::isolationGap(runner.isolation)) status.warn(*gap);
  return *(execution_ = std::make_unique<grading::ExecutionContext>(settings, runner, options.workers));
}

}  // namespace judge::session
