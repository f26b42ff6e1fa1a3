#include "intake/projects.hpp"

#include <algorithm>
#include <tuple>

#include "base/text.hpp"
#include "source/project_files.hpp"

namespace judge::intake {
namespace {

/// The `build` folders that CMake filled on the student's machine.
std::set<Folder> staleFoldersAmong(const std::vector<HandedFile>& files) {
  std::set<Folder> folders;
  for (const HandedFile& file : files) {
    if (file.name == "CMakeCache.txt") folders.insert(file.folders);
  }
  for (const HandedFile& file : files) {
    if (file.name == "CMakeLists.txt") folders.erase(file.folders);
  }
  return folders;
}

class ProjectFinder {
 public:
  ProjectFinder(const std::vector<HandedFile>& files, const std::string& problem,
                const ProblemIndex& problems)
      : files_(files),
        problem_(problem),
        problems_(problems),
        wanted_(problems.wanted().at(problem)),
        stale_(staleFoldersAmong(files)) {}

  std::vector<Claim> byBuildFiles() const {
    if (wanted_.providesBuildFile) return {};
    for (const bool needsFolder : {true, false}) {
      std::set<Folder> roots;
      for (const HandedFile& file : files_) {
        if (marksRoot(file) && needsFolder == (file.folderDepth > 0))
          roots.insert(rootAbove(file, file.folders.size()));
      }
      if (std::vector<Claim> claims = projectsAt(roots, true); !claims.empty()) return claims;
    }
    return {};
  }

  std::vector<Claim> byPrograms(const std::vector<Claim>& programs) const {
    std::set<Folder> roots;
    for (const Claim& claim : programs) {
      if (claim.isUnread() || !claim.problems.contains(problem_)) continue;
      const HandedFile& start = claim.start();
      std::size_t depth = start.folders.size();
      for (const HandedFile* part : claim.parts) depth = std::min(depth, part->sharedDepth(start));
      roots.insert(rootAbove(start, depthOfNamedFile(start, std::max(depth, start.folderDepth))));
    }
    return projectsAt(roots, false);
  }

  /// Work that is taken as it is needs no build file, and no source in a language that we know. Each archive
  /// is one version of it, and so is what lies in none.
  std::vector<Claim> asHandedIn() const {
    std::map<fs::path, Parts> versions;
    for (const HandedFile& file : files_) {
      const bool isForIt = problems_.names().size() == 1 || file.folderDepth > 0 ||
                           file.handin->problem == problem_ || file.byName.problems.contains(problem_) ||
                           file.hasAnyName(wanted_.submit) || (file.isCode() && isNamedByTests(file));
      if (isForIt && file.fault.empty() && !file.isElsewhere(problem_) && file.kind != FileKind::Project)
        versions[file.archiveDepth > 0 ? file.root : fs::path()].push_back(&file);
    }
    std::vector<Claim> claims;
    int best = 0;
    for (const auto& [archive, version] : versions) {
      const HandedFile& lead = *std::ranges::max(version, {}, [&](const HandedFile* file) {
        return std::tuple(worthOf(*file), file->folderDepth > 0, -std::ssize(file->folders));
      });
      if (worthOf(lead) > best) claims.clear();
      best = std::max(best, worthOf(lead));
      if (worthOf(lead) == best) claims.push_back(claimOfVersion(version, lead));
    }
    return claims;
  }

 private:
  /// How surely a file is the work, and not something that came along.
  int worthOf(const HandedFile& file) const {
    static const WordSet documents = wordSet(".pdf .doc .docx .odt .rtf .txt .md .png .jpg .jpeg");
    if (file.hasAnyName(wanted_.submit)) return 4;
    if (documents.contains(lowerExtension(file.name))) return isNamedByTests(file) ? 1 : 0;
    return isNamedByTests(file) ? 3 : file.isCode() ? 2 : 1;
  }

  bool isNamedByTests(const HandedFile& file) const {
    return wanted_.submit.empty() && wanted_.buildWords.contains(file.firstName()) &&
           !file.hasAnyName(wanted_.provided);
  }

