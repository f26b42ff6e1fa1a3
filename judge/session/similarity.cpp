#include "session/similarity.hpp"

#include <algorithm>
#include <deque>
#include <map>

#include "base/error.hpp"
#include "base/text.hpp"
#include "grading/problem_rules.hpp"
#include "intake/handed_files.hpp"
#include "intake/submission.hpp"
#include "package/load.hpp"
#include "similar/anonymous.hpp"
#include "similar/scores.hpp"
#include "source/source_text.hpp"

namespace judge::session {
namespace {

/// Every source and header in a file, a folder or an archive.
SourceFiles codeAt(const fs::path& path, const grading::Settings& settings) {
  const TempFolder scratch;
  const std::vector<intake::Handin> handins{{intake::entryAt(path, settings.encoding)}};
  SourceFiles files;
  for (const intake::HandedFile& file : intake::handedFiles(
           handins, intake::Explorer(scratch.path(), settings.encoding), settings.sourceExtensions())) {
    if (!file.isCode() && !file.hidesFiles) continue;
    if (!file.fault.empty())
      throw OperatorError("{}: {} {}", path.string(), file.shown, printableLine(file.fault));
    files.push_back(
        {file.name, source::lossySource(file.name, readFile(file.path, 16 * kMiB), settings.encoding)});
  }
  return files;
}

/// `starter`, and what the problem itself gives to students.
SourceFiles starterOf(const package::Problem& problem, SourceFiles starter,
                      const grading::Settings& settings) {
  const auto add = [&](const SourceFiles& files) {
    for (const SourceFile& file : files) {
      if (std::ranges::count(starter, file) == 0) starter.push_back(file);
    }
  };
  for (const build::Language& language : settings.languages)
    add(package::readIncludedFiles(problem, language.code));
  if (problem.rules.unitTests) add(problem.rules.unitTests->files);
  if (fs::is_directory(problem.root / "attachments")) add(codeAt(problem.root / "attachments", settings));
  return starter;
}

/// `year` names a past class, and is empty for this one.
void addPrograms(Similarity& similarity, const package::Problem& problem, const Class& found,
                 const std::string& year, const grading::Settings& settings, ThreadPool& pool) {
  const std::string prefix = year.empty() ? "" : year + "/";
  std::vector<const Submission*> submissions;
  for (const Submission& submission : found.submissions) {
    if (submission.problem == problem.name) submissions.push_back(&submission);
  }
  // Whichever of a student's programs counts, all of them were handed in.
  std::deque<Submission> joint;
  for (const UndecidedWork& work : found.undecided) {
    if (work.problem != problem.name) continue;
    if (work.rivals.empty()) {
      similarity.leftOut.push_back(fmt::format("{}{}: {}", prefix, work.student, work.reason));
    } else {
      submissions.push_back(&joint.emplace_back(Submission{.student = work.student, .files = work.rivals}));
    }
  }
  std::vector<SubmittedFiles> read(submissions.size());
  const std::vector<std::string> extensions = settings.sourceExtensions();
  pool.forEach(read.size(), [&](std::size_t i) {
    read[i] = intake::readSubmission(*submissions[i], grading::submissionSpecOf(settings, problem));
    read[i].dataFiles.clear();
    read[i].refusal += read[i].doubt;
  });
  std::map<std::string, std::string> names;
  for (const Student& student : found.students) names[student.key] = trimmed(student.name + " " + student.id);
  for (std::size_t i = 0; i < read.size(); ++i) {
    const std::string& key = submissions[i]->student;
    std::erase_if(read[i].files, [&](const SourceFile& file) {
      const source::FileKind kind = intake::kindOfFile(fs::path(file.name).filename(), extensions);
      return read[i].files.size() > 1 && kind != source::FileKind::Source && kind != source::FileKind::Header;
    });
    if (read[i].refusal.empty()) {
      similarity.programs.push_back({prefix + key, names[key], !year.empty(), std::move(read[i].files)});
    } else {
      similarity.leftOut.push_back(fmt::format("{}{}: {}", prefix, key, printableLine(read[i].refusal)));
    }
  }
}

}  // namespace

std::vector<Similarity> findSimilar(Session& session, const Class& found, const SimilarOptions& options) {
  SourceFiles starter;
  for (const fs::path& path : options.base) {
    const SourceFiles files = codeAt(path, session.settings);
    if (files.empty()) throw OperatorError("{}: holds no source file in a known language", path.string());
    starter.insert(starter.end(), files.begin(), files.end());
  }
  std::map<std::string, Class> past;
  for (const fs::path& path : options.past) {
    std::string year = printableLine(intake::entryAt(path, session.settings.encoding).stem());
    if (year.empty() || past.contains(year)) year = printableLine(path.string());
    const Class& added = past[year] = session.readClass(path);
    if (added.submissions.empty())
      throw OperatorError("{}: holds no work on any of the problems", path.string());
  }
  ThreadPool pool(session.options.workers);
  Stage stage(session.status, "comparing", session.problems.size());
  std::vector<Similarity> problems;
  for (const package::Problem& problem : session.problems) {
    Similarity& similarity = problems.emplace_back(Similarity{problem.name});
    addPrograms(similarity, problem, found, "", session.settings, pool);
    for (const auto& [year, earlier] : past)
      addPrograms(similarity, problem, earlier, year, session.settings, pool);
    similar::compare(similarity, starterOf(problem, starter, session.settings), options.top, pool);
    stage.advance();
  }
  if (options.isAnonymous) similar::hideNames(problems);
  return problems;
}

}  // namespace judge::session
