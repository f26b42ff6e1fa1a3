#include "intake/wanted_files.hpp"

#include <algorithm>
#include <tuple>

#include "base/text.hpp"

namespace judge::intake {
namespace {

using Folder = std::vector<std::string>;

/// Of a file that was handed in again, as "stack (2).c" or Canvas's "stack-1.c", the first name.
std::string firstNameOf(const HandedFile& file) {
  const Resubmission again = resubmissionOf(stemOf(file.name));
  return lowerAscii(again.isCertain ? again.base + extensionOf(file.name) : file.nameBeforeUpload());
}

bool hasWantedName(const HandedFile& file, const std::string& wanted) {
  const std::string name = lowerAscii(fs::path(wanted).filename().string());
  return lowerAscii(file.name) == name || firstNameOf(file) == name;
}

bool hasAnyName(const HandedFile& file, const std::vector<std::string>& names) {
  return std::ranges::any_of(names, [&](const std::string& name) { return hasWantedName(file, name); });
}

bool isMakefile(const HandedFile& file) {
  return firstNameOf(file) == "makefile" || firstNameOf(file) == "gnumakefile";
}

bool liesUnder(const Folder& inner, const Folder& outer) {
  return std::ranges::mismatch(outer, inner).in1 == outer.end();
}

/// The files of one attempt that could be meant for one problem.
class WantedFinder {
 public:
  WantedFinder(const std::string& problem, const std::vector<HandedFile>& files, const ProblemIndex& problems)
      : problem_(problem), problems_(problems), wanted_(problems.wanted().at(problem)) {
    for (const HandedFile& file : files) {
      const bool isElsewhere =
          (file.folderDepth > 0 && !file.byFolder.problems.contains(problem)) ||
          (file.folderDepth == 0 && !file.handin->problem.empty() && file.handin->problem != problem);
      if (file.fault.empty() && !isElsewhere) files_.push_back(&file);
    }
  }

  std::vector<Claim> bySubmittedNames() const {
    std::vector<Claim> claims;
    for (const std::string& name : leadingNames()) {
      for (const HandedFile* lead : files_) {
        if (!hasWantedName(*lead, name) || nearest(name, *lead) != lead) continue;
        claims.push_back({partsAround(*lead), problemsWanting(*lead), Fit::Whole});
      }
      if (!claims.empty()) break;
    }
    return claims;
  }

  /// One for each outermost folder with a Makefile, or else with a program that claims the problem.
  std::vector<Claim> byProjects(const std::vector<Claim>& programs) const {
    std::set<Folder> roots;
    for (const bool needsFolder : {true, false}) {
      if (!roots.empty()) break;
      for (const HandedFile* file : files_) {
        if (isMakefile(*file) && needsFolder == (file->folderDepth > 0)) roots.insert(file->folders);
      }
    }
    const bool hasMakefile = !roots.empty();
    for (const Claim& claim : programs) {
      const HandedFile& start = claim.start();
      if (hasMakefile || claim.isUnread() || !claim.problems.contains(problem_)) continue;
      roots.emplace(start.folders.begin(),
                    start.folderDepth > 0 ? start.folders.begin() + start.folderDepth : start.folders.end());
    }
    std::vector<Claim> claims;
    for (const Folder& root : roots) {
      const auto holdsIt = [&](const Folder& other) { return other != root && liesUnder(root, other); };
      if (std::ranges::any_of(roots, holdsIt)) continue;
      if (Claim claim = projectAt(root); !claim.problems.empty()) claims.push_back(std::move(claim));
    }
    return claims;
  }

 private:
  /// Sources before headers and other files.
  std::vector<std::string> leadingNames() const {
    std::vector<std::string> names = wanted_.submit;
    std::stable_partition(names.begin(), names.end(), [&](const std::string& name) {
      return std::ranges::any_of(files_, [&](const HandedFile* file) {
        return file->kind == FileKind::Source && hasWantedName(*file, name);
      });
    });
    return names;
  }

