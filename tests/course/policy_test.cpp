#include <random>

#include "course/attempt_policy.hpp"
#include "support/support.hpp"

namespace judge::course {
namespace {

constexpr std::int64_t kDue = 1'800'000'000;

Attempt attemptAt(const std::string& problem, int daysLate, std::optional<AttemptResult> result) {
  static std::int64_t count = 0;
  return {.id = ++count,
          .assignment = "lab",
          .problem = problem,
          .time = {.received = kDue + daysLate * 86'400 - 1},
          .result = std::move(result)};
}

Attempt scored(const std::string& problem, int daysLate, double score) {
  return attemptAt(problem, daysLate, AttemptResult{Result::WA, score, 100});
}

const AttemptResult kJudgeError{Result::JE, std::nullopt, 100};
const AttemptResult kNoProgram{Result::CE, 0, 100, false};

AttemptPolicy policyOf(bool bestCounts) {
  Assignment assignment{.file = "lab.yaml", .items = {{"a", 50}, {"b", 50}}, .due = Moment{kDue, true}};
  assignment.late = Assignment::Late{10, 0, 3};
  assignment.bestCounts = bestCounts;
  return {assignment, {{"student", {.entries = {{}, {}}}}}};
}

std::optional<double> totalAfter(const std::vector<Attempt>& attempts, bool bestCounts = false) {
  return policyOf(bestCounts).standingOf("student", attempts).mark.total;
}

TEST(AttemptPolicy, InTimeTheLastOrTheBestCounts) {
  const std::vector attempts{scored("a", 0, 100), scored("a", 0, 40)};
  EXPECT_EQ(totalAfter(attempts), 20);
  EXPECT_EQ(totalAfter(attempts, true), 50);
}

TEST(AttemptPolicy, LateWorkCountsOnlyIfItPaysForItsLateness) {
  EXPECT_EQ(totalAfter({scored("a", 0, 100), scored("b", 1, 10)}), 50);
  EXPECT_EQ(totalAfter({scored("a", 0, 100), scored("b", 1, 100)}), 90);
  EXPECT_EQ(totalAfter({scored("a", 0, 100), scored("a", 1, 0), scored("b", 2, 100)}), 80);
  EXPECT_EQ(totalAfter({scored("a", 1, 100), scored("a", 1, 0)}), 45);
  EXPECT_EQ(totalAfter({scored("a", 0, 10), scored("a", 4, 100)}), 5);
  EXPECT_EQ(totalAfter({scored("a", 4, 100)}), 0);
}

TEST(AttemptPolicy, ARowOfTheMarksFileMakesNoLaterAttemptCount) {
  const AttemptPolicy policy(policyOf(false).assignment(), {{"student", {.entries = {{}, {20}}}}});
  EXPECT_EQ(policy.standingOf("student", {scored("a", 0, 100), scored("b", 6, 100)}).mark.total, 70);
  EXPECT_EQ(policy.standingOf("student", {scored("b", 1, 0)}).mark.total, 18);
}

TEST(AttemptPolicy, WhatIsNoProgramOrStillWaitsTakesNothingAway) {
  for (const bool bestCounts : {false, true}) {
    EXPECT_EQ(totalAfter({scored("a", 0, 100), attemptAt("a", 0, kNoProgram)}, bestCounts), 50);
    EXPECT_EQ(totalAfter({scored("a", 0, 100), attemptAt("a", 0, {})}, bestCounts), 50);
  }
  EXPECT_EQ(totalAfter({attemptAt("a", 0, kNoProgram)}), 0);
  const Mark waiting = policyOf(false).standingOf("student", {attemptAt("a", 0, {})}).mark;
  EXPECT_EQ(waiting.total, std::nullopt);
  EXPECT_THAT(waiting.waiting, ElementsAre("a"));
}

TEST(AttemptPolicy, AJudgeErrorLeavesTheTotalOpenOnlyWhereItMightCount) {
  EXPECT_EQ(totalAfter({scored("a", 0, 100), attemptAt("a", 0, kJudgeError)}), std::nullopt);
  EXPECT_EQ(totalAfter({scored("a", 0, 50), attemptAt("a", 0, kJudgeError)}, true), std::nullopt);
  EXPECT_EQ(totalAfter({scored("a", 0, 100), attemptAt("a", 0, kJudgeError)}, true), 50);
  EXPECT_EQ(totalAfter({scored("a", 0, 95), attemptAt("a", 1, kJudgeError)}), 47.5);
  EXPECT_EQ(totalAfter({scored("a", 0, 50), attemptAt("a", 1, kJudgeError)}), std::nullopt);
}

TEST(AttemptPolicy, NoLateAttemptLowersAnyTotal) {
  std::mt19937 random(23);
  for (int round = 0; round < 300; ++round) {
    const bool bestCounts = random() % 2 == 0;
    std::vector<Attempt> attempts;
    double before = 0;
    for (int day = 0; day < 6; day += random() % 3 == 0 ? 1 : 0) {
      attempts.push_back(scored(random() % 2 == 0 ? "a" : "b", day, static_cast<double>(random() % 11) * 10));
      const double total = totalAfter(attempts, bestCounts).value_or(-1);
      if (day > 0 || bestCounts) {
        ASSERT_GE(total, before) << round;
      }
      before = total;
    }
  }
}

}  // namespace
}  // namespace judge::course
