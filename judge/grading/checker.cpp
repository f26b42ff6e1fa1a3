#include "grading/checker.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "build/failure.hpp"

namespace judge::grading {
namespace {

constexpr std::size_t kCheckerMessageBytes = 1000;
constexpr int kKattisAccepted = 42;
constexpr int kKattisRejected = 43;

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
  std::string said = outcome.fileText("judgemessage.txt", 2 * kCheckerMessageBytes);
  if (said.empty()) said = outcome.fileText("teammessage.txt", 2 * kCheckerMessageBytes);
  if (said.empty() && !accepted) said = outcome.errorOutput;
  if (said.empty() && !accepted) said = "the checker rejected the output";
  return Judgement{
      accepted ? Result::AC : Result::WA,
      checkerMessage(said),
      {.score = numberIn(outcome, "score.txt"), .multiplier = numberIn(outcome, "score_multiplier.txt")}};
}

/// The number that follows `prefix` at the start of the message.
std::optional<double> numberAfter(const std::string& message, std::string_view prefix) {
  if (!message.starts_with(prefix)) return std::nullopt;
  const std::size_t end = message.find_first_of(" )\n", prefix.size());
  return parseNumber(message.substr(prefix.size(), end - prefix.size()));
}

std::optional<Judgement> testlibJudgement(const job::Outcome& outcome) {
  enum { kOk = 0, kWrong = 1, kPresentation = 2, kDirt = 4, kPoints = 7, kEarlyEnd = 8 };
  if (outcome.ending != sandbox::Ending::Exited) return std::nullopt;
  Judgement judgement{Result::WA, checkerMessage(outcome.errorOutput)};
  const int code = outcome.exitCode;
  // _pc(n) exits with n, which can be any of the codes, so the message comes first.
  if (const auto percent = numberAfter(judgement.message, "partially correct (")) {
    if (*percent > 0) judgement = {Result::AC, judgement.message, {.multiplier = *percent / 100}};
  } else if (const auto points = numberAfter(judgement.message, "points "); points && code == kPoints) {
    if (*points > 0) judgement = {Result::AC, judgement.message, {.score = points}};
  } else if (code == kOk) {
    judgement.verdict = Result::AC;
  } else if (code != kWrong && code != kPresentation && code != kDirt && code != kEarlyEnd) {
    return std::nullopt;
  }
  return judgement;
}

}  // namespace

int acceptingCode(package::CheckerProtocol protocol) {
  return protocol == package::CheckerProtocol::Kattis ? kKattisAccepted : 0;
}

job::Job checkerJob(const build::Program& checker, package::CheckerProtocol protocol,
                    const sandbox::Limits& limits, const TestData& data,
                    const std::optional<job::Blob>& output, const job::Blobs& feedback) {
  job::Job job = checker.job(job::JobKind::Tool, limits);
  const auto file = [&](const std::string& name, const job::Blob& content) {
    job.files[name] = content;
    return job::kFilesFolder + "/" + name;
  };
  const std::string input = file("judge-test.in", data.input);
  const std::string answer = file("judge-test.ans", data.answer);
  if (protocol == package::CheckerProtocol::Kattis) {
    job.command.insert(job.command.end(), {input, answer, job::kScratchFolder + "/"});
    job.input = output.value_or(job::Blob());
  } else {
    job.command.insert(job.command.end(),
                       {input, output ? file("judge-test.out", *output) : "output", answer});
  }
  job.command.insert(job.command.end(), data.test.checkerArgs.begin(), data.test.checkerArgs.end());
  for (const auto& [name, blob] : feedback) job.scratch[name] = blob;
  job.keepScratch = true;
  return job;
}

Judgement judgementOf(const job::Outcome& outcome, const build::Program& checker,
                      package::CheckerProtocol protocol, const sandbox::Limits& limits) {
  const bool isKattis = protocol == package::CheckerProtocol::Kattis;
  try {
    std::optional<Judgement> judgement = isKattis ? kattisJudgement(outcome) : testlibJudgement(outcome);
    if (!judgement) {
      const std::string said =
          checkerMessage(outcome.fileText("judgemessage.txt", kCheckerMessageBytes) + outcome.errorOutput);
      throw JudgeError("the checker {}{}{}{}", build::endingInWords(outcome, limits),
                       isKattis && outcome.ending == sandbox::Ending::Exited ? ", not 42 or 43" : "",
                       said.empty() ? "" : ": ", said);
    }
    judgement->credit.state = judgement->verdict == Result::AC ? package::TestCredit::State::Passed
                                                               : package::TestCredit::State::Failed;
    judgement->feedback = outcome.files;
    std::erase_if(judgement->feedback,
                  [&](const auto& file) { return checker.start.scratch.contains(file.first); });
    return *judgement;
  } catch (const JudgeError& error) {
    return {Result::JE, error.what(), {package::TestCredit::State::Failed}};
  }
}

job::Runner::Keep unlessJudgeError(const build::Program& checker, package::CheckerProtocol protocol) {
  return [&checker, protocol](const job::Outcome& outcome) {
    return judgementOf(outcome, checker, protocol, {}).verdict != Result::JE;
  };
}

}  // namespace judge::grading
