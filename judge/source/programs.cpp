#include "source/programs.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <tuple>

#include "base/files.hpp"
#include "base/text.hpp"
#include "source/cells.hpp"

namespace judge::source {
namespace {

bool isCalledMain(const Candidate& file) {
  const std::string stem = lowerAscii(stemOf(file.nameBeforeUpload()));
  return stem == "main" || stem == "__main__";
}

bool isImported(const Candidate& file) {
  return !isLinkedByContent(file.name);
}

Candidates filesAt(const std::map<std::string, Candidates>& index, const std::string& key) {
  const auto found = index.find(key);
  return found == index.end() ? Candidates() : found->second;
}

/// Whether `file` is the answer to another problem, and so defines `name` for that alone.
bool isAnothersAnswer(const Candidate& file, const Candidate& start, const std::string& name) {
  if (file.folderDepth > 0 && start.folderDepth > 0) return !file.sharesProblemFolder(start);
  if (file.folderDepth > 0) return start.byName.namesOne() && file.byFolder.problems != start.byName.problems;
  const bool areBothNamed = file.byName.fit == Fit::Whole && !start.byName.problems.empty();
  return areBothNamed && !isImported(file) && lowerAscii(stemOf(file.name)) != lowerAscii(name);
}

void addNearest(Candidates& program, const Candidate& user, const Candidates& choices) {
  const auto nearness = [&](const Candidate* file) {
    return std::tuple(file->sharedDepth(user), !file->isAsideFrom(user), file->upload);
  };
  if (choices.empty()) return;
  const auto best = nearness(std::ranges::max(choices, {}, nearness));
  for (const Candidate* file : choices) {
    if (nearness(file) == best && std::ranges::count(program, file) == 0) program.push_back(file);
  }
}

/// A program in C++ may have parts in C.
bool canJoin(const Candidate& file, const Candidate& start) {
  const std::string extension = lowerAscii(extensionOf(start.name));
  const bool isCpp = syntaxOf(start.name) == Syntax::C && extension != ".c";
  return isCpp ? syntaxOf(file.name) == Syntax::C
               : usualExtensionOf(file.name) == usualExtensionOf(start.name);
}

/// Gathers what a program needs from its author's files.
class Gatherer {
 public:
  explicit Gatherer(const Candidates& files) {
    for (const Candidate* file : files) {
      byName_[lowerAscii(file->name)].push_back(file);
      if (file->nameBeforeUpload() != file->name)
        byName_[lowerAscii(file->nameBeforeUpload())].push_back(file);
      if (file->kind == FileKind::Source) addSource(*file);
    }
  }

  Candidates gather(const Candidate& start) const {
    Candidates program{&start};
    WordSet settled;
    for (std::size_t included = 0, linked = 0; linked < program.size(); ++linked) {
      // Includes come first, since they may define what seems to be missing.
      for (; included < program.size(); ++included) {
        const Candidate& file = *program[included];
        settled.insert(file.facts.defines.begin(), file.facts.defines.end());
        for (const std::string& name : file.facts.includes) addNearest(program, file, filesAt(byName_, name));
      }
      link(program, *program[linked], settled);
    }
    return program;
  }

 private:
  void addSource(const Candidate& file) {
    if (isImported(file)) {
      const std::string package = file.folders.empty() ? "" : file.folders.back();
      const std::string stem = stemOf(file.nameBeforeUpload());
      bySymbol_[stem == "__init__" ? package : stem].push_back(&file);
      bySymbol_[package + "." + stem].push_back(&file);
      if (syntaxOf(file.name) == Syntax::Unknown) {
        bySymbol_[lowerAscii(stemOf(file.name))].push_back(&file);
        bySymbol_[lowerAscii(stem == "index" || stem == "mod" ? package : stem)].push_back(&file);
      }
    }
    if (file.facts.mustStart) return;
    for (const std::string& symbol : file.facts.defines) bySymbol_[symbol].push_back(&file);
    if (file.facts.canStart) return;
    for (const std::string& header : file.facts.includes) byInclude_[header].push_back(&file);
  }

  void link(Candidates& program, const Candidate& user, WordSet& settled) const {
    const Candidate& start = *program.front();
    const auto provide = [&](const std::string& symbol) {
      Candidates providers = filesAt(bySymbol_, symbol);
      std::erase_if(providers, [&](const Candidate* file) {
        return !canJoin(*file, start) || isAnothersAnswer(*file, start, symbol);
      });
      if (!providers.empty() && settled.insert(symbol).second) addNearest(program, user, providers);
    };
    std::ranges::for_each(user.facts.uses, provide);
    // C lets a function be called undeclared. A file named after its problem is taken to be whole.
    if (lowerAscii(start.name).ends_with(".c") && start.byName.fit != Fit::Whole)
      std::ranges::for_each(user.facts.calls, provide);
    if (user.kind != FileKind::Header) return;
    for (const Candidate* file : filesAt(byInclude_, lowerAscii(user.nameBeforeUpload()))) {
      const bool isNear = file->sharedDepth(user) >= start.sharedDepth(user) && !file->isAsideFrom(start);
      if (isNear && canJoin(*file, start) && !isAnothersAnswer(*file, start, stemOf(user.name)))
        addNearest(program, user, {file});
    }
  }

