#include "intake/work.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "intake/data_files.hpp"
#include "intake/project_tree.hpp"
#include "intake/wanted_files.hpp"
#include "source/cells.hpp"

namespace judge::intake {
namespace {

/// A repository may hold thousands of data files, which would bury what matters.
constexpr std::size_t kFilesListedForOneReason = 10;

/// The files under the names by which they know each other.
std::vector<ProgramFile> filesOf(const Parts& program, const SubmissionSpec& spec) {
  std::size_t depth = program.front()->folders.size();
  for (const HandedFile* file : program) depth = std::min(depth, file->sharedDepth(*program.front()));
  std::vector<ProgramFile> files;
  for (const HandedFile* file : program) {
    const auto includesIt = [&](const HandedFile* other) {
      return other->facts.includes.contains(lowerAscii(file->name)) ||
             other->facts.uses.contains(lowerAscii(stemOf(file->name)));
    };
    const auto asksForIt = [&](const std::string& name) { return fs::path(name).filename() == file->name; };
    const bool keepsName = program.size() == 1 || std::ranges::any_of(program, includesIt) ||
                           std::ranges::any_of(spec.submit, asksForIt);
    const std::string name = keepsName ? file->name : file->nameBeforeUpload();
    files.push_back({file->pathBelow(depth, name), file->path, file->root});
  }
  return files;
}

/// The file, or the folder from which the names of several lead.
fs::path placeOf(const std::vector<ProgramFile>& files) {
  fs::path place = files.front().path;
  const fs::path name = files.size() == 1 ? "" : files.front().name;
  for (auto part = name.begin(); part != name.end(); ++part) place = place.parent_path();
  return place;
}

/// Of lab.ipynb and lab.py, the notebook is the work if the other was exported from it, as an export has
/// calls that only IPython knows. Otherwise the notebook only tries the module out.
void setTwinsAside(std::vector<HandedFile>& files) {
  for (HandedFile& notebook : files) {
    if (notebook.kind != FileKind::Source || !notebook.fault.empty() ||
        !source::isNotebookName(notebook.name))
      continue;
    for (HandedFile& module : files) {
      if (module.kind == FileKind::Source && module.folders == notebook.folders &&
          module.firstName() == source::moduleNameOf(notebook.firstName()))
        (module.facts.isExport ? module : notebook).twin =
            module.facts.isExport ? notebook.shown : module.shown;
    }
  }
  for (HandedFile& file : files) {
    if (!file.twin.empty()) file.kind = FileKind::Other;
  }
}

/// By attempt, the latest first.
using ClaimsByAttempt = std::map<std::string, std::vector<Claim>, std::greater<>>;

/// The program that starts in this file, from the latest attempt that has it.
const Claim& claimNamed(const std::string& name, const ClaimsByAttempt& attempts) {
  const std::string wanted = foldedText("/" + replaced(name, "\\", "/"));
  std::vector<std::string> paths;
  for (const auto& [attempt, claims] : attempts) {
    std::vector<const Claim*> whole;
    std::vector<const Claim*> ending;
    for (const Claim& claim : claims) {
      if (claim.isUnread()) continue;
      const HandedFile& start = claim.start();
      const std::string path =
          foldedText(replaced("/" + joined(start.folders, "/") + "/" + start.name, "//", "/"));
      if (path == wanted) whole.push_back(&claim);
      if (path.ends_with(wanted) || foldedText("/" + start.shown).ends_with(wanted)) ending.push_back(&claim);
      paths.push_back(start.shown);
    }
    const std::vector<const Claim*>& fits = whole.empty() ? ending : whole;
    if (fits.size() > 1)
      throw OperatorError("'{}' fits both {} and {}; give one of those paths", name, fits[0]->start().shown,
                          fits[1]->start().shown);
    if (!fits.empty()) return *fits.front();
  }
  throw OperatorError("no program starts in '{}'; this student has {}", name,
                      paths.empty() ? "none" : shortened(joined(paths, ", "), 1000));
}

class WorkFinder {
 public:
  WorkFinder(const Student& student, const ProblemIndex& problems, Class& found)
      : student_(student), problems_(problems), found_(found) {}

