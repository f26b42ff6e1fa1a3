#include "base/hash.hpp"
#include "base/yaml.hpp"
#include "cluster/shards.hpp"
#include "sandbox/machine.hpp"

namespace judge::cluster {
namespace {

TEST_F(Shards, MergeIntoTheFilesOfOneMachineFromAnyFolder) {
  const CommandResult local = grade({"--fail-under", "90"});
  const auto expected = treeOf(course / "results");
  removeTree(course / "results");
  const Course elsewhere;
  addSmallClass(elsewhere);
  elsewhere.write({{"problems/sum/.DS_Store", "clutter"}});
  gradeShard(1);
  gradeShard(2, {"--problems", elsewhere / "problems", elsewhere / "submissions", "-j", "1"}, &elsewhere);
  gradeShard(3, {"--time-limit", "1.0", "--quiet"});

  const CommandResult merged = course.judge({"merge", "s/3", "s/1", "s/2", "--fail-under", "90"});
  EXPECT_TRUE(ended(merged, 1));
  EXPECT_EQ(merged.out, local.out);
  EXPECT_EQ(merged.err, local.err);
  EXPECT_EQ(treeOf(course / "results"), expected);
}

TEST_F(Shards, CanShareTheFolderOfTheResultsAndBeEmpty) {
  ASSERT_TRUE(ended(grade({"--out", "local"})));
  ASSERT_TRUE(ended(grade({"--shard", "1/2"})));
  for (int index = 1; index <= 7; ++index)
    ASSERT_TRUE(ended(grade({"--shard", std::to_string(index) + "/7"})));
  ASSERT_TRUE(ended(course.judge({"merge", "results"})));
  auto merged = treeOf(course / "results");
  EXPECT_EQ(std::erase_if(merged, [](const auto& file) { return file.first.starts_with("shard-"); }), 7U);
  EXPECT_EQ(merged, treeOf(course / "local"));
}

TEST_F(Shards, KeepSecretsIfEitherStepIsPublic) {
  ASSERT_TRUE(ended(grade({"--public", "--out", "local"})));
  gradeAllShards();
  ASSERT_TRUE(ended(course.judge({"merge", "s", "--public", "--out", "late"})));
  EXPECT_EQ(treeOf(course / "late"), treeOf(course / "local"));
  gradeAllShards({"--public"});
  for (const auto& [name, text] : treeOf(course / "s"))
    EXPECT_THAT(text, Not(HasSubstr("expected 45"))) << name;
  ASSERT_TRUE(ended(course.judge({"merge", "s", "--out", "early"})));
  EXPECT_EQ(treeOf(course / "early"), treeOf(course / "local"));
}

TEST_F(Shards, ExitWithThreeForAJudgeErrorAndKeepTheRest) {
  course.write({{"judge.yaml", "languages:\n  python3:\n    compiler: no-such-python\n"},
                {"submissions/snake/sum.py", "print(3)\n"}});
  EXPECT_TRUE(ended(grade({"--shard", "1/1", "--out", "s"}), 3, "snake, sum: "));
  EXPECT_TRUE(ended(course.judge({"merge", "s"}), 3, "snake, sum: "));
  EXPECT_THAT(course.read("results/verdicts/correct/sum.json"), HasSubstr(R"("score": 100)"));
}

TEST_F(Shards, FromDifferentProcessorsDrawAWarning) {
  gradeAllShards();
  EXPECT_THAT(course.judge({"merge", "s"}).err, Not(HasSubstr("CPUs")));
  const std::string verdict = "s/1/verdicts/correct/sum.json";
  const std::string before = sha256(course.read(verdict));
  edit(verdict, sandbox::processorName(), "Older CPU");
  edit("s/1/shard-1-of-3.json", before, sha256(course.read(verdict)));
  EXPECT_TRUE(ended(course.judge({"merge", "s"}), 0, "Older CPU: 1 verdict"));
}

TEST_F(Shards, ComeTogetherAsTheGithubExampleSays) {
  const Yaml jobs = Yaml::load(sourceFolder() / "examples/ci/github-shards.yml")["jobs"];
  const auto runJob = [&](const char* job, const std::string& shard) {
    std::string script = "PATH=$0:$PATH SHARD=$1; rm -rf shard\n";
    for (const Yaml& step : jobs[job]["steps"].items())
      script += step["run"] ? step["run"].text() + "\n" : "";
    return runCommand({"bash", "-ec", script, judgeProgram().parent_path(), shard}, course.options());
  };
  for (const std::string& shard : jobs["shard"]["strategy"]["matrix"]["shard"].texts()) {
    ASSERT_TRUE(ended(runJob("shard", shard)));
  }
  ASSERT_TRUE(ended(runJob("merge", "")));
  EXPECT_EQ(course.read("results/summary.json"), course.read("warm-up/summary.json"));
}

}  // namespace
}  // namespace judge::cluster
