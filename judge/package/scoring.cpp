#include "package/scoring.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.hpp"

namespace judge::package {

double roundedScore(double score) {
  return std::abs(score) < 1e9 ? std::round(score * 1e6) / 1e6 : score;
}

namespace {

bool isUnscoredSample(const Problem& problem, const TestCase& test) {
  return problem.scoring != Scoring::LegacyGrader && isKattisPackage(problem) &&
         test.name.starts_with("sample/");
}

/// From the scores of the groups to the points of grading.yaml.
double scaleOf(const Problem& problem) {
  const double most = problem.groups.at(0).maxScore.value_or(0);
  return problem.rules.points && most > 0 ? *problem.rules.points / most : 1;
}

std::optional<Ruling> rulingOn(const Problem& problem, const TestCredit& credit) {
  return problem.format == Format::Dmoj ? credit.ruling : std::nullopt;
}

Graded earnedByTest(const Problem& problem, const TestCase& test, const TestCredit& credit) {
  const TestGroup& group = problem.groups[test.group];
  if (const auto ruling = rulingOn(problem, credit))
    return {ruling->passed ? "AC" : "WA", test.points * group.passScore.value_or(0) * ruling->share};
  if (credit.state != TestCredit::State::Passed) return {"WA", group.failScore};
  return {"AC",
          test.points * credit.score.value_or(group.passScore.value_or(0) * credit.multiplier.value_or(1))};
}

double aggregate(const TestGroup& group, const std::vector<double>& scores, bool accepted) {
  if (group.aggregation == Aggregation::PassFail) return accepted ? group.maxScore.value_or(0) : 0;
  if (scores.empty()) return 0;
  if (group.aggregation == Aggregation::Min) return std::ranges::min(scores);
  if (group.aggregation == Aggregation::Max) return std::ranges::max(scores);
  const double sum = std::accumulate(scores.begin(), scores.end(), 0.0);
  return group.aggregation == Aggregation::Sum ? sum : sum / static_cast<double>(scores.size());
}

Graded gradedByDefault(const TestGroup& group, const std::vector<Graded>& members) {
  const auto rank = [](const std::string& verdict) {
    return std::string_view("RTE MLE TLE OLE WA AC").find(verdict);
  };
  Graded graded;
  std::vector<double> scores;
  for (const Graded& member : members) {
    scores.push_back(member.score);
    if (graded.accepted() || (!group.takesFirstError && rank(member.verdict) < rank(graded.verdict)))
      graded.verdict = member.verdict;
  }
  if (group.alwaysAccepted || (group.acceptedIfAny && std::ranges::any_of(members, &Graded::accepted)))
    graded.verdict = "AC";
  graded.score = aggregate(group, scores, graded.accepted());
  return graded;
}

/// Scores groups in judging order. Those that the rules never reach keep a score of 0.
class Scorer {
 public:
  Scorer(const Problem& problem, const std::vector<TestCredit>& credits, const OwnGrader& grader)
      : problem_(problem), credits_(credits), grader_(grader), earned_(problem.groups.size(), {"WA", 0}) {}

  std::vector<double> scores() {
    scoreGroup(0);
    std::vector<double> all;
    all.reserve(earned_.size());
    for (const Graded& earned : earned_)
      all.push_back(roundedScore(earned.score * (problem_.lowestWins ? 1 : scaleOf(problem_))));
    if (const TestGroup& root = problem_.groups[0];
        problem_.lowestWins && root.maxScore && earned_[0].accepted())
      all[0] = roundedScore((root.highestScore - earned_[0].score) * scaleOf(problem_));
    return all;
  }

