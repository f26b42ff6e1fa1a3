#include "authoring/kattis_package.hpp"

#include <cctype>
#include <cmath>
#include <set>

#include "authoring/latex.hpp"
#include "authoring/new_problem.hpp"
#include "authoring/promises.hpp"
#include "base/data.hpp"
#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "base/words.hpp"
#include "grading/checker.hpp"
#include "grading/scorer.hpp"
#include "grading/test_runner.hpp"
#include "package/comparison.hpp"
#include "package/layout.hpp"
#include "package/load.hpp"

namespace judge::authoring {
namespace {

using package::Aggregation;
using package::TestCase;
using package::TestGroup;

/// Gives a problem that is no Kattis package the tests and groups of one. Samples earn no points there, so
/// every test goes to data/secret, and since a test has no weight of its own, one that differs gets a group.
class Regrouping {
 public:
  Regrouping(const package::Problem& from, package::Problem& to) : from_(from), to_(to) {}

  void run() {
    const TestGroup& root = from_.groups[0];
    to_.tests.clear();
    to_.groups = {{.defaults = root.defaults},
                  {.name = "secret", .aggregation = Aggregation::Sum, .maxScore = package::maxScore(from_)}};
    scale_ = package::maxScore(from_).value_or(0) / root.maxScore.value_or(1);
    if (to_.scoring == package::Scoring::PassFail || (from_.groups.size() == 1 && weighTheSame(root))) {
      for (const std::size_t test : root.tests) place(test, 1);
      to_.groups[1].passScore = to_.groups[1].maxScore.value_or(0) / static_cast<double>(root.tests.size());
      return;
    }
    for (const TestGroup::Member& member : root.members) {
      if (!member.isGroup) {
        addGroup(root, {member.index});
        continue;
      }
      const TestGroup& group = from_.groups[member.index];
      if (group.aggregation != Aggregation::Sum || weighTheSame(group)) {
        madeFrom_[member.index].push_back(addGroup(group, group.tests));
        continue;
      }
      for (const std::size_t test : group.tests) madeFrom_[member.index].push_back(addGroup(group, {test}));
    }
  }

 private:
  bool weighTheSame(const TestGroup& group) const {
    return std::ranges::all_of(group.tests, [&](std::size_t test) {
      return from_.tests[test].points == from_.tests[group.tests[0]].points;
    });
  }

  std::string numbered(std::size_t number, const std::string& name) const {
    const std::string digits = fmt::format("{:0{}}", number, std::to_string(from_.tests.size()).size());
    const std::string full = digits + "-" + replaced(name, "/", "-");
    return package::isPackageName(full + ".yaml") && parseNumber(name) != static_cast<double>(number)
               ? full
               : digits;
  }

  void place(std::size_t index, std::size_t group) {
    TestCase& test = to_.tests.emplace_back(from_.tests[index]);
    test.name = to_.groups[group].name + "/" + numbered(to_.tests.size(), test.name);
    test.group = group;
    if (to_.groups[group].tests.empty())
      to_.groups[group].defaults = {.checkerArgs = test.checkerArgs, .validatorArgs = test.validatorArgs};
    to_.groups[group].tests.push_back(to_.tests.size() - 1);
  }

  std::size_t addGroup(const TestGroup& old, const std::vector<std::size_t>& tests) {
    const std::size_t index = to_.groups.size();
    const double each = scale_ * old.passScore.value_or(0) * from_.tests[tests[0]].points;
    const bool sums = old.aggregation == Aggregation::Sum && tests.size() > 1;
    TestGroup group{
        .name = "secret/" + numbered(index - 1, tests == old.tests ? old.name : from_.tests[tests[0]].name),
        .parent = 1,
        .aggregation = sums ? Aggregation::Sum : Aggregation::Min,
        .maxScore = each * static_cast<double>(sums ? tests.size() : 1),
        .passScore = each};
    for (const std::size_t required : old.requiredGroups)
      group.requiredGroups.insert(group.requiredGroups.end(), madeFrom_[required].begin(),
                                  madeFrom_[required].end());
    to_.groups.push_back(std::move(group));
    for (const std::size_t test : tests) place(test, index);
    return index;
  }

  const package::Problem& from_;
  package::Problem& to_;
  double scale_ = 1;
  std::map<std::size_t, std::vector<std::size_t>> madeFrom_;
};

class PackageWriter {
 public:
  PackageWriter(const package::Problem& problem, ExportFormat format, const LazyProblem& prepared)
      : source_(problem),
        problem_(problem),
        prepared_(prepared),
        forTools_(format != ExportFormat::Own),
        legacy_(format == ExportFormat::Legacy) {}

