#include "intake/gatherer.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace judge::intake {
namespace {

bool isImported(const NamedFile& file) {
  return source::syntaxOf(file.name) != source::Syntax::C &&
         source::syntaxOf(file.name) != source::Syntax::Java;
}

Program filesAt(const std::map<std::string, Program>& index, const std::string& key) {
  const auto found = index.find(key);
  return found == index.end() ? Program() : found->second;
}

/// Whether `file` is the answer to another problem, and so defines `name` for that alone.
bool isAnothersAnswer(const NamedFile& file, const NamedFile& start, const std::string& name) {
  if (file.folderDepth > 0 && start.folderDepth > 0) return !file.sharesProblemFolder(start);
  if (file.folderDepth > 0) return start.byName.namesOne() && file.byFolder.problems != start.byName.problems;
  const bool areBothNamed = file.byName.fit == Fit::Whole && !start.byName.problems.empty();
  return areBothNamed && !isImported(file) && lowerAscii(stemOf(file.name)) != lowerAscii(name);
}

void addNearest(Program& program, const NamedFile& user, const Program& choices) {
  const auto nearness = [&](const NamedFile* file) {
    return std::tuple(sharedDepth(*file, user), !file->isAsideFrom(user), file->handin->upload);
  };
  if (choices.empty()) return;
  const auto best = nearness(std::ranges::max(choices, {}, nearness));
  for (const NamedFile* file : choices) {
    if (nearness(file) == best && std::ranges::count(program, file) == 0) program.push_back(file);
  }
}

}  // namespace

bool canJoin(const NamedFile& file, const NamedFile& start) {
  const std::string extension = lowerAscii(extensionOf(start.name));
  const bool isCpp = source::syntaxOf(start.name) == source::Syntax::C && extension != ".c";
  return isCpp ? source::syntaxOf(file.name) == source::Syntax::C
               : lowerAscii(extensionOf(file.name)) == extension;
}

Gatherer::Gatherer(const std::vector<NamedFile>& files) {
  for (const NamedFile& file : files) {
    if (!file.fault.empty()) continue;
    byName_[lowerAscii(file.name)].push_back(&file);
    if (file.nameBeforeUpload() != file.name) byName_[lowerAscii(file.nameBeforeUpload())].push_back(&file);
    if (file.kind == FileKind::Source) addSource(file);
  }
}

Program Gatherer::gather(const NamedFile& start) const {
  Program program{&start};
  WordSet settled;
  for (std::size_t included = 0, linked = 0; linked < program.size(); ++linked) {
    // Includes come first, since they may define what seems to be missing.
    for (; included < program.size(); ++included) {
      const NamedFile& file = *program[included];
      settled.insert(file.facts.defines.begin(), file.facts.defines.end());
      for (const std::string& name : file.facts.includes) addNearest(program, file, filesAt(byName_, name));
    }
    link(program, *program[linked], settled);
  }
  return program;
}

void Gatherer::addSource(const NamedFile& file) {
  if (isImported(file)) {
    const std::string package = file.folders.empty() ? "" : file.folders.back();
    const std::string stem = stemOf(file.nameBeforeUpload());
    bySymbol_[stem == "__init__" ? package : stem].push_back(&file);
    bySymbol_[package + "." + stem].push_back(&file);
  }
  if (file.facts.mustStart) return;
  for (const std::string& symbol : file.facts.defines) bySymbol_[symbol].push_back(&file);
  if (file.facts.canStart) return;
  for (const std::string& header : file.facts.includes) byInclude_[header].push_back(&file);
}

void Gatherer::link(Program& program, const NamedFile& user, WordSet& settled) const {
  const NamedFile& start = *program.front();
  const auto provide = [&](const std::string& symbol) {
    Program providers = filesAt(bySymbol_, symbol);
    std::erase_if(providers, [&](const NamedFile* file) {
      return !canJoin(*file, start) || isAnothersAnswer(*file, start, symbol);
    });
    if (!providers.empty() && settled.insert(symbol).second) addNearest(program, user, providers);
  };
  std::ranges::for_each(user.facts.uses, provide);
  // C lets a function be called undeclared. A file named after its problem is taken to be whole.
  if (lowerAscii(start.name).ends_with(".c") && start.byName.fit != Fit::Whole)
    std::ranges::for_each(user.facts.calls, provide);
  if (user.kind != FileKind::Header) return;
  for (const NamedFile* file : filesAt(byInclude_, lowerAscii(user.nameBeforeUpload()))) {
    const bool isNear = sharedDepth(*file, user) >= sharedDepth(start, user) && !file->isAsideFrom(start);
    if (isNear && canJoin(*file, start) && !isAnothersAnswer(*file, start, stemOf(user.name)))
      addNearest(program, user, {file});
  }
}

}  // namespace judge::intake
