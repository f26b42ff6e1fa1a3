#include "grading/package_tools.hpp"

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "build/failure.hpp"
#include "grading/checker.hpp"
#include "grading/grader.hpp"

namespace judge::grading {
namespace {

constexpr sandbox::Limits kMakingLimits{30, 2 * kGiB, 512 * kMiB};

std::string failureOfTool(const package::PackageProgram& program, const job::Outcome& outcome,
                          const sandbox::Limits& limits) {
  const std::string said = printable(shortened(trimmed(outcome.errorOutput), 600));
  return fmt::format("{} {}{}{}", program.name, build::endingInWords(outcome, limits),
                     said.empty() ? "" : ": ", said);
}

job::Blob generatedInput(const package::TestMaker& maker, const job::Outcome& outcome) {
  if (maker.file.empty()) return outcome.output;
  for (const std::string& name : {maker.file, "0" + maker.file, "00" + maker.file}) {
    if (outcome.files.contains(name)) return outcome.files.at(name);
  }
  throw JudgeError("{} did not write the file {}", maker.program.name, maker.file);
}

void generateTest(Grader& grader, const package::TestMaker& maker, const package::TestCase& test) {
  const std::string answerFile = "judge-test.ans";
  job::Job job = grader.tool(maker.program).job(job::JobKind::Tool, kMakingLimits, maker.args);
  if (!maker.input.empty()) job.input = job::Blob::ofFile(maker.input);
  job.keepScratch = !maker.file.empty() || maker.writesAnswer;
  // An outcome holds only the start and the end of stderr.
  if (maker.writesAnswer)
    job.command.insert(job.command.begin(), {"/bin/sh", "-c", R"(exec "$0" "$@" 2>)" + answerFile});
  job::Outcome outcome = grader.bench().runner.run(job);
  if (!outcome.succeeded()) {
    outcome.errorOutput += outcome.fileText(answerFile, kKiB);
    throw JudgeError("{}", failureOfTool(maker.program, outcome, job.limits));
  }
  if (maker.writesAnswer) {
    std::string answer = outcome.files[answerFile].text();
    if (!maker.isBinary) answer = withLineFeeds(std::move(answer));
    if (!maker.isBinary && !answer.empty() && !answer.ends_with('\n')) answer += '\n';
    writeFile(test.answer, answer);
  }
  if (!fs::exists(test.input)) generatedInput(maker, outcome).saveAs(test.input);
}

job::Blob referenceAnswer(Grader& grader, const package::PackageProgram& reference, const TestData& data) {
  const package::Problem& problem = grader.problem();
  const build::Program& program = grader.example(reference);
  if (!program.compile.ok)
    throw JudgeError("{} does not compile:\n{}", reference.name, program.compile.message);
  job::Job job = grader.submissionJob(program, data, kMakingLimits);
  if (!problem.interactive) {
    const job::Outcome outcome = grader.bench().runner.run(job);
    if (!outcome.succeeded()) throw JudgeError("{}", failureOfTool(reference, outcome, job.limits));
    return outcome.output;
  }
  const package::Checker& source = problem.checkers.at(0);
  const package::CheckerProtocol protocol = source.protocol;
  const build::Program& interactor = grader.tool(source.program);
  job.input = job::Blob();
  const job::Job other = checkerJob(interactor, source, kMakingLimits, data, std::nullopt);
  const job::Dialogue dialogue =
      grader.bench().runner.run(job, other, acceptingCode(protocol), unlessJudgeError(interactor, protocol));
  const Judgement judgement = judgementOf(dialogue.validator, interactor, protocol, other.limits);
  if (judgement.verdict != Result::AC) throw JudgeError("{} fails: {}", reference.name, judgement.message);
  const auto written = judgement.feedback.find(kInteractorOutput);
  return written != judgement.feedback.end() ? written->second : job::Blob();
}

}  // namespace

void makeMissingFiles(Grader& grader, const package::TestCase& test) {
  const package::Problem& problem = grader.problem();
  try {
    if (test.generator && !fs::exists(test.generator->writesAnswer ? test.answer : test.input))
      generateTest(grader, *test.generator, test);
    if (test.needsAnswer && problem.reference && !fs::exists(test.answer))
      referenceAnswer(grader, *problem.reference, dataOf(test)).saveAs(test.answer);
  } catch (const JudgeError& error) {
    throw OperatorError("{}: cannot make the test {}: {}", problem.origin.string(), test.name, error.what());
  }
}

package::Graded runOwnGrader(const Grader& grader, const build::Program* program,
                             const package::TestGroup& group, const std::vector<package::Graded>& members) {
  const std::optional<package::PackageProgram>& source = grader.problem().grader;
  if (!source || program == nullptr || !group.graderArgs)
    throw JudgeError("data/{} has no grader of its own", group.name);
  std::string lines;
  for (const package::Graded& member : members) lines += fmt::format("{} {}\n", member.verdict, member.score);
  job::Job job = program->job(job::JobKind::Tool, grader.toolLimits(), *group.graderArgs);
  job.input = job::Blob(lines);
  const job::Outcome outcome =
      grader.bench().runner.run(job, [](const job::Outcome& ran) { return ran.succeeded(); });
  if (!outcome.succeeded())
    throw JudgeError("for data/{}, {}", group.name, failureOfTool(*source, outcome, job.limits));
  const std::string said = outcome.output.text(100);
  const std::vector<std::string> words = splitWords(said);
  const std::vector<std::string> verdicts{"AC", "WA", "TLE", "RTE", "MLE", "OLE"};
  const auto score = words.size() == 2 ? parseNumber(words[1]) : std::nullopt;
  if (score && std::ranges::count(verdicts, words[0]) > 0) return {words[0], *score};
  throw JudgeError("for data/{}, {} printed '{}', not a verdict and a score", group.name, source->name,
                   printableLine(trimmed(said)));
}

}  // namespace judge::grading
