#include "intake/wanted_files.hpp"

#include <algorithm>
#include <tuple>

#include "base/text.hpp"
#include "intake/projects.hpp"
#include "source/cells.hpp"

namespace judge::intake {
namespace {

/// The files of one attempt that could be meant for one problem.
class WantedFinder {
 public:
  WantedFinder(const std::string& problem, const std::vector<HandedFile>& files, const ProblemIndex& problems)
      : problem_(problem), problems_(problems), wanted_(problems.wanted().at(problem)) {
    for (const HandedFile& file : files) {
      if (file.fault.empty() && !file.isElsewhere(problem)) files_.push_back(&file);
    }
  }

  std::vector<Claim> bySubmittedNames() const {
    std::vector<Claim> claims;
    for (const std::string& name : leadingNames()) {
      for (const HandedFile* lead : files_) {
        if (!standsFor(*lead, name) || isLeftOver(*lead) || nearest(name, *lead) != lead) continue;
        claims.push_back({partsAround(*lead), problemsWanting(*lead), Fit::Whole});
      }
      if (!claims.empty()) break;
    }
    return claims;
  }

 private:
  /// A notebook and a module stand for each other, except to a project's own tools.
  bool standsFor(const HandedFile& file, const std::string& name) const {
    if (wanted_.isProject()) return file.hasName(name);
    if (file.hasName(name)) return file.twin.empty() || source::isNotebookName(name);
    const std::string module = source::moduleNameOf(lowerAscii(fs::path(name).filename().string()));
    return file.kind == FileKind::Source && source::moduleNameOf(file.firstName()) == module;
  }

  /// Such as a build's copy of a source.
  bool isLeftOver(const HandedFile& file) const {
    return file.kind == FileKind::Project && std::ranges::any_of(files_, [&](const HandedFile* other) {
             return other->kind == FileKind::Source && other->hasName(file.name);
           });
  }

  /// Sources before headers and other files.
  std::vector<std::string> leadingNames() const {
    std::vector<std::string> names = wanted_.submit;
    std::stable_partition(names.begin(), names.end(), [&](const std::string& name) {
      return std::ranges::any_of(files_, [&](const HandedFile* file) {
        return file->kind == FileKind::Source && standsFor(*file, name);
      });
    });
    return names;
  }

  /// The latest of the files of that name that lie closest to `lead`.
  const HandedFile* nearest(const std::string& name, const HandedFile& lead) const {
    const auto nearness = [&](const HandedFile* file) {
      return std::tuple(standsFor(*file, name), file->sharedDepth(lead), file->folders == lead.folders,
                        !file->isAsideFrom(lead), file->hasName(name), file->upload,
                        resubmissionOf(stemOf(file->name)).number);
    };
    const HandedFile* best = std::ranges::max(files_, {}, nearness);
    return standsFor(*best, name) ? best : nullptr;
  }

  /// The wanted files, and those of the student's others that they need.
  Parts partsAround(const HandedFile& lead) const {
    Parts parts{&lead};
    for (const std::string& name : wanted_.submit) {
      const HandedFile* file = nearest(name, lead);
      if (file != nullptr && std::ranges::count(parts, file) == 0) parts.push_back(file);
    }
    WordSet defined;
    for (const HandedFile* file : parts)
      defined.insert(file->facts.defines.begin(), file->facts.defines.end());
    source::Candidates usable(parts.begin(), parts.end());
    for (const HandedFile* file : files_) {
      const bool isOtherVersion =
          file->kind == FileKind::Source && source::syntaxOf(file->name) == source::Syntax::C &&
          std::ranges::any_of(file->facts.defines,
                              [&](const std::string& name) { return defined.contains(name); });
      // A file with a teacher's name may be the student's own: in another package, or beside a secret helper.
      const bool isCopy = file->hasAnyName(wanted_.provided) && !file->hasAnyName(wanted_.testFiles) &&
                          source::syntaxOf(file->name) != source::Syntax::Java;
      if (!isOtherVersion && !isCopy && !file->hasAnyName(wanted_.submit)) usable.push_back(file);
    }
    source::Candidates users(parts.begin(), parts.end());
    // In Maven's layout a package comes whole, since the tests alone may use a class of it.
    for (const source::Candidate* file : usable) {
      if (lead.sourceRootDepth() > 0 && file->folders == lead.folders && file->kind == FileKind::Source &&
          !file->facts.canStart && !file->isAsideFrom(lead) &&
          !isAnothers(*static_cast<const HandedFile*>(file)))
        users.push_back(file);
    }
    for (const source::Candidate* file : source::neededBy(users, usable)) {
      const auto* handed = static_cast<const HandedFile*>(file);
      if (std::ranges::count(parts, handed) == 0) parts.push_back(handed);
    }
    return parts;
  }