  std::map<std::string, Candidates> byName_;
  std::map<std::string, Candidates> bySymbol_;
  std::map<std::string, Candidates> byInclude_;
};

/// Whether `file`, which could start a program, is only a part of `other`.
bool isPartOf(const Candidate& file, const Candidates& own, const Candidates& other) {
  const Candidate& start = *other.front();
  if (&start == &file || start.isAsideFrom(file) || std::ranges::count(own, &start) > 0) return false;
  const bool isNeeded = std::ranges::count(other, &file) > 0;
  // A notebook that imports the answer only tries it out.
  if (isNotebookName(start.name) && start.byName.fit != Fit::Whole && !isCalledMain(start) &&
      (file.byName.fit == Fit::Whole || isCalledMain(file)))
    return false;
  if (file.byName.fit == Fit::Whole)
    return isNeeded && (isCalledMain(start) || file.sharesProblemFolder(start));
  // In a language that we cannot read, a problem's folder starts in its main file.
  return isNeeded || (syntaxOf(file.name) == Syntax::Unknown && isCalledMain(start) && canJoin(file, start) &&
                      file.sharesProblemFolder(start));
}

/// A library in Maven's layout is one answer, though its classes need not use each other.
void addRestOfLibrary(Candidates& library, const Candidates& files, const std::set<const Candidate*>& taken) {
  const Candidate& start = *library.front();
  const std::size_t depth = start.sourceRootDepth();
  for (const Candidate* file : files) {
    const bool isBeside =
        depth > 0 && file->sharedDepth(start) >= depth && file->byFolder.problems == start.byFolder.problems;
    const bool isAnothers = file->byName.fit == Fit::Whole && start.byName.fit == Fit::Whole;
    if (isBeside && !isAnothers && file->kind == FileKind::Source && canJoin(*file, start) &&
        !taken.contains(file) && std::ranges::count(library, file) == 0)
      library.push_back(file);
  }
}

/// A problem's folder with one program in it is built whole.
void addRestOfFolder(Candidates& program, const std::vector<Candidates>& programs, const Candidates& files) {
  const Candidate& start = *program.front();
  const auto isBeside = [&](const Candidate* file) {
    return !file->isAsideFrom(start) && file->sharesProblemFolder(start);
  };
  const auto isRival = [&](const Candidates& other) {
    return &other != &program && isBeside(other.front()) && !isNotebookName(other.front()->name);
  };
  if (start.byFolder.fit != Fit::Whole || syntaxOf(start.name) == Syntax::Python ||
      std::ranges::any_of(programs, isRival))
    return;
  for (const Candidate* file : files) {
    const bool fits = file->kind == FileKind::Source && canJoin(*file, start) && isBeside(file);
    if (fits && std::ranges::count(program, file) == 0) program.push_back(file);
  }
}

}  // namespace

std::string Candidate::nameBeforeUpload() const {
  return upload > 0 && folders.empty() ? resubmissionOf(stemOf(name)).base + extensionOf(name) : name;
}

std::size_t Candidate::sourceRootDepth() const {
  for (std::size_t depth = 3; depth <= folders.size(); ++depth) {
    if (folders[depth - 3] == "src" && folders[depth - 2] == "main" &&
        isOneOf(folders[depth - 1], {"java", "kotlin"}))
      return depth;
  }
  return 0;
}

bool Candidate::isAsideFrom(const Candidate& other) const {
  return this != &other && asideDepth > sharedDepth(other);
}

bool Candidate::sharesProblemFolder(const Candidate& other) const {
  return folderDepth > 0 && folderDepth == other.folderDepth && sharedDepth(other) >= folderDepth;
}

std::size_t Candidate::sharedDepth(const Candidate& other) const {
  return std::ranges::mismatch(folders, other.folders).in1 - folders.begin();
}

Candidates neededBy(const Candidates& parts, const Candidates& files) {
  const Gatherer gatherer(files);
  Candidates needed;
  for (const Candidate* part : parts) std::ranges::copy(gatherer.gather(*part), std::back_inserter(needed));
  return needed;
}

std::vector<Candidates> programsAmong(const Candidates& files) {
  const Gatherer gatherer(files);
  std::vector<Candidates> possible;
  for (const Candidate* file : files) {
    if (file->kind == FileKind::Source && file->facts.canStart) possible.push_back(gatherer.gather(*file));
  }
  std::vector<Candidates> programs;
  for (const Candidates& own : possible) {
    const auto holdsIt = [&](const Candidates& other) { return isPartOf(*own.front(), own, other); };
    if (std::ranges::none_of(possible, holdsIt)) programs.push_back(own);
  }
  std::set<const Candidate*> taken;
  for (Candidates& program : programs) {
    addRestOfFolder(program, programs, files);
    for (const Candidate* file : program) {
      // A test does not use up what it tests.
      if (!program.front()->isAsideFrom(*file)) taken.insert(file);
    }
  }
  for (const Candidate* file : files) {
    if (file->kind != FileKind::Source || taken.contains(file)) continue;
    addRestOfFolder(programs.emplace_back(gatherer.gather(*file)), programs, files);
    addRestOfLibrary(programs.back(), files, taken);
    if (!file->isAside() && (file->byFolder.fit == Fit::Whole || file->sourceRootDepth() > 0))
      taken.insert(programs.back().begin(), programs.back().end());
  }
  return programs;
}

}  // namespace judge::source
