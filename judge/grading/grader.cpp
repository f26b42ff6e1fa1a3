#include "grading/grader.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "base/error.hpp"
#include "base/text.hpp"
#include "grading/checker.hpp"
#include "grading/compare.hpp"
#include "grading/package_tools.hpp"
#include "grading/problem_rules.hpp"
#include "grading/unit_build.hpp"
#include "grading/unit_messages.hpp"
#include "grading/unit_tests.hpp"
#include "package/grading_file.hpp"
#include "package/load.hpp"
#include "sandbox/isolation.hpp"
#include "sandbox/machine.hpp"
#include "source/lexer.hpp"

namespace judge::grading {
namespace {

constexpr double kSecondsUntilDerived = 30;

const build::Language& packageLanguage(const package::PackageProgram& program, const SourceFiles& files,
                                       const std::vector<build::Language>& languages) {
  std::string code = program.language;
  for (const SourceFile& file : files) {
    const std::string firstLine = file.text.substr(0, file.text.find('\n'));
    if (code.empty() && firstLine.starts_with("#!") && firstLine.find("python2") != std::string::npos)
      code = "python2";
  }
  for (const build::Language& language : languages) {
    if (language.code == code) return language;
  }
  if (const build::Language* language = code.empty() ? build::languageOf(files, languages) : nullptr)
    return *language;
  throw build::UnavailableLanguage("{}: {} is not in the language table; judge.yaml can add it", program.name,
                                   code.empty() ? "its language" : code);
}

bool isCode(const std::string& name, const Settings& settings) {
  return source::syntaxOf(name) != source::Syntax::Unknown ||
         std::ranges::count(settings.sourceExtensions(), lowerAscii(extensionOf(name))) > 0;
}

/// What a tool may open: the rest of its folder, or for a single file those beside it that it names.
SourceFiles dataFilesOf(const package::PackageProgram& program, const SourceFiles& files,
                        const Settings& settings) {
  SourceFiles data = files;
  if (fs::is_regular_file(program.path)) {
    for (const fs::path& beside : listFolder(program.path.parent_path())) {
      const std::string name = beside.filename();
      const auto isNamed = [&](char quote) { return files[0].text.find(name + quote) != std::string::npos; };
      if ((isNamed('"') || isNamed('\'')) && fs::is_regular_file(beside))
        data.push_back({name, readFile(beside)});
    }
  }
  std::erase_if(data, [&](const SourceFile& file) { return isCode(file.name, settings); });
  return data;
}

/// Some judges give an spj its files in another order. Here it would then check the answer, and accept all.
void requireChecksOutput(Grader& grader) {
  const auto acceptsJunk = [&](const TestData& data) {
    return grader.check(data, job::Blob("?! n0t an @nswer {]\n")).verdict == Result::AC;
  };
  if (grader.tests().empty() || !std::ranges::all_of(grader.tests(), acceptsJunk)) return;
  throw OperatorError("{}: accepts junk on every test; it is called as in HUSTOJ, with INPUT ANSWER OUTPUT",
                      (grader.problem().origin / grader.problem().checkers[0].program.name).string());
}

/// Names the files of an example as `submit` does. Returns the language of one that has only headers.
const build::Language* fitExample(const package::Problem& problem,
                                  const std::vector<build::Language>& languages, SourceFiles& files) {
  std::string start;
  nameAsSubmitted(files, problem.rules, start);
  const bool hasSource =
      std::ranges::any_of(languages, [&](const auto& one) { return !one.sourcesAmong(files).empty(); });
  return hasSource ? nullptr : languageOfWork(files, problem, languages);
}

/// What is known of a submission's tests so far.
class Tally {
 public:
  Tally(const package::Problem& problem, bool runAll)
      : problem_(problem), runAll_(runAll), credits_(problem.tests.size()), firstTimeout_(credits_.size()) {}

  bool maySkip(std::size_t index) const {
    return !runAll_ && firstTimeout_ < index && !package::canChangeScore(problem_, credits_, index);
  }
  void record(std::size_t index, const TestRun& run) {
    credits_[index] = run.credit;
    if (run.result.verdict == Result::TLE) firstTimeout_ = std::min(firstTimeout_, index);
  }