  Export write() {
    keepWhatFits();
    if (!package::isKattisPackage(source_) || !dropped_.empty() ||
        std::ranges::any_of(problem_.tests, isListed))
      regroup();
    for (const TestCase& test : problem_.tests) addTest(test, test.name);
    out_.tests = problem_.tests.size();
    for (const TestGroup& group : problem_.groups) addGroupSettings(group);
    addPrograms();
    addExamples();
    out_.add("problem.yaml", metadata(addStatements()));
    if (legacy_ && problem_.limits.timeSeconds)
      out_.add(".timelimit", fmt::format("{}\n", *problem_.limits.timeSeconds));
    return std::move(out_);
  }

 private:
  static bool isListed(const TestCase& test) { return !test.traits().isFilePair; }
  bool isScored() const { return problem_.scoring != package::Scoring::PassFail; }

  std::string cannotExpress(const std::string& what) const {
    return fmt::format("the {}Kattis format cannot express {}", legacy_ ? "legacy " : "", what);
  }
  void lose(const std::string& what) { out_.warnings.push_back(cannotExpress(what)); }
  [[noreturn]] void refuse(const std::string& what) const {
    throw OperatorError("{}: {}", source_.origin, cannotExpress(what));
  }

  /// Why the format has no place for a test, or nothing.
  std::string misfitOf(const TestCase& test) const {
    const package::TestTraits traits = test.traits();
    std::vector<std::string> keys;
    if (traits.effects.exitCode.value_or(0) != 0) keys.emplace_back("exit_code");
    if (traits.effects.errorOutput) keys.emplace_back("stderr");
    if (!traits.effects.errorOutputHolds.empty()) keys.emplace_back("stderr_contains");
    if (!traits.effects.shellLine.empty()) keys.emplace_back("run");
    if (!traits.effects.dialogue.empty()) keys.emplace_back("dialogue");
    if (!traits.effects.outputHolds.empty()) keys.emplace_back("stdout_contains");
    if (!traits.effects.outputMatches.empty()) keys.emplace_back("stdout_matches");
    if (traits.effects.takesAnyExitCode) keys.emplace_back("exit_code");
    if (!test.needs.empty()) keys.emplace_back("needs");
    if (test.timeSeconds || test.memoryBytes) keys.emplace_back("limits of its own");
    if (!traits.isFilePair && test.checkerArgs != source_.groups[0].defaults.checkerArgs)
      keys.emplace_back("compare");
    if (!traits.effects.expectedFiles.empty()) keys.emplace_back("expect_files");
    if (!traits.isFilePair && !traits.comparesOutput && keys.empty())
      keys.emplace_back("an output that is not compared");
    if (legacy_ && !test.args.empty()) keys.emplace_back("args");
    if (legacy_ && (!test.files.empty() || !traits.effects.files.empty())) keys.emplace_back("files");
    return joined(keys, " and ");
  }

  void keepWhatFits() {
    const package::GradingRules& rules = problem_.rules;
    if (!(problem_.inputFile + problem_.outputFile).empty()) refuse("input and output through named files");
    if (problem_.takesAnswers)
      throw OperatorError("{}: a submit-answer problem can be exported only as it is", source_.origin);
    if (legacy_ && problem_.limits.passes > 1) refuse("a multi-pass problem");
    if (problem_.checkers.size() > 1) refuse("more than one checker or interactor");
    if (std::ranges::any_of(problem_.tests,
                            [](const TestCase& test) { return test.generator || test.needsAnswer; }))
      prepared_();

    std::vector<std::string> misfits;
    if (rules.grader) misfits.emplace_back("grader");
    if (rules.unitTests) misfits.emplace_back("unit_tests");
    for (const TestCase& test : problem_.tests) {
      if (misfitOf(test).empty()) continue;
      misfits.push_back(fmt::format("{} in the test {}", misfitOf(test), test.name));
      dropped_.insert(test.name);
    }
    if (dropped_.size() == problem_.tests.size())
      refuse(joined(misfits, ", ") + ", and the problem has no other tests");
    for (const std::string& misfit : misfits) lose(misfit + "; left out");
    if (rules.recipe.isProject()) lose("'build'; sources are compiled as usual");
    if (rules.deductions.any()) lose("deductions");
    if (!rules.extraLimits.languages.empty()) lose("'extra_limits'; all languages get the same limits");
    if (!problem_.checkers.empty() && problem_.checkers[0].seesRuns)
      lose("DMOJ's points for a failed case, or what its checkers learn of a submission; scores may differ");
    if (!rules.submit.empty()) lose("'submit'; files keep the names that they come with");
    if (rules.languageTable && std::ranges::any_of(rules.languageTable->entries(),
                                                   [](const auto& entry) { return entry.second.isMap(); }))
      lose("the standards, flags and libraries under 'languages'");
    if (legacy_ && !problem_.languages.empty()) lose("a choice of languages");

    keepComparison();

    if (isScored() && (!package::maxScore(problem_) || (forTools_ && !legacy_))) {
      problem_.scoring = package::Scoring::PassFail;
      out_.warnings.emplace_back(
          forTools_ && !legacy_
              ? "exported as pass-fail, since BAPCtools reads no scores; leave out --format to keep them"
              : "exported as pass-fail, since the problem has no highest score");
    }
  }

