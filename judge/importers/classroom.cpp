// A GitHub Classroom template becomes a problem with `build: none`, whose tests are its commands.

#include <algorithm>
#include <cmath>

#include "base/encoding.hpp"
#include "base/pattern.hpp"
#include "base/temp_folder.hpp"
#include "base/units.hpp"
#include "base/words.hpp"
#include "importers/classroom_files.hpp"
#include "importers/grading_file.hpp"
#include "importers/installed.hpp"
#include "importers/installs.hpp"
#include "importers/js_pattern.hpp"

namespace judge::importers {
namespace {

using ClassroomCheck = ClassroomTest::Check;
using ClassroomRunner = ClassroomTest::Runner;

const std::string kPrepareScript = "prepare.sh";
const std::string kHiddenPrepareScript = ".prepare.sh";

bool isYamlName(const fs::path& file) {
  return isOneOf(lowerExtension(file), {".yml", ".yaml"});
}

bool isGradingWorkflow(const fs::path& file) {
  constexpr std::size_t kLongestWorkflow = 4 * kMiB;
  return isYamlName(file) && fs::is_regular_file(file) &&
         hasClassroomGrader(lossyText(readStart(file, kLongestWorkflow), ""));
}

bool isClassroom(const Source& source) {
  if (source.isFile)
    return source.named.filename() == kAutogradingFile.filename() || isGradingWorkflow(source.named);
  return entryExists(source.root / kAutogradingFile) ||
         std::ranges::any_of(listFolderIfAny(source.root / kWorkflowFolder), isGradingWorkflow);
}

bool isCompiler(const ShellCommand& command) {
  static const Pattern name(
      R"(\A(?:gcc|g\+\+|cc|c\+\+|clang|clang\+\+|javac|kotlinc|rustc|ghc|gfortran|mcs|tsc|nasm|ld)"
      R"(|make|ninja|ant|mvnw?|gradlew?|dotnet|cargo|go)(?:-\d+)?\z)");
  return name.find(command.program()) || (command.program() == "cmake" && isOneOf("--build", command.words));
}

bool makesTests(const ShellCommand& command) {
  static const Pattern target(R"(\Amake .*(?:test|check|run|grade))");
  return target.find(joined(command.words, " ")).has_value();
}

bool arrangesFiles(const ShellCommand& command) {
  return isOneOf(command.program(), {"mkdir", "cp", "mv", "ln", "chmod", "unzip", "tar", "cmake"}) &&
         !isCompiler(command);
}

bool hasCommand(const std::string& script, const std::function<bool(const ShellCommand&)>& isWanted) {
  return std::ranges::any_of(commandsOf(script), isWanted);
}

/// A setup that downloads the tests first removes the student's copy, which is the teacher's here.
std::string withoutFetching(const std::string& script) {
  const bool fetches = hasCommand(script, usesNetwork);
  return withoutCommands(script, [&](const ShellCommand& one) {
    return isInstall(one) || usesNetwork(one) || (fetches && one.program() == "rm");
  });
}

bool doesAnything(const std::string& script) {
  return hasCommand(script, [](const ShellCommand& one) {
    return !isOneOf(one.words[0], {"true", "set", "["});
  });
}

/// For a command that judges, which must not come to pass for doing nothing.
std::string withoutInstalls(const std::string& script) {
  std::string kept = withoutCommands(script, isInstall);
  return doesAnything(kept) ? kept : script;
}

/// Classroom runs each command in an `sh` of its own, whose `echo` differs from that of bash.
std::string inOwnShell(const std::string& script) {
  static const Pattern plain(R"(\A(?!(?:cd|exit|exec|export|set|source|\.)(?: |\z))[\w ./+=,:@%-]+\z)");
  const std::string text(trimmed(replaced(script, "\r\n", "\n")));
  return plain.find(text) ? text : "sh -c " + shellWord(text);
}

class ClassroomWriter {
 public:
  ClassroomWriter(const SourceTree& tree, std::vector<ClassroomTest> tests, Output& output)
      : tree_(tree), tests_(std::move(tests)), files_(sortTemplate(tree, tests_)), output_(output) {}