  Claim claimOfVersion(const Parts& version, const HandedFile& lead) const {
    Claim claim{
        .parts = {&lead}, .problems = {problem_}, .fit = Fit::Whole, .root = rootOfVersion(version, lead)};
    claim.staleFolders = staleFoldersIn(*claim.root);
    // Among the files of several problems, a program that this one does not use may be another's.
    source::Candidates all;
    for (const HandedFile& file : files_) all.push_back(&file);
    const source::Candidates needed = source::neededBy({version.begin(), version.end()}, all);
    const std::set<const source::Candidate*> own(needed.begin(), needed.end());
    for (const HandedFile& file : files_) {
      if (file.kind == FileKind::Source && file.folders == *claim.root && !own.contains(&file))
        claim.strangers.insert(&file);
    }
    for (const HandedFile* file : version) {
      if (file != &lead && isInProject(*file, claim, problem_)) claim.parts.push_back(file);
    }
    return claim;
  }

  std::vector<Folder> staleFoldersIn(const Folder& root) const {
    std::vector<Folder> folders;
    std::ranges::copy_if(stale_, std::back_inserter(folders),
                         [&](const Folder& folder) { return folder != root && liesUnder(folder, root); });
    return folders;
  }

  /// Where `submit` puts it, or else the problem's own folder, or else the innermost folder that holds it
  /// all.
  Folder rootOfVersion(const Parts& version, const HandedFile& lead) const {
    for (const std::string& name : wanted_.submit) {
      const auto below = std::ranges::count(name, '/');
      if (lead.hasName(name) &&
          below <= std::ssize(lead.folders) - static_cast<std::ptrdiff_t>(lead.archiveDepth))
        return {lead.folders.begin(), lead.folders.end() - below};
    }
    std::size_t depth = lead.folders.size();
    for (const HandedFile* file : version) depth = std::min(depth, file->sharedDepth(lead));
    const bool isInOwnFolder =
        lead.folderDepth > 0 && !wanted_.buildWords.contains(lowerAscii(lead.folders[lead.folderDepth - 1]));
    return rootAbove(lead, isInOwnFolder ? std::max(depth, lead.folderDepth) : depth);
  }

  bool marksRoot(const HandedFile& file) const {
    const std::string name = file.firstName();
    const bool isInCommand = wanted_.tool == BuildRecipe::Tool::Command && file.kind == FileKind::Other &&
                             wanted_.buildWords.contains(name);
    return file.fault.empty() && !file.isElsewhere(problem_) && !stale_.contains(file.folders) &&
           (isInCommand || source::startsBuild(name, wanted_.tool));
  }

  /// Where a file lies that the teacher's build names, such as README.md: at `depth`, or else nearest above.
  std::size_t depthOfNamedFile(const HandedFile& start, std::size_t depth) const {
    std::optional<std::size_t> found;
    for (const HandedFile& file : files_) {
      const std::size_t at = file.folders.size();
      const bool isAbove = at <= depth && at >= std::max(start.folderDepth, start.archiveDepth) &&
                           file.sharedDepth(start) == at;
      if (isAbove && wanted_.submit.empty() && wanted_.buildWords.contains(file.firstName()))
        found = std::max(found.value_or(0), at);
    }
    return found.value_or(depth);
  }

  /// The first `depth` folders of a file, less those that the teacher's build names, such as src.
  Folder rootAbove(const HandedFile& file, std::size_t depth) const {
    for (std::size_t at = std::max(file.folderDepth, file.archiveDepth); at < depth; ++at) {
      if (wanted_.buildWords.contains(lowerAscii(file.folders[at]))) depth = at;
    }
    return {file.folders.begin(), file.folders.begin() + depth};
  }

  std::vector<Claim> projectsAt(const std::set<Folder>& roots, bool haveBuildFiles) const {
    std::vector<Claim> claims;
    for (const Folder& root : roots) {
      const auto holdsIt = [&](const Folder& other) { return other != root && liesUnder(root, other); };
      if (std::ranges::any_of(roots, holdsIt)) continue;
      if (Claim claim = projectAt(root, haveBuildFiles); !claim.problems.empty())
        claims.push_back(std::move(claim));
    }
    return claims;
  }

