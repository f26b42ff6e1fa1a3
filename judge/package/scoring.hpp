#pragma once

#include "package/problem.hpp"

namespace judge::package {

/// What scoring needs to know of one test's result.
struct TestCredit {
  enum class State { Unknown, Passed, Failed, Skipped };
  State state = State::Unknown;
  std::optional<double> score;       ///< From the checker's score.txt, or testlib's points.
  std::optional<double> multiplier;  ///< From the checker's score_multiplier.txt.
};

struct GroupScore {
  std::string name;
  std::vector<std::size_t> tests;  ///< By index, nested groups' included.
  double score = 0;
  std::optional<double> maxScore;  ///< None if unbounded.
};

struct ScoreSheet {
  double score = 0;
  std::vector<GroupScore> groups;  ///< In name order. None for a pass-fail problem or a bare folder.
};

/// The best score: 100 for a pass-fail problem, none if it is unbounded.
std::optional<double> maxScore(const Problem& problem);

/// Throws JudgeError if the checker gave test `index` a score that the format forbids, or left one out.
void checkCredit(const Problem& problem, std::size_t index, const TestCredit& credit);

/// Scores one credit for each test, none of them Unknown. Throws JudgeError if a legacy group's score is
/// outside its `range`.
ScoreSheet scoreCredits(const Problem& problem, const std::vector<TestCredit>& credits);

/// The score of each of `problem.groups`.
std::vector<double> scoreEachGroup(const Problem& problem, const std::vector<TestCredit>& credits);

/// Whether test `index` could still change the score, whatever the Unknown credits turn out to be. It looks
/// only at credits before `index`, and once false it stays false as more of them become known.
bool canChangeScore(const Problem& problem, const std::vector<TestCredit>& credits, std::size_t index);

}  // namespace judge::package
