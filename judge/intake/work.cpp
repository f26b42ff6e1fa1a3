#include "intake/work.hpp"

#include <algorithm>
#include <iterator>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "intake/wanted_files.hpp"

namespace judge::intake {
namespace {

/// A repository may hold thousands of data files, which would bury what matters.
constexpr std::size_t kFilesListedForOneReason = 10;
/// Data files are copied for every test, and those that the program does not name are mostly reports.
constexpr std::size_t kMostDataFiles = 100;
constexpr std::uintmax_t kMostNamedDataBytes = 16 * kMiB;
constexpr std::uintmax_t kMostOtherDataBytes = kMiB;

/// The path of a file that is called `name`, without its first `depth` folders.
std::string pathBelow(std::size_t depth, const HandedFile& file, const std::string& name) {
  std::vector<std::string> parts(file.folders.begin() + depth, file.folders.end());
  std::erase_if(parts, [](const std::string& part) { return part.empty() || part == "." || part == ".."; });
  parts.push_back(name);
  return joined(parts, "/");
}

/// The files under the names by which they know each other.
std::vector<ProgramFile> filesOf(const Parts& program) {
  std::size_t depth = program.front()->folders.size();
  for (const HandedFile* file : program) depth = std::min(depth, file->sharedDepth(*program.front()));
  std::vector<ProgramFile> files;
  for (const HandedFile* file : program) {
    const auto includesIt = [&](const HandedFile* other) {
      return other->facts.includes.contains(lowerAscii(file->name));
    };
    const bool keepsName = program.size() == 1 || std::ranges::any_of(program, includesIt);
    const std::string name = keepsName ? file->name : file->nameBeforeUpload();
    files.push_back({pathBelow(depth, *file, name), file->path, file->root});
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

/// A student's copy of a test's input. A program that preferred it to the real one would answer the wrong
/// question.
bool isSampleInput(const std::string& name) {
  static const Pattern sample(R"((?i)\A(?:in|input|stdin)[-_ ]?\d*(?:\.\w+)?\z|\.inp?\z)");
  return sample.find(name).has_value();
}

bool isNamedIn(const Parts& program, const std::string& name) {
  return std::ranges::any_of(
      program, [&](const HandedFile* part) { return part->facts.namedFiles.contains(lowerAscii(name)); });
}

/// The files that the program names, wherever they lie, and then the others in its folder while they are
/// small. The nearest comes first. What it names is added to `used`.
std::vector<ProgramFile> dataFilesOf(const Parts& program, const std::vector<HandedFile>& files,
                                     std::set<const HandedFile*>& used) {
  if (std::ranges::any_of(program, [](const HandedFile* part) { return part->facts.redirectsInput; }))
    return {};
  const HandedFile& start = *program.front();
  const auto nameOf = [&](const HandedFile* file) {
    return isNamedIn(program, file->name) || !isNamedIn(program, file->nameBeforeUpload())
               ? file->name
               : file->nameBeforeUpload();
  };
  Parts offered;
  for (const HandedFile& file : files) {
    if (file.isCode() || file.hidesFiles || isSampleInput(file.name)) continue;
    const bool isBeside = file.kind == FileKind::Other && file.sharedDepth(start) == start.folders.size() &&
                          file.folderDepth == start.folderDepth;
    if (isBeside || isNamedIn(program, nameOf(&file))) offered.push_back(&file);
  }
  std::ranges::stable_sort(offered, std::greater(), [&](const HandedFile* file) {
    return std::tuple(isNamedIn(program, nameOf(file)), file->sharedDepth(start), file->upload,
                      -std::ssize(file->folders));
  });
  std::vector<ProgramFile> data;
  std::uintmax_t bytes = 0;
  for (const HandedFile* file : offered) {
    const bool isNamed = isNamedIn(program, nameOf(file));
    if (isNamed && !file->fault.empty())
      throw OperatorError("{}: {}", file->shown, printableLine(file->fault));
    const std::string name = pathBelow(file->sharedDepth(start), *file, nameOf(file));
    if (data.size() == kMostDataFiles || !file->fault.empty() ||
        std::ranges::count(data, name, &ProgramFile::name) > 0 || !file->isReadable())
      continue;
    const std::uintmax_t total = bytes + fs::file_size(file->path);
    if (isNamed && total > kMostNamedDataBytes)
      throw OperatorError("{}: the program's data files are over the limit of {} MiB", file->shown,
                          kMostNamedDataBytes / kMiB);
    if (!isNamed && total > kMostOtherDataBytes) continue;
    if (isNamed) used.insert(file);
    bytes = total;
    data.push_back({name, file->path, file->root});
  }
  return data;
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
    for (const HandedFile& file : files) attempts[file.handin->attempt].push_back(named(file));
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

  void decide(const std::string& problem, Choice choice, const std::vector<HandedFile>& handed) {
    const bool isLatest = !outcomes_.contains(problem);
    if (choice.winner != nullptr && isLatest && !laterStray_.empty()) {
      choice = {.doubt = fmt::format("{} fits no problem, but may be meant to replace {}; rename it",
                                     laterStray_, choice.winner->start().shown)};
    }
    std::vector<ProgramFile> data;
    try {
      if (choice.winner != nullptr) data = dataFilesOf(choice.winner->parts, handed, graded_);
    } catch (const OperatorError& fault) {
      choice = {.doubt = fault.what()};
    }
    if (choice.winner != nullptr) {
      const HandedFile& start = choice.winner->start();
      const std::vector<ProgramFile> files = filesOf(choice.winner->parts);
      found_.submissions.push_back({student_.key, problem, placeOf(files), start.root, files, start.shown});
      found_.submissions.back().dataFiles = std::move(data);
      graded_.insert(choice.winner->parts.begin(), choice.winner->parts.end());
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
  std::string laterStray_;
};

}  // namespace

void addWork(const Student& student, const std::vector<HandedFile>& files, const ProblemIndex& problems,
             Class& found, const ChosenFiles& chosen) {
  WorkFinder(student, problems, found).run(files, chosen);
}

}  // namespace judge::intake