 private:
  const package::Problem& problem_;
  bool runAll_;
  std::vector<package::TestCredit> credits_;
  std::size_t firstTimeout_;
};

/// JE if any is, else the first failure, else Skipped if any is, else AC.
Result overallResult(const std::vector<TestResult>& tests, const std::vector<std::size_t>& indices) {
  Result overall = Result::AC;
  for (const std::size_t index : indices) {
    const Result result = tests[index].verdict;
    if (result == Result::JE) return result;
    if (result != Result::AC && (overall == Result::AC || overall == Result::Skipped)) overall = result;
  }
  return overall;
}

TestRun skippedRun(const package::TestCase& test) {
  return {{.name = printableLine(test.name), .secret = test.secret}, {package::TestCredit::State::Skipped}};
}

}  // namespace

Grader::Grader(ExecutionContext& bench, const package::Problem& problem, const GradingOptions& options)
    : bench_(bench),
      problem_(problem),
      options_(options),
      limits_{options.timeSeconds.value_or(problem.limits.timeSeconds.value_or(kSecondsUntilDerived)),
              options.memoryBytes.value_or(problem.limits.memoryBytes), problem.limits.outputBytes} {}

sandbox::Limits Grader::toolLimits() const {
  return {problem_.limits.checkerSeconds, problem_.limits.checkerMemoryBytes,
          problem_.limits.checkerOutputBytes};
}

build::BuildRequest Grader::requestFor(SourceFiles files, const build::Language& language,
                                       source::EntryPointHints hints) const {
  hints.extensions = language.extensions;
  hints.likelyName = problem_.name;
  hints.provided = package::readIncludedFiles(problem_, language.code);
  build::BuildRequest request{source::prepare(std::move(files), hints), &language};
  request.limits = {problem_.limits.compileSeconds, problem_.limits.compileMemoryBytes};
  request.workingFiles = std::move(hints.provided);
  request.madeProgram = problem_.rules.madeProgram;
  return request;
}

build::BuildRequest Grader::packageRequest(const package::PackageProgram& program, bool isExample) const {
  constexpr double kToolCompileSeconds = 60;
  SourceFiles files = package::readProgram(problem_, program);
  const auto isScript = [](const SourceFile& file) { return file.name == "build" || file.name == "run"; };
  build::BuildRequest request{{files}};
  if (isExample || std::ranges::none_of(files, isScript)) {
    const auto& languages = isExample ? languagesFor(bench_, problem_) : bench_.settings.languages;
    const build::Language* ofWork = isExample ? fitExample(problem_, languages, files) : nullptr;
    const build::Language& language =
        ofWork != nullptr ? *ofWork : packageLanguage(program, files, languages);
    const source::EntryPointHints hints{language.extensions, "", program.entryPoint, program.path.stem()};
    if (isExample) return requestFor(std::move(files), language, hints);
    request = {source::prepare(files, hints), &language};
    request.workingFiles = dataFilesOf(program, files, bench_.settings);
    if (language.family == build::Family::Gnu) request.extraFlags = program.flags;
  }
  request.limits.cpuSeconds = kToolCompileSeconds;
  return request;
}

build::Program Grader::build(const build::BuildRequest& request) {
  if (!problem_.rules.unitTests || request.language == nullptr) return buildWhole(request);
  const auto isUnit = [](const package::TestCase& test) { return test.unit.has_value(); };
  const auto isSecretUnit = [](const package::TestCase& test) { return test.unit && test.secret; };
  build::Program tested =
      buildWithTests({bench_, languagesFor(bench_, problem_), problem_.rules, referenceFiles(), request,
                      std::ranges::any_of(problem_.tests, isSecretUnit)});
  if (!tested.compile.ok || std::ranges::all_of(problem_.tests, isUnit)) return tested;
  build::BuildRequest plain = request;
  std::erase_if(plain.files, [](const SourceFile& file) { return isOfFramework(file.name); });
  build::Program whole = buildWhole(plain);
  whole.compile.cached = whole.compile.cached && tested.compile.cached;
  whole.unitStart = std::move(tested.unitStart);
  return whole;
}

SourceFiles Grader::referenceFiles() const {
  return problem_.reference ? packageRequest(*problem_.reference, true).files : SourceFiles();
}

build::Program Grader::buildWhole(const build::BuildRequest& request) {
  build::Program program = bench_.builder.build(request);
  if (!program.compile.ok || request.language == nullptr) return program;
  // The problem's code may give answers away. Only an interpreter still needs it.
  for (const SourceFile& file : package::readIncludedFiles(problem_, request.language->code)) {
    if (!isCode(file.name, bench_.settings)) continue;
    program.start.scratch.erase(file.name);
    // A driver forks to give each part of the program a memory of its own.
    const source::Tokens tokens = source::tokensOf(file.text, source::syntaxOf(file.name));
    if (std::ranges::count(tokens, "fork", &source::Token::text) > 0) program.start.mayFork = true;
    if (request.language->sourcesAmong({file}).empty()) program.start.files.erase(file.name);
  }
  const auto isJava = [](const auto& file) { return source::syntaxOf(file.first) == source::Syntax::Java; };
  std::erase_if(program.start.files, isJava);
  return program;
}

const build::Program& Grader::example(const package::PackageProgram& program) {
  return programs_.get("example " + program.name, [&] { return build(packageRequest(program, true)); });
}

const build::Program& Grader::tool(const package::PackageProgram& program) {
  const build::Program& built =
      programs_.get("tool " + program.name + "\n" + joined(program.flags, "\n"), [&] {
        build::Program made = bench_.builder.build(packageRequest(program, false));
        made.start.files.insert(made.start.scratch.begin(),
                                made.start.scratch.end());  // It may look beside itself.
        return made;
      });
  if (!built.compile.ok) {
    throw OperatorError("{}: does not compile:\n{}", (problem_.origin / program.name).string(),
                        built.compile.message);
  }
  return built;
}

double Grader::deriveTimeLimit() {
  std::mutex mutex;
  std::optional<double> slowestMs;
  bench_.pool.forEach(problem_.examples.size(), [&](std::size_t index) {
    const package::ExampleSubmission& submission = problem_.examples[index];
    try {
      if (submission.timedTests.empty() || !example(submission.program).compile.ok) return;
    } catch (const build::UnavailableLanguage&) {
      return;  // Students cannot use it here either.
    }
    const build::Program& program = example(submission.program);
    bench_.pool.forEach(submission.timedTests.size(), [&](std::size_t at) {
      const TestResult result = runTest(program, tests_[submission.timedTests[at]], limits_).result;
      if (result.verdict == Result::TLE || result.verdict == Result::JE) {
        throw OperatorError("{}: cannot derive a time limit: {} on {}: {}; pass --time-limit",
                            problem_.origin.string(), submission.program.name, result.name, result.message);
      }
      const std::lock_guard lock(mutex);
      slowestMs = std::max(slowestMs.value_or(0), result.cpuMs / program.language->timeFactor);
    });
  });
  if (!slowestMs) {
    throw OperatorError(
        "{}: has no time limit, and no accepted submission that runs here to derive one from; "
        "pass --time-limit",
        problem_.origin.string());
  }
  const double step = problem_.limits.timeResolution;
  return std::max(1.0, std::ceil(*slowestMs / 1000 * problem_.limits.acceptedToLimit / step)) * step;
}

void Grader::prepare() {
  languagesFor(bench_, problem_);  // A mistake in them is the operator's, not a JE for each student.
  if (problem_.rules.unitTests && tests_.empty()) package::addTests(problem_, listUnitTests(*this));
  const std::size_t checkers = problem_.checkers.size();
  tests_.resize(problem_.tests.size());
  bench_.pool.forEach(checkers + tests_.size(), [&](std::size_t index) {
    try {
      if (index < checkers) {
        tool(problem_.checkers[index].program);
        return;
      }
      makeMissingFiles(*this, problem_.tests[index - checkers]);
      tests_[index - checkers] = dataOf(problem_.tests[index - checkers]);
      if (checkers == 0) comparisonRules(problem_.tests[index - checkers].checkerArgs);
    } catch (const JudgeError& error) {
      // A checker's missing compiler is no fault of the problem: it makes each of its submissions a JE.
      if (index >= checkers) throw OperatorError("{}: {}", problem_.origin.string(), error.what());
    }
  });
  if (problem_.grader) ownGrader_ = &tool(*problem_.grader);
  if (checkers == 1 && problem_.checkers[0].protocol == package::CheckerProtocol::Hustoj)
    requireChecksOutput(*this);
  if (!options_.timeSeconds && !problem_.limits.timeSeconds) limits_.cpuSeconds = deriveTimeLimit();
}

job::Job Grader::submissionJob(const build::Program& program, const TestData& data,
                               const sandbox::Limits& limits) const {
  job::Job job = program.job(job::JobKind::Submission, limits, data.test.args);
  (problem_.inputFile.empty() ? job.input : job.scratch[problem_.inputFile]) = data.input;
  if (problem_.takesAnswers && program.language != nullptr &&
      program.language->code == package::kAnswersLanguage) {
    // A sample's answer is public, so nobody need hand it in.
    job.input = data.test.name.starts_with("sample/") && !data.test.secret ? data.answer : job::Blob();
    for (const auto& [name, content] : std::exchange(job.files, {})) {
      if (std::ranges::count(data.test.answerNames, fs::path(name).filename().string()) > 0)
        job.input = content;
    }
  }
  job.outputFile = problem_.outputFile;
  job.scratch.erase(job.outputFile == problem_.inputFile ? "" : job.outputFile);
  for (const auto& [name, blob] : data.files) job.scratch[name] = blob;
  return job;
}

Judgement Grader::check(const TestData& data, const job::Blob& output, const job::Blobs& feedback) {
  const auto checkers =
      std::span(problem_.checkers).subspan(problem_.interactive && !problem_.checkers.empty() ? 1 : 0);
  if (checkers.empty()) {
    const auto difference = firstDifference(output, data.answer, comparisonRules(data.test.checkerArgs));
    if (difference)
      return {.verdict = Result::WA,
              .message = difference->message,
              .credit = {package::TestCredit::State::Failed},
              .difference = difference};
    return {Result::AC, "", {package::TestCredit::State::Passed}};
  }
  Judgement judgement;
  for (const package::Checker& source : checkers) {
    const build::Program& checker = tool(source.program);
    const job::Job job = checkerJob(checker, source, toolLimits(), data, output, feedback);
    const job::Outcome outcome = bench_.runner.run(job, unlessJudgeError(checker, source.protocol));
    judgement = judgementOf(outcome, checker, source.protocol, job.limits);
    judgement.cached = outcome.cached;
    if (judgement.verdict != Result::AC) break;
  }
  return judgement;
}

TestRun Grader::runTest(const build::Program& program, const TestData& data, const sandbox::Limits& limits) {
  TestRun run;
  try {
    run = runOnce({*this, program, data, limits});
    if (data.test.recoded && (run.result.verdict == Result::WA || run.result.verdict == Result::RTE)) {
      TestData asSaved = data;
      if (!data.test.storedInput.empty()) asSaved.input = job::Blob::ofFile(data.test.storedInput);
      if (!data.test.storedAnswer.empty()) asSaved.answer = job::Blob::ofFile(data.test.storedAnswer);
      if (TestRun second = runOnce({*this, program, asSaved, limits}); second.result.verdict == Result::AC)
        run = std::move(second);
    }
    for (int passes = 1; run.result.verdict == Result::AC && run.feedback.contains(kNextPassFile); ++passes) {
      if (passes >= problem_.limits.passes) {
        throw JudgeError("the checker asked for pass {}, but the problem allows {}", passes + 1, passes);
      }
      TestData next = data;
      next.input = run.feedback.extract(kNextPassFile).mapped();
      const TestResult earlier = run.result;
      run = runOnce({*this, program, next, limits, run.feedback});
      run.result.cpuMs = std::max(run.result.cpuMs, earlier.cpuMs);
      run.result.wallMs = std::max(run.result.wallMs, earlier.wallMs);
      run.result.memoryKib = std::max(run.result.memoryKib, earlier.memoryKib);
    }
  } catch (const std::exception& error) {
    run = {{.verdict = Result::JE, .message = printable(error.what())}, {package::TestCredit::State::Failed}};
  }
  run.result.name = printableLine(data.test.name);
  run.result.secret = data.test.secret;
  return run;
}

TestRun Grader::runScoredTest(const build::Program& program, std::size_t index,
                              const sandbox::Limits& limits) {
  TestRun run = runTest(program, tests_[index], limits);
  run.outcome = {};
  try {
    if (run.result.verdict != Result::JE) package::checkCredit(problem_, index, run.credit);
  } catch (const JudgeError& error) {
    run.result.verdict = Result::JE;
    run.result.message = error.what();
    run.credit = {package::TestCredit::State::Failed};
  }
  return run;
}

std::vector<TestRun> Grader::runTests(const build::Program& program, const sandbox::Limits& limits) {
  std::vector<std::optional<TestRun>> ahead(tests_.size());
  const auto runAhead = [&](std::size_t first, Tally guess) {
    std::mutex mutex;
    bench_.pool.forEach(tests_.size() - first, [&](std::size_t offset) {
      const std::size_t index = first + offset;
      if (const std::lock_guard lock(mutex); guess.maySkip(index)) return;
      ahead[index] = runScoredTest(program, index, limits);
      const std::lock_guard lock(mutex);
      guess.record(index, *ahead[index]);
    });
  };

  // This loop alone decides what is skipped. Once the cache runs out, free threads work ahead of it.
  Tally tally(problem_, options_.runAll);
  std::vector<TestRun> runs;
  bool ranAhead = false;
  for (std::size_t index = 0; index < tests_.size(); ++index) {
    if (tally.maySkip(index)) {
      runs.push_back(skippedRun(problem_.tests[index]));
    } else {
      runs.push_back(ahead[index] ? std::move(*ahead[index]) : runScoredTest(program, index, limits));
    }
    tally.record(index, runs.back());
    const bool isNew = !runs.back().result.cached && runs.back().result.verdict != Result::Skipped;
    if (isNew && !std::exchange(ranAhead, true)) runAhead(index + 1, tally);
  }
  return runs;
}

Verdict Grader::verdictOf(const build::Program& program, const std::vector<TestRun>& runs) const {
  const double factor = program.language != nullptr ? program.language->timeFactor : 1;
  Verdict verdict{.problem = problem_.name,
                  .language = program.language != nullptr ? program.language->code : "",
                  .maxScore = package::maxScore(problem_),
                  .total = static_cast<int>(problem_.tests.size()),
                  .timeLimitMs = std::llround(limits_.cpuSeconds * factor * 1000),
                  .memoryLimitKib = limits_.memoryBytes / kKiB,
                  .isolation = nameOf(bench_.runner.isolation()),
                  .cpu = sandbox::processorName(),
                  .cached = program.compile.cached,
                  .compile = program.compile};
  if (!program.compile.ok) {
    verdict.verdict = Result::CE;
    verdict.score = 0;
    return verdict;
  }
  std::vector<package::TestCredit> credits;
  for (const TestRun& run : runs) {
    credits.push_back(run.credit);
    verdict.tests.push_back(run.result);
    verdict.passed += static_cast<int>(run.result.verdict == Result::AC);
    verdict.cached = verdict.cached && (run.result.cached || run.result.verdict == Result::Skipped);
  }
  if (problem_.rules.unitTests && verdict.passed < verdict.total &&
      program.language->family == build::Family::Python)
    verdict.compile.message +=
        UnitMessages(problem_.rules.unitTests->files, referenceFiles()).ofExceptions(verdict.tests);
  try {
    package::OwnGrader own{.run = [&](const auto& group, const auto& members) {
      return runOwnGrader(*this, ownGrader_, group, members);
    }};
    // Tests are skipped only after a timeout. A JE leaves no score, whatever the grader makes of it.
    for (const TestResult& test : verdict.tests)
      own.verdicts.emplace_back(nameOf(test.verdict == Result::Skipped ? Result::TLE
                                       : test.verdict == Result::JE    ? Result::WA
                                                                       : test.verdict));
    const package::ScoreSheet sheet = package::scoreCredits(problem_, credits, own);
    verdict.verdict = overallResult(verdict.tests, problem_.groups.at(0).tests);
    if (verdict.verdict != Result::JE) verdict.score = sheet.score;
    for (const package::GroupScore& group : sheet.groups) {
      const Result result = overallResult(verdict.tests, group.tests);
      verdict.groups.push_back({printableLine(group.name), result,
                                result == Result::JE ? std::nullopt : std::optional(group.score),
                                group.maxScore});
    }
  } catch (const JudgeError& error) {
    verdict.message = printable(error.what());
  }
  return verdict;
}

}  // namespace judge::grading