  void write(const fs::path& folder) {
    takeOutInstalls();
    givePointsIfNone();
    Settings settings;
    double points = 0;
    for (const ClassroomTest& test : tests_) points += test.points;
    settings["points"] = settingOf(points);
    settings["build"] = "none";
    settings["memory_limit"] = kMemoryMiB;
    settings["feedback"] = "all";
    if (const Settings provided = writeFiles(folder); !provided.empty()) settings["provide"] = provided;
    if (tests_.size() == 1 && tests_[0].runner == ClassroomRunner::Pytest) {
      settings.erase("build");
      settings["grader"] = pytestGrader(tests_[0]);
    } else {
      for (std::size_t index = 0; index < tests_.size(); ++index) settings["tests"].push_back(entryOf(index));
    }
    writeGradingFile(folder, settings);
    reportFiles();
    reportPrograms();
  }

 private:
  static constexpr int kMemoryMiB = 2048;

  static Settings settingOf(double number) {
    return number == std::floor(number) && std::abs(number) < 1e15 ? Settings(std::llround(number))
                                                                   : Settings(number);
  }

  static Settings secondsOf(const ClassroomTest& test) {
    return settingOf(std::min(test.minutes, 60.0) * 60);
  }

  /// Out of the commands, and out of the teacher's scripts that they run.
  void takeOutInstalls() {
    Installs installs(tree_, "/");
    std::set<std::string> fetches;
    const auto note = [&](const std::string& script) {
      installs.add(script);
      for (const ShellCommand& command : commandsOf(script)) {
        if (usesNetwork(command)) fetches.insert(joined(command.words, " "));
      }
    };
    for (ClassroomTest& test : tests_) {
      for (const std::string& script : {test.steps, test.setup, test.command}) {
        note(script);
        for (const fs::path& file : filesRunBy(script, tree_)) {
          if (scripts_.contains(file) || !files_.teachers.contains(file) || !isShellScript(tree_, file))
            continue;
          const std::string text = tree_.textOf(file);
          note(text);
          if (!text.empty())
            scripts_[file] = script == test.command ? withoutInstalls(text) : withoutFetching(text);
        }
      }
      test.steps = withoutFetching(test.steps);
      test.setup = withoutFetching(test.setup);
      test.command = withoutInstalls(test.command);
    }
    installs.report("commands that install are left out. They", output_);
    if (!fetches.empty())
      output_.warn("there is no network for {}; put what it fetches under provided/",
                   listed({fetches.begin(), fetches.end()}));
  }

  void givePointsIfNone() {
    if (std::ranges::any_of(tests_, [](const ClassroomTest& test) { return test.points > 0; })) return;
    for (ClassroomTest& test : tests_) test.points = 1;
    output_.warn("no test had points, so each has 1");
  }

  bool haveSameSteps() const {
    return std::ranges::count(tests_, tests_[0].steps, &ClassroomTest::steps) == std::ssize(tests_);
  }

  /// What every test starts with.
  std::string prepareScript() const {
    std::string script;
    if (const std::string lines = linesAgainstAdditions(files_.teachers); !lines.empty())
      script += "# A student's file with one of these names could overrule yours.\n" + lines;
    if (haveSameSteps() && doesAnything(tests_[0].steps))
      script += "# The workflow's own steps.\n" + tests_[0].steps;
    return script.empty() ? "" : "#!/bin/bash\n# Each test starts with this.\n" + script + "exit 0\n";
  }