  /// Kattis has no flags for `lines` and `numbers`. Only this judge reads them, in grading.yaml.
  void keepComparison() {
    const std::vector<std::string> flags = problem_.tests[0].checkerArgs;
    for (const std::string& flag : {package::kCompareLinesFlag, package::kCompareNumbersFlag}) {
      if (!isOneOf(flag, flags)) continue;
      for (auto* tests : {&problem_.tests, &problem_.invalidOutputs, &problem_.validOutputs}) {
        for (TestCase& test : *tests) std::erase(test.checkerArgs, flag);
      }
      for (TestGroup& group : problem_.groups) std::erase(group.defaults.checkerArgs, flag);
      if (!forTools_)
        out_.add(package::kGradingFile, fmt::format("compare: {}\n", package::comparisonText(flags)));
      lose(fmt::format("'{}'; {}outputs are compared word by word", replaced(flag, "_", ": "),
                       forTools_ ? "" : "grading.yaml keeps it for this judge, and on others "));
    }
  }

  void regroup() {
    package::Problem kept = problem_;
    if (!dropped_.empty() || package::isKattisPackage(source_)) {
      // What is left shares the points, test by test.
      std::erase_if(kept.tests, [&](const TestCase& test) { return dropped_.contains(test.name); });
      kept.rules.points = package::maxScore(problem_);
      kept.groups = {{.defaults = problem_.groups[0].defaults,
                      .aggregation = Aggregation::Sum,
                      .maxScore = 0,
                      .passScore = 1}};
      for (std::size_t index = 0; index < kept.tests.size(); ++index) {
        kept.groups[0].members.push_back({false, index});
        kept.groups[0].tests.push_back(index);
        kept.groups[0].maxScore = kept.groups[0].maxScore.value_or(0) + kept.tests[index].points;
      }
      if (problem_.groups.size() > 1 && isScored())
        lose("its groups beside these tests; each test is scored on its own");
    }
    Regrouping(kept, problem_).run();
    problem_.rules.points.reset();
    for (package::ExampleSubmission& example : problem_.examples)
      std::erase_if(example.expectations,
                    [](const package::Expectation& promise) { return !promise.scope.empty(); });
    if (!forTools_) return;
    problem_.groups[0].defaults = problem_.groups[problem_.tests[0].group].defaults;
    for (const TestCase& test : problem_.tests) {
      if (!test.secret && test.checkerArgs == problem_.groups[0].defaults.checkerArgs)
        addTest(test, "sample/" + fs::path(test.name).filename().string());
    }
  }

  /// The keys by which `test` differs from what it would inherit.
  std::string settingsOf(const TestCase& test, const TestCase& inherited) const {
    const auto args = [&](const std::vector<std::string>& given) {
      return legacy_ ? yamlText(joined(given, " ")) : yamlList(given);
    };
    const char* suffix = legacy_ ? "flags" : "args";
    std::string text;
    if (test.args != inherited.args) text += fmt::format("args: {}\n", yamlList(test.args));
    if (test.checkerArgs != inherited.checkerArgs)
      text += fmt::format("output_validator_{}: {}\n", suffix, args(test.checkerArgs));
    if (test.validatorArgs != inherited.validatorArgs) {
      std::vector<std::string> byName;
      for (const auto& [name, given] : test.validatorArgs)
        byName.push_back(yamlText(name) + ": " + args(given));
      const bool isShared = test.validatorArgs.size() == 1 && (legacy_ || test.validatorArgs.contains(""));
      if (legacy_ && test.validatorArgs.size() > 1) refuse("arguments for each input validator");
      text += fmt::format("input_validator_{}: {}\n", suffix,
                          isShared         ? args(test.validatorArgs.begin()->second)
                          : byName.empty() ? args({})
                                           : "{" + joined(byName, ", ") + "}");
    }
    return text;
  }