  /// The latest of the files of that name that lie closest to `lead`.
  const HandedFile* nearest(const std::string& name, const HandedFile& lead) const {
    const auto nearness = [&](const HandedFile* file) {
      return std::tuple(hasWantedName(*file, name), file->sharedDepth(lead), file->folders == lead.folders,
                        !file->isAsideFrom(lead), file->upload, resubmissionOf(stemOf(file->name)).number);
    };
    const HandedFile* best = std::ranges::max(files_, {}, nearness);
    return hasWantedName(*best, name) ? best : nullptr;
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
      if (!isOtherVersion && !hasAnyName(*file, wanted_.submit) && !hasAnyName(*file, wanted_.provided))
        usable.push_back(file);
    }
    for (const source::Candidate* file : source::neededBy({parts.begin(), parts.end()}, usable)) {
      const auto* handed = static_cast<const HandedFile*>(file);
      if (std::ranges::count(parts, handed) == 0) parts.push_back(handed);
    }
    return parts;
  }

  std::set<std::string> problemsWanting(const HandedFile& file) const {
    std::set<std::string> wanting{problem_};
    for (const auto& [problem, wanted] : problems_.wanted()) {
      if (file.folderDepth == 0 && file.handin->problem.empty() && hasAnyName(file, wanted.submit))
        wanting.insert(problem);
    }
    return wanting;
  }

  Claim projectAt(const Folder& root) const {
    static const WordSet buildInputs = wordSet(".mk .make .inc .def .in .l .y .sh .s .tpp .ipp");
    Claim claim{.fit = Fit::Whole};
    bool namesIt = false;
    for (const HandedFile* file : files_) {
      const bool isInput =
          file->isCode() || isMakefile(*file) || buildInputs.contains(lowerAscii(extensionOf(file->name)));
      const bool isAnothers = file->folderDepth == 0 && file->byName.fit == Fit::Whole &&
                              !file->byName.problems.contains(problem_);
      if (!isInput || isAnothers || !liesUnder(file->folders, root) ||
          nearest(firstNameOf(*file), *file) != file)
        continue;
      claim.parts.push_back(file);
      namesIt = namesIt || file->folderDepth > 0 || file->byName.problems.contains(problem_) ||
                file->handin->problem == problem_ || hasAnyName(*file, wanted_.submit);
    }
    std::ranges::stable_sort(claim.parts, std::greater(), [](const HandedFile* file) {
      return std::tuple(file->kind == FileKind::Source, !file->isAside(), file->facts.canStart);
    });
    if (claim.parts.empty() || claim.start().kind != FileKind::Source) return {};
    for (const auto& [problem, wanted] : problems_.wanted()) {
      if (problem == problem_ || (!namesIt && wanted.usesMake)) claim.problems.insert(problem);
    }
    return claim;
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

}  // namespace

void claimWantedFiles(std::vector<Claim>& claims, const std::vector<HandedFile>& files,
                      const ProblemIndex& problems) {
  for (const auto& [problem, wanted] : problems.wanted()) {
    const WantedFinder finder(problem, files, problems);
    const std::vector<Claim> named = finder.bySubmittedNames();
    replaceClaims(claims, problem, named);
    const bool providesMakefile = std::ranges::any_of(
        wanted.provided, [](const std::string& name) { return lowerAscii(name).ends_with("makefile"); });
    if (wanted.usesMake && (named.empty() || !providesMakefile))
      replaceClaims(claims, problem, finder.byProjects(claims));
  }
  // A copy of a teacher's file is no stray that might replace earlier work.
  std::erase_if(claims, [&](const Claim& claim) {
    return claim.problems.empty() && isProvidedFile(claim.start(), problems);
  });
}

bool isProvidedFile(const HandedFile& file, const ProblemIndex& problems) {
  return std::ranges::any_of(problems.wanted(),
                             [&](const auto& entry) { return hasAnyName(file, entry.second.provided); });
}

}  // namespace judge::intake
