// Each file is here because a rule below chose it. Nothing is copied for merely lying in the problem's
// folder.

#include "authoring/export.hpp"
#include "authoring/kattis_package.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "grading/unit_source.hpp"
#include "package/comparison.hpp"
#include "package/layout.hpp"
#include "package/load.hpp"

namespace judge::authoring {
namespace {

/// The name of a file of `program` that the reference solution has too, or nothing.
std::string sharedWithReference(const package::Problem& problem, const SourceFiles& program) {
  if (!problem.reference) return "";
  for (const SourceFile& own : package::readProgram(problem, *problem.reference)) {
    const auto isSame = [&](const SourceFile& file) { return splitWords(file.text) == splitWords(own.text); };
    if (own.name == "testlib.h" || std::ranges::any_of(problem.rules.provided, isSame)) continue;
    if (const auto same = std::ranges::find_if(program, isSame); same != program.end()) return same->name;
  }
  return "";
}

/// The keys of grading.yaml that say how a program is built and compared.
std::string publicRules(const package::Problem& problem, bool hasChecker, Export& out) {
  const package::GradingRules& rules = problem.rules;
  if (rules.file.empty()) return "";
  const Yaml own = Yaml::load(rules.file, problem.encoding);
  std::string text;
  for (const std::string key : {"points", "compare", "checker_scale", "extra_limits", "languages", "submit",
                                "build", "deductions", "readable"}) {
    if (!own[key] || (key == "checker_scale" && !hasChecker)) continue;
    const std::string value = replaced(std::string(trimmed(own[key].dump())), "\n", "\n  ");
    text += fmt::format("{}:{}{}\n", key, own[key].isScalar() ? " " : "\n  ", value);
  }
  // The copy has another name than the problem, by which a shell line may call the program.
  const auto showsLine = [](const package::TestCase& test) {
    return !test.secret && !test.traits().effects.shellLine.empty();
  };
  if (!rules.recipe.isAsIs() && (own["build"] || std::ranges::any_of(problem.tests, showsLine)))
    text +=
        fmt::format("program: {}\n", yamlText(rules.madeProgram.empty() ? problem.name : rules.madeProgram));
  std::vector<std::string> names;
  names.reserve(rules.provided.size());
  for (const SourceFile& file : rules.provided) names.push_back(file.name);
  out.addProgram("", rules.provided);
  return names.empty() ? text : text + fmt::format("provide: {}\n", yamlList(names));
}

/// The keys that change how a test runs and counts.
std::string conditionsOf(const package::Problem& problem, const package::TestCase& test) {
  std::string text;
  if (test.checkerArgs != problem.groups[0].defaults.checkerArgs)
    text += fmt::format("    compare: {}\n", package::comparisonText(test.checkerArgs));
  if (test.timeSeconds) text += fmt::format("    time_limit: {}\n", *test.timeSeconds);
  if (test.memoryBytes)
    text += fmt::format("    memory_limit: {}\n", static_cast<double>(*test.memoryBytes) / kMiB);
  std::vector<std::string> needs;
  for (const package::TestCase& other : problem.tests) {
    const bool isHandedOut = !other.secret && std::holds_alternative<package::CommandTest>(other.kind);
    if (isHandedOut && isOneOf(other.name, test.needs)) needs.push_back(other.name);
  }
  return needs.empty() ? text : text + fmt::format("    needs: {}\n", yamlList(needs));
}

std::string dialogueText(const std::vector<package::DialogueStep>& steps) {
  std::string text = steps.empty() ? "" : "    dialogue:\n";
  for (const auto& [kind, words] : steps) {
    const bool hasWords = kind == package::DialogueStep::Send || kind == package::DialogueStep::Expect;
    text +=
        fmt::format("      - {}: {}\n", package::kDialogueKeys.at(kind), hasWords ? yamlText(words) : "true");
  }
  return text;
}

std::string listedTest(const package::TestCase& test, const package::CommandTest& command,
                       const std::string& folder, Export& out) {
  const auto stored = [&](const std::string& name, const fs::path& file) {
    out.addFile(folder + name, file);
    return yamlText(folder + name);
  };
  const auto filesByName = [&](const char* key, const std::map<std::string, fs::path>& files) {
    std::string lines = files.empty() ? "" : fmt::format("    {}:\n", key);
    for (const auto& [name, file] : files)
      lines += fmt::format("      {}: {}\n", yamlText(name), stored(fmt::format("{}/{}", key, name), file));
    return lines;
  };
  const std::string start =
      command.shellLine.empty() ? "args: " + yamlList(test.args) : "run: " + yamlText(command.shellLine);
  std::string text = fmt::format("  - name: {}\n    {}\n    points: {}\n{}", yamlText(test.name), start,
                                 test.points > 0 ? test.points : 1, dialogueText(command.dialogue));
  if (!fs::is_empty(test.input)) text += fmt::format("    stdin_file: {}\n", stored("stdin", test.input));
  if (command.comparesOutput) text += fmt::format("    stdout_file: {}\n", stored("stdout", test.answer));
  if (command.exitCode) text += fmt::format("    exit_code: {}\n", *command.exitCode);
  if (command.takesAnyExitCode) text += "    exit_code: any\n";
  if (!command.outputHolds.empty())
    text += fmt::format("    stdout_contains: {}\n", yamlList(command.outputHolds));
  if (!command.outputMatches.empty())
    text += fmt::format("    stdout_matches: {}\n", yamlList(command.outputMatches));
  if (command.errorOutput) text += fmt::format("    stderr: {}\n", yamlText(*command.errorOutput));
  if (!command.errorOutputHolds.empty())
    text += fmt::format("    stderr_contains: {}\n", yamlList(command.errorOutputHolds));
  return text + filesByName("files", command.files) + filesByName("expect_files", command.expectedFiles);
}

std::string visibleUnitRules(const package::Problem& prepared, Export& out) {
  const package::UnitTests& all = *prepared.rules.unitTests;
  std::ranges::copy(prepared.warnings, std::back_inserter(out.warnings));
  std::vector<package::TestCase> tests;
  std::ranges::copy_if(prepared.tests, std::back_inserter(tests), [](const package::TestCase& test) {
    return test.unitCase() != nullptr && !test.secret;
  });
  if (tests.empty()) return "";
  const SourceFiles files =
      all.visibleFiles ? grading::visibleUnitTests(all, prepared.tests, false).value() : all.files;
  std::vector<std::string> names;
  for (const SourceFile& file : files) {
    names.push_back(file.name);
    if (std::ranges::count(all.files, file) == 0)
      out.warnings.push_back(fmt::format(
          "the secret tests were cut out of {}; read what is left before you hand it out", file.name));
  }
  out.addProgram("", files);
  out.tests += tests.size();
  std::string text =
      fmt::format("unit_tests:\n  framework: {}\n  files: {}\n{}  list:\n",
                  package::kFrameworkNames.at(static_cast<std::size_t>(all.framework)), yamlList(names),
                  all.skipped == package::Skipped::Run ? "  skipped: run\n" : "");
  for (const package::TestCase& test : tests) {
    const package::UnitCase& unit = *test.unitCase();
    text += fmt::format(
        "    - {{name: {}, selector: {}, file: {}, passes: {}{}{}}}\n", yamlText(test.name),
        yamlText(unit.selector), yamlText(unit.file),
        package::kCompanyNames.at(static_cast<std::size_t>(unit.company)),
        unit.executable.empty() ? "" : ", executable: " + yamlText(unit.apart.value_or(unit.executable)),
        unit.title.empty() ? "" : ", title: " + yamlText(unit.title));
  }
  return text;
}

void addBarePairs(const package::Problem& shown, Export& out) {
  for (const package::TestCase& test : shown.tests) {
    out.addFile(test.name + ".in", test.input);
    out.addFile(test.name + ".ans", test.answer);
  }
  for (const package::Checker& checker : shown.checkers) {
    const bool isFolder = fs::is_directory(checker.program.path);
    out.addProgram(isFolder ? checker.program.name + "/" : "", package::readProgram(shown, checker.program));
  }
}

/// A bare folder has a default of its own, so one that is made of another kind of problem must say Kattis's.
void addKattisComparison(const package::Problem& problem, Export& out) {
  const std::vector<std::string>& flags = problem.groups[0].defaults.checkerArgs;
  const fs::path& file = problem.rules.file;
  const bool namesMode =
      !file.empty() && !package::readComparison(Yaml::load(file, problem.encoding)["compare"]).mode.empty();
  if (problem.checkers.empty() && !namesMode && !isOneOf(package::kCompareLinesFlag, flags))
    out.add("domjudge-problem.ini", fmt::format("special_compare_args = {}\n", joined(flags, " ")));
}

/// What needs a package, such as an interactor or a test's own arguments, stays one: with samples alone.
Export samplesAsPackage(package::Problem shown, const LazyProblem& prepared) {
  shown.format = package::isKattisPackage(shown) ? shown.format : package::Format::Version2025;
  shown.scoring = package::Scoring::PassFail;
  shown.groups = {{}};
  shown.rules = {.provided = shown.rules.file.empty() ? shown.rules.provided : SourceFiles()};
  shown.examples = {};
  shown.inputValidators = {};
  shown.invalidInputs = shown.invalidOutputs = shown.validOutputs = {};
  shown.visualizer = shown.reference = std::nullopt;
  for (package::TestCase& test : shown.tests) {
    test.name =
        "sample/" + replaced(test.name.starts_with("sample/") ? test.name.substr(7) : test.name, "/", "-");
    test.group = 0;
    test.validatorArgs = {};
  }
  Export out = asKattisPackage(shown, ExportFormat::Own, prepared);
  out.warnings.clear();
  if (fs::is_directory(shown.root / "include"))
    out.warnings.emplace_back("include/ is part of the export, since programs are built with it");
  return out;
}

void addStarterFiles(const package::Problem& problem, Export& out) {
  for (const SourceFile& file : package::starterFilesOf(problem)) {
    if (file.name.ends_with(".h") || file.name.ends_with(".hpp") ||
        sharedWithReference(problem, {file}).empty())
      continue;
    out.warnings.push_back("the starter file " + file.name +
                           " is the same as a file of the reference solution");
  }
  // The export is a problem too, so provided files and attachments keep the places that they have in one.
  const fs::path starter = problem.root / "starter";
  if (fs::is_directory(starter)) {
    for (const fs::path& file : package::filesUnder(starter))
      out.addFile(file.lexically_relative(problem.root), file);
  }
  for (const std::string& name : problem.rules.submit) {
    if (fs::exists(problem.root / name) && !fs::exists(starter / name))
      out.warnings.push_back(fmt::format(
          "{} is left out, as it may be a solution; put what students start from in starter/", name));
  }
}

}  // namespace

Export exportForStudents(const package::Problem& problem, bool withChecker, const LazyProblem& prepared) {
  package::Problem shown = problem;
  if (!shown.limits.timeSeconds) shown.limits.timeSeconds = prepared().limits().cpuSeconds;
  std::erase_if(shown.tests,
                [](const package::TestCase& test) { return test.secret || !test.traits().isFilePair; });
  std::vector<std::string> warnings;
  for (const package::Checker& checker : problem.checkers) {
    const std::string shared =
        withChecker ? "" : sharedWithReference(problem, package::readProgram(problem, checker.program));
    const std::string cause =
        fmt::format("{} has {}, as the reference solution does", checker.program.name, shared);
    if (shared.empty()) {
      warnings.push_back(
          checker.program.name +
          " is part of the export, since it decides what is right; make sure that it gives nothing away");
    } else if (!package::hasPlainOutput(problem)) {
      throw OperatorError("{}: {}, and no test can run without it; --with-checker hands it out",
                          problem.origin, cause);
    } else {
      warnings.push_back(
          cause +
          ", so it is left out, and only the very answer of a test passes; --with-checker hands it out");
      shown.checkers.clear();
      for (package::TestCase& test : shown.tests) test.checkerArgs.clear();
    }
  }

  Export out;
  if (problem.format != package::Format::Bare && !shown.tests.empty()) {
    out = samplesAsPackage(shown, prepared);
  } else {
    addBarePairs(shown, out);
    addKattisComparison(problem, out);
    for (const fs::path& file : statementFilesOf(problem)) out.addFile(file.filename(), file);
  }
  out.tests = shown.tests.size();
  out.warnings.insert(out.warnings.end(), warnings.begin(), warnings.end());
  addStarterFiles(problem, out);

  std::string rules =
      fmt::format("time_limit: {}\nmemory_limit: {}\nfeedback: all\n{}", shown.limits.timeSeconds.value_or(1),
                  static_cast<double>(problem.limits.memoryBytes) / kMiB,
                  publicRules(problem, !shown.checkers.empty(), out));
  std::string listed;
  for (const package::TestCase& test : problem.tests) {
    const auto* command = std::get_if<package::CommandTest>(&test.kind);
    if (command != nullptr && !test.secret)
      listed += listedTest(test, *command, fmt::format("listed/{}/", ++out.tests), out) +
                conditionsOf(problem, test);
  }
  if (!listed.empty()) rules += "tests:\n" + listed;
  if (problem.rules.unitTests) rules += visibleUnitRules(prepared().problem(), out);
  out.add(package::kGradingFile, rules);
  if (problem.rules.grader)
    out.warnings.emplace_back("the grader is left out, since its files hold the secret tests too");
  if (out.tests == 0) out.warnings.emplace_back("no test is visible, so students have none to run");
  return out;
}

}  // namespace judge::authoring
