#pragma once

#include <functional>

#include "package/problem.hpp"

namespace judge::package {

/// Scores that differ by less are the same.
constexpr double kScoreSlack = 1e-6;

/// Thirds of 100 must add up to 100.
double roundedScore(double score);

/// In DMOJ, a checker alone says whether a case passed and what it earns. A case that fails may earn
/// something, one that passes may earn nothing, and either may have crashed.
struct Ruling {
  bool passed = false;
  double share = 0;
};

/// What scoring needs to know of one test's result.
struct TestCredit {
  enum class State { Unknown, Passed, Failed, Skipped };
  State state = State::Unknown;
  std::optional<double> score;       ///< From the checker's score.txt, or testlib's points.
  std::optional<double> multiplier;  ///< From the checker's score_multiplier.txt.
  std::optional<Ruling> ruling;      ///< In a DMOJ problem, it goes before the rest.
};

/// A test or a group, as a legacy grader is told of it and answers.
struct Graded {
  std::string verdict = "AC";
  double score = 0;

  bool accepted() const { return verdict == "AC"; }
};

/// What a package with a grader of its own needs to be scored.
struct OwnGrader {
  std::vector<std::string> verdicts;  ///< Of each test.
  std::function<Graded(const TestGroup&, const std::vector<Graded>& members)> run;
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
ScoreSheet scoreCredits(const Problem& problem, const std::vector<TestCredit>& credits,
                        const OwnGrader& grader = {});

/// The score of each of `problem.groups`.
std::vector<double> scoreEachGroup(const Problem& problem, const std::vector<TestCredit>& credits,
                                   const OwnGrader& grader = {});

/// Whether test `index` could still change the score, whatever the Unknown credits turn out to be. It looks
/// only at credits before `index`, and once false it stays false as more of them become known.
bool canChangeScore(const Problem& problem, const std::vector<TestCredit>& credits, std::size_t index);

}  // namespace judge::package