  Settings writeFiles(const fs::path& folder) {
    Settings provided = Settings::object();
    for (const fs::path& file : files_.starters) copyFile(tree_.root / file, folder / "starter" / file);
    for (const fs::path& file : files_.teachers) {
      copyFile(tree_.root / file, folder / "provided" / file);
      provided[file.begin()->string()] = "provided" / *file.begin();
    }
    for (const auto& [file, text] : scripts_) {
      // Students still get the script that installs.
      if (text != tree_.textOf(file)) copyFile(tree_.root / file, folder / "starter" / file);
      if (text != tree_.textOf(file) || contains(readFile(tree_.root / file), "\r\n"))
        writeScript(folder / "provided" / file, text);
    }
    if (const std::string script = prepareScript(); !script.empty()) {
      writeScript(folder / kPrepareScript, script);
      provided[kHiddenPrepareScript] = kPrepareScript;
      prepares_ = true;
    }
    return provided;
  }

  std::string openingLines(const ClassroomTest& test) const {
    std::string lines = prepares_ ? "bash " + kHiddenPrepareScript + " </dev/null >&2 || exit\n" : "";
    if (!haveSameSteps() && doesAnything(test.steps))
      lines += "bash -c " + shellWord(test.steps + "exit 0") + " </dev/null >&2 || exit\n";
    return lines;
  }

  /// On Classroom a test finds what earlier ones left. Here it has a folder of its own, so it repeats what
  /// they did that it may need: their setups, their compilers, and how they arranged files.
  std::string repeatedLines(std::size_t index) const {
    const ClassroomTest& test = tests_[index];
    const bool callsCompiler = hasCommand(test.setup + "\n" + test.command, isCompiler);
    // A target of make may as well only start the program.
    const bool compiles =
        hasCommand(test.setup, isCompiler) || hasCommand(test.command, [](const ShellCommand& one) {
          return isCompiler(one) && one.program() != "make";
        });
    const auto isRepeated = [&](const ShellCommand& one) {
      return arrangesFiles(one) || (!compiles && isCompiler(one) && !(callsCompiler && makesTests(one)));
    };
    std::vector<std::string> scripts;
    const auto repeat = [&](const std::string& script, bool isWhole) {
      if (script == test.setup || !(isWhole ? doesAnything(script) : hasCommand(script, isRepeated))) return;
      const std::string kept = isWhole ? script : withoutCommands(script, [&](const ShellCommand& one) {
        return !isRepeated(one) && one.words[0] != "cd";
      });
      std::erase(scripts, kept);
      scripts.push_back(kept);
    };
    for (std::size_t earlier = 0; earlier < index; ++earlier) {
      if (tests_[earlier].job != test.job) continue;
      repeat(tests_[earlier].setup, !compiles || !doesAnything(test.setup));
      if (tests_[earlier].command != test.command) repeat(tests_[earlier].command, false);
    }
    std::string lines;
    for (const std::string& script : scripts) lines += inOwnShell(script) + " </dev/null >&2\n";
    return lines;
  }

  /// The grader takes each *_test.py, or else what pytest finds.
  std::string pytestCommand(const std::string& options) const {
    std::vector<std::string> ownWay;
    std::vector<std::string> usualWay;
    for (const fs::path& file : files_.teachers) {
      const std::string name = file.filename();
      if (name.ends_with("_test.py")) ownWay.push_back(shellWord(fs::path(".") / file));
      if (name.starts_with("test_") && name.ends_with(".py"))
        usualWay.push_back(shellWord(fs::path(".") / file));
    }
    if (ownWay.empty() && usualWay.empty())
      throw OperatorError(
          "the Python grader needs a file named *_test.py or test_*.py, and the template has none");
    return fmt::format("python3 -m pytest {}{}", options, joined(ownWay.empty() ? usualWay : ownWay, " "));
  }

  /// It earns the share of its tests that pass, and goes on after a setup that fails.
  std::string pytestLines(const ClassroomTest& test, const std::string& options) const {
    return (doesAnything(test.setup) ? "eval " + shellWord(test.setup) + " >&2\n" : "") +
           pytestCommand(options) + "\n";
  }