  void addTest(const TestCase& test, const std::string& name) {
    const std::string stem = "data/" + name;
    const grading::TestData data = grading::readTestData(test);
    out_.files[stem + ".in"] = {data.input};
    if (fs::exists(test.answer)) out_.files[stem + ".ans"] = {data.answer};
    if (!test.output.empty() && !legacy_) out_.addFile(stem + ".out", test.output);
    for (const auto& [file, content] : data.files)
      out_.files[fmt::format("{}.files/{}", stem, file)] = {content};
    const bool isCopy = name != test.name;
    const bool isJudged = name.starts_with("sample/") || name.starts_with("secret/");
    if (isCopy && legacy_) return;
    std::string settings = settingsOf(test, problem_.groups[isCopy || !isJudged ? 0 : test.group].defaults);
    if (legacy_ && !settings.empty()) refuse(fmt::format("settings for the one test {}", test.name));
    if (!forTools_ && isJudged && test.secret == name.starts_with("sample/"))
      settings += fmt::format("full_feedback: {}\n", !test.secret);
    if (!settings.empty()) out_.add(stem + ".yaml", settings);
  }

  std::string legacyScoresOf(const TestGroup& group, double scale) {
    const std::string range = fmt::format("range: 0 {}\n", group.maxScore.value_or(0) * scale);
    if (group.name.empty())
      return fmt::format("on_reject: continue\ngrader_flags: first_error ignore_sample\nrange: 0 {}\n",
                         bestScore() * scale);
    if (group.name.starts_with("sample")) return "accept_score: 0\ngrader_flags: first_error\nrange: 0 0\n";
    // A group depends on another by repeating its tests.
    for (const std::size_t required : group.requiredGroups) {
      if (group.aggregation == Aggregation::Sum) {
        lose(fmt::format("that {} depends on {}", group.name, problem_.groups[required].name));
        continue;
      }
      for (const std::size_t index : testsBehind(required))
        addTest(problem_.tests[index],
                fmt::format("{}/also-{}", group.name, replaced(problem_.tests[index].name, "/", "-")));
    }
    const double each =
        (group.aggregation == Aggregation::PassFail ? group.maxScore : group.passScore).value_or(0) * scale;
    return fmt::format("accept_score: {}\n{}{}", each, range,
                       group.aggregation == Aggregation::Sum
                           ? "on_reject: continue\ngrader_flags: first_error sum accept_if_any_accepted\n"
                           : "on_reject: break\ngrader_flags: first_error min\n");
  }

  std::set<std::size_t> testsBehind(std::size_t index) const {
    std::set<std::size_t> groups{index};
    std::set<std::size_t> tests;
    for (std::size_t earlier = index + 1; earlier-- > 0;) {
      if (!groups.contains(earlier)) continue;
      const TestGroup& group = problem_.groups[earlier];
      groups.insert(group.requiredGroups.begin(), group.requiredGroups.end());
      tests.insert(group.tests.begin(), group.tests.end());
    }
    return tests;
  }

  double bestScore() const {
    const auto secret = std::ranges::find(problem_.groups, "secret", &TestGroup::name);
    return secret == problem_.groups.end() ? 0 : secret->maxScore.value_or(0);
  }

  /// BAPCtools expects a checker to overlook letter case, unless it gets the default comparison's flag for
  /// that.
  bool needsCaseFlag() {
    const bool hasPlainChecker = problem_.checkers.size() == 1 &&
                                 problem_.checkers[0].protocol == package::CheckerProtocol::Kattis &&
                                 package::hasPlainOutput(problem_);
    if (!forTools_ || legacy_ || !hasPlainChecker) return false;
    if (std::ranges::any_of(problem_.tests, [](const TestCase& test) { return !test.checkerArgs.empty(); }))
      return false;
    return std::ranges::any_of(problem_.tests, [&](const TestCase& test) {
      if (test.secret) return false;
      grading::TestData data = grading::readTestData(test);
      data.test.checkerArgs = {"case_sensitive"};
      std::string swapped = data.answer.text();
      for (char& c : swapped)
        c = static_cast<char>(std::isalpha(static_cast<unsigned char>(c)) != 0 ? c ^ ('a' - 'A') : c);
      return grading::checkOutput(prepared_(), data, data.answer).verdict == Result::AC &&
             grading::checkOutput(prepared_(), data, job::Blob(swapped)).verdict == Result::WA;
    });
  }

