#include "source/prepared.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/files.hpp"
#include "base/text.hpp"
#include "source/cells.hpp"
#include "source/notebook_module.hpp"
#include "source/programs.hpp"

namespace judge::source {
namespace {

/// A place where the program could start.
struct Start {
  std::string entryPoint;
  std::string name;  ///< Of the file or the class alone, in lower case.
  bool isInChosenFile = false;
  bool isProvided = false;
  bool namesItsFile = true;
  bool isUsedInItsFile = false;
  bool hasShortMain = false;
};

/// All lie in one problem's folder, so that any of them may be a part of any other.
Candidate candidateOf(const SourceFile& file, const EntryPointHints& hints) {
  const fs::path path = file.name;
  const bool isSource =
      holdsCells(file) || std::ranges::count(hints.extensions, lowerAscii(extensionOf(file.name))) > 0;
  Candidate candidate{isSource ? FileKind::Source : FileKind::Other, {""}, path.filename()};
  for (const fs::path& folder : path.parent_path()) candidate.folders.push_back(folder);
  candidate.folderDepth = 1;
  if (isSource) candidate.facts = factsOf(file);
  return candidate;
}

/// The compiler wants a public class in a file of its name, and names a class with no heading after its file.
void nameAfterClass(SourceFile& file, const Facts& facts, Prepared& prepared) {
  constexpr std::size_t kLongestClassName = 200;
  fs::path path = file.name;
  std::string name = facts.publicClass.empty() ? path.stem().string() : facts.publicClass;
  if (std::ranges::count(facts.mains, "", &JavaMain::className) > 0) {
    const std::string stem = path.stem();
    const Tokens words = tokensOf(stem, Syntax::Java);
    const bool isName = !words.empty() && words[0].text == stem && words[0].kind == TokenKind::Identifier;
    name = isName ? stem : "Main";
  }
  path.replace_filename(name.substr(0, kLongestClassName) + ".java");
  if (!hasFile(prepared.files, path.string())) prepared.submittedNames[path] = std::exchange(file.name, path);
}

/// Each preference in turn narrows the choice, unless nothing has it.
void keepLikeliest(std::vector<Start>& starts, const std::string& likelyName) {
  const auto rank = [&](const Start& start) {
    const bool isMain = start.name == "main" || start.name == "__main__";
    return std::tuple(start.isProvided && isMain, start.isInChosenFile, !start.hasShortMain,
                      !start.isUsedInItsFile, start.isInChosenFile && start.namesItsFile,
                      start.name == "__main__", isMain, start.name == likelyName, !start.isProvided,
                      start.namesItsFile, start.name != "__init__");
  };
  if (starts.empty()) return;
  const auto best = rank(std::ranges::max(starts, {}, rank));
  std::erase_if(starts, [&](const Start& start) { return rank(start) != best; });
}

void turnNotebooksIntoModules(Prepared& prepared, const EntryPointHints& hints) {
  for (SourceFile& file : prepared.files) {
    if (!holdsCells(file)) continue;
    const std::string name = moduleNameOf(file.name);
    std::ranges::replace(prepared.entryPoints, file.name, name);
    if (hasFile(prepared.files, name)) continue;
    prepared.notebooks.push_back(file);
    prepared.submittedNames[name] = file.name;
    file = {name, moduleOfCells(file.text, hints.readsOnlyStdin)};
  }
  std::erase_if(prepared.files, holdsCells);
}

}  // namespace

Prepared prepare(SourceFiles files, const EntryPointHints& hints) {
  for (const SourceFile& provided : hints.provided) {
    std::erase_if(files, [&](const SourceFile& file) { return file.name == provided.name; });
    files.push_back(provided);
  }
  Prepared prepared{std::move(files)};
  std::vector<Candidate> candidates;
  candidates.reserve(prepared.files.size());
  Candidates all;
  for (const SourceFile& file : prepared.files)
    all.push_back(&candidates.emplace_back(candidateOf(file, hints)));
  // Only a driver that the problem provides can overrule what intake was told.
  const bool isSettled = !hints.start.empty() && hints.provided.empty();
  const std::vector<Candidates> programs = isSettled ? std::vector<Candidates>() : programsAmong(all);

  std::vector<Start> starts;
  for (std::size_t i = 0; i < all.size(); ++i) {
    SourceFile& file = prepared.files[i];
    const Facts& facts = all[i]->facts;
    const bool isChosen = file.name == hints.start;
    const bool isProvided = i + hints.provided.size() >= all.size();
    const bool isJava = syntaxOf(file.name) == Syntax::Java;
    if (isJava) nameAfterClass(file, facts, prepared);
    const auto isStartedByIt = [&](const Candidates& program) { return program.front() == all[i]; };
    if (isSettled ? !isChosen : std::ranges::none_of(programs, isStartedByIt)) continue;
    const std::string stem = fs::path(file.name).stem();
    if (!isJava) starts.push_back({file.name, lowerAscii(stem), isChosen, isProvided});
    for (const JavaMain& main : facts.mains) {
      const std::string entryPoint = main.className.empty() ? stem : main.className;
      const std::string name = entryPoint.substr(entryPoint.find_last_of('.') + 1);
      starts.push_back({entryPoint, lowerAscii(name), isChosen, isProvided, name == stem,
                        facts.uses.contains(name), !main.takesArguments || main.className.empty()});
    }
  }
  keepLikeliest(starts, lowerAscii(hints.likelyName));
  if (!hints.entryPoint.empty()) starts = {{hints.entryPoint}};
  for (const Start& start : starts) prepared.entryPoints.push_back(start.entryPoint);
  prepared.hasShortMain = starts.size() == 1 && starts[0].hasShortMain;
  const auto first =
      std::ranges::find(prepared.files, starts.empty() ? "" : starts[0].entryPoint, &SourceFile::name);
  if (first != prepared.files.end() && syntaxOf(first->name) == Syntax::Unknown)
    std::rotate(prepared.files.begin(), first, first + 1);
  turnNotebooksIntoModules(prepared, hints);
  return prepared;
}

}  // namespace judge::source
