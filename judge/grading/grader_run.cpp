#include "grading/grader_run.hpp"

#include <nlohmann/json.hpp>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "build/failure.hpp"
#include "build/shell.hpp"
#include "grading/extra_limits.hpp"
#include "grading/shell_line.hpp"
#include "package/scoring.hpp"
#include "sandbox/grader_calls.hpp"
#include "sandbox/isolation.hpp"

namespace judge::grading {
namespace {

constexpr std::int64_t kLargestResults = 32 * kMiB;

/// The work is always just on time, and the first of its author's. Lateness and attempts are the assignment's
/// business, and must not count twice.
std::string gradescopeMetadata(const package::Problem& problem, const std::string& author) {
  const std::string name = author.empty() ? "student" : author;
  const auto id = std::stoi(sha256(name).substr(0, 7), nullptr, 16);
  const nlohmann::json user{{"id", id},
                            {"sid", name},
                            {"name", name},
                            {"email", contains(name, "@") ? name : name + "@judge.invalid"}};
  const nlohmann::json assignment{
      {"id", 1},
      {"course_id", 1},
      {"title", problem.name},
      {"release_date", "2000-01-01T00:00:00.000000+00:00"},
      {"due_date", "2100-01-01T00:01:00.000000+00:00"},
      {"late_due_date", nullptr},
      {"group_submission", false},
      {"group_size", nullptr},
      {"total_points", fmt::format("{:.1f}", package::maxScore(problem).value_or(100))}};
  return nlohmann::json{{"id", id},
                        {"created_at", "2100-01-01T00:00:00.000000+00:00"},
                        {"submission_method", "upload"},
                        {"assignment", assignment},
                        {"users", nlohmann::json::array({user})},
                        {"previous_submissions", nlohmann::json::array()}}
      .dump(2, ' ', false, nlohmann::json::error_handler_t::replace);
}

void addAsStudent(const ProblemSetup& setup, job::Job& job) {
  static const job::Blob asStudent{std::string(sandbox::asStudentProgram())};
  const package::Problem& problem = setup.problem();
  const sandbox::Isolation isolation = setup.execution().runner.isolation();
  job.environment[sandbox::kGraderFolderVariable] = job::kScratchFolder;
  job.environment[sandbox::kResultsVariable] = problem.rules.grader.value().resultsFile;
  job.environment[sandbox::kStudentOutputVariable] = std::to_string(problem.limits.outputBytes);
  job.files[".bin/as-student"] = asStudent;
  if (isolation == sandbox::Isolation::None) {
    job.files[".bin/as-student"] = job::Blob(fmt::format(
        "#!/bin/sh\ncd \"${}/{}\" && exec timeout --foreground {:g} \"$@\"\n", sandbox::kGraderFolderVariable,
        sandbox::kSubmissionFolder, job.asStudent->limits.wallSeconds()));
  }
}

job::Job graderJob(const ProblemSetup& setup, const build::Program& program, const std::string& author) {
  const package::CourseGrader& grader = setup.problem().rules.grader.value();
  const job::Job start =
      program.job(job::JobKind::Submission, withExtraLimits(setup, program, setup.limits()));
  job::Job job = setup.shellJob();
  const job::Blobs work = folderOfWork(setup, program, start, job);
  build::setShellLimits(job, start.limits);
  job.asStudent = std::make_shared<const job::Job>(job);
  addAsStudent(setup, job);
  job.command = {"/bin/bash", "-c", grader.shellLine, "grader"};
  job.isRoomy = true;
  build::setShellLimits(job, {grader.timeSeconds, grader.memoryBytes});
  job.scratch = setup.graderFiles();
  const std::string submission = std::string(sandbox::kSubmissionFolder) + "/";
  job.scratch[submission] = job::Blob();
  for (const auto& [name, file] : work) job.scratch[submission + name] = file;
  if (grader.format == package::ResultsFormat::Gradescope)
    job.scratch.emplace("submission_metadata.json", job::Blob(gradescopeMetadata(setup.problem(), author)));
  if (grader.resultsFile.empty()) return job;
  // Results that were there beforehand are nobody's.
  job::putFile(job.scratch, grader.resultsFile, job::Blob());
  job.scratch.erase(grader.resultsFile);
  if (const fs::path folder = fs::path(grader.resultsFile).parent_path(); !folder.empty())
    job.scratch[folder.string() + "/"] = job::Blob();
  job.keepScratch = true;
  job.keptPath = grader.resultsFile;
  return job;
}

/// Its one file, or those in its folder.
std::vector<job::Blob> resultsIn(const job::Outcome& outcome, const package::CourseGrader& grader) {
  std::vector<job::Blob> found;
  if (grader.resultsFile.empty()) found.push_back(outcome.output);
  for (const auto& [name, file] : outcome.files) {
    const bool isJUnits = grader.format == package::ResultsFormat::JUnit && name.ends_with(".xml");
    if (name == grader.resultsFile || isJUnits) found.push_back(file);
  }
  std::erase_if(found,
                [](const job::Blob& file) { return file.size() < kKiB && trimmed(file.text()).empty(); });
  return found;
}

GraderResults readResults(const job::Outcome& outcome, const package::CourseGrader& grader) {
  const std::vector<job::Blob> files = resultsIn(outcome, grader);
  if (files.empty())
    throw JudgeError("are missing: it wrote nothing to {}",
                     grader.resultsFile.empty() ? "stdout" : grader.resultsFile);
  GraderResults all;
  std::int64_t bytes = 0;
  for (const job::Blob& file : files) {
    bytes += file.size();
    if (bytes > kLargestResults || all.tests.size() > kMostReportedTests)
      throw JudgeError("are over the limit of {} MiB or {} tests", kLargestResults / kMiB,
                       kMostReportedTests);
    if (grader.format == package::ResultsFormat::JUnit) {
      std::ranges::move(readJUnitResults(file.text()).tests, std::back_inserter(all.tests));
    } else {
      all = (grader.format == package::ResultsFormat::Tap ? readTapResults
                                                          : readGradescopeResults)(file.text());
    }
  }
  // As when pytest is interrupted.
  if (grader.format == package::ResultsFormat::JUnit && outcome.exitCode != 0)
    all.hasEnd = !std::ranges::all_of(all.tests,
                                      [](const ReportedTest& test) { return test.passed || test.isSkipped; });
  if (all.tests.empty() && !all.score) throw JudgeError("have no test and no score");
  const auto decides = [](const ReportedTest& test) { return test.score || !test.passed; };
  if (!all.score && std::ranges::none_of(all.tests, decides)) throw JudgeError("have no score");
  return all;
}

std::string logOf(const job::Outcome& outcome, const package::CourseGrader& grader) {
  constexpr std::size_t kLogBytes = 4 * kKiB;
  const auto endOf = [](const std::string& text) {
    return text.size() <= kLogBytes ? text : "..." + text.substr(text.size() - kLogBytes);
  };
  return printable(
      trimmed(endOf(grader.resultsFile.empty() ? "" : outcome.output.text()) + endOf(outcome.errorOutput)));
}

bool hasEnded(const job::Outcome& outcome) {
  return outcome.ending == sandbox::Ending::Exited || outcome.ending == sandbox::Ending::Signalled;
}

/// Throws JudgeError unless the grader has results, or was stopped by a limit.
GraderRun readRun(const ProblemSetup& setup, const job::Job& job, const job::Outcome& outcome) {
  const package::CourseGrader& grader = setup.problem().rules.grader.value();
  GraderRun run{outcome, job.limits, std::nullopt, logOf(outcome, grader)};
  if (!hasEnded(outcome)) return run;
  if (contains(outcome.errorOutput, "as-student: cannot reach the judge") &&
      sandbox::isolationGap(setup.execution().runner.isolation()))
    throw JudgeError("as-student cannot work on this machine; `judge doctor` says why");
  try {
    if (outcome.ending == sandbox::Ending::Signalled) throw JudgeError("are unfinished");
    run.results = readResults(outcome, grader);
  } catch (const JudgeError& fault) {
    const bool lacksFolder = setup.execution().runner.isolation() == sandbox::Isolation::None &&
                             contains(run.log, sandbox::kGraderFolder);
    const std::string cause = fault.what();
    const std::size_t end = std::min(cause.find('\n'), cause.size());
    throw JudgeError("the grader's results {}; it {}{}{}{}\n{}", cause.substr(0, end),
                     job::endingInWords(outcome, job.limits),
                     outcome.refusal ? " after " + build::refusalInWords(outcome) : "",
                     lacksFolder ? "; without isolation there is no /autograder" : "", cause.substr(end),
                     run.log);
  }
  // What is missing may be why a test failed.
  if (std::ranges::all_of(run.results->tests, &ReportedTest::passed) && !run.results->tests.empty())
    return run;
  requireCommands(setup, grader.shellLine + shellScriptsAmong(setup.graderFiles()), job, outcome);
  // A reference solution shows whether the grader can do without the call.
  if (outcome.refusal.needsNamespaces && !setup.problem().reference)
    throw JudgeError("{}", build::refusalInWords(outcome));
  return run;
}

}  // namespace

GraderRun runGrader(const ProblemSetup& setup, const build::Program& program, const std::string& author) {
  const job::Job job = graderJob(setup, program, author);
  std::optional<GraderRun> run;
  // What throws here is a JE, and is not cached.
  const job::Outcome outcome = setup.execution().runner.run(job, [&](const job::Outcome& made) {
    run = readRun(setup, job, made);
    return true;
  });
  return run ? std::move(*run) : readRun(setup, job, outcome);
}

}  // namespace judge::grading
