#include "authoring/test_making.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "build/failure.hpp"
#include "package/load.hpp"

namespace judge::authoring {
namespace {

constexpr std::size_t kQuotedBytes = 600;

sandbox::Limits authoringLimits(double cpuSeconds) {
  return {cpuSeconds, 2 * kGiB, 512 * kMiB};
}

std::string quotedWords(std::string_view text) {
  return printable(shortened(trimmed(text), kQuotedBytes));
}

std::string faultOf(const package::PackageProgram& program, const job::Outcome& outcome,
                    const job::Job& job) {
  const std::string said = quotedWords(outcome.errorOutput);
  return fmt::format("{} {}{}{}", program.name, build::endingInWords(outcome, job.limits),
                     said.empty() ? "" : ": ", said);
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

}  // namespace

std::optional<std::string> refusalOf(grading::Grader& grader, const grading::TestData& data,
                                     double cpuSeconds) {
  constexpr int kValid = 42;
  for (const package::PackageProgram& validator : grader.problem().inputValidators) {
    job::Job job = grader.tool(validator).job(job::JobKind::Tool, authoringLimits(cpuSeconds),
                                              validatorArguments(validator, data.test));
    job.input = data.input;
    for (const auto& [name, blob] : data.files) job.scratch[name] = blob;
    const job::Outcome outcome = grader.bench().runner.run(job);
    if (outcome.exitedWith(kValid)) continue;
    if (outcome.succeeded()) {
      if (grader.problem().format == package::Format::Polygon ||
          package::usesTestlibProtocol(package::readProgram(grader.problem(), validator)))
        continue;
      return validator.name + " exited with 0, but 42 is the code for a valid input";
    }
    const std::string said = quotedWords(outcome.errorOutput + outcome.output.text(2 * kQuotedBytes));
    return said.empty() || outcome.ending != sandbox::Ending::Exited ? faultOf(validator, outcome, job)
                                                                     : said;
  }
  return std::nullopt;
}

Answer answerOf(grading::Grader& grader, const package::PackageProgram& solution,
                const grading::TestData& data, double cpuSeconds) {
  if (!hasPlainOutput(grader.problem())) return {};
  const build::Program& program = grader.example(solution);
  if (!program.compile.ok) {
    throw OperatorError("{}: does not compile:\n{}", (grader.problem().origin / solution.name).string(),
                        program.compile.message);
  }
  sandbox::Limits limits = authoringLimits(cpuSeconds);
  limits.cpuSeconds = std::max(limits.cpuSeconds, grader.problem().limits.timeSeconds.value_or(0));
  limits.memoryBytes = std::max(limits.memoryBytes, grader.limits().memoryBytes);
  job::Job job = grader.submissionJob(program, data, limits);
  job.keepScratch = true;
  const job::Outcome outcome = grader.bench().runner.run(job);
  const bool endedWell = outcome.exitedWith(data.test.command ? data.test.command->exitCode.value_or(0) : 0);
  Answer answer{outcome.output, endedWell ? "" : faultOf(solution, outcome, job), outcome, outcome.files};
  std::erase_if(answer.files, [&](const auto& file) {
    const auto given = job.scratch.find(file.first);
    return given != job.scratch.end() && given->second == file.second;
  });
  return answer;
}

std::string writesItsAnswer(const package::PackageProgram& solution, const std::string& file) {
  return fmt::format(
      "{} writes its answer to the file {}, and this test compares only what is printed; a test in "
      "grading.yaml can check the file with 'expect_files'",
      solution.name, printableLine(file));
}

Generated runGenerator(grading::Grader& grader, const package::GeneratorCall& call, std::uint32_t seed,
                       double cpuSeconds) {
  Generated made;
  for (int attempt = 0; attempt < call.retries; ++attempt) {
    job::Job job =
        grader.tool(call.program)
            .job(job::JobKind::Tool, authoringLimits(cpuSeconds), call.argsWithSeed(seed + attempt));
    job.keepScratch = true;
    const job::Outcome outcome = grader.bench().runner.run(job);
    made.usage = outcome;
    if (!outcome.succeeded()) {
      made.fault = faultOf(call.program, outcome, job);
      if (outcome.ending == sandbox::Ending::Exited || outcome.ending == sandbox::Ending::Signalled) continue;
      break;
    }
    made.fault.clear();
    for (const std::string& extension : package::testFileExtensions()) {
      const auto file = outcome.files.find("testcase" + extension);
      if (file != outcome.files.end()) made.files[extension] = file->second;
    }
    if (outcome.output.size() > 0) made.files.emplace(".in", outcome.output);
    if (!made.files.contains(".in")) made.fault = call.program.name + " wrote no input";
    break;
  }
  return made;
}

std::vector<std::string> faultsOfEach(ThreadPool& pool, std::size_t count,
                                      const std::function<std::string(std::size_t)>& step) {
  constexpr std::size_t kMostShown = 10;
  std::vector<std::string> faults(count);
  pool.forEach(count, [&](std::size_t index) { faults[index] = step(index); });
  std::erase(faults, "");
  if (const std::size_t all = faults.size(); all > kMostShown) {
    faults.resize(kMostShown);
    faults.push_back(fmt::format("and {} more like these", all - kMostShown));
  }
  return faults;
}

}  // namespace judge::authoring
