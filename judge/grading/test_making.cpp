#include "grading/test_making.hpp"

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "build/failure.hpp"
#include "grading/checker.hpp"
#include "grading/test_runner.hpp"
#include "package/load.hpp"

namespace judge::grading {
namespace {

constexpr std::size_t kQuotedBytes = 600;

sandbox::Limits authoringLimits(double cpuSeconds = kAuthoringSeconds) {
  return {cpuSeconds, 2 * kGiB, 512 * kMiB};
}

std::vector<std::string> validatorArguments(const package::PackageProgram& validator,
                                            const package::TestCase& test) {
  std::vector<std::string> args;
  for (const auto& [name, given] : test.validatorArgs) {
    if (name.empty() || name == validator.path.stem() || name == validator.path.filename()) args = given;
  }
  args.insert(args.end(), test.args.begin(), test.args.end());
  return args;
}

job::Blob generatedInput(const package::TestMaker& maker, const job::Outcome& outcome) {
  if (maker.file.empty()) return outcome.output;
  for (const std::string& name : {maker.file, "0" + maker.file, "00" + maker.file}) {
    if (outcome.files.contains(name)) return outcome.files.at(name);
  }
  throw JudgeError("{} did not write the file {}", maker.program.name, maker.file);
}

void generateTest(const ProblemSetup& setup, const package::TestMaker& maker, const package::TestCase& test) {
  const std::string answerFile = "judge-test.ans";
  job::Job job = setup.tool(maker.program).job(job::JobKind::Tool, authoringLimits(), maker.args);
  if (!maker.input.empty()) job.input = job::Blob::ofFile(maker.input);
  job.keepScratch = !maker.file.empty() || maker.writesAnswer;
  // An outcome holds only the start and the end of stderr.
  if (maker.writesAnswer)
    job.command.insert(job.command.begin(), {"/bin/sh", "-c", R"(exec "$0" "$@" 2>)" + answerFile});
  job::Outcome outcome = setup.execution().runner.run(job);
  if (!outcome.succeeded()) {
    outcome.errorOutput += outcome.fileText(answerFile, kKiB);
    throw JudgeError("{}", faultOf(maker.program, outcome, job));
  }
  if (maker.writesAnswer) {
    std::string answer = outcome.files[answerFile].text();
    if (!maker.isBinary) answer = withLineFeeds(std::move(answer));
    if (!maker.isBinary && !answer.empty() && !answer.ends_with('\n')) answer += '\n';
    writeFile(test.answer, answer);
  }
  if (!fs::exists(test.input)) generatedInput(maker, outcome).saveAs(test.input);
}

/// What a solution prints without its children or its sockets is no answer, however it ends.
bool wentOnWithoutCall(const ProblemSetup& setup, const package::PackageProgram& solution,
                       const job::Outcome& outcome) {
  return (outcome.refusal.needsProcesses || outcome.refusal.needsNamespaces) &&
         build::missedRefusedCall(outcome, package::readProgram(setup.problem(), solution));
}

job::Blob runReference(const ProblemSetup& setup, const package::PackageProgram& reference,
                       const TestData& data) {
  const build::Program& program = setup.example(reference);
  if (!program.compile.ok)
    throw JudgeError("{} does not compile:\n{}", reference.name, program.compile.message);
  const job::Job job = submissionJob(setup, program, data, authoringLimits());
  const auto* interactive = std::get_if<package::InteractiveTest>(&data.test.kind);
  if (interactive == nullptr) {
    const job::Outcome outcome = setup.execution().runner.run(job);
    if (!outcome.succeeded() || wentOnWithoutCall(setup, reference, outcome))
      throw JudgeError("{}", faultOf(reference, outcome, job));
    return outcome.output;
  }
  Judgement judgement = interact(setup, *interactive, job, data, authoringLimits()).second;
  if (judgement.verdict != Result::AC) throw JudgeError("{} fails: {}", reference.name, judgement.message);
  return judgement.feedback[kInteractorOutput];
}

}  // namespace

std::optional<std::string> validateInput(const ProblemSetup& setup, const TestData& data, double cpuSeconds) {
  constexpr int kValid = 42;
  for (const package::PackageProgram& validator : setup.problem().inputValidators) {
    job::Job job = setup.tool(validator).job(job::JobKind::Tool, authoringLimits(cpuSeconds),
                                             validatorArguments(validator, data.test));
    job.input = data.input;
    for (const auto& [name, blob] : data.files) job.scratch[name] = blob;
    const job::Outcome outcome = setup.execution().runner.run(job);
    if (outcome.exitedWith(kValid)) continue;
    if (outcome.succeeded()) {
      if (setup.problem().format == package::Format::Polygon ||
          package::usesTestlibProtocol(package::readProgram(setup.problem(), validator)))
        continue;
      return validator.name + " exited with 0, but 42 is the code for a valid input";
    }
    const std::string said = printable(
        shortened(trimmed(outcome.errorOutput + outcome.output.text(2 * kQuotedBytes)), kQuotedBytes));
    return said.empty() || outcome.ending != sandbox::Ending::Exited ? faultOf(validator, outcome, job)
                                                                     : said;
  }
  return std::nullopt;
}

Answer makeAnswer(const ProblemSetup& setup, const package::PackageProgram& solution, const TestData& data,
                  double cpuSeconds) {
  if (!package::hasPlainOutput(setup.problem())) return {};
  const build::Program& program = setup.example(solution);
  if (!program.compile.ok) {
    throw OperatorError("{}: does not compile:\n{}", (setup.problem().origin / solution.name).string(),
                        program.compile.message);
  }
  sandbox::Limits limits = authoringLimits(cpuSeconds);
  limits.cpuSeconds = std::max(limits.cpuSeconds, setup.problem().limits.timeSeconds.value_or(0));
  limits.memoryBytes = std::max(limits.memoryBytes, setup.limits().memoryBytes);
  job::Job job = submissionJob(setup, program, data, limits);
  job.keepScratch = true;
  const job::Outcome outcome = setup.execution().runner.run(job);
  const package::SideEffects& effects = data.test.traits().effects;
  const int code = effects.takesAnyExitCode ? outcome.exitCode : effects.exitCode.value_or(0);
  const bool endedWell = (outcome.exitedWith(code) || outcome.ending == sandbox::Ending::WaitsForInput) &&
                         !wentOnWithoutCall(setup, solution, outcome);
  Answer answer{outcome.output, endedWell ? "" : faultOf(solution, outcome, job), outcome, outcome.files};
  std::erase_if(answer.files, [&](const auto& file) {
    const auto given = job.scratch.find(file.first);
    return given != job.scratch.end() && given->second == file.second;
  });
  return answer;
}

Generated runGenerator(const ProblemSetup& setup, const package::GeneratorCall& call, std::uint32_t seed,
                       double cpuSeconds) {
  Generated made;
  for (int attempt = 0; attempt < call.retries; ++attempt) {
    job::Job job =
        setup.tool(call.program)
            .job(job::JobKind::Tool, authoringLimits(cpuSeconds), call.argsWithSeed(seed + attempt));
    job.keepScratch = true;
    const job::Outcome outcome = setup.execution().runner.run(job);
    made.usage = outcome;
    if (!outcome.succeeded()) {
      made.fault = faultOf(call.program, outcome, job);
      if (outcome.ending == sandbox::Ending::Exited || outcome.ending == sandbox::Ending::Signalled) continue;
      break;
    }
    made.fault.clear();
    for (const std::string& extension : package::kTestFileExtensions) {
      const auto file = outcome.files.find("testcase" + extension);
      if (file != outcome.files.end()) made.files[extension] = file->second;
    }
    if (outcome.output.size() > 0) made.files.emplace(".in", outcome.output);
    if (!made.files.contains(".in")) made.fault = call.program.name + " wrote no input";
    break;
  }
  return made;
}

std::string tidyInput(std::string text) {
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";  // What a web page gives for a space.
  std::string tidy;
  for (const std::string& line : splitLines(replaced(std::move(text), kNoBreakSpace, " "))) {
    tidy.append(line, 0, line.find_last_not_of(" \t\r") + 1);
    if (!tidy.empty()) tidy += '\n';
  }
  while (tidy.ends_with("\n\n")) tidy.pop_back();
  return tidy;
}

void makeMissingFiles(const ProblemSetup& setup, const package::TestCase& test) {
  const package::Problem& problem = setup.problem();
  try {
    if (test.generator && !fs::exists(test.generator->writesAnswer ? test.answer : test.input))
      generateTest(setup, *test.generator, test);
    if (test.needsAnswer && problem.reference && !fs::exists(test.answer))
      runReference(setup, *problem.reference, readTestData(test)).saveAs(test.answer);
  } catch (const JudgeError& error) {
    throw OperatorError("{}: cannot make the test {}: {}", problem.origin.string(), test.name, error.what());
  }
}

}  // namespace judge::grading