  void addGroupSettings(const TestGroup& group) {
    std::string text =
        settingsOf(group.defaults, group.name.empty() ? TestCase() : problem_.groups[group.parent].defaults);
    if (group.name.empty() && text.empty() && needsCaseFlag())
      text = "output_validator_args: [case_sensitive]\n";
    if (isScored() && legacy_) {
      text += legacyScoresOf(group, problem_.rules.points ? *problem_.rules.points / bestScore() : 1);
    } else if (isScored() && group.name.starts_with("secret")) {
      text += fmt::format("max_score: {}\nscore_aggregation: {}\n", group.maxScore.value_or(0),
                          group.aggregation == Aggregation::Sum ? "sum" : "min");
      std::vector<std::string> required;
      required.reserve(group.requiredGroups.size());
      for (const std::size_t index : group.requiredGroups) required.push_back(problem_.groups[index].name);
      if (!required.empty()) text += fmt::format("require_pass: {}\n", yamlList(required));
    }
    if (!text.empty())
      out_.add(fs::path("data") / group.name / (legacy_ ? "testdata.yaml" : "test_group.yaml"), text);
  }

  /// A program that follows another judge gets scripts that speak for it. `call` is how they run it.
  void addWrapped(const std::string& folder, const package::PackageProgram& program,
                  const std::string& call) {
    const std::string main = program.path.filename();
    if (!package::isPackageName(main) || main.ends_with(".java") || fs::is_directory(program.path))
      refuse("the conventions of " + program.name);
    out_.addProgram(folder, package::readProgram(source_, program));
    const bool isPython = main.ends_with(".py");
    const std::string build =
        isPython ? "" : fmt::format("{} -O2 -o program {} -lm\n", main.ends_with(".c") ? "gcc" : "g++", main);
    out_.addProgram(
        folder,
        {{"build", "#!/bin/sh\n" + build},
         {"run", replaced(replaced(std::string(dataFile("export/run")), "@CALL@", call), "@PROGRAM@",
                          isPython ? fmt::format("python3 \"$here/{}\"", main) : "\"$here/program\"")}});
  }

  void addChecker(const package::Checker& checker) {
    using package::CheckerProtocol;
    const std::string folder = legacy_ ? "output_validators/checker/" : "output_validator/";
    const SourceFiles files = package::readProgram(source_, checker.program);
    const bool isTestlib = checker.protocol == CheckerProtocol::Testlib;
    const bool keepsForm =
        isTestlib && package::usesTestlibProtocol(files) && (!forTools_ || problem_.interactive);
    if (!checker.program.flags.empty()) refuse("the compiler flags of " + checker.program.name);
    // A checker that keeps its form will be called in testlib's order.
    const std::vector<std::string> usual{package::kInputArgument,
                                         problem_.interactive ? "/dev/null" : package::kOutputArgument,
                                         package::kAnswerArgument};
    if (keepsForm && checker.ownArguments.value_or(usual) != usual)
      refuse("the arguments of " + checker.program.name);
    if (problem_.interactive && (problem_.unbuffered || checker.unbuffered))
      lose("'unbuffered', so programs and the interactor must flush their output");
    if (keepsForm)
      out_.warnings.push_back(checker.program.name + " follows testlib's conventions, which Kattis does not");
    const bool isWrapped = !keepsForm && checker.protocol != CheckerProtocol::Kattis;
    if (!isWrapped) out_.addProgram(folder, files);
    if (isWrapped && problem_.interactive) refuse("the conventions of " + checker.program.name);
    if (isWrapped) {
      const std::map<std::string, std::string> paths{{package::kInputArgument, R"("$1" )"},
                                                     {package::kAnswerArgument, R"("$2" )"},
                                                     {package::kOutputArgument, R"("$3/team.out" )"}};
      std::string call;
      for (const std::string& word : checker.arguments()) {
        if (!paths.contains(word)) refuse("the arguments of " + checker.program.name);
        call += paths.at(word);
      }
      addWrapped(folder, checker.program, call + R"(2>"$3/judgemessage.txt")");
      ExportedFile& run = out_.files[folder + "run"];
      run.content = job::Blob(replaced(run.content.text(), "# @SAVE@", "cat >\"$3/team.out\""));
    }
    for (const SourceFile& file : files) {
      if (file.name == "testlib.h" || !(forTools_ || isWrapped)) continue;
      if (contains(file.text, "score.txt") || contains(file.text, "score_multiplier.txt") ||
          contains(file.text, "quitp") || contains(file.text, "_pc(") ||
          checker.protocol == CheckerProtocol::Coci || checker.protocol == CheckerProtocol::Peg)
        out_.warnings.push_back(fmt::format("any partial scores of {} are not kept", checker.program.name));
    }
  }