  void run(const std::vector<HandedFile>& files, const ChosenFiles& chosen) {
    std::map<std::string, std::vector<HandedFile>, std::greater<>> attempts;
    for (const HandedFile& file : files) {
      if (file.isOnlyInTree) onlyInTrees_[file.handin->attempt].push_back(&file);
      if (!file.isOnlyInTree) attempts[file.handin->attempt].push_back(named(file));
    }
    for (auto& [attempt, handed] : attempts) setTwinsAside(handed);
    ClaimsByAttempt claims;
    ClaimsByAttempt fallbacks;
    ClaimsByAttempt all;
    for (const auto& [attempt, handed] : attempts) {
      all[attempt] = claims[attempt] = claimsAmong(handed, problems_, false);
      if (std::ranges::any_of(handed, &HandedFile::isFallback))
        fallbacks[attempt] = claimsAmong(handed, problems_, true);
      std::erase_if(fallbacks[attempt], [](const Claim& claim) { return !claim.start().isFallback; });
      std::ranges::copy(fallbacks[attempt], std::back_inserter(all[attempt]));
    }
    for (const auto& [problem, name] : chosen) {
      const Claim& claim = claimNamed(name, all);
      decide(problem, {&claim}, attempts[claim.start().handin->attempt]);
      settled_.insert(problem);
    }
    const std::size_t first = found_.submissions.size();
    for (const auto& [attempt, handed] : attempts) readAttempt(claims[attempt], handed);
    std::reverse(found_.submissions.begin() + first, found_.submissions.end());
    laterStray_.clear();
    for (const auto& [problem, outcome] : outcomes_) settled_.insert(problem);
    for (const auto& [attempt, handed] : attempts) readAttempt(fallbacks[attempt], handed);
    std::map<std::string, std::vector<std::string>> pathsByReason;
    for (const auto& attempt : attempts) {
      for (const HandedFile& file : attempt.second) {
        if (!graded_.contains(&file) && deservesWord(file))
          pathsByReason[reasonFor(file)].push_back(file.shown);
      }
    }
    for (const auto& [reason, paths] : pathsByReason) list(paths, reason);
  }

 private:
  HandedFile named(HandedFile file) {
    file.byName =
        problems_.match(file.hidesFiles ? file.name : stemOf(file.name), student_.name + " " + student_.id);
    for (std::size_t depth = 0; depth < file.folders.size(); ++depth) {
      const auto [entry, isNew] = folders_.try_emplace(file.folders[depth]);
      if (isNew) entry->second = problems_.match(entry->first, student_.name + " " + student_.id);
      if (entry->second.isAside) file.asideDepth = depth + 1;
      if (!entry->second.namesOne()) continue;
      // Visual Studio makes "sum/sum/", which is one folder to us.
      if (entry->second.problems != file.byFolder.problems) file.folderDepth = depth + 1;
      if (entry->second.problems != file.byFolder.problems || entry->second.fit > file.byFolder.fit) {
        file.byFolder = entry->second;
      }
    }
    if (file.byName.isAside) file.asideDepth = file.folders.size() + 1;
    return file;
  }

  /// The latest attempt comes first. Which counts is for the course to say.
  void readAttempt(const std::vector<Claim>& claims, const std::vector<HandedFile>& files) {
    for (const std::string& problem : problems_.names()) {
      if (!settled_.contains(problem)) decide(problem, choose(claims, problem, problems_), files);
    }
    for (const Claim& claim : claims) {
      if (claim.problems.empty() && !graded_.contains(&claim.start())) laterStray_ = claim.start().shown;
      if (claim.problems.empty()) continue;
      const auto outcome = outcomes_.find(*claim.problems.begin());
      if (outcome == outcomes_.end()) continue;
      for (const HandedFile* file : claim.parts) reasons_.emplace(file, outcome->second);
    }
  }

  /// The files that are built, and those that the program finds when it runs.
  std::pair<std::vector<ProgramFile>, std::vector<ProgramFile>> contentOf(
      const Claim& claim, const std::string& problem, const std::vector<HandedFile>& handed) {
    const auto wanted = problems_.wanted().find(problem);
    const SubmissionSpec spec = wanted == problems_.wanted().end() ? SubmissionSpec() : wanted->second;
    Parts files;
    for (const HandedFile& file : handed) files.push_back(&file);
    if (claim.root) std::ranges::copy(onlyInTrees_[claim.start().handin->attempt], std::back_inserter(files));
    std::vector<ProgramFile> data = dataFilesOf(claim, files, graded_);
    if (claim.root) return {treeOf(claim, files, problem, spec, graded_), std::move(data)};
    graded_.insert(claim.parts.begin(), claim.parts.end());
    return {filesOf(claim.parts, spec), std::move(data)};
  }

