#include "grading/problem_rules.hpp"

#include <algorithm>
#include <tuple>

#include "base/text.hpp"
#include "grading/provided_files.hpp"
#include "grading/work_as_is.hpp"
#include "source/cells.hpp"
#include "source/project_files.hpp"

namespace judge::grading {
namespace {

void turnOnWarnings(build::Language& language) {
  if (language.family->warningFlag.empty()) return;
  const auto chooses = [](const std::string& flag) {
    const bool isPassedOn = flag.size() > 3 && flag[3] == ',';  // As in -Wl,-z,now.
    return flag.starts_with("-Xlint") || (flag.starts_with("-W") && !flag.starts_with("-Wno-") &&
                                          !flag.starts_with("-Werror=") && !isPassedOn);
  };
  if (std::ranges::any_of(language.flags, chooses)) return;
  language.flags.insert(language.flags.begin(), language.family->warningFlag);
  language.variant += " warnings";
}

void applyLanguageTable(const Yaml& table, std::vector<build::Language>& languages) {
  const std::vector<std::string> codes = build::codesOf(languages);
  for (const auto& [code, entry] : table.entries()) {
    if (std::ranges::count(codes, lowerAscii(code)) > 0 || entry["run"]) continue;
    entry.fail(fmt::format("is no language; the judge knows {}", joined(codes, ", ")));
  }
  build::readLanguages(table, languages);
  for (const auto& [code, entry] : table.entries()) {
    if (entry) std::ranges::find(languages, lowerAscii(code), &build::Language::code)->variant = entry.dump();
  }
}

std::string bareNameOf(const std::string& name) {
  return source::moduleNameOf(lowerAscii(fs::path(name).filename().string()));
}

/// .cc for .cpp, and .h for .hpp.
std::string kindOfExtension(const std::string& name) {
  const std::string extension = lowerAscii(extensionOf(source::moduleNameOf(name)));
  if (extension == ".cc" || extension == ".cxx") return ".cpp";
  return extension == ".hpp" || extension == ".hh" ? ".h" : extension;
}

/// The name under which `file` is the wanted one. A notebook stays a notebook, and a module a module.
std::string nameToMatch(const std::string& wanted, const SourceFile& file) {
  std::string module = source::moduleNameOf(wanted);
  if (!source::isNotebookName(file.name) || !module.ends_with(".py")) return module;
  return fs::path(module).replace_extension(source::kNotebookExtension);
}

bool hasWanted(const SourceFiles& files, const std::string& wanted) {
  return std::ranges::any_of(files,
                             [&](const SourceFile& file) { return file.name == nameToMatch(wanted, file); });
}

std::vector<std::string> namesOfTestFiles(const package::GradingRules& rules) {
  std::vector<std::string> names;
  if (rules.unitTests)
    std::ranges::transform(rules.unitTests->files, std::back_inserter(names), &SourceFile::name);
  return names;
}

std::vector<std::string> namesOfTeachersFiles(const package::GradingRules& rules) {
  std::vector<std::string> names = namesOfTestFiles(rules);
  std::ranges::transform(rules.provided, std::back_inserter(names), &SourceFile::name);
  return names;
}

WordSet buildWordsOf(const package::Problem& problem) {
  const package::GradingRules& rules = problem.rules;
  if (!rules.recipe.isProject()) return {};
  std::string text = fmt::format("{}\n{}\n", rules.recipe.command, joined(rules.submit, " "));
  for (const SourceFile& file : rules.provided) {
    const bool builds =
        source::isBuildFile(file.name) || source::isOtherBuildInput(file.name) || file.text.starts_with("#!");
    text += fmt::format("{}\n{}\n", file.name, builds ? file.text : "");
  }
  if (rules.grader || rules.recipe.isAsIs()) text += whatTestsSayOfWork(problem);
  WordSet words = source::wordsOfBuild(text);
  // Students name the folder round their project after the program.
  const std::string program = bareNameOf(rules.madeProgram.empty() ? problem.name : rules.madeProgram);
  if (!contains(lowerAscii(text), program + "/")) words.erase(program);
  return words;
}

/// The problem's own, or the one above if that holds only problems.
fs::path teachersFolderOf(const package::Problem& problem) {
  std::error_code absent;
  const fs::path own = fs::weakly_canonical(problem.origin, absent);
  return own.parent_path().filename() == "problems" ? own.parent_path() : own;
}

/// A project may mix languages, as with tests in Python. This one is what its program is likeliest to be in.
const build::Language* languageOfProject(const SourceFiles& files, const package::Problem& problem,
                                         const std::vector<build::Language>& languages) {
  const auto rank = [&](const build::Language& language) {
    std::size_t bytes = 0;
    bool isPresent = false;
    for (const SourceFile& file : files) {
      if (!isOneOf(lowerExtension(source::moduleNameOf(file.name)), language.extensions)) continue;
      isPresent = true;
      if (!contains(lowerAscii(file.name), "test")) bytes += file.text.size() + 1;
    }
    const bool isCompiled = bytes > 0 && language.family->isNative;
    return std::tuple(isCompiled, isCompiled && !language.alsoCompiles.empty(),
                      bytes > 0 && language.family == &build::kJavaFamily, bytes, isPresent,
                      isOneOf(language.code, problem.languages));
  };
  return files.empty() ? nullptr : &*std::ranges::max_element(languages, {}, rank);
}

}  // namespace

std::vector<build::Language> changedLanguages(const Settings& settings, const package::Problem& problem) {
  std::vector<build::Language> languages = settings.languages;
  if (problem.rules.languageTable) applyLanguageTable(*problem.rules.languageTable, languages);
  if (problem.rules.needsWarnings()) std::ranges::for_each(languages, turnOnWarnings);
  return languages;
}

SubmissionSpec submissionSpecOf(const Settings& settings, const package::Problem& problem) {
  const std::vector<build::Language> languages = changedLanguages(settings, problem);
  const package::GradingRules& rules = problem.rules;
  // A project brings its libraries and its tests' framework along.
  constexpr std::int64_t kProjectCodeFactor = 4;
  return {.submit = rules.submit,
          .provided = namesOfTeachersFiles(rules),
          .tool = rules.recipe.tool,
          .providesBuildFile = providesBuildFile(rules),
          .buildWords = buildWordsOf(problem),
          .maxBytes = problem.limits.codeBytes * (rules.recipe.isProject() ? kProjectCodeFactor : 1),
          .sourceExtensions = build::extensionsOf(languages),
          .fallbackExtensions = build::fallbackExtensionsOf(languages),
          .encoding = settings.encoding,
          .teachersFolder = teachersFolderOf(problem),
          .testFiles = namesOfTestFiles(rules)};
}

const build::Language* languageOfWork(const SourceFiles& files, const package::Problem& problem,
                                      const std::vector<build::Language>& languages) {
  const package::GradingRules& rules = problem.rules;
  if (rules.recipe.isProject()) {
    static const build::Language noLanguage{.name = "these files"};
    const bool hasSource =
        std::ranges::any_of(languages, [&](const auto& one) { return !one.sourcesAmong(files).empty(); });
    if (rules.recipe.isAsIs() && !hasSource) return &noLanguage;
    return languageOfProject(hasSource || rules.provided.empty() ? files : rules.provided, problem,
                             languages);
  }
  if (const build::Language* own = build::languageOf(files, languages)) return own;
  const auto isAskedFor = [&](const SourceFile& file) {
    return std::ranges::count(rules.submit, file.name) > 0;
  };
  if (std::ranges::none_of(files, isAskedFor)) return nullptr;
  return build::languageOf(rules.unitTests ? rules.unitTests->files : rules.provided, languages);
}

void nameAsSubmitted(SourceFiles& files, const package::GradingRules& rules, std::string& start) {
  if (keepsLayout(rules)) return;
  for (const auto& keyOf : {bareNameOf, kindOfExtension}) {
    const auto isMissing = [&](const std::string& name) { return !hasWanted(files, name); };
    for (const std::string& wanted : rules.submit) {
      const auto isRival = [&](const std::string& name) {
        return isMissing(name) && keyOf(name) == keyOf(wanted);
      };
      const auto fits = [&](const SourceFile& file) {
        return keyOf(file.name) == keyOf(wanted) &&
               std::ranges::none_of(rules.submit,
                                    [&](const std::string& name) {
                                      return hasWanted({{file.name, ""}}, name);
                                    }) &&
               std::ranges::count(namesOfTeachersFiles(rules), file.name) == 0;
      };
      if (!isMissing(wanted) || std::ranges::count_if(rules.submit, isRival) != 1 ||
          std::ranges::count_if(files, fits) != 1)
        continue;
      SourceFile& file = *std::ranges::find_if(files, fits);
      // The student's other files may know a header by its old name.
      const std::string include = fmt::format("\"{}\"", fs::path(file.name).filename().string());
      const auto includesIt = [&](const SourceFile& other) {
        return other.text.find(include) != std::string::npos;
      };
      const bool isKnown = kindOfExtension(wanted) == ".h" && std::ranges::any_of(files, includesIt);
      if (start == file.name) start = nameToMatch(wanted, file);
      const std::string old = std::exchange(file.name, nameToMatch(wanted, file));
      if (isKnown) files.push_back({old, fmt::format("#include \"{}\"\n", wanted)});
    }
  }
}

std::string missingFilesNote(const SourceFiles& files, const package::GradingRules& rules) {
  std::string note;
  for (const std::string& name : rules.submit) {
    const auto isIt = [&](const SourceFile& file) {
      return file.name == nameToMatch(name, file) ||
             (keepsLayout(rules) && bareNameOf(file.name) == bareNameOf(name));
    };
    if (std::ranges::any_of(files, isIt)) continue;
    note += fmt::format("this problem asks for the file {}, which was not handed in\n", printableLine(name));
  }
  return note;
}

}  // namespace judge::grading