  void addPrograms() {
    for (const package::Checker& checker : problem_.checkers) addChecker(checker);
    for (const package::PackageProgram& validator : problem_.inputValidators) {
      const SourceFiles files = package::readProgram(source_, validator);
      const std::string folder = "input_validators/" + validator.path.stem().string() + "/";
      const bool isTestlib = package::usesTestlibProtocol(files);
      if (validator.name.ends_with(".ctd")) {
        out_.addFile("input_validators/" + validator.path.filename().string(), source_.root / validator.name);
      } else if (isTestlib ? forTools_ : source_.format == package::Format::Polygon) {
        addWrapped(folder, validator, "\"$@\"");
      } else {
        out_.addProgram(folder, files);
      }
    }
    if (problem_.inputValidators.empty())
      out_.warnings.emplace_back("other judges may want an input validator, and the problem has none");
    if (!legacy_ && package::isKattisPackage(source_)) {
      if (problem_.visualizer)
        out_.addProgram("output_visualizer/", package::readProgram(source_, *problem_.visualizer));
      for (const auto* tests : {&problem_.invalidInputs, &problem_.invalidOutputs, &problem_.validOutputs}) {
        for (const TestCase& test : *tests) addTest(test, test.name);
      }
    }
    for (const std::string folder : {"include", "attachments"}) {
      if (!package::isKattisPackage(source_) || !fs::is_directory(source_.root / folder)) continue;
      for (const fs::path& file : package::filesUnder(source_.root / folder))
        out_.addFile(file.lexically_relative(source_.root), file);
    }
    if (problem_.rules.provided.empty()) return;
    if (legacy_ && problem_.languages.empty())
      lose("'provide' for every language; set 'languages' in grading.yaml");
    for (const std::string& language : legacy_ ? problem_.languages : std::vector<std::string>{"default"})
      out_.addProgram("include/" + language + "/", problem_.rules.provided);
  }

  /// The legacy format knows only folders, and a program with some points is accepted there. So it is run, to
  /// find its own.
  std::string legacyFolderOf(const package::ExampleSubmission& example) {
    if (isAcceptedExample(example)) return "accepted";
    const grading::PreparedProblem& prepared = prepared_();
    try {
      const build::Program& program = prepared.example(example.program);
      if (!program.compile.ok) return "";
      const Verdict verdict = grading::verdictOf(prepared, program, grading::runTests(prepared, program));
      if (isScored() && verdict.score > 0.0)
        return verdict.score < verdict.maxScore ? "partially_accepted" : "";
      for (const TestResult& test : verdict.tests) {
        if (isScored() && test.name.starts_with("sample/")) continue;
        if (test.verdict == Result::WA) return "wrong_answer";
        if (test.verdict == Result::TLE) return "time_limit_exceeded";
        if (test.verdict == Result::RTE || test.verdict == Result::MLE) return "run_time_error";
        if (test.verdict != Result::AC) break;
      }
    } catch (const build::UnavailableLanguage&) {
      return "";
    }
    return "";
  }

  /// Returns the folder whose promise is nearest, and adds the rest to `rules`.
  static std::string folderOf(const package::ExampleSubmission& example, std::string& rules) {
    const std::map<std::string, std::pair<std::vector<std::string>, std::vector<std::string>>> folders{
        {"accepted", {{"AC"}, {}}},
        {"wrong_answer", {{"AC", "WA"}, {"WA"}}},
        {"time_limit_exceeded", {{"AC", "TLE"}, {"TLE"}}},
        {"run_time_error", {{"AC", "RTE"}, {"RTE"}}}};
    std::string folder;
    std::set<std::string> scopes;
    bool fails = false;
    for (const package::Expectation& promise : example.expectations) {
      fails = fails || !promise.required.empty() || promise.partialScore;
      const auto same = std::ranges::find_if(folders, [&](const auto& entry) {
        return entry.second == std::pair(promise.permitted, promise.required);
      });
      if (promise.scope.empty() && folder.empty() && same != folders.end()) {
        folder = same->first;
      } else if ((promise.permitted.size() < 4 || !promise.required.empty()) &&
                 scopes.insert(promise.scope).second) {
        const std::string indent = promise.scope.empty() ? "  " : "    ";
        if (!promise.scope.empty()) rules += fmt::format("  {}:\n", yamlText(promise.scope));
        rules += fmt::format("{}permitted: {}\n", indent, yamlList(promise.permitted));
        if (!promise.required.empty())
          rules += fmt::format("{}required: {}\n", indent, yamlList(promise.required));
      }
    }
    return !folder.empty() ? folder : fails ? "rejected" : rules.empty() ? "" : "other";
  }

