#include "package/scoring.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.hpp"

namespace judge::package {
namespace {

constexpr double kScoreSlack = 1e-6;

struct Earned {
  bool accepted = true;
  double score = 0;
};

/// Thirds of 100 must add up to 100.
double roundedScore(double score) {
  return std::abs(score) < 1e9 ? std::round(score * 1e6) / 1e6 : score;
}

bool isUnscoredSample(const Problem& problem, const TestCase& test) {
  return problem.scoring != Scoring::LegacyGrader && problem.format != Format::Bare &&
         test.name.starts_with("sample/");
}

Earned earnedByTest(const TestGroup& group, const TestCredit& credit) {
  if (credit.state != TestCredit::State::Passed) return {false, group.failScore};
  return {true, credit.score.value_or(group.passScore.value_or(0) * credit.multiplier.value_or(1))};
}

double aggregate(const TestGroup& group, const std::vector<double>& scores, bool accepted) {
  if (group.aggregation == Aggregation::PassFail) return accepted ? group.maxScore.value_or(0) : 0;
  if (scores.empty()) return 0;
  if (group.aggregation == Aggregation::Min) return *std::min_element(scores.begin(), scores.end());
  if (group.aggregation == Aggregation::Max) return *std::max_element(scores.begin(), scores.end());
  const double sum = std::accumulate(scores.begin(), scores.end(), 0.0);
  return group.aggregation == Aggregation::Sum ? sum : sum / static_cast<double>(scores.size());
}

/// Scores groups in judging order. Those that the rules never reach keep a score of 0.
class Scorer {
 public:
  Scorer(const Problem& problem, const std::vector<TestCredit>& credits)
      : problem_(problem), credits_(credits), earned_(problem.groups.size(), {false, 0}) {}

  std::vector<double> scores() {
    scoreGroup(0);
    std::vector<double> all(earned_.size());
    std::transform(earned_.begin(), earned_.end(), all.begin(),
                   [](const Earned& earned) { return roundedScore(earned.score); });
    return all;
  }

 private:
  std::vector<Earned> scoreMembers(const TestGroup& group) {
    std::vector<Earned> members;
    for (const TestGroup::Member& member : group.members) {
      const Earned earned =
          member.isGroup ? scoreGroup(member.index) : earnedByTest(group, credits_[member.index]);
      if (member.isGroup && problem_.groups[member.index].tests.empty()) continue;
      members.push_back(earned);
      if (group.stopsAtRejection && !earned.accepted) break;
    }
    if (group.ignoresSample && members.size() > 1) members.erase(members.begin());
    return members;
  }

  Earned scoreGroup(std::size_t index) {
    const TestGroup& group = problem_.groups[index];
    for (const std::size_t required : group.requiredGroups) {
      if (!earned_[required].accepted) return earned_[index];
    }
    std::vector<double> scores;
    std::size_t passed = 0;
    for (const Earned& member : scoreMembers(group)) {
      scores.push_back(member.score);
      passed += member.accepted ? 1 : 0;
    }
    const bool accepted =
        passed == scores.size() || group.alwaysAccepted || (group.acceptedIfAny && passed > 0);
    if (!accepted && problem_.scoring == Scoring::LegacyGrader) return earned_[index];

    const double score = aggregate(group, scores, accepted);
    const double highest =
        problem_.scoring == Scoring::Groups ? group.maxScore.value_or(HUGE_VAL) : group.highestScore;
    if (!scores.empty() && (score < group.lowestScore - kScoreSlack || score > highest + kScoreSlack)) {
      throw JudgeError("data/{} scores {:g}, outside its range of {:g} to {:g}", group.name, score,
                       group.lowestScore, highest);
    }
    return earned_[index] = {accepted, score};
  }

  const Problem& problem_;
  const std::vector<TestCredit>& credits_;
  std::vector<Earned> earned_;
};

bool isReported(const Problem& problem, const TestGroup& group) {
  if (group.name.empty() || group.tests.empty() || problem.scoring == Scoring::PassFail) return false;
  if (group.name.starts_with("sample")) return !problem.groups[0].ignoresSample && group.maxScore != 0.0;
  const auto isTest = [](const TestGroup::Member& member) { return !member.isGroup; };
  return group.name != "secret" || std::any_of(group.members.begin(), group.members.end(), isTest);
}

}  // namespace

std::optional<double> maxScore(const Problem& problem) {
  return problem.groups.at(0).maxScore;
}

void checkCredit(const Problem& problem, std::size_t index, const TestCredit& credit) {
  const TestCase& test = problem.tests[index];
  const TestGroup& group = problem.groups[test.group];
  const bool passed = credit.state == TestCredit::State::Passed;
  if (isUnscoredSample(problem, test)) return;
  if (!credit.score && !credit.multiplier) {
    if (passed && !group.passScore && group.aggregation != Aggregation::PassFail) {
      throw JudgeError("the checker gave no score, which a group with no max_score needs");
    }
    return;
  }
  if (credit.score && credit.multiplier)
    throw JudgeError("the checker gave both a score and a score multiplier");
  if (credit.multiplier && !(*credit.multiplier >= 0 && *credit.multiplier <= 1)) {
    throw JudgeError("the checker gave the score multiplier {:g}, which is not from 0 to 1",
                     *credit.multiplier);
  }
  if (problem.scoring == Scoring::LegacyGrader) {
    if (passed && !problem.checkerScores) {
      throw JudgeError("the checker gave a score, but problem.yaml does not say 'validation: custom score'");
    }
    return;
  }
  if (!passed) throw JudgeError("the checker gave a score to output that it rejected");
  if (group.aggregation == Aggregation::PassFail)
    throw JudgeError("the checker gave a score to a pass-fail test");
  if (credit.multiplier && !group.passScore) {
    throw JudgeError("the checker gave a score multiplier in a group with no max_score");
  }
  const double most = group.passScore.value_or(HUGE_VAL);
  if (credit.score && !(*credit.score >= 0 && *credit.score <= most + kScoreSlack)) {
    throw JudgeError("the checker gave {:g} points, but the test is worth 0 to {:g}", *credit.score, most);
  }
}

std::vector<double> scoreEachGroup(const Problem& problem, const std::vector<TestCredit>& credits) {
  return Scorer(problem, credits).scores();
}

ScoreSheet scoreCredits(const Problem& problem, const std::vector<TestCredit>& credits) {
  const std::vector<double> scores = scoreEachGroup(problem, credits);
  ScoreSheet sheet{.score = scores[0]};
  for (std::size_t index = 0; index < scores.size(); ++index) {
    const TestGroup& group = problem.groups[index];
    if (!isReported(problem, group)) continue;
    const auto most = group.maxScore ? std::optional(roundedScore(*group.maxScore)) : std::nullopt;
    sheet.groups.push_back({group.name, group.tests, scores[index], most});
  }
  return sheet;
}

}  // namespace judge::package