  Settings pytestGrader(const ClassroomTest& test) const {
    return {{"run", "cd submission\n" + openingLines(test) +
                        pytestLines(test, "--junitxml=/autograder/results/junit.xml ")},
            {"results", "junit"},
            {"results_file", "results/junit.xml"},
            {"time_limit", secondsOf(test)}};
  }

  std::string commandLines(const ClassroomTest& test) const {
    if (test.runner == ClassroomRunner::Pytest) {
      output_.warn("beside other tests, '{}' earns all of its points or none, where Classroom gave a share",
                   test.name);
      return pytestLines(test, "");
    }
    const std::string setup =
        doesAnything(test.setup) ? inOwnShell(test.setup) + " </dev/null >&2 || exit\n" : "";
    const bool joinsLines = test.runner == ClassroomRunner::Json;
    if (test.check == ClassroomCheck::None ||
        (test.check == ClassroomCheck::Contains && !(joinsLines && contains(test.expected, "\n"))))
      return setup + inOwnShell(test.command) + "\n";
    return fmt::format("{}set -o pipefail\n{} | sed -z '{}s/^\\s*//; s/\\s*$//'\n", setup,
                       inOwnShell(test.command), joinsLines ? R"(s/\r\n/\n/g; )" : "");
  }

  std::string uniqueNameOf(std::size_t index) {
    const std::string given = joined(splitWords(printable(tests_[index].name)), " ");
    std::string name = given.empty() ? fmt::format("test-{}", index + 1) : given;
    while (!names_.insert(name).second) name += fmt::format(" ({})", index + 1);
    return name;
  }

  Settings entryOf(std::size_t index) {
    constexpr std::size_t kMostBytes = 4 * kMiB;
    const ClassroomTest& test = tests_[index];
    const std::string lines = openingLines(test) + repeatedLines(index) + commandLines(test);
    if ((bytes_ += lines.size()) > kMostBytes)
      throw OperatorError("its commands are over the limit of 4 MiB");
    Settings entry{{"name", uniqueNameOf(index)},
                   {"run", std::ranges::count(lines, '\n') == 1 ? std::string(trimmed(lines)) : lines}};
    if (!test.input.empty()) entry["stdin"] = test.input;
    if (test.check == ClassroomCheck::Contains) entry["stdout_contains"] = test.expected;
    if (test.check == ClassroomCheck::Regex) entry["stdout_matches"] = patternFromJavaScript(test.expected);
    if (test.check == ClassroomCheck::Exact) entry.update({{"stdout", test.expected}, {"compare", "exact"}});
    entry.update({{"time_limit", secondsOf(test)}, {"points", settingOf(test.points)}});
    return entry;
  }

  void reportFiles() const {
    const auto names = [](const std::set<fs::path>& files) {
      return files.empty() ? "nothing" : listed({files.begin(), files.end()});
    };
    output_.warn(
        "check who owns which file.\n  Yours, in provided/, which replace a student's: {}\n  The students', "
        "in starter/: {}\n"
        "  To change that, move the file and edit `provide` in grading.yaml",
        names(files_.teachers), names(files_.starters));
    if (!files_.hasStarterCode && std::ranges::any_of(files_.teachers, isProgramSource))
      output_.warn(
          "all code was taken as yours; if students are to write one of those files, move it to starter/");
    std::vector<std::string> selfJudged;
    for (const ClassroomTest& test : tests_) {
      const std::vector<fs::path> run = filesRunBy(test.command, tree_);
      if (test.check == ClassroomCheck::None && commandsOf(test.command).size() == 1 && run.size() == 1 &&
          files_.starters.contains(run[0]))
        selfJudged.push_back(test.name);
    }
    if (!selfJudged.empty())
      output_.warn("these tests only run a file of the student's, so an empty one passes them: {}",
                   listed(selfJudged));
  }

