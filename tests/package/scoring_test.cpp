#include "base/error.hpp"
#include "package/sample_package.hpp"

namespace judge::package {

TEST(Scoring, PassFailIsAllOrNothingWithSamples) {
  const Problem problem = SamplePackage({{"problem.yaml", kCurrent}}, {"sample/1", "secret/1"}).load();
  EXPECT_EQ(maxScore(problem), 100);
  EXPECT_EQ(scoreOf(problem, "PP"), 100);
  EXPECT_EQ(scoreOf(problem, "FP"), 0);
  EXPECT_EQ(scoreOf(problem, "PS"), 0);
  EXPECT_FALSE(canChangeScore(problem, marksOf("F?"), 1));
  EXPECT_THROW(checkCredit(problem, 1, {TestCredit::State::Passed, 0.5}), JudgeError);
}

TEST(Scoring, GroupsAggregateAndDependOnEachOther) {
  const Problem problem =
      SamplePackage(
          {{"problem.yaml", kCurrentScoring},
           {"data/secret/a/test_group.yaml", "max_score: 20"},
           {"data/secret/b/test_group.yaml", "max_score: 30\nscore_aggregation: sum\nrequire_pass: secret/a"},
           {"data/secret/c/test_group.yaml", "max_score: 50\nscore_aggregation: min"}},
          {"sample/1", "secret/a/1", "secret/a/2", "secret/b/1", "secret/b/deeper/2", "secret/c/1",
           "secret/c/2"})
          .load();
  EXPECT_EQ(scoreOf(problem, "FPPPPPP"), 100);
  EXPECT_EQ(scoreOf(problem, "PPPPFPF"), 35);
  EXPECT_EQ(scoreOf(problem, "PPFPPPP"), 50);
  EXPECT_FALSE(canChangeScore(problem, marksOf("PF?????"), 3));
  EXPECT_TRUE(canChangeScore(problem, marksOf("PPPF???"), 4));
  EXPECT_FALSE(canChangeScore(problem, marksOf("PPPPPF?"), 6));

  std::vector<TestCredit> credits = marksOf("PPPPPPP");
  credits[3].score = 4;
  credits[6].multiplier = 0.5;
  const ScoreSheet sheet = scoreCredits(problem, credits);
  EXPECT_EQ(sheet.score, 20 + 19 + 25);
  EXPECT_THAT(namesOf(sheet.groups), ElementsAre("secret/a", "secret/b", "secret/c"));
  EXPECT_EQ(sheet.groups[1].maxScore, 30);

  EXPECT_NO_THROW(checkCredit(problem, 0, {TestCredit::State::Passed, 999}));
  EXPECT_NO_THROW(checkCredit(problem, 3, {TestCredit::State::Passed, 15}));
  EXPECT_THROW(checkCredit(problem, 1, {TestCredit::State::Passed, 1}), JudgeError);
  EXPECT_THROW(checkCredit(problem, 3, {TestCredit::State::Passed, 16}), JudgeError);
  EXPECT_THROW(checkCredit(problem, 3, {TestCredit::State::Failed, 1}), JudgeError);
  EXPECT_THROW(checkCredit(problem, 3, {TestCredit::State::Passed, std::nullopt, 1.5}), JudgeError);
  EXPECT_THROW(checkCredit(problem, 3, {TestCredit::State::Passed, 1, 1}), JudgeError);
}

TEST(Scoring, AnUnboundedProblemNeedsEveryScore) {
  const Problem problem = SamplePackage({{"problem.yaml", kCurrentScoring},
                                         {"data/secret/test_group.yaml", "max_score: unbounded"}},
                                        {"secret/1", "secret/2"})
                              .load();
  EXPECT_FALSE(maxScore(problem));
  EXPECT_THROW(checkCredit(problem, 0, {TestCredit::State::Passed}), JudgeError);
  EXPECT_EQ(scoreCredits(problem, {{TestCredit::State::Passed, 400}, {TestCredit::State::Passed, 2.5}}).score,
            402.5);
}

TEST(Scoring, NestedGroupsOfTheDraftShareWhatIsLeft) {
  const Problem problem =
      SamplePackage({{"problem.yaml", "problem_format_version: 2023-07-draft\ntype: scoring"},
                     {"data/secret/a/testdata.yaml", "scoring: {score: 40, aggregation: sum}"}},
                    {"secret/a/x/1", "secret/a/y/1", "secret/b/1"})
          .load();
  EXPECT_EQ(scoreOf(problem, "PFF"), 20);
  EXPECT_EQ(scoreOf(problem, "FFP"), 60);
}

TEST(Scoring, RefusesGroupsThatCannotAddUp) {
  const auto errorWith = [](const std::string& settings, const std::string& extraTest = "secret/a/2") {
    return SamplePackage({{"problem.yaml", kCurrentScoring}, {"data/secret/a/test_group.yaml", settings}},
                         {"secret/a/1", extraTest})
        .error();
  };
  EXPECT_THAT(errorWith("max_score: 120"), HasSubstr("worth 120 points, but its max_score is 100"));
  EXPECT_THAT(errorWith(""), HasSubstr("secret/a needs a max_score"));
  EXPECT_THAT(errorWith("max_score: 100\nrequire_pass: secret/z"),
              HasSubstr("not a group that comes before"));
  EXPECT_THAT(errorWith("max_score: 100", "secret/stray"), HasSubstr("stray.in: in no group"));
}

TEST(LegacyGrader, ScoresSubtasks) {
  const Problem problem =
      SamplePackage({{"problem.yaml", "type: scoring"},
                     {"data/testdata.yaml", "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample"},
                     {"data/secret/testdata.yaml", "grader_flags: accept_if_any_accepted"},
                     {"data/secret/a/testdata.yaml", "on_reject: break\naccept_score: 30\ngrader_flags: min"},
                     {"data/secret/b/testdata.yaml",
                      "accept_score: 70\nreject_score: 10\ngrader_flags: avg always_accept"}},
                    {"sample/1", "secret/a/1", "secret/a/2", "secret/b/1", "secret/b/2"})
          .load();
  EXPECT_EQ(maxScore(problem), 100);
  EXPECT_EQ(scoreOf(problem, "FPPPP"), 100);
  EXPECT_EQ(scoreOf(problem, "PPFPF"), 40);
  EXPECT_EQ(scoreCredits(problem, marksOf("PPPPP")).groups.at(0).maxScore, 30);
  EXPECT_FALSE(canChangeScore(problem, marksOf("PF???"), 2));
  EXPECT_TRUE(canChangeScore(problem, marksOf("PFSF?"), 4));
  EXPECT_THROW(checkCredit(problem, 1, {TestCredit::State::Passed, 3}), JudgeError);
}

TEST(LegacyGrader, StopsAtARejectionAndIgnoresARejectedScore) {
  const auto problemWith = [](const std::string& settings) {
    return SamplePackage({{"problem.yaml", "type: scoring"}, {"data/testdata.yaml", settings}},
                         {"secret/1", "secret/2", "secret/3"})
        .load();
  };
  EXPECT_EQ(scoreOf(problemWith(""), "PPP"), 3);
  EXPECT_EQ(scoreOf(problemWith("on_reject: continue"), "PFP"), 0);
  EXPECT_EQ(scoreOf(problemWith("grader_flags: always_accept"), "PFP"), 1);
  EXPECT_EQ(scoreOf(problemWith("on_reject: continue\ngrader_flags: always_accept"), "PFP"), 2);
  EXPECT_EQ(scoreOf(problemWith("on_reject: continue\ngrader_flags: max accept_if_any_accepted"), "FPP"), 1);
  EXPECT_THAT(operatorErrorOf([&] { problemWith("range: 0 2"); }), HasSubstr("outside its range"));
}

TEST(LegacyGrader, TakesTheCheckersScoresWithinTheRange) {
  const Problem problem = SamplePackage({{"problem.yaml", "type: scoring\nvalidation: custom score"},
                                         {"output_validators/v.py", ""},
                                         {"data/testdata.yaml", "range: 0 10"}},
                                        {"secret/1", "secret/2"})
                              .load();
  EXPECT_EQ(maxScore(problem), 10);
  EXPECT_EQ(scoreCredits(problem, {{TestCredit::State::Passed, 2.5}, {TestCredit::State::Passed}}).score,
            3.5);
  EXPECT_THROW(scoreCredits(problem, {{TestCredit::State::Passed, 9}, {TestCredit::State::Passed, 9}}),
               JudgeError);
}

}  // namespace judge::package
