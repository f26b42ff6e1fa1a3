#include <random>

#include "package/sample_package.hpp"

namespace judge::package {
namespace {

using Choices = std::vector<std::string>;

std::string pickFrom(std::mt19937& random, const Choices& choices) {
  return choices[random() % choices.size()] + "\n";
}

std::map<std::string, std::string> randomLegacyRules(std::mt19937& random) {
  std::map<std::string, std::string> files{{"problem.yaml", "type: scoring"}};
  for (const std::string folder : {"", "sample/", "secret/", "secret/a/", "secret/b/"}) {
    files["data/" + folder + "testdata.yaml"] =
        pickFrom(random, {"on_reject: break", "on_reject: continue"}) +
        pickFrom(random, {"", "reject_score: 0.5"}) +
        pickFrom(random,
                 {"grader_flags: sum", "grader_flags: min", "grader_flags: max", "grader_flags: avg"}) +
        pickFrom(random, {"", " always_accept", " accept_if_any_accepted"}) +
        pickFrom(random, {"", " ignore_sample"});
  }
  return files;
}

std::map<std::string, std::string> randomGroupRules(std::mt19937& random) {
  const Choices ways{"score_aggregation: sum", "score_aggregation: min", "score_aggregation: pass-fail"};
  const auto rules = [&](const Choices& maxima, const Choices& needs) {
    std::string text = pickFrom(random, ways);
    text += pickFrom(random, maxima);
    return text + pickFrom(random, needs);
  };
  return {{"problem.yaml", kCurrentScoring},
          {"data/secret/test_group.yaml", rules({""}, {"", "require_pass: sample"})},
          {"data/secret/a/test_group.yaml",
           rules({"max_score: 0", "max_score: 40"}, {"", "require_pass: sample"})},
          {"data/secret/b/test_group.yaml",
           rules({"max_score: 0", "max_score: 60"}, {"", "require_pass: secret/a"})}};
}

}  // namespace

TEST(Skipping, NeverChangesAScoreAndNeverChangesItsMind) {
  std::mt19937 random(7);
  int skipped = 0;
  for (int round = 0; round < 120; ++round) {
    const SamplePackage package(
        round % 2 ? randomLegacyRules(random) : randomGroupRules(random),
        {"sample/1", "sample/2", "secret/a/1", "secret/a/2", "secret/b/1", "secret/b/2"});
    const Problem problem = package.load();
    for (unsigned failures = 0; failures < 64; ++failures) {
      std::string all;
      std::string withSkips = "??????";
      for (std::size_t test = 0; test < 6; ++test) {
        all += (failures >> test) & 1 ? 'F' : 'P';
        const bool matters = canChangeScore(problem, marksOf(withSkips), test);
        std::string lessKnown = withSkips;
        lessKnown[random() % 6] = '?';
        ASSERT_TRUE(!matters || canChangeScore(problem, marksOf(lessKnown), test)) << round << withSkips;
        withSkips[test] = matters ? all[test] : 'S';
        skipped += matters ? 0 : 1;
      }
      ASSERT_EQ(scoreOf(problem, withSkips), scoreOf(problem, all))
          << round << " " << all << " " << withSkips;
    }
  }
  EXPECT_GT(skipped, 10'000);
}

}  // namespace judge::package
