#include "intake/programs.hpp"

#include <algorithm>

#include "intake/gatherer.hpp"

namespace judge::intake {
namespace {

/// Whether `file`, which could start a program, is only a part of `other`.
bool isPartOf(const NamedFile& file, const Program& own, const Program& other) {
  const NamedFile& start = *other.front();
  if (&start == &file || start.isAsideFrom(file) || std::ranges::count(own, &start) > 0) return false;
  const bool isNeeded = std::ranges::count(other, &file) > 0;
  if (file.byName.fit == Fit::Whole)
    return isNeeded && (start.isCalledMain() || file.sharesProblemFolder(start));
  // In a language that we cannot read, a problem's folder starts in its main file.
  return isNeeded || (source::syntaxOf(file.name) == source::Syntax::Unknown && start.isCalledMain() &&
                      canJoin(file, start) && file.sharesProblemFolder(start));
}

/// A problem's folder with one program in it is built whole.
void addRestOfFolder(Program& program, const std::vector<Program>& programs,
                     const std::vector<NamedFile>& files) {
  const NamedFile& start = *program.front();
  const auto startsBeside = [&](const NamedFile& file) {
    return std::ranges::any_of(programs, [&](const Program& other) { return other.front() == &file; });
  };
  const auto isRival = [&](const Program& other) {
    return &other != &program && !other.front()->isAsideFrom(start) &&
           other.front()->sharesProblemFolder(start);
  };
  if (start.byFolder.fit != Fit::Whole || source::syntaxOf(start.name) == source::Syntax::Python ||
      std::ranges::any_of(programs, isRival))
    return;
  for (const NamedFile& file : files) {
    const bool fits = file.kind == FileKind::Source && canJoin(file, start) && file.fault.empty();
    if (fits && !file.isAsideFrom(start) && file.sharesProblemFolder(start) &&
        std::ranges::count(program, &file) == 0 && !startsBeside(file)) {
      program.push_back(&file);
    }
  }
}

}  // namespace

std::vector<Program> programsAmong(const std::vector<NamedFile>& files) {
  const Gatherer gatherer(files);
  const auto isSource = [](const NamedFile& file) {
    return file.kind == FileKind::Source && file.fault.empty();
  };
  std::vector<Program> possible;
  for (const NamedFile& file : files) {
    if (isSource(file) && file.facts.canStart) possible.push_back(gatherer.gather(file));
  }
  std::vector<Program> programs;
  for (const Program& own : possible) {
    const auto holdsIt = [&](const Program& other) { return isPartOf(*own.front(), own, other); };
    if (std::ranges::none_of(possible, holdsIt)) programs.push_back(own);
  }
  std::set<const NamedFile*> taken;
  for (Program& program : programs) {
    addRestOfFolder(program, programs, files);
    for (const NamedFile* file : program) {
      // A test does not use up what it tests.
      if (!program.front()->isAsideFrom(*file)) taken.insert(file);
    }
  }
  for (const NamedFile& file : files) {
    if (!isSource(file) || taken.contains(&file)) continue;
    addRestOfFolder(programs.emplace_back(gatherer.gather(file)), programs, files);
    if (!file.isAside() && file.byFolder.fit == Fit::Whole)
      taken.insert(programs.back().begin(), programs.back().end());
  }
  return programs;
}

}  // namespace judge::intake
