#include "grading/provided_files.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "source/facts.hpp"
#include "source/project_files.hpp"
#include "source/provided.hpp"

namespace judge::grading {
namespace {

/// A second copy of it would define everything twice.
bool isCompiledAlone(const std::string& name) {
  return source::syntaxOf(name) == source::Syntax::Java ||
         (source::syntaxOf(name) == source::Syntax::C && lowerExtension(name).starts_with(".c"));
}

const SourceFile* replacementIn(const SourceFiles& provided, const SourceFile& file, const SourceFiles& own,
                                const package::GradingRules& rules) {
  const SourceFile* other = source::replacementOf(file, own, provided);
  if (other == nullptr || other->name == file.name) return other;
  if (rules.recipe.isAsIs()) return nullptr;
  // Beside its copy of main.c, a project may have a tests/main.c that is its own.
  const bool isSecond = keepsLayout(rules) && isCompiledAlone(file.name) && hasFile(own, other->name);
  return isSecond || isOneOf(file.name, rules.submit) ? nullptr : other;
}

/// What was handed in under the program's name was not built here. Only a student who writes the build file
/// may hand in a script as the program, since that file could as well write it.
void removeReadyMadeProgram(const package::GradingRules& rules, build::BuildRequest& request) {
  const std::string& name = rules.madeProgram;
  const bool mayBeOwn = isOneOf(name, rules.submit) ||
                        (rules.recipe.tool == BuildRecipe::Tool::Make && !providesBuildFile(rules));
  if (const auto link = request.tree.links.find(name); link != request.tree.links.end() && !mayBeOwn) {
    const std::string target = (fs::path(name).parent_path() / link->second).lexically_normal();
    if (hasFile(request.files, target) || hasFile(request.tree.files, target) ||
        request.tree.links.contains(target))
      request.tree.links.erase(link);
  }
  for (SourceFiles* files : {&request.files, &request.tree.files, &request.dataFiles}) {
    std::erase_if(*files, [&](const SourceFile& file) {
      return file.name == name && !(mayBeOwn && file.text.starts_with("#!"));
    });
  }
}

/// A second make would choose the student's GNUmakefile, and a wildcard would take the student's test driver.
void removeWhatMisleadsBuild(const SourceFiles& provided, const package::GradingRules& rules,
                             SourceFiles& files) {
  WordSet named;
  for (const SourceFile& file : provided) {
    if (source::isBuildFile(file.name)) named.merge(source::wordsOfBuild(file.text));
  }
  const auto hasMain = [](const SourceFile& file) {
    return source::syntaxOf(file.name) == source::Syntax::C && isCompiledAlone(file.name) &&
           source::factsOf(file).mustStart;
  };
  const auto isAskedMain = [&](const SourceFile& file) {
    return isOneOf(file.name, rules.submit) && hasMain(file);
  };
  const bool mainIsKnown = !rules.submit.empty() && (std::ranges::any_of(provided, hasMain) ||
                                                     std::ranges::any_of(files, isAskedMain));
  std::erase_if(files, [&](const SourceFile& file) {
    const std::string name = source::includedFileName(file.name);
    const bool isNamed = named.contains(name) || named.contains(stemOf(name) + ".o");
    return source::startsBuild(file.name, rules.recipe.tool) ||
           (mainIsKnown && !isNamed && !isOneOf(file.name, rules.submit) && hasMain(file));
  });
}

}  // namespace

bool providesBuildFile(const package::GradingRules& rules) {
  return rules.recipe.isProject() && std::ranges::any_of(rules.provided, [&](const SourceFile& file) {
           return source::startsBuild(file.name, rules.recipe.tool);
         });
}

bool keepsLayout(const package::GradingRules& rules) {
  return rules.recipe.isProject() &&
         (rules.recipe.isAsIs() || rules.submit.empty() || !providesBuildFile(rules));
}

void makeWayFor(SourceFiles provided, const package::GradingRules& rules, build::BuildRequest& request) {
  const bool isProject = rules.recipe.isProject();
  if (isProject) removeReadyMadeProgram(rules, request);
  SourceFiles copies;
  WordSet moved;
  for (SourceFiles* files : {&request.files, &request.tree.files, &request.dataFiles}) {
    const SourceFiles own = provided.empty() ? SourceFiles() : *files;
    std::erase_if(*files, [&](const SourceFile& file) {
      const SourceFile* other = replacementIn(provided, file, own, rules);
      if (other == nullptr || other->name == file.name) return other != nullptr;
      const bool isSource = isCompiledAlone(file.name);
      const bool isHeader = !isSource && source::syntaxOf(file.name) == source::Syntax::C;
      // The student's own build file looks for a source where the student put it.
      const bool moves = isSource && isProject && !providesBuildFile(rules);
      if (moves) moved.insert(other->name);
      const bool needsCopy = isSource ? moves : !isHeader || keepsLayout(rules);
      if (needsCopy && !hasFile(copies, file.name)) copies.push_back({file.name, other->text});
      return true;
    });
  }
  if (providesBuildFile(rules)) removeWhatMisleadsBuild(provided, rules, request.files);
  std::erase_if(provided, [&](const SourceFile& file) { return moved.contains(file.name); });
  provided.insert(provided.end(), copies.begin(), copies.end());
  if (!keepsLayout(rules)) source::joinIncludes(request.files, provided);
  if (!isProject) source::yieldMain(request.files, provided);
  request.workingFiles = std::move(provided);
}

SourceFiles withoutReplaced(const SourceFiles& files, const package::GradingRules& rules) {
  SourceFiles own = files;
  std::erase_if(own, [&](const SourceFile& file) {
    return replacementIn(rules.provided, file, files, rules) != nullptr;
  });
  return own;
}

}  // namespace judge::grading