  bool isAnothers(const HandedFile& file) const {
    return (file.byName.fit == Fit::Whole && !file.byName.problems.contains(problem_)) ||
           std::ranges::any_of(problems_.wanted(), [&](const auto& entry) {
             return entry.first != problem_ && file.hasAnyName(entry.second.submit);
           });
  }

  std::set<std::string> problemsWanting(const HandedFile& file) const {
    std::set<std::string> wanting{problem_};
    for (const auto& [problem, wanted] : problems_.wanted()) {
      if (file.folderDepth == 0 && file.handin->problem.empty() && file.hasAnyName(wanted.submit))
        wanting.insert(problem);
    }
    return wanting;
  }

  const std::string& problem_;
  const ProblemIndex& problems_;
  const SubmissionSpec& wanted_;
  Parts files_;
};

/// The better claims take the place of all that could be read for their problem, or that start in their
/// files.
void replaceClaims(std::vector<Claim>& claims, const std::string& problem, const std::vector<Claim>& better) {
  if (better.empty()) return;
  std::erase_if(claims, [&](Claim& claim) {
    const auto holdsIt = [&](const Claim& other) {
      return std::ranges::count(other.parts, &claim.start()) > 0;
    };
    const auto repeatsIt = [&](const Claim& other) {
      return &other.start() == &claim.start() && other.problems == claim.problems;
    };
    if (claim.isUnread()) return false;
    if (std::ranges::any_of(better, repeatsIt)) return true;
    const bool wasForIt = claim.problems.erase(problem) > 0;
    return claim.problems.empty() && (wasForIt || std::ranges::any_of(better, holdsIt));
  });
  claims.insert(claims.end(), better.begin(), better.end());
}

/// Any name fits the only problem. But if that asks for a file which is not there, another program stands for
/// it only if it was handed in by itself or bears the problem's name, and so is no other lab of a repository.
void dropOtherLabs(std::vector<Claim>& claims, const std::string& problem, const SubmissionSpec& wanted) {
  const auto isRead = [&](const Claim& claim) {
    return !claim.isUnread() && !claim.start().hasAnyName(wanted.provided);
  };
  const bool isAlone = std::ranges::count_if(claims, isRead) == 1;
  const auto namesProblem = [](const Claim& claim) { return claim.start().byName.fit != Fit::None; };
  const bool oneNamesProblem = std::ranges::count_if(claims, namesProblem) == 1;
  for (Claim& claim : claims) {
    const HandedFile& start = claim.start();
    if (claim.isUnread() || claim.fit == Fit::Whole || start.handin->problem == problem) continue;
    const auto isDefined = [&](const std::string& name) {
      return start.facts.defines.contains(fs::path(name).stem().string());
    };
    const bool isOtherClass = source::syntaxOf(start.name) == source::Syntax::Java &&
                              !start.facts.defines.empty() && std::ranges::none_of(wanted.submit, isDefined);
    const bool isLoose =
        std::all_of(start.folders.begin() + start.archiveDepth, start.folders.end(), isProjectPart);
    if (isOtherClass || !((isAlone && isLoose) || (oneNamesProblem && namesProblem(claim))))
      claim.problems.clear();
  }
}

}  // namespace

void claimWantedFiles(std::vector<Claim>& claims, const std::vector<HandedFile>& files,
                      const ProblemIndex& problems) {
  for (const auto& [problem, wanted] : problems.wanted()) {
    const WantedFinder finder(problem, files, problems);
    const std::vector<Claim> named = finder.bySubmittedNames();
    replaceClaims(claims, problem, named);
    if (named.empty() && !wanted.submit.empty() && problems.names().size() == 1)
      dropOtherLabs(claims, problem, wanted);
    if (wanted.isProject()) replaceClaims(claims, problem, projectsAmong(files, claims, problem, problems));
  }
  // A copy of a teacher's file is no stray that might replace earlier work.
  std::erase_if(claims, [&](const Claim& claim) {
    return claim.problems.empty() && isProvidedFile(claim.start(), problems);
  });
}

bool isProvidedFile(const HandedFile& file, const ProblemIndex& problems) {
  return std::ranges::any_of(problems.wanted(),
                             [&](const auto& entry) { return file.hasAnyName(entry.second.provided); });
}

}  // namespace judge::intake
