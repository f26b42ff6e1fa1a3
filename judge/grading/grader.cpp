#include "grading/grader.hpp"

#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"
#include "grading/compare.hpp"
#include "package/load.hpp"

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

}  // namespace

Grader::Grader(Workbench& bench, const package::Problem& problem, const GradingOptions& options)
    : bench_(bench),
      problem_(problem),
      options_(options),
      limits_{options.timeSeconds.value_or(problem.limits.timeSeconds.value_or(kSecondsUntilDerived)),
              options.memoryBytes.value_or(problem.limits.memoryBytes), problem.limits.outputBytes} {}

sandbox::Limits Grader::toolLimits() const {
  return {problem_.limits.checkerSeconds, problem_.limits.checkerMemoryBytes,
          problem_.limits.checkerOutputBytes};
}

build::BuildRequest Grader::requestFor(SourceFiles files, const build::Language& language) const {
  build::BuildRequest request{.files = std::move(files),
                              .language = &language,
                              .likelyName = problem_.name,
                              .limits = {problem_.limits.compileSeconds, problem_.limits.compileMemoryBytes},
                              .workingFiles = package::readIncludedFiles(problem_, language.code)};
  for (const SourceFile& included : request.workingFiles) {
    std::erase_if(request.files, [&](const SourceFile& file) { return file.name == included.name; });
    request.files.push_back(included);
  }
  return request;
}

build::BuildRequest Grader::packageRequest(const package::PackageProgram& program, bool isExample) const {
  constexpr double kToolCompileSeconds = 60;
  build::BuildRequest request{.files = package::readProgram(problem_, program),
                              .likelyName = program.path.stem()};
  request.limits.cpuSeconds = kToolCompileSeconds;
  const bool hasScript = std::any_of(request.files.begin(), request.files.end(), [](const SourceFile& file) {
    return file.name == "build" || file.name == "run";
  });
  if (hasScript && !isExample) return request;
  request.language = &packageLanguage(program, request.files, bench_.settings.languages);
  if (isExample) request = requestFor(std::move(request.files), *request.language);
  request.entryPoint = program.entryPoint;
  return request;
}

const build::Program& Grader::example(const package::PackageProgram& program) {
  return programs_.get("example " + program.name,
                       [&] { return bench_.builder.build(packageRequest(program, true)); });
}

const build::Program& Grader::tool(const package::PackageProgram& program) {
  const build::Program& built = programs_.get(
      "tool " + program.name, [&] { return bench_.builder.build(packageRequest(program, false)); });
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
  const std::size_t checkers = problem_.checkers.size();
  tests_.resize(problem_.tests.size());
  bench_.pool.forEach(checkers + tests_.size(), [&](std::size_t index) {
    try {
      if (index < checkers) {
        tool(problem_.checkers[index].program);
        return;
      }
      tests_[index - checkers] = dataOf(problem_.tests[index - checkers]);
      if (checkers == 0) comparisonRules(problem_.tests[index - checkers].checkerArgs);
    } catch (const JudgeError& error) {
      // A checker's missing compiler is no fault of the problem: it makes each of its submissions a JE.
      if (index >= checkers) throw OperatorError("{}: {}", problem_.origin.string(), error.what());
    }
  });
  if (!options_.timeSeconds && !problem_.limits.timeSeconds) limits_.cpuSeconds = deriveTimeLimit();
}

}  // namespace judge::grading
