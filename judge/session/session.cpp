#include "session/session.hpp"

#include <algorithm>

#include "base/archive.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "grading/problem_rules.hpp"
#include "intake/class.hpp"
#include "package/load.hpp"
#include "sandbox/isolation.hpp"

namespace judge::session {
namespace {

fs::path pathFromEnvironment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr && *value == '/' ? value : "";
}

std::vector<fs::path> pathsToHide(const Options& options, const std::vector<package::Problem>& problems,
                                  std::vector<fs::path> hidden) {
  hidden.insert(hidden.end(), {options.problems, options.out, options.cacheFolder(), fs::current_path(),
                               temporaryPath().parent_path(), pathFromEnvironment("HOME")});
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

std::vector<fs::path> settingsFilesIn(const fs::path& folder) {
  std::error_code unreadable;
  std::vector<fs::path> found;
  for (const auto& entry : fs::directory_iterator(folder, unreadable)) {
    const std::string name = lowerAscii(entry.path().filename().string());
    if (name == "judge.yaml" || name == "judge.yml") found.push_back(entry.path().lexically_normal());
  }
  return found;
}

fs::path findSettingsFile(const Options& options, const fs::path& classPath) {
  if (!options.config.empty()) return options.config;
  const auto beside = [](const fs::path& path) { return (path / "..").lexically_normal(); };
  for (const fs::path& folder :
       {classPath.empty() ? "." : beside(classPath), fs::path("."), beside(options.problems)}) {
    const std::vector<fs::path> found = settingsFilesIn(folder);
    if (found.size() > 1) throw OperatorError("{} and {}: keep one", found[0].string(), found[1].string());
    if (!found.empty()) return found[0];
  }
  return {};
}

grading::Settings settingsFor(const Options& options, const fs::path& classPath) {
  grading::Settings settings = grading::loadSettings(findSettingsFile(options, classPath));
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
  if (!session.assignment) return choices;
  for (const course::Assignment::Exception& each : session.assignment->students) {
    if (!each.files.empty()) choices.push_back({each.who, each.where, each.files});
  }
  return choices;
}

/// With those of the languages that a problem adds.
std::vector<std::string> sourceExtensionsOf(const Session& session) {
  std::vector<std::string> all = session.settings.sourceExtensions();
  for (const package::Problem& problem : session.problems) {
    for (const std::string& extension :
         build::extensionsOf(grading::changedLanguages(session.settings, problem))) {
      if (std::ranges::count(all, extension) == 0) all.push_back(extension);
    }
  }
  return all;
}

/// Without those of the languages that a problem asks for.
std::vector<std::string> fallbackExtensionsOf(const Session& session) {
  std::vector<std::string> all = build::fallbackExtensionsOf(session.settings.languages);
  for (const package::Problem& problem : session.problems) {
    const auto own = build::fallbackExtensionsOf(grading::changedLanguages(session.settings, problem));
    std::erase_if(all, [&](const std::string& extension) { return std::ranges::count(own, extension) == 0; });
  }
  return all;
}

std::vector<intake::ProblemNames> namesOfProblems(const Session& session) {
  std::vector<intake::ProblemNames> all;
  auto unusedAliases = session.settings.aliases;
  std::vector<std::string> names;
  for (const package::Problem& problem : session.problems) {
    intake::ProblemNames& entry = all.emplace_back(
        intake::ProblemNames{problem.name, {}, grading::submissionSpecOf(session.settings, problem)});
    for (const auto& [language, title] : problem.titles) entry.otherNames.push_back(title);
    for (const auto& [name, aliases] : session.settings.aliases) {
      if (lowerAscii(name) != lowerAscii(problem.name)) continue;
      entry.otherNames.insert(entry.otherNames.end(), aliases.begin(), aliases.end());
      unusedAliases.erase(name);
    }
    names.push_back(problem.name);
  }
  if (session.assignment) unusedAliases.clear();  // They may be for another week's problems.
  for (const auto& [name, aliases] : unusedAliases) {
    session.status.warn(fmt::format("{}: has aliases for '{}', which is not a problem{}",
                                    session.settings.file.string(), name, didYouMean(name, names)));
  }
  return all;
}

}  // namespace

fs::path Options::cacheFolder() const {
  if (noCache || !cache.empty()) return noCache ? "" : cache;
  if (const fs::path base = pathFromEnvironment("XDG_CACHE_HOME"); !base.empty()) return base / "judge";
  const fs::path home = pathFromEnvironment("HOME");
  return home.empty() ? "" : home / ".cache/judge";
}

Session::Session(Options chosen, Status& listener, const fs::path& classPath)
    : options(std::move(chosen)),
      status(listener),
      settings(settingsFor(options, classPath)),
      assignment(options.assignment.empty()
                     ? std::nullopt
                     : std::optional(course::loadAssignment(options.assignment, settings.encoding))) {}

std::vector<fs::path> Session::problemPaths(const std::vector<std::string>& names) const {
  std::vector<fs::path> paths;
  if (names.empty() && assignment) paths = problemsOf(*assignment, options.problems);
  if (names.empty() && paths.empty()) paths = package::listProblems(options.problems);
  for (const std::string& name : names) paths.push_back(package::findProblem(name, options.problems));
  if (paths.empty()) throw OperatorError("{}: holds no problem", options.problems.string());
  return paths;
}

void Session::loadProblems(const std::vector<std::string>& names, bool unfinished) {
  std::vector<std::string> faults;
  for (const fs::path& path : problemPaths(names)) {
    try {
      problems.push_back(
          (unfinished ? package::loadUnfinishedProblem : package::loadProblem)(path, settings.encoding));
      for (const std::string& warning : problems.back().warnings) status.warn(warning);
    } catch (const OperatorError& error) {
      faults.emplace_back(error.what());
    }
  }
  if (!faults.empty()) throw OperatorError("{}", joined(faults, "\n"));
}

Class Session::readClass(const fs::path& path, const fs::path& roster) {
  work_.push_back(path);
  return intake::readClass(
      path, {.problems = namesOfProblems(*this),
             .sourceExtensions = sourceExtensionsOf(*this),
             .roster = roster,
             .encoding = settings.encoding,
             .ownFolders = {options.problems, options.out, assignment ? Options().out : options.out},
             .choices = fileChoicesOf(*this),
             .fallbackExtensions = fallbackExtensionsOf(*this)});
}

Submission Session::readSource(const fs::path& source) {
  std::error_code error;
  const fs::path path = fs::canonical(source, error);
  if (error) throw OperatorError("{}: {}", source.string(), error.message());
  const bool isFolder = fs::is_directory(path);
  if (!isFolder && !hasArchiveName(path) && problems.at(0).rules.submit.empty() &&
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
  for (const fs::path& near : {folder, folder.parent_path()}) {
    for (const fs::path& file : settings.file.empty() ? settingsFilesIn(near) : std::vector<fs::path>())
      status.warn(file.string() +
                  ": not read, as it may be the student's own; name it with --config to use it");
  }
  return submission;
}

SubmittedFiles Session::read(const Submission& submission) const {
  const auto problem = std::ranges::find(problems, submission.problem, &package::Problem::name);
  return intake::readSubmission(submission, grading::submissionSpecOf(settings, *problem));
}

ClassOutline Session::outlineOf(const Class& found) const {
  ClassOutline outline{.students = found.students, .unmatched = found.unmatched};
  for (const package::Problem& problem : problems)
    outline.problems.push_back({problem.name, package::maxScore(problem)});
  const auto addStamps = [&](const auto& list) {
    for (const auto& work : list) {
      if (work.stamp != SubmissionTime()) outline.stamps.emplace(work.student, work.stamp);
    }
  };
  addStamps(found.submissions);
  addStamps(found.undecided);
  if (assignment) outline.assignment = fs::absolute(assignment->file);
  return outline;
}

grading::ExecutionContext& Session::bench() {
  if (bench_) return *bench_;
  const job::RunnerOptions runner{sandbox::chooseIsolation(options.isolation), options.cacheFolder(),
                                  options.cacheBytes, pathsToHide(options, problems, work_),
                                  !options.noFastBuild};
  if (runner.isolation == sandbox::Isolation::None)
    status.warn("no isolation: programs can read and change all that you can");
  if (const auto gap = sandbox::isolationGap(runner.isolation)) status.warn(*gap);
  return *(bench_ = std::make_unique<grading::ExecutionContext>(settings, runner, options.workers));
}

fs::path classAround(const fs::path& source, const std::string& problem) {
  constexpr int kDeepestInProblem = 3;
  const fs::path path = (fs::absolute(source) / "").lexically_normal().parent_path();
  fs::path student = path.parent_path();
  fs::path folder = student;
  for (int depth = 0; depth < kDeepestInProblem && folder != fs::current_path();
       ++depth, folder = folder.parent_path()) {
    const bool isProblems =
        lowerAscii(folder.filename().string()) == lowerAscii(fs::path(problem).stem().string());
    // A course may be named after its one problem too.
    if (isProblems && (depth == 0 || settingsFilesIn(folder).empty())) student = folder.parent_path();
  }
  const bool isAtHome = isWithin(fs::current_path(), student) && !settingsFilesIn(".").empty();
  return isAtHome ? fs::path() : student.parent_path();
}

}  // namespace judge::session
