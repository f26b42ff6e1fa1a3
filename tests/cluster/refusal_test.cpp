#include "cluster/shards.hpp"

namespace judge::cluster {
namespace {

TEST_F(Shards, MustAllBeThereOnceAndFinished) {
  gradeAllShards();
  expectRefusal("shard 2/3 is missing", {"s/1", "s/3"});
  expectRefusal("s/2/shard-2-of-3.json: shard 2/3 is repeated", {"s", "s/2"});
  expectRefusal("problems: holds no shard", {"s", "problems"});
  expectRefusal("nowhere: No such file", {"nowhere"});
  ASSERT_TRUE(ended(grade({"--shard", "1/2", "--out", "half"})));
  expectRefusal("shard 1/2 is of another split", {"half", "s"});

  // A folder in the place of a verdict stops the next run of this shard halfway.
  fs::remove(course / "s/1/verdicts/correct/sum.json");
  fs::create_directory(course / "s/1/verdicts/correct/sum.json");
  EXPECT_TRUE(ended(grade({"--shard", "1/3", "--out", "s/1"}), 2, "Is a directory"));
  expectRefusal("s/1/shard-1-of-3.json: shard 1/3 is unfinished");
}

TEST_F(Shards, MustComeFromTheSameInputAndSettings) {
  struct Change {
    std::map<std::string, std::string> files;
    std::vector<std::string> flags;
    std::string named;
  };
  gradeAllShards();
  for (const auto& [files, flags, named] : std::vector<Change>{
           {{{"problems/total/3.ans", "46\n"}}, {}, "problem total"},
           {{{"submissions/multiplies/sum.c", sumProgram()}}, {}, "the class"},
           {{{"submissions/late/notes.txt", "late"}}, {}, "the class"},
           {{{"judge.yaml", "habits: lenient\n"}}, {}, "judge.yaml"},
           {{}, {"--memory-limit", "64"}, "the limits of sum (1 s and 64 MiB, not 1 s and 256 MiB)"},
           {{}, {"--all", "--lang", "zh"}, "the flags (--lang zh --all, not none)"}}) {
    const Course changed;
    addSmallClass(changed);
    changed.write(files);
    gradeShard(1, flags, &changed);
    expectRefusal("shard 1/3 differs from s/2/shard-2-of-3.json in " + named);
  }
}

TEST_F(Shards, MustBeAsTheyWereWritten) {
  gradeAllShards();
  const auto written = treeOf(course / "s");
  const std::string manifest = "s/1/shard-1-of-3.json";
  const std::string verdict = "s/1/verdicts/correct/sum.json";
  for (const auto& [file, from, to, text] : std::vector<std::array<std::string, 4>>{
           {verdict, R"("score": 100)", R"("score": 10)", verdict + ": changed since shard 1/3 wrote it"},
           {manifest, R"("problem":"total","sha256")", R"("problem":"sum","sha256")",
            "shard 1/3 lists 1 verdict"},
           {manifest, R"("stray-file")", R"("../outside")", "'../outside' cannot name a student"},
           {manifest, R"("shard": 1)", R"("shard": 4)", "there is no shard 4/3"},
           {manifest, "\n}\n", "", manifest + ": not a shard"},
           {manifest, "false", std::string(100'000, '['), "nested more than 16 levels"}}) {
    edit(file, from, to);
    expectRefusal(text);
    writeTree(course / "s", written);
  }
  fs::remove(course / verdict);
  expectRefusal(verdict + ": gone since shard 1/3 wrote it");
}

TEST_F(Shards, MustShareADerivedTimeLimitWhichASlurmTaskTakesFromItsPlan) {
  course.write({{"problems/sum/problem.yaml", "name: Sum\n"},
                {"problems/sum/data/secret/1.in", "1 2\n"},
                {"problems/sum/data/secret/1.ans", "3\n"},
                {"problems/sum/submissions/accepted/sum.c", sumProgram()}});
  gradeAllShards();
  fs::rename(course / "s/1/shard-1-of-3.json", course / "plan.json");
  removeTree(course / "s/1");
  edit("plan.json", R"({"sum":1.0})", R"({"sum":3.0})");
  EXPECT_TRUE(ended(grade({"--shard", "1/3", "--slurm-plan", "plan.json"}), 2,
                    "changed since the job was submitted"));
  edit("plan.json", "1 s and 2048 MiB", "3 s and 2048 MiB");
  gradeShard(1, {"--slurm-plan", "plan.json"});
  EXPECT_THAT(course.read("s/1/verdicts/correct/sum.json"), HasSubstr(R"("time_ms":3000)"));
  expectRefusal("(3 s and 2048 MiB, not 1 s and 2048 MiB); a derived time limit depends on the machine");
}

TEST_F(Shards, RefuseFlagsThatCannotWork) {
  EXPECT_TRUE(ended(grade({"--shard", "0/2"}), 2, "'0/2' is not I/N"));
  EXPECT_TRUE(ended(grade({"--shard", "1/2", "--fail-under", "50"}), 2, "give it to `judge merge`"));
  EXPECT_TRUE(ended(grade({"--shard", "1/2", "--slurm"}), 2, "excludes"));
  EXPECT_TRUE(ended(grade({"--slurm-shards", "2"}), 2, "requires --slurm"));
  EXPECT_TRUE(ended(grade({"--shard", "1/2", "--out", "problems/sum/1.in"}), 2, "cannot write results"));
  course.write({{"own/grades.csv", "the teacher's"}});
  EXPECT_TRUE(ended(grade({"--shard", "1/2", "--out", "own"}), 2, "own/grades.csv: the judge did not write"));
  EXPECT_TRUE(ended(course.judge({"merge", "s", "--time-limit", "2"}), 2, "unknown flag '--time-limit'"));
}

}  // namespace
}  // namespace judge::cluster
