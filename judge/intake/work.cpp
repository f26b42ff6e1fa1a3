#include "intake/work.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "intake/claims.hpp"

namespace judge::intake {
namespace {

/// A repository may hold thousands of data files, which would bury what matters.
constexpr std::size_t kFilesListedForOneReason = 10;

/// The files under the names by which they know each other.
std::vector<ProgramFile> filesOf(const Parts& program) {
  std::size_t depth = program.front()->folders.size();
  for (const HandedFile* file : program) depth = std::min(depth, file->sharedDepth(*program.front()));
  std::vector<ProgramFile> files;
  for (const HandedFile* file : program) {
    std::vector<std::string> parts(file->folders.begin() + depth, file->folders.end());
    std::erase_if(parts, [](const std::string& part) { return part.empty() || part == "." || part == ".."; });
    const auto includesIt = [&](const HandedFile* other) {
      return other->facts.includes.contains(lowerAscii(file->name));
    };
    const bool keepsName = program.size() == 1 || std::ranges::any_of(program, includesIt);
    parts.push_back(keepsName ? file->name : file->nameBeforeUpload());
    files.push_back({joined(parts, "/"), file->path, file->root});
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

class WorkFinder {
 public:
  WorkFinder(const Student& student, const ProblemIndex& problems, Class& found)
      : student_(student), problems_(problems), found_(found) {}

  void run(const std::vector<HandedFile>& files) {
    std::map<std::string, std::vector<HandedFile>, std::greater<>> attempts;
    for (const HandedFile& file : files) attempts[file.handin->attempt].push_back(named(file));
    for (const auto& attempt : attempts) readAttempt(attempt.second);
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

  /// The latest attempt comes first, and an earlier one counts only for what the later ones lack.
  void readAttempt(const std::vector<HandedFile>& files) {
    const std::vector<Claim> claims = claimsAmong(files, problems_);
    for (const std::string& problem : problems_.names()) {
      if (!outcomes_.contains(problem)) decide(problem, choose(claims, problem, problems_));
    }
    for (const Claim& claim : claims) {
      if (claim.problems.empty()) laterStray_ = claim.start().shown;
      if (claim.problems.empty()) continue;
      const auto outcome = outcomes_.find(*claim.problems.begin());
      if (outcome == outcomes_.end()) continue;
      for (const HandedFile* file : claim.parts) reasons_.emplace(file, outcome->second);
    }
  }

  void decide(const std::string& problem, Choice choice) {
    if (choice.winner != nullptr && !laterStray_.empty()) {
      choice = {.doubt = fmt::format("{} fits no problem, but may be meant to replace {}; rename it",
                                     laterStray_, choice.winner->start().shown)};
    }
    if (choice.winner != nullptr) {
      const HandedFile& start = choice.winner->start();
      const std::vector<ProgramFile> files = filesOf(choice.winner->parts);
      found_.submissions.push_back({student_.key, problem, placeOf(files), start.root, files, start.shown});
      graded_.insert(choice.winner->parts.begin(), choice.winner->parts.end());
      outcomes_[problem] = fmt::format("{} counts for {} instead", start.shown, problem);
    } else if (!choice.doubt.empty()) {
      found_.undecided.push_back({student_.key, problem, choice.doubt});
      outcomes_[problem] = choice.doubt;
    }
  }

  bool deservesWord(const HandedFile& file) const {
    if (file.kind != FileKind::Project) return true;
    const NameMatch& match = file.byName.namesOne() ? file.byName : file.byFolder;
    return outcomes_.empty() || (match.namesOne() && !outcomes_.contains(*match.problems.begin()));
  }

  std::string reasonFor(const HandedFile& file) const {
    if (!file.fault.empty()) return printableLine(file.fault);
    if (const auto reason = reasons_.find(&file); reason != reasons_.end()) return reason->second;
    if (file.kind == FileKind::Header) return "no graded program includes it";
    if (file.kind == FileKind::Project) return "is a file of a project or a build, and not its source";
    if (file.kind == FileKind::Other) return "is not source code in a known language";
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
  std::map<const HandedFile*, std::string> reasons_;
  std::set<const HandedFile*> graded_;
  std::string laterStray_;
};

}  // namespace

void addWork(const Student& student, const std::vector<HandedFile>& files, const ProblemIndex& problems,
             Class& found) {
  WorkFinder(student, problems, found).run(files);
}

}  // namespace judge::intake