  Claim projectAt(const Folder& root, bool hasBuildFile) const {
    Claim claim{.fit = Fit::Whole, .root = root, .staleFolders = staleFoldersIn(root)};
    Parts inputs;
    for (const HandedFile& file : files_) {
      const bool isInput =
          file.isCode() || source::isBuildFile(file.firstName()) || source::isOtherBuildInput(file.name);
      if (isInput && file.fault.empty() && liesUnder(file.folders, root)) inputs.push_back(&file);
    }
    const auto isSource = [&](const HandedFile* file) {
      return (file->kind == FileKind::Source && !extensionOf(file->name).empty()) ||
             (hasBuildFile && source::isOtherBuildInput(file->name)) || file->hasAnyName(wanted_.submit);
    };
    std::ranges::stable_sort(inputs, std::greater(), [&](const HandedFile* file) {
      return std::tuple(isSource(file), file->archiveDepth <= root.size(), file->kind == FileKind::Source,
                        !file->isAside(), source::syntaxOf(file->name) == source::Syntax::C,
                        file->facts.canStart, file->upload);
    });
    bool isNamed = false;
    bool hasWantedFile = false;
    for (const HandedFile* file : inputs) {
      claim.parts.push_back(file);
      if (!isInProject(*file, claim, problem_)) {
        claim.parts.pop_back();
        continue;
      }
      isNamed = isNamed || file->folderDepth > 0 || file->handin->problem == problem_ ||
                file->byName.problems.contains(problem_);
      hasWantedFile = hasWantedFile || file->hasAnyName(wanted_.submit);
    }
    if (claim.parts.empty() || !isSource(&claim.start())) return {};
    // Another lab of the same repository has a Makefile too.
    const HandedFile& start = claim.start();
    const bool isInOwnFolder = start.folderDepth > 0 && start.byFolder.fit == Fit::Whole;
    const auto isInProblemsFolder = [](const HandedFile& file) { return file.folderDepth > 0; };
    const bool isAnotherLab = wanted_.submit.empty()
                                  ? !isNamed && std::ranges::any_of(files_, isInProblemsFolder)
                                  : !hasWantedFile && !isInOwnFolder;
    if (hasBuildFile && isAnotherLab && root.size() > start.archiveDepth) return {};
    for (const auto& [problem, wanted] : problems_.wanted()) {
      if (problem == problem_ || (!isNamed && !hasWantedFile && wanted.tool == wanted_.tool))
        claim.problems.insert(problem);
    }
    return claim;
  }

  const std::vector<HandedFile>& files_;
  const std::string& problem_;
  const ProblemIndex& problems_;
  const SubmissionSpec& wanted_;
  std::set<Folder> stale_;
};

}  // namespace

std::vector<Claim> projectsAmong(const std::vector<HandedFile>& files, const std::vector<Claim>& programs,
                                 const std::string& problem, const ProblemIndex& problems) {
  const ProjectFinder finder(files, problem, problems);
  if (problems.wanted().at(problem).tool == BuildRecipe::Tool::AsIs) return finder.asHandedIn();
  const std::vector<Claim> projects = finder.byBuildFiles();
  return projects.empty() ? finder.byPrograms(programs) : projects;
}

bool isInProject(const HandedFile& file, const Claim& project, const std::string& problem) {
  if (!project.root || project.strangers.contains(&file)) return false;
  const Folder& root = *project.root;
  const HandedFile& start = project.start();
  const auto holdsIt = [&](const Folder& folder) { return liesUnder(file.folders, folder); };
  if (!holdsIt(root) || std::ranges::any_of(project.staleFolders, holdsIt)) return false;
  // An archive in a project is one of its files, unless the sources are in it.
  if (file.archiveDepth > root.size() && file.root != start.root) return false;
  // Whatever lies in a problem's own folder is its own.
  if (start.folderDepth > 0 && start.folderDepth <= root.size() && !start.isElsewhere(problem)) return true;
  const bool isAnothers = file.folderDepth == 0 && file.folders == root && file.byName.fit == Fit::Whole &&
                          !file.byName.problems.contains(problem) && file.facts.canStart;
  return !isAnothers && !file.isElsewhere(problem);
}

}  // namespace judge::intake