 private:
  std::vector<Graded> scoreMembers(const TestGroup& group) {
    std::vector<Graded> members;
    for (const TestGroup::Member& member : group.members) {
      Graded earned = member.isGroup
                          ? scoreGroup(member.index)
                          : earnedByTest(problem_, problem_.tests[member.index], credits_[member.index]);
      if (member.isGroup && problem_.groups[member.index].tests.empty()) continue;
      if (!member.isGroup && !earned.accepted() && !grader_.verdicts.empty())
        earned.verdict = grader_.verdicts[member.index];
      members.push_back(earned);
      if (!group.stopsAtRejection || earned.accepted()) continue;
      // The rest of a batch of DMOJ earns nothing, and the batch earns what its worst case does.
      if (problem_.format == Format::Dmoj && &member != &group.members.back()) members.push_back({"WA", 0});
      break;
    }
    if (group.ignoresSample && members.size() > 1) members.erase(members.begin());
    return members;
  }

  Graded scoreGroup(std::size_t index) {
    const TestGroup& group = problem_.groups[index];
    for (const std::size_t required : group.requiredGroups) {
      if (!earned_[required].accepted()) return earned_[index];
    }
    const std::vector<Graded> members = scoreMembers(group);
    const Graded graded =
        group.graderArgs && !members.empty() ? grader_.run(group, members) : gradedByDefault(group, members);
    if (!graded.accepted() && problem_.scoring == Scoring::LegacyGrader)
      return earned_[index] = {graded.verdict, 0};

    const double score = graded.score;
    const double highest =
        problem_.scoring == Scoring::Groups ? group.maxScore.value_or(HUGE_VAL) : group.highestScore;
    if (!members.empty() && (score < group.lowestScore - kScoreSlack || score > highest + kScoreSlack)) {
      throw JudgeError("data/{} scores {:g}, outside its range of {:g} to {:g}", group.name, score,
                       group.lowestScore, highest);
    }
    return earned_[index] = graded;
  }

  const Problem& problem_;
  const std::vector<TestCredit>& credits_;
  const OwnGrader& grader_;
  std::vector<Graded> earned_;
};

bool isReported(const Problem& problem, const TestGroup& group) {
  if (group.name.empty() || group.tests.empty() || problem.scoring == Scoring::PassFail) return false;
  if (group.name.starts_with("sample")) return !problem.groups[0].ignoresSample && group.maxScore != 0.0;
  return group.name != "secret" || !std::ranges::all_of(group.members, &TestGroup::Member::isGroup);
}

/// What the credits before one test already decide about the groups.
class Outlook {
 public:
  Outlook(const Problem& problem, const std::vector<TestCredit>& credits, std::size_t test)
      : problem_(problem), credits_(credits), test_(test), known_(problem.groups.size()) {
    foresee(0);
  }

  bool testMatters() const {
    TestGroup::Member member{false, test_};
    for (std::size_t index = problem_.tests[test_].group;; index = problem_.groups[index].parent) {
      if (isNeverReached(problem_.groups[index], member)) return false;
      if (isSettled(index) && !isAwaitedOutside(problem_.groups[index])) return false;
      if (index == 0) return true;
      member = {true, index};
    }
  }

 private:
  struct Known {
    bool rejected = false;
    bool zero = false;
  };

  bool isLegacy() const { return problem_.scoring == Scoring::LegacyGrader; }

  Known knownOf(const TestGroup::Member& member) const {
    if (member.isGroup) return known_[member.index];
    if (member.index >= test_) return {};
    if (const auto ruling = rulingOn(problem_, credits_[member.index]))
      return {!ruling->passed, ruling->share == 0};
    const TestCredit::State state = credits_[member.index].state;
    const bool failed = state == TestCredit::State::Failed || state == TestCredit::State::Skipped;
    return {failed, failed};
  }

  bool isIgnoredSample(const TestGroup::Member& member) const {
    const TestGroup& root = problem_.groups[0];
    return member.isGroup && root.ignoresSample && !root.stopsAtRejection &&
           problem_.groups[member.index].name == "sample";
  }