  void addExamples() {
    const std::vector<package::ExampleSubmission>& examples = problem_.examples;
    std::vector<std::string> folders(examples.size(), "accepted");
    if (legacy_ && !std::ranges::all_of(examples, isAcceptedExample))
      prepared_().execution().pool.forEach(
          examples.size(), [&](std::size_t index) { folders[index] = legacyFolderOf(examples[index]); });
    std::string promises;
    std::set<std::string> names;
    for (std::size_t index = 0; index < examples.size(); ++index) {
      const package::PackageProgram& program = examples[index].program;
      std::string rules;
      const std::string folder = legacy_ ? folders[index] : folderOf(examples[index], rules);
      if (folder.empty()) {
        out_.warnings.push_back(program.name + " is left out, since no folder of submissions/ fits it");
        continue;
      }
      const SourceFiles files = package::readProgram(source_, program);
      const bool isOneFile = files.size() == 1 && files[0].name == program.path.filename();
      std::string name = folder + "/" + (isOneFile ? program.path.filename() : program.path.stem()).string();
      const bool isTaken = !names.insert(name).second;
      if (isTaken) name = fmt::format("{}/{}-{}", folder, program.path.stem(), index);
      out_.addProgram("submissions/" + (isOneFile && !isTaken ? folder : name) + "/", files);
      if (problem_.reference && problem_.reference->name == program.name) rules += "  model_solution: true\n";
      if (!program.language.empty()) rules += fmt::format("  language: {}\n", yamlText(program.language));
      if (!program.entryPoint.empty())
        rules += fmt::format("  entrypoint: {}\n", yamlText(program.entryPoint));
      if (!rules.empty()) promises += fmt::format("{}:\n{}", yamlText(name), rules);
    }
    if (!legacy_ && !promises.empty()) out_.add("submissions/submissions.yaml", promises);
  }

  /// Returns the languages that have one.
  std::set<std::string> addStatements() {
    const std::string folder = legacy_ ? "problem_statement/" : "statement/";
    std::map<std::string, fs::path> best;
    for (const fs::path& file : statementFilesOf(source_)) {
      const std::string type = lowerExtension(file);
      if (type == ".md" || type == ".tex" || (type == ".pdf" && !forTools_)) {
        const std::string language =
            file.stem().has_extension() ? file.stem().extension().string().substr(1) : "en";
        if (!best.contains(language) || type == ".tex") best[language] = file;
      } else if (package::isPackageName(file.filename().string())) {
        out_.addFile(folder + file.filename().string(), file);
      }
    }
    std::set<std::string> languages;
    for (const auto& [language, file] : best) {
      languages.insert(language);
      const std::string name = fmt::format("{}problem.{}", folder, language);
      const std::string type = lowerExtension(file);
      const std::string text =
          type == ".pdf" ? readFile(file)
                         : package::withConstants(source_, savedText(readFile(file), source_.encoding, file));
      if (forTools_ && type == ".md") {
        out_.add(name + ".tex", latexHeading(language) + latexOfMarkdown(text));
      } else {
        out_.add(name + type, text);
      }
    }
    if (!best.empty()) return languages;
    out_.warnings.emplace_back(
        "other judges may want a statement in Markdown or LaTeX, and the problem has none");
    if (forTools_) out_.add(folder + "problem.en.tex", latexHeading("en"));
    return {"en"};
  }

  std::string titleIn(const std::string& language) const {
    const std::map<std::string, std::string>& titles = source_.titles;
    return titles.contains(language) ? titles.at(language)
           : titles.empty()          ? source_.name
                                     : titles.begin()->second;
  }

  std::string latexHeading(const std::string& language) const {
    return fmt::format("\\problemname{{{}}}\n\n", trimmed(latexOfMarkdown(titleIn(language))));
  }

  /// Who made the problem, and on what terms.
  std::string credits() const {
    const fs::path file = source_.root / "problem.yaml";
    const bool hasFile = package::isKattisPackage(source_) && fs::exists(file);
    const Yaml old = Yaml::parse(hasFile ? readFile(file) : "", file.string(), source_.encoding);
    std::string text = fmt::format("uuid: {}\n", old["uuid"] ? yamlText(old["uuid"].text()) : randomUuid());
    const auto copy = [&](const char* key, const Yaml& value) {
      std::vector<std::string> names;
      for (const Yaml& item : value.isList() ? value.items() : std::vector{value}) {
        if (item) names.push_back((item.isMap() ? item["name"] : item).text());
      }
      if (!names.empty()) text += fmt::format("{}: {}\n", key, yamlText(joined(names, ", ")));
    };
    copy(legacy_ ? "author" : "credits", old["credits"].isMap() ? old["credits"]["authors"]
                                         : old["credits"]       ? old["credits"]
                                                                : old["author"]);
    for (const char* key : {"source", "license", "rights_owner"}) copy(key, old[key]);
    return text;
  }

