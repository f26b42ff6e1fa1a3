#include "grading/unit_needs.hpp"

#include <algorithm>
#include <iterator>

#include "base/files.hpp"
#include "base/pattern.hpp"
#include "grading/unit_build.hpp"
#include "grading/unit_program.hpp"
#include "source/diagnostics.hpp"
#include "source/facts.hpp"
#include "source/provided.hpp"

namespace judge::grading {

SourceFiles neededHelpers(const SourceFiles& handedIn, const SourceFiles& built, const SourceFiles& tests) {
  SourceFiles others;
  std::ranges::copy_if(handedIn, std::back_inserter(others), [&](const SourceFile& file) {
    const source::Syntax syntax = source::syntaxOf(file.name);
    if (hasFile(built, file.name) || hasFile(tests, file.name) || isOfFramework(file.name)) return false;
    return syntax == source::Syntax::C ||
           (syntax == source::Syntax::Java && source::replacementOf(file, handedIn, tests) == nullptr);
  });
  if (others.empty()) return {};
  source::Facts program;
  const auto add = [&](const SourceFile& file, bool isOfProgram) {
    if (source::syntaxOf(file.name) == source::Syntax::Unknown || isOfFramework(file.name)) return;
    source::Facts facts = source::factsOf(file);
    if (isOfProgram || source::syntaxOf(file.name) == source::Syntax::C) program.defines.merge(facts.defines);
    if (!isOfProgram) return;
    program.includes.merge(facts.includes);
    program.uses.merge(facts.uses);
  };
  for (const SourceFile& file : built) add(file, true);
  for (const SourceFile& file : tests) add(file, false);
  const auto isUsed = [&](const SourceFile& file) {
    const std::string name = source::includedFileName(file.name);
    const auto hasItsName = [&](const SourceFile& other) {
      return source::includedFileName(other.name) == name;
    };
    const auto isLacking = [&](const std::string& word) {
      return word != "main" && program.uses.contains(word) && !program.defines.contains(word);
    };
    if (source::syntaxOf(file.name) == source::Syntax::Java) return isLacking(fs::path(file.name).stem());
    return (program.includes.contains(name) && std::ranges::none_of(built, hasItsName)) ||
           std::ranges::any_of(source::factsOf(file).defines, isLacking);
  };
  SourceFiles needed;
  for (auto next = others.end(); (next = std::ranges::find_if(others, isUsed)) != others.end();) {
    add(needed.emplace_back(*next), true);
    others.erase(next);
  }
  return needed;
}

std::vector<std::string> pathsNamedIn(const SourceFiles& tests) {
  static const Pattern kPath(R"re(\A"([\w.][\w./-]{0,200})"\z)re");
  std::vector<std::string> paths;
  for (const SourceFile& file : tests) {
    const source::Syntax syntax = source::syntaxOf(file.name);
    if (syntax == source::Syntax::Unknown || isOfFramework(file.name)) continue;
    for (const source::Token& token : source::tokensOf(file.text, syntax)) {
      if (token.kind != source::TokenKind::String) continue;
      if (const auto path = kPath.find(token.text))
        paths.push_back(fs::path(path->groups[1]).lexically_normal());
    }
  }
  return paths;
}

void addSourcesThatTestsRead(const SourceFiles& tests, const SourceFiles& program, job::Blobs& folder) {
  for (std::string path : pathsNamedIn(tests)) {
    if (path.starts_with("../")) path.erase(0, 3);
    if (path.starts_with("../") || source::syntaxOf(path) == source::Syntax::Unknown) continue;
    if (const SourceFile* file = source::fileMeantBy(path, program))
      addIfFree(folder, path, job::Blob(file->text));
  }
}

void addIfFree(job::Blobs& files, const std::string& path, const job::Blob& blob) {
  if (job::isFree(files, path)) files.emplace(path, blob);
}

}  // namespace judge::grading