  void decide(const std::string& problem, Choice choice, const std::vector<HandedFile>& handed) {
    const bool isLatest = !outcomes_.contains(problem);
    if (choice.winner != nullptr && isLatest && !laterStray_.empty()) {
      choice = {.doubt = fmt::format("{} fits no problem, but may be meant to replace {}; rename it",
                                     laterStray_, choice.winner->start().shown)};
    }
    std::vector<ProgramFile> files;
    std::vector<ProgramFile> data;
    try {
      if (choice.winner != nullptr) std::tie(files, data) = contentOf(*choice.winner, problem, handed);
    } catch (const OperatorError& fault) {
      choice = {.doubt = fault.what()};
    }
    if (choice.winner != nullptr) {
      const HandedFile& start = choice.winner->start();
      found_.submissions.push_back({student_.key, problem, placeOf(files), start.root, files, start.shown});
      found_.submissions.back().dataFiles = std::move(data);
      outcomes_.emplace(problem, fmt::format("{} counts for {} instead", start.shown, problem));
    } else if (!choice.doubt.empty() && isLatest) {
      settled_.insert(problem);
      found_.submissions.push_back({.student = student_.key, .problem = problem, .doubt = choice.doubt});
      for (const HandedFile* file : choice.rivals)
        found_.submissions.back().files.push_back({file->shown, file->path, file->root});
      outcomes_[problem] = choice.doubt;
    }
  }

  bool deservesWord(const HandedFile& file) const {
    if (!outcomes_.empty() && isProvidedFile(file, problems_)) return false;
    if (file.kind != FileKind::Project) return true;
    const NameMatch& match = file.byName.namesOne() ? file.byName : file.byFolder;
    return outcomes_.empty() || (match.namesOne() && !outcomes_.contains(*match.problems.begin()));
  }

  std::string reasonFor(const HandedFile& file) const {
    if (!file.fault.empty()) return printableLine(file.fault);
    if (const auto reason = reasons_.find(&file); reason != reasons_.end()) return reason->second;
    if (!file.twin.empty()) return file.twin + " counts instead";
    if (file.kind == FileKind::Header) return "no graded program includes it";
    if (file.kind == FileKind::Project) return "is a file of a project or a build, and not its source";
    if (file.kind == FileKind::Other) return "is not source code in a known language";
    for (const auto& [problem, wanted] : problems_.wanted()) {
      const bool isForIt = problems_.names().size() == 1 || file.byFolder.problems.contains(problem);
      if (isForIt && !wanted.submit.empty())
        return fmt::format("{} asks only for {}", problem, joined(wanted.submit, ", "));
    }
    return "fits no problem" +
           didYouMean(stemOf(file.name), {problems_.names().begin(), problems_.names().end()});
  }

  void list(const std::vector<std::string>& paths, const std::string& reason) {
    const std::size_t count = std::min(paths.size(), kFilesListedForOneReason);
    for (std::size_t i = 0; i < count; ++i) found_.unmatched.push_back({paths[i], student_.key, reason});
    if (paths.size() > count) {
      found_.unmatched.back().reason +=
          fmt::format(" (and {} like it)", counted(paths.size() - count, "more file"));
    }
  }

  const Student& student_;
  const ProblemIndex& problems_;
  Class& found_;
  std::map<std::string, NameMatch> folders_;
  std::map<std::string, std::string> outcomes_;  ///< By problem, in words for the files that lost.
  std::set<std::string> settled_;                ///< The problems for which no more attempts are looked for.
  std::map<const HandedFile*, std::string> reasons_;
  std::set<const HandedFile*> graded_;
  std::map<std::string, Parts> onlyInTrees_;  ///< By attempt.
  std::string laterStray_;
};

}  // namespace

void addWork(const Student& student, const std::vector<HandedFile>& files, const ProblemIndex& problems,
             Class& found, const ChosenFiles& chosen) {
  WorkFinder(student, problems, found).run(files, chosen);
}

}  // namespace judge::intake
