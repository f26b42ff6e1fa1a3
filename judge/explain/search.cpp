#include "explain/search.hpp"

#include "grading/extra_limits.hpp"

namespace judge::explain {

grading::TestRun runAgain(const grading::PreparedProblem& prepared, const build::Program& program,
                          const grading::TestData& data, int attempt) {
  sandbox::Limits limits = prepared.limits();
  limits.extraWallSeconds += attempt * 0.01;
  return grading::runTest(prepared, program, data, limits);
}

grading::TestRun FailureSearch::probe(const grading::TestData& data) {
  const grading::PreparedProblem& prepared = inputs_.prepared();
  sandbox::Limits limits = prepared.limits();
  // An input that is only just too slow would pass on the student's machine, or on the next run.
  constexpr double kClearTimeout = 1.25;
  limits.cpuSeconds *= kClearTimeout;
  grading::TestRun run = grading::runTest(prepared, program_, data, limits);
  budget_.charge(program_, data.input.size() + run.outcome.output.size(), run.outcome);
  Result& verdict = run.result.verdict;
  if (verdict == Result::JE) inputs_.warn("on a new input, " + run.result.message);
  const double limitMs = grading::withExtraLimits(prepared, program_, prepared.limits()).cpuSeconds *
                         program_.timeFactor() * 1000;
  if (verdict == Result::JE || (verdict != Result::TLE && run.result.cpuMs > limitMs))
    verdict = Result::Skipped;
  return run;
}

bool FailureSearch::confirm(FailedRun& failure) {
  const grading::PreparedProblem& prepared = inputs_.prepared();
  const int reruns = failure.verdict() == Result::TLE ? 1 : 3;
  for (int left = reruns - 1; left >= 0; --left) {
    grading::TestRun again = runAgain(prepared, program_, failure.data, left);
    if (again.result.verdict != failure.verdict()) {
      budget_.charge(program_, failure.data.input.size(), again.outcome);
      return false;
    }
    failure.run = std::move(again);
  }
  const bool isStored = !failure.data.test.input.empty();
  const std::optional<package::PackageProgram>& reference = prepared.problem().reference;
  if (isStored || !reference || (inputs_.shaped() && !inputs_.shaped()->hasSolution())) return true;
  const build::Program& program = prepared.example(*reference);
  if (program.compile.ok && grading::runTest(prepared, program, failure.data).result.verdict == Result::AC)
    return true;
  if (!inputs_.shaped()) inputs_.warn(reference->name + " fails on a new input that no validator refuses");
  return false;
}

std::optional<FailedRun> FailureSearch::find(std::uint32_t seed, const SearchHints& hints) {
  std::optional<FailedRun> found;
  Reach reach = Reach::Strict;
  const auto findsWanted = [&](std::vector<grading::TestData> batch, bool areSamples) {
    for (grading::TestData& data : batch) {
      // However small the budget, it tries one new input and the samples.
      if (budget_.isSpent() && (areSamples ? found.has_value() : tried > 0)) break;
      if (!seen_.insert(data.input.hash()).second || (!areSamples && !inputs_.admit(data, budget_, jury_)))
        continue;
      if (hints.isForStudent && !areSamples && !inputs_.shaped() && inputs_.secrets().beginsOne(data.input))
        continue;
      FailedRun trial{data, probe(data)};
      if (trial.verdict() == Result::Skipped) continue;
      ++tried;
      largestBytes = std::max(largestBytes, data.input.size());
      const bool isWanted = hints.verdicts.empty() || hints.verdicts.contains(trial.verdict());
      if (trial.verdict() == Result::AC || (found && !isWanted)) continue;
      if ((!areSamples && !inputs_.isFair(data, budget_, jury_)) || !confirm(trial)) continue;
      found = std::move(trial);
      reach = jury_.reach;
      if (isWanted) return true;
    }
    return false;
  };
  inputs_.shaped() ? tryShaped(seed, hints, findsWanted) : tryGenerated(seed, hints, findsWanted);
  jury_.reach = reach;
  return found;
}

void FailureSearch::tryShaped(std::uint32_t seed, const SearchHints& hints, const BatchTrial& findsWanted) {
  constexpr std::size_t kStrictRounds = 4;
  if (findsWanted(inputs_.samples(), true)) return;
  const std::size_t samples = tried;
  std::size_t lastNews = 0;
  for (std::size_t round = 0; round < hints.rounds && round <= lastNews + 2 * kStrictRounds; ++round) {
    // The failed test keeps every rule, so a student's search stays with them longer.
    const bool loosens =
        inputs_.canVouch(jury_) && (hints.isForStudent ? round >= kStrictRounds : round % 2 == 1);
    // Tests such as 1, 2, 3 and 4 leave nothing new within their own range.
    const bool isUsedUp = hints.isForStudent && round > kStrictRounds && tried == samples;
    jury_.reach = !loosens ? Reach::Strict : isUsedUp ? Reach::Beyond : Reach::Loose;
    const std::size_t known = seen_.size();
    for (std::size_t scale = 0; scale < Dice::kScales; ++scale) {
      if (findsWanted(inputs_.shaped()->batch(round * Dice::kScales + scale, seed, jury_.reach), false))
        return;
      if (budget_.isSpent() && tried > samples) return;
    }
    if (budget_.isSpent()) return;
    if (seen_.size() > known) lastNews = round;
  }
}

void FailureSearch::tryGenerated(std::uint32_t seed, const SearchHints& hints,
                                 const BatchTrial& findsWanted) {
  const Variations& variations = inputs_.variations();
  const std::size_t steps = variations.steps();
  // Samples are small, but not as small as the first batches.
  const std::size_t samplesBatch = std::min<std::size_t>(2, steps - 1);
  std::size_t lastNews = 0;
  for (std::size_t batch = 0; batch <= samplesBatch || (!budget_.isSpent() && batch <= lastNews + 2 * steps);
       ++batch) {
    const std::size_t known = seen_.size();
    if (batch == samplesBatch && findsWanted(inputs_.samples(), true)) break;
    if (findsWanted(inputs_.generate(variations.batch(batch, seed), budget_), false)) break;
    if (batch + 1 >= steps &&
        findsWanted(inputs_.generate(variations.batchLike(hints.failedTests, batch, seed), budget_), false))
      break;
    if (seen_.size() > known) lastNews = batch;
  }
}

std::optional<FailedRun> FailureSearch::failureOn(const grading::TestData& data) {
  FailedRun trial{data, probe(data)};
  if (trial.verdict() == Result::AC || trial.verdict() == Result::Skipped || !confirm(trial))
    return std::nullopt;
  return trial;
}

/// After a small step it goes on from the same position: the bolder candidates have only just been tried.
std::optional<FailedRun> FailureSearch::firstSimpler(const FailedRun& failure, std::size_t& position) {
  const Candidates candidates = inputs_.simplerThan(failure.data.input, budget_, jury_.reach);
  if (position >= candidates.size()) position = 0;
  for (std::size_t left = candidates.size(); left > 0;
       --left, position = (position + 1) % candidates.size()) {
    if (budget_.isSpent()) return std::nullopt;
    grading::TestData data{failure.data.test, job::Blob(candidates[position]())};
    data.test.input.clear();
    if (!seen_.insert(data.input.hash()).second || !inputs_.admit(data, budget_, jury_)) continue;
    FailedRun trial{data, probe(data)};
    if (trial.verdict() != failure.verdict() || !inputs_.isFair(data, budget_, jury_)) continue;
    if (4 * data.input.size() < 3 * failure.data.input.size()) position = 0;
    return trial;
  }
  fullyShrunk = true;
  return std::nullopt;
}

FailedRun FailureSearch::shrink(FailedRun failure) {
  seen_ = {failure.data.input.hash()};
  std::vector<FailedRun> steps{std::move(failure)};
  std::size_t position = 0;
  while (auto simpler = firstSimpler(steps.back(), position)) steps.push_back(std::move(*simpler));
  // Going back by halves bounds the time that an erratic program can take.
  for (shrinkSteps = steps.size() - 1; shrinkSteps > 0 && !confirm(steps[shrinkSteps]);) {
    shrinkSteps /= 2;
    fullyShrunk = false;
  }
  return std::move(steps[shrinkSteps]);
}

}  // namespace judge::explain