  void foresee(std::size_t index) {
    const TestGroup& group = problem_.groups[index];
    std::vector<Known> members;
    for (const TestGroup::Member& member : group.members) {
      if (member.isGroup) foresee(member.index);
      const bool isEmpty = member.isGroup && problem_.groups[member.index].tests.empty();
      if (!isEmpty && !isIgnoredSample(member)) members.push_back(knownOf(member));
    }
    Known& known = known_[index];
    known.rejected =
        !group.alwaysAccepted && !group.graderArgs && std::ranges::any_of(members, &Known::rejected);
    if (known.rejected && group.acceptedIfAny) {
      known.rejected = group.stopsAtRejection ? members[0].rejected && !group.ignoresSample
                                              : std::ranges::all_of(members, &Known::rejected);
    }
    if (isLegacy()) {
      known.zero = known.rejected;
      return;
    }
    known.zero = group.maxScore == 0.0 || (group.aggregation == Aggregation::PassFail && known.rejected) ||
                 (group.aggregation == Aggregation::Min && std::ranges::any_of(members, &Known::zero));
    for (const std::size_t required : group.requiredGroups) {
      if (known_[required].rejected) known = {true, true};
    }
  }

  bool isNeverReached(const TestGroup& group, const TestGroup::Member& wanted) const {
    if (!group.stopsAtRejection) return false;
    for (const TestGroup::Member& member : group.members) {
      if (member.isGroup == wanted.isGroup && member.index == wanted.index) break;
      if (knownOf(member).rejected) return true;
    }
    return false;
  }

  /// Whether nothing in the group can change what the groups above it make of it.
  bool isSettled(std::size_t index) const {
    if (isIgnoredSample({true, index})) return true;
    if (!known_[index].zero) return false;
    bool verdictCounts = false;
    for (std::size_t above = index; above != 0;) {
      above = problem_.groups[above].parent;
      verdictCounts = verdictCounts || problem_.groups[above].aggregation == Aggregation::PassFail;
    }
    return known_[index].rejected || !verdictCounts;
  }

  static bool holds(const TestGroup& group, std::size_t test) {
    return !group.tests.empty() && group.tests.front() <= test && test <= group.tests.back();
  }

  /// Whether a group outside `settled` still depends on the test through `require_pass`.
  bool isAwaitedOutside(const TestGroup& settled) const {
    for (const TestGroup& dependent : problem_.groups) {
      if (dependent.tests.empty() || holds(settled, dependent.tests.front())) continue;
      for (const std::size_t required : dependent.requiredGroups) {
        if (holds(problem_.groups[required], test_) && !known_[required].rejected) return true;
      }
    }
    return false;
  }

  const Problem& problem_;
  const std::vector<TestCredit>& credits_;
  std::size_t test_;
  std::vector<Known> known_;
};

}  // namespace

std::optional<double> maxScore(const Problem& problem) {
  return problem.rules.points ? problem.rules.points : problem.groups.at(0).maxScore;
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

std::vector<double> scoreEachGroup(const Problem& problem, const std::vector<TestCredit>& credits,
                                   const OwnGrader& grader) {
  return Scorer(problem, credits, grader).scores();
}

ScoreSheet scoreCredits(const Problem& problem, const std::vector<TestCredit>& credits,
                        const OwnGrader& grader) {
  const std::vector<double> scores = scoreEachGroup(problem, credits, grader);
  ScoreSheet sheet{.score = scores[0]};
  for (std::size_t index = 0; index < scores.size(); ++index) {
    const TestGroup& group = problem.groups[index];
    if (!isReported(problem, group)) continue;
    const auto most =
        group.maxScore ? std::optional(roundedScore(*group.maxScore * scaleOf(problem))) : std::nullopt;
    sheet.groups.push_back({group.name, group.tests, scores[index], most});
  }
  return sheet;
}

bool canChangeScore(const Problem& problem, const std::vector<TestCredit>& credits, std::size_t index) {
  return Outlook(problem, credits, index).testMatters();
}

}  // namespace judge::package