  std::string metadata(const std::set<std::string>& languages) const {
    const package::ProblemLimits& limits = problem_.limits;
    const auto mebibytes = [](std::int64_t bytes) { return (bytes + kMiB - 1) / kMiB; };
    std::string limitLines = fmt::format("limits:\n  memory: {}\n  output: {}\n",
                                         mebibytes(limits.memoryBytes), mebibytes(limits.outputBytes));
    const char* type = isScored() ? "scoring" : "pass-fail";
    if (legacy_) {
      return fmt::format(
          "type: {}\nname: {}\n{}validation: {}\n{}{}  time_multiplier: {}\n  time_safety_margin: {}\n", type,
          yamlText(titleIn("en")), credits(),
          problem_.checkers.empty() ? "default"
          : problem_.interactive    ? "custom interactive"
                                    : "custom",
          isScored() ? "grading:\n  show_test_data_groups: true\n" : "", limitLines, limits.acceptedToLimit,
          limits.limitToTimeout);
    }
    limitLines += fmt::format("  time_multipliers: {{ac_to_time_limit: {:#}, time_limit_to_tle: {:#}}}\n",
                              limits.acceptedToLimit, limits.limitToTimeout);
    if (const auto seconds = limits.timeSeconds)
      limitLines += fmt::format("  time_limit: {:#}\n  time_resolution: {:#}\n", *seconds,
                                *seconds == std::floor(*seconds) ? 1 : *seconds);
    if (limits.passes > 1) limitLines += fmt::format("  validation_passes: {}\n", limits.passes);
    std::string names;
    for (const std::string& language : languages)
      names += fmt::format("  {}: {}\n", yamlText(language), yamlText(titleIn(language)));
    return fmt::format(
        "problem_format_version: 2025-09\ntype: [{}{}{}]\nname:\n{}{}{}{}{}", type,
        problem_.interactive ? ", interactive" : "", limits.passes > 1 ? ", multi-pass" : "", names,
        credits(), package::isKattisPackage(source_) ? "" : "allow_file_writing: true\n",
        problem_.languages.empty() ? "" : "languages: " + yamlList(problem_.languages) + "\n", limitLines);
  }

  const package::Problem& source_;
  package::Problem problem_;  ///< As it is exported.
  const LazyProblem& prepared_;
  bool forTools_;
  bool legacy_;
  std::set<std::string> dropped_;
  Export out_;
};

}  // namespace

Export asKattisPackage(const package::Problem& problem, ExportFormat format, const LazyProblem& prepared) {
  return PackageWriter(problem, format, prepared).write();
}

std::vector<fs::path> statementFilesOf(const package::Problem& problem) {
  static const WordSet types = wordSet(".md .tex .pdf .html .txt .rst .doc .docx .odt");
  static const WordSet pictures = wordSet(".png .jpg .jpeg .gif .svg .pdf");
  static const WordSet names = wordSet("problem statement task description instructions assignment handout");
  std::vector<fs::path> all;
  for (const char* folder : {"statement", "problem_statement", ""}) {
    if (*folder == '\0' && package::isKattisPackage(problem)) continue;
    for (const fs::path& file : listFolderIfAny(problem.root / folder)) {
      if (fs::is_regular_file(file) && !problem.rules.namedFiles.contains(file)) all.push_back(file);
    }
  }
  const auto named = [&](const WordSet& stems) {
    std::vector<fs::path> found;
    std::ranges::copy_if(all, std::back_inserter(found), [&](const fs::path& file) {
      // A second extension is a language's code, as in problem.en.md.
      const bool isCoded = file.stem().extension().string().size() <= 6;
      return types.contains(lowerExtension(file)) && isCoded &&
             stems.contains(lowerAscii(file.stem().stem().string()));
    });
    return found;
  };
  std::vector<fs::path> files = named(names);
  if (files.empty()) files = named(wordSet("readme"));
  std::string text;
  for (const fs::path& file : files) text += file.extension() == ".pdf" ? "" : readFile(file);
  for (const fs::path& file : all) {
    const bool isShown =
        contains(text, file.filename().string()) || contains(text, "{" + file.stem().string() + "}");
    if (isShown && pictures.contains(lowerExtension(file)) && std::ranges::count(files, file) == 0)
      files.push_back(file);
  }
  return files;
}

}  // namespace judge::authoring
