#include "importers/classroom_files.hpp"

#include <algorithm>

#include "base/pattern.hpp"
#include "base/words.hpp"
#include "importers/shell.hpp"
#include "source/project_files.hpp"

namespace judge::importers {
namespace {

bool hasWordOf(const fs::path& path, const WordSet& words) {
  return std::ranges::any_of(wordsOf(path.string()),
                             [&](const Word& word) { return words.contains(word.text); });
}

bool isTeachersByName(const fs::path& file) {
  static const WordSet words = wordSet(
      "test tests tester testing unittest unittests testcase testcases spec specs conftest autograder "
      "autograding "
      "grader grading expected golden fixtures gtest googletest doctest acutest junit");
  static const WordSet names = wordSet(
      "pom.xml build.xml gradlew mvnw package.json package-lock.json tsconfig.json pytest.ini tox.ini "
      "setup.cfg "
      "setup.py pyproject.toml requirements.txt cargo.toml cargo.lock go.mod go.sum gemfile rakefile "
      "composer.json "
      "phpunit.xml build.sbt catch.hpp catch_amalgamated.hpp catch_amalgamated.cpp unity.c unity.h "
      "unity_internals.h "
      ".flake8 .pylintrc .babelrc .rspec .clang-format .clang-tidy checkstyle.xml");
  static const Pattern settings(
      R"(\.(?:gradle(?:\.kts)?|jar|ans|config\.[cm]?[jt]s)\z|\A(?:\.github|\.mvn|gradle)/|\.eslintrc)");
  return hasWordOf(file, words) || names.contains(lowerAscii(file.filename().string())) ||
         source::isBuildFile(file) || settings.find(file.string());
}

/// The inputs that a command redirects, and the outputs that it compares with.
std::vector<fs::path> dataCheckedBy(const std::string& script, const SourceTree& tree) {
  static const Pattern input(R"(<\h*+([\w./+-]++))");
  std::vector<fs::path> files;
  for (const Pattern::Match& match : input.findAll(script)) files.emplace_back(match.groups[1]);
  for (const ShellCommand& command : commandsOf(script)) {
    if (isOneOf(command.program(), {"diff", "cmp"}))
      files.insert(files.end(), command.words.begin() + 1, command.words.end());
  }
  for (fs::path& file : files) file = file.lexically_normal();
  // An empty one is there to be filled in.
  std::erase_if(files, [&](const fs::path& file) {
    return !tree.has(file) || isProgramSource(file) || tree.textOf(file).empty();
  });
  return files;
}

/// A tool's files, by which a student's own could change what the teacher's do.
struct Overruling {
  const char* sign;  ///< In the name of a file of the teacher's.
  const char* names;
};

}  // namespace

bool isProgramSource(const fs::path& file) {
  static const WordSet extensions = wordSet(
      ".c .cc .cpp .cxx .h .hpp .py .java .js .ts .rb .go .rs .cs .kt .php .r .hs .ml .sql .s .asm .ipynb");
  return extensions.contains(lowerExtension(file));
}

bool isShellScript(const SourceTree& tree, const fs::path& file) {
  static const Pattern firstLine(R"(\A#!.*\b(?:ba|da)?sh\b)");
  return isOneOf(lowerExtension(file), {".sh", ".bash"}) || firstLine.find(tree.textOf(file));
}

std::vector<fs::path> filesRunBy(const std::string& script, const SourceTree& tree) {
  std::vector<fs::path> files;
  fs::path folder;
  for (const ShellCommand& command : commandsOf(script)) {
    if (command.words[0] == "cd" && command.words.size() > 1)
      folder = (folder / command.words[1]).lexically_normal();
    const fs::path file = (folder / command.script()).lexically_normal();
    const bool isFromPath = command.script() == command.words[0] && !contains(command.words[0], "/");
    if (!isFromPath && tree.has(file)) files.push_back(file);
  }
  return files;
}

TemplateFiles sortTemplate(const SourceTree& tree, const std::vector<ClassroomTest>& tests) {
  static const WordSet judgingWords =
      wordSet("grade check checker verify validate evaluate judge score run runner");
  TemplateFiles files;
  for (const fs::path& file : tree.files) {
    if (file != kAutogradingFile && !isWithin(file, kWorkflowFolder))
      (isTeachersByName(file) ? files.teachers : files.starters).insert(file);
  }
  // Where students get no other code, a shell script is what they are to write.
  files.hasStarterCode = std::ranges::any_of(files.starters, isProgramSource);
  std::set<fs::path> run;
  for (const ClassroomTest& test : tests) {
    for (const fs::path& file : filesRunBy(test.steps + test.setup, tree)) {
      if (isShellScript(tree, file)) run.insert(file);
    }
    const bool judgesItself = test.check == ClassroomTest::Check::None;
    for (const fs::path& file : filesRunBy(test.command, tree)) {
      const bool isNamedSo =
          hasWordOf(file.stem(), judgingWords) && wordsOf(file.stem().string()).size() == 1;
      if (isShellScript(tree, file) ? files.hasStarterCode || isNamedSo : judgesItself && isNamedSo)
        run.insert(file);
    }
  }
  for (const ClassroomTest& test : tests) {
    for (const fs::path& file : dataCheckedBy(test.command, tree)) {
      if (files.hasStarterCode) run.insert(file);
    }
  }
  for (const fs::path& file : run) files.teachers.insert(files.starters.extract(file));
  return files;
}

std::string linesAgainstAdditions(const std::set<fs::path>& teachers) {
  static const std::vector<Overruling> tools{{"makefile", "GNUmakefile makefile"},
                                             {".py",
                                              "conftest.py pytest.ini .pytest.ini tox.ini setup.cfg "
                                              "pyproject.toml pytest pytest.py unittest unittest.py"},
                                             {"package.json", ".npmrc node_modules"},
                                             {"pom.xml", ".mvn"},
                                             {"cargo.toml", ".cargo"}};
  std::vector<std::string> names;
  for (const Overruling& tool : tools) {
    const auto isSign = [&](const fs::path& file) { return lowerAscii(file.string()).ends_with(tool.sign); };
    if (std::ranges::none_of(teachers, isSign)) continue;
    for (const std::string& name : splitWords(tool.names)) names.push_back(name);
  }
  if (names.empty()) return "";
  std::set<std::string> kept;
  for (const fs::path& file : teachers) {
    fs::path path = ".";
    for (const fs::path& part : file) {
      path /= part;
      if (isOneOf(part.string(), names)) kept.insert(path);
    }
  }
  std::string lines = fmt::format("find . \\( -name {} \\)", joined(names, " -o -name "));
  static const Pattern wildcard(R"([*?\[\\])");
  for (const std::string& path : kept)
    lines += " \\\n  ! -path " +
             shellWord(wildcard.replaceAll(path, [](const Pattern::Groups& mark) { return "\\" + mark[0]; }));
  return lines + " \\\n  -prune -exec rm -rf {} +\n";
}

}  // namespace judge::importers
