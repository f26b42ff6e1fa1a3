#include "grading/checker.hpp"

#include <cmath>
#include <span>
#include <tuple>

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "build/failure.hpp"
#include "sandbox/process.hpp"

namespace judge::grading {
namespace {

constexpr std::size_t kCheckerMessageBytes = 1000;
constexpr int kKattisAccepted = 42;
constexpr int kKattisRejected = 43;
const std::string kRejection = "the checker rejected the output";

std::string checkerMessage(std::string_view said) {
  return printable(shortened(trimmed(said), kCheckerMessageBytes));
}

std::optional<double> numberIn(const job::Outcome& outcome, const std::string& file) {
  if (!outcome.files.contains(file)) return std::nullopt;
  const std::string text = outcome.fileText(file, kCheckerMessageBytes);
  if (const auto number = parseNumber(trimmed(text))) return number;
  throw JudgeError("the checker's {} holds '{}', not a number", file, printableLine(shortened(text, 40)));
}

std::optional<Judgement> kattisJudgement(const job::Outcome& outcome) {
  if (!outcome.exitedWith(kKattisAccepted) && !outcome.exitedWith(kKattisRejected)) return std::nullopt;
  const bool accepted = outcome.exitedWith(kKattisAccepted);
  if (!accepted && outcome.files.contains(kNextPassFile)) {
    throw JudgeError("the checker rejected the output, but asked for another pass");
  }
  const std::string forTeam = checkerMessage(outcome.fileText("teammessage.txt", 2 * kCheckerMessageBytes));
  std::string said = checkerMessage(outcome.fileText("judgemessage.txt", 2 * kCheckerMessageBytes));
  if (said.empty()) said = forTeam;
  if (said.empty() && !accepted) said = checkerMessage(outcome.errorOutput);
  if (said.empty() && !accepted) said = kRejection;
  return Judgement{.verdict = accepted ? Result::AC : Result::WA,
                   .message = said,
                   .credit = {.score = numberIn(outcome, "score.txt"),
                              .multiplier = numberIn(outcome, "score_multiplier.txt")},
                   .teamMessage = forTeam.empty() && !accepted ? kRejection : forTeam};
}

enum TestlibCode { kOk = 0, kWrong = 1, kPresentation = 2, kFail = 3, kDirt = 4, kPoints = 7, kEarlyEnd = 8 };

/// The words that testlib prints before a checker's message.
struct TestlibResult {
  int code = kOk;  ///< That goes with them. That of _pc(n) is n, which can be any of the others.
  std::optional<double> percent;
  std::optional<double> points;
  std::size_t begin = 0;
};

/// The checker's own log may come before the result, and the program's words may be quoted after it.
std::optional<TestlibResult> testlibResult(const std::string& said, int code) {
  static const Pattern kWords(
      R"(partially correct \((\d{1,9})\)|points (\d+\.?\d*)(?!\S)|(wrong answer)|(wrong output format)|(FAIL)|(unexpected eof)|^ok\b)");
  constexpr int kTestsysBase = 50;
  std::optional<TestlibResult> best;
  std::tuple<bool, bool, std::size_t> bestRank;
  for (const Pattern::Match& match : kWords.findAll(said)) {
    TestlibResult result{kOk, parseNumber(match.groups[1]), parseNumber(match.groups[2]), match.begin};
    std::size_t group = 2;
    for (const int own : {kPoints, kWrong, kPresentation, kFail, kEarlyEnd}) {
      if (!match.groups[group++].empty()) result.code = own;
    }
    if (result.percent) result.code = static_cast<int>(*result.percent);
    const bool fits = result.code % 256 == code || (result.percent && result.code + kTestsysBase == code);
    const bool startsLine = match.begin == 0 || said[match.begin - 1] == '\n';
    // Some versions of testlib exit with 0 after other results too.
    if (!fits && !(code == kOk && startsLine)) continue;
    const std::tuple rank{fits && code == kOk && result.percent, fits, startsLine ? match.begin + 1 : 0};
    if (best && rank <= bestRank) continue;
    best = result;
    bestRank = rank;
  }
  return best;
}

std::optional<Judgement> testlibJudgement(const job::Outcome& outcome) {
  if (outcome.ending != sandbox::Ending::Exited) return std::nullopt;
  const std::string said = printable(outcome.errorOutput);
  const std::optional<TestlibResult> found = testlibResult(said, outcome.exitCode);
  if (!found && outcome.succeeded() && parseNumber(trimmed(outcome.output.text(100)))) {
    throw JudgeError("the checker printed its score, as those of CMS do; it needs the original testlib.h");
  }
  const TestlibResult result = found.value_or(TestlibResult{outcome.exitCode});
  Judgement judgement{Result::WA, checkerMessage(said.substr(result.begin))};
  if (result.percent) {
    if (*result.percent > 0)
      judgement = {Result::AC, judgement.message, {.multiplier = *result.percent / 100}};
  } else if (result.points) {
    if (*result.points == 0) judgement.credit.ruling = package::Ruling{.passed = true};
    if (*result.points > 0) judgement = {Result::AC, judgement.message, {.score = result.points}};
  } else if (result.code == kOk) {
    judgement.verdict = Result::AC;
  } else if (result.code != kWrong && result.code != kPresentation && result.code != kDirt &&
             result.code != kEarlyEnd) {
    return std::nullopt;
  }
  return judgement;
}

std::optional<Judgement> spjJudgement(const job::Outcome& outcome, package::CheckerProtocol protocol) {
  const bool failed = protocol != package::CheckerProtocol::Hustoj && outcome.exitCode > 1;
  if (outcome.ending != sandbox::Ending::Exited || failed) return std::nullopt;
  // This is how Python and Java crash.
  for (const char* sign : {"Traceback (most recent call last)", "Exception in thread"}) {
    if (!outcome.succeeded() && outcome.errorOutput.find(sign) != std::string::npos) return std::nullopt;
  }
  const std::string said = checkerMessage(outcome.errorOutput);
  if (outcome.succeeded()) return Judgement{Result::AC, said};
  return Judgement{Result::WA, said.empty() ? kRejection : said};
}

/// As testlib, but a share of the points is the line `partial 2/3`.
std::optional<Judgement> cociJudgement(const job::Outcome& outcome) {
  if (!outcome.exitedWith(kPoints)) return testlibJudgement(outcome);
  static const Pattern kShare(R"((?m)^partial (\d{1,15})/(\d{1,15})$)");
  const auto match = kShare.find(outcome.errorOutput);
  if (!match) return std::nullopt;
  const double part = parseNumber(match->groups[1]).value_or(0);
  const double whole = parseNumber(match->groups[2]).value_or(0);
  if (whole == 0 || part > whole) return std::nullopt;
  const std::string said = checkerMessage(outcome.errorOutput);
  if (part == 0) return Judgement{Result::WA, said, {.ruling = package::Ruling{.passed = true}}};
  return Judgement{Result::AC, said, {.multiplier = part / whole}};
}

/// Two numbers on lines that follow each other are the points and the most there are, whatever the exit code.
std::optional<Judgement> pegJudgement(const job::Outcome& outcome) {
  std::optional<Judgement> judgement = spjJudgement(outcome, package::CheckerProtocol::Peg);
  const std::vector<std::string> lines = splitLines(outcome.output.text(64 * kKiB));
  for (std::size_t at = 1; judgement && at < lines.size(); ++at) {
    const double part = parseNumber(trimmed(lines[at - 1])).value_or(0);
    const double whole = parseNumber(trimmed(lines[at])).value_or(0);
    if (whole == 0 || part / whole <= 0) continue;
    if (part / whole > 1) throw JudgeError("the checker gave {:g} points out of {:g}", part, whole);
    return Judgement{
        Result::AC, fmt::format("{:g} of {:g} points", part, whole), {.multiplier = part / whole}};
  }
  return judgement;
}

std::optional<Judgement> judgementBy(package::CheckerProtocol protocol, const job::Outcome& outcome) {
  switch (protocol) {
    case package::CheckerProtocol::Kattis:
      return kattisJudgement(outcome);
    case package::CheckerProtocol::Testlib:
      return testlibJudgement(outcome);
    case package::CheckerProtocol::Coci:
      return cociJudgement(outcome);
    case package::CheckerProtocol::Peg:
      return pegJudgement(outcome);
    default:
      return spjJudgement(outcome, protocol);
  }
}

/// Makes each write to stdout reach the other side at once.
void turnOffBuffering(job::Job& job) {
  const std::vector<fs::path> found = sandbox::findExecutables("stdbuf");
  if (found.empty()) throw JudgeError("this problem needs stdbuf: run `sudo apt install coreutils`");
  job.command.insert(job.command.begin(), {found.back(), "-o0"});
  job.environment["PYTHONUNBUFFERED"] = "1";
  // It preloads a library, which a program built with a sanitizer would refuse.
  job.environment["ASAN_OPTIONS"].insert(0, "verify_asan_link_order=0:");
}

/// A checker that ends in any way that its protocol does not name gives a JE.
Judgement judgementOf(const job::Outcome& outcome, const build::Program& checker,
                      package::CheckerProtocol protocol, const sandbox::Limits& limits) try {
  const bool isKattis = protocol == package::CheckerProtocol::Kattis;
  std::optional<Judgement> judgement = judgementBy(protocol, outcome);
  if (!judgement) {
    const std::string said =
        checkerMessage(outcome.fileText("judgemessage.txt", kCheckerMessageBytes) + outcome.errorOutput);
    throw JudgeError("the checker {}{}{}{}", job::endingInWords(outcome, limits),
                     isKattis && outcome.ending == sandbox::Ending::Exited ? ", not 42 or 43" : "",
                     said.empty() ? "" : ": ", said);
  }

  judgement->feedback = outcome.files;
  std::erase_if(judgement->feedback, [&](const auto& file) {
    const auto own = checker.start.scratch.find(file.first);
    return own != checker.start.scratch.end() && own->second == file.second && file.first != kNextPassFile &&
           file.first != kInteractorOutput;
  });
  return *judgement;
} catch (const JudgeError& error) {
  return {.verdict = Result::JE, .message = error.what(), .teamMessage = "the checker failed"};
}

/// Keeps a failure of the checker out of the cache.
job::Runner::Keep unlessJudgeError(const build::Program& checker, package::CheckerProtocol protocol) {
  return [&checker, protocol](const job::Outcome& outcome) {
    return judgementOf(outcome, checker, protocol, {}).verdict != Result::JE;
  };
}

}  // namespace

job::Job checkerJob(const build::Program& checker, const package::Checker& source,
                    const sandbox::Limits& limits, const TestData& data,
                    const std::optional<job::Blob>& output, const job::Blobs& feedback) {
  job::Job job = checker.job(job::JobKind::Tool, limits);
  const auto file = [&](const std::string& name, const job::Blob& content) {
    job.files[name] = content;
    return job::kFilesFolder + "/" + name;
  };
  const bool isKattis = source.protocol == package::CheckerProtocol::Kattis;
  const std::map<std::string, std::string> paths{
      {package::kInputArgument, file("judge-test.in", data.input)},
      {package::kAnswerArgument, file("judge-test.ans", data.answer)},
      {package::kOutputArgument, output && !isKattis ? file("judge-test.out", *output) : kInteractorOutput}};
  for (std::string word : source.arguments()) {
    for (const auto& [name, path] : paths) word = replaced(std::move(word), name, path);
    job.command.push_back(std::move(word));
  }
  if (isKattis) {
    job.command.push_back(job::kScratchFolder + "/");
    job.input = output.value_or(job::Blob());
  }
  if (source.unbuffered) turnOffBuffering(job);
  job.command.insert(job.command.end(), data.test.checkerArgs.begin(), data.test.checkerArgs.end());
  // What the author's last try left in the checker's folder must not pass for its word now.
  for (const char* name :
       {"judgemessage.txt", "teammessage.txt", "score.txt", "score_multiplier.txt", "nextpass.in", "output"})
    job.scratch.erase(name);
  for (const auto& [name, blob] : feedback) job.scratch[name] = blob;
  job.keepScratch = true;
  return job;
}

Judgement checkOutput(const ProblemSetup& setup, const TestData& data, const job::Blob& output,
                      const job::Blobs& feedback) {
  const auto checkers = std::span(setup.problem().checkers).subspan(setup.problem().interactive ? 1 : 0);
  if (checkers.empty()) {
    const auto difference = firstDifference(output, data.answer, comparisonRules(data.test.checkerArgs));
    if (difference) return {.verdict = Result::WA, .message = difference->message, .difference = difference};
    return {Result::AC};
  }
  Judgement judgement;
  for (const package::Checker& source : checkers) {
    const build::Program& checker = setup.tool(source.program);
    const job::Job job = checkerJob(checker, source, setup.toolLimits(), data, output, feedback);
    const job::Outcome outcome =
        setup.execution().runner.run(job, unlessJudgeError(checker, source.protocol));
    judgement = judgementOf(outcome, checker, source.protocol, job.limits);
    judgement.cached = outcome.cached;
    if (judgement.verdict != Result::AC) break;
  }
  return judgement;
}

std::pair<job::Dialogue, Judgement> interact(const ProblemSetup& setup, const package::InteractiveTest& test,
                                             job::Job job, const TestData& data,
                                             const sandbox::Limits& limits, const job::Blobs& feedback) {
  const package::CheckerProtocol protocol = test.interactor.protocol;
  const build::Program& interactor = setup.tool(test.interactor.program);
  job.input = job::Blob();
  if (test.unbuffered) turnOffBuffering(job);
  job::Job other = checkerJob(interactor, test.interactor, limits, data, std::nullopt, feedback);
  other.limits.extraWallSeconds = job.limits.wallSeconds();
  const int accepts = protocol == package::CheckerProtocol::Kattis ? kKattisAccepted : 0;
  const job::Dialogue dialogue =
      setup.execution().runner.run(job, other, accepts, unlessJudgeError(interactor, protocol));
  return {dialogue, judgementOf(dialogue.validator, interactor, protocol, other.limits)};
}

package::TestCredit creditOfPoints(const ProblemSetup& setup, const TestData& data, double points) {
  const package::Problem& problem = setup.problem();
  const package::TestCase& test = data.test;
  const package::TestGroup& group = problem.groups.at(test.group);
  const package::TestCredit asPoints{.score = points};
  const auto outOf = [&](double full) {
    if (points > full)
      throw JudgeError("the checker gave {:g} points, but its scale ends at {:g}", points, full);
    return package::TestCredit{.multiplier = points / full};
  };
  if (const auto scale = problem.rules.checkerScale) return *scale > 0 ? outOf(*scale) : asPoints;
  // Polygon and DMOJ define the scale.
  if (!package::isKattisPackage(problem) && problem.format != package::Format::Bare && group.passScore) {
    const double own = *group.passScore * test.points;
    return own > 0 ? outOf(own) : package::TestCredit();
  }
  const bool isPassFail = group.aggregation == package::Aggregation::PassFail;
  const double worth = group.passScore.value_or(0);
  if (problem.scoring == package::Scoring::LegacyGrader || group.maxScore == 0.0 ||
      (worth == 0 && !isPassFail))
    return asPoints;

  // Judges differ: quitp gives a fraction for some, a percentage or the test's own points for others.
  const std::optional<double> full = checkOutput(setup, data, data.answer).credit.score;
  if (full && std::abs(*full - worth) < 1e-6) return asPoints;
  if (full == 1.0 || full == 100.0) return outOf(*full);
  const bool mayBeFraction = points <= 1 && worth > 1 && full.value_or(0) <= 1;
  const bool hasOtherScale = full && problem.format == package::Format::Bare;
  if (!mayBeFraction && !hasOtherScale && points <= worth) return asPoints;
  throw JudgeError(
      "the checker gave {:g} points with quitp, and its scale is not clear. State in grading.yaml what a "
      "fully right output earns: `checker_scale: 1` for a fraction, `checker_scale: 100` for a percentage, "
      "or `checker_scale: points` if it gives the test's own points",
      points);
}

}  // namespace judge::grading