  void reportPrograms() const {
    static const WordSet builtIn = wordSet(
        ". : [[ cd command eval exec exit export local read set shift source trap type ulimit unset wait");
    std::set<std::string> missing;
    std::set<std::string> downloading;
    for (const ClassroomTest& test : tests_) {
      for (const ShellCommand& command : commandsOf(test.steps + test.setup + "\n" + test.command)) {
        const std::string& name = command.words[0];
        if (name.find_first_of("/$`") == std::string::npos && !builtIn.contains(name) && !isOnPath(name))
          missing.insert(name);
        if (isOneOf(command.program(), {"mvn", "mvnw", "gradle", "gradlew", "npx", "dotnet", "cargo"}))
          downloading.insert(command.program());
      }
      if (test.runner == ClassroomRunner::Pytest &&
          missingPackages("pip", {"pytest"}) == std::vector<std::string>{"pytest"})
        missing.insert("pytest");
    }
    if (!missing.empty())
      output_.warn("the tests call {}, which this machine lacks; install that before you grade",
                   listed({missing.begin(), missing.end()}));
    if (!downloading.empty())
      output_.warn("{} cannot download anything here, so make the build work offline",
                   listed({downloading.begin(), downloading.end()}));
    output_.warn("put your own solution in solution/, and see with `judge verify` that it gets full marks");
  }

  const SourceTree& tree_;
  std::vector<ClassroomTest> tests_;
  TemplateFiles files_;
  Output& output_;
  std::map<fs::path, std::string> scripts_;  ///< The teacher's, without what they install.
  std::set<std::string> names_;
  std::size_t bytes_ = 0;
  bool prepares_ = false;
};

/// The file that Classroom's tests came from: a workflow that grades, else autograding.json.
std::vector<ClassroomTest> testsOfRepository(const SourceTree& tree, Output& output) {
  std::vector<fs::path> workflows;
  for (const fs::path& file : tree.files) {
    if (file.parent_path() == kWorkflowFolder && isGradingWorkflow(tree.root / file))
      workflows.insert(file.stem() == "classroom" ? workflows.begin() : workflows.end(), file);
  }
  std::vector<ClassroomTest> tests;
  for (const fs::path& file : workflows) {
    if (tests.empty()) {
      tests = readClassroomWorkflow(tree.root / file, tree, output);
    } else {
      output.warn("{} grades too; to take its tests instead, import that file", file);
    }
  }
  if (!tree.has(kAutogradingFile)) return tests;
  if (tests.empty()) return readAutogradingFile(tree.root / kAutogradingFile, tree.encoding, output);
  if (std::ranges::count(tests, ClassroomRunner::Json, &ClassroomTest::runner) == 0)
    output.warn("the workflow does not use {}; to take its tests instead, import that file",
                kAutogradingFile);
  return tests;
}

void convertClassroom(const Source& source, Output& output) {
  // A file that was taken out of its repository has no template around it.
  const TempFolder nothing;
  fs::path root = source.root;
  if (source.isFile) {
    const fs::path above = fs::canonical(root).parent_path();
    root = above.filename() == ".github" ? above.parent_path() : nothing.path();
  }
  const SourceTree tree(root, source.encoding);
  std::vector<ClassroomTest> tests = !source.isFile ? testsOfRepository(tree, output)
                                     : isYamlName(source.named)
                                         ? readClassroomWorkflow(source.named, tree, output)
                                         : readAutogradingFile(source.named, source.encoding, output);
  if (tests.empty()) throw OperatorError("{}: holds no test of Classroom's", source.named);
  warnOfLeftOut(tree.leftOut, output);
  output.addProblem(source.named.stem(), [&](const fs::path& folder) {
    ClassroomWriter(tree, std::move(tests), output).write(folder);
  });
}

}  // namespace

const Format kClassroom{isClassroom, convertClassroom};

}  // namespace judge::importers
