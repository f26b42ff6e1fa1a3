#include "authoring/new_course.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"

namespace judge::authoring {

TEST(Gen, RewritesOnlyWhatDiffersAndCheckWritesNothing) {
  const NewCourse course;
  const auto clean = course.snapshot();
  const fs::path untouched = course.problem() / "data/secret/1-small/mixed-1.in";
  const auto writtenAt = fs::last_write_time(untouched);
  EXPECT_TRUE(ended(course.run({"gen", "--check"}), 0, "p: 9 tests, up to date"));

  course.store({{"data/sample/1.ans", "7\n"}});
  fs::remove(course.problem() / "data/secret/1-small/mixed-2.in");
  const auto spoiled = course.snapshot();
  EXPECT_TRUE(ended(course.run({"gen", "p", "--check"}), 1,
                    "  data/sample/1.ans\n  data/secret/1-small/mixed-2.in\n"));
  EXPECT_TRUE(course.snapshot() == spoiled);
  EXPECT_TRUE(ended(course.run({"gen", "p"}), 0, "2 files written"));
  EXPECT_TRUE(course.snapshot() == clean);
  EXPECT_TRUE(fs::last_write_time(untouched) == writtenAt);
  EXPECT_EQ(course.stored("data/sample/1.ans"), "6\n");

  const std::string list = course.stored("data/.generated");
  fs::remove(course.problem() / "data/.generated");
  EXPECT_TRUE(ended(course.run({"gen"}), 0, "up to date"));
  EXPECT_EQ(course.stored("data/.generated"), list);
}

TEST(Gen, GivesTheSameFilesWithNoCache) {
  const NewCourse course;
  const auto first = course.snapshot();
  fs::remove_all(course.problem() / "data");
  EXPECT_TRUE(ended(course.run({"gen", "--no-cache"}), 0));
  EXPECT_TRUE(course.snapshot() == first);
}

TEST(Gen, WritesNothingAfterAFault) {
  const NewCourse course;
  const std::string rules = course.stored("generators/generators.yaml");
  course.store({{"data/secret/1-small/mixed-4.in", "1\n9\n"}});
  const std::vector<std::array<std::string, 3>> cases{
      {"count: 3", "count: 4", "1-small/mixed-4.in: a rule in generators.yaml would replace this test"},
      {"random.cpp 8 -100 -1", "random.cpp 8 -900 -800",
       "generators.yaml:23: secret/1-small/only-losses: invalid input: line 2"},
      {"random.cpp 8 -100 -1", "random.cpp 8", "generators/random.cpp ended with exit code 2"},
      {"count: 3", "amount: 3", "unknown key 'amount'"},
      {"max_score: 40", "max_score: 70", "problems/p/data/secret/test_group.yaml"}};
  for (const auto& [from, to, message] : cases) {
    course.store(
        {{"generators/generators.yaml", replaced(replaced(rules, "count: 2", "count: 4"), from, to)}});
    const auto before = course.snapshot();
    EXPECT_TRUE(ended(course.run({"gen"}), 2, message));
    EXPECT_TRUE(course.snapshot() == before);
  }
}

TEST(Gen, TakesCopiesStatedAnswersAndFilesThatAGeneratorWrites) {
  const NewCourse course;
  course.store({{"generators/typed/a.in", "1\n3\n"},
                {"generators/odd/run", "[ $(($1 % 2)) = 1 ] && printf '1\\n4\\n' > \"$2.in\"\n"},
                {"generators/generators.yaml", R"(
data:
  sample:
    data:
      copied: {copy: typed/a, ans.download: {link: ans}}
      stated: {in: "1\n5", ans: "+5"}
      retried: {generate: "odd {seed} {name}", retries: 2, count: 3}
  secret: {data: {only: {in: "1\n1"}}}
)"}});
  EXPECT_TRUE(ended(course.run({"gen"}), 0, "p: 6 tests"));
  EXPECT_EQ(course.stored("data/sample/copied.ans"), "3\n");
  EXPECT_EQ(course.stored("data/sample/copied.ans.download"), "3\n");
  EXPECT_EQ(course.stored("data/sample/stated.ans"), "+5\n");
  EXPECT_EQ(course.stored("data/sample/retried-3.ans"), "4\n");
}

TEST(Gen, RemovesATestWithItsRuleButKeepsAddedAndEditedOnes) {
  const NewCourse course;
  ASSERT_TRUE(ended(course.run({"add", "p", "-", "--name", "added"}, "1\n2\n"), 0));
  course.write({{"outside", "6\n"}});
  const std::string outside = sha256("6\n") + "  data/../../../outside\n";
  course.store({{"problem.yaml", "problem_format_version: 2025-09\n"},
                {"data/.generated", course.stored("data/.generated") + outside},
                {"data/sample/1.in", "1\n6\n"},
                {"generators/generators.yaml", "data: {secret: {data: {new: random.cpp 1 1 1 1}}}"}});
  EXPECT_TRUE(ended(course.run({"gen", "--check"}), 1, "only-losses.in: its rule is gone"));
  EXPECT_TRUE(
      ended(course.run({"gen"}), 0, "kept, though not in generators.yaml: sample/1, secret/2-large/added\n"));
  EXPECT_FALSE(fs::exists(course.problem() / "data/secret/1-small"));
  EXPECT_EQ(course.stored("data/sample/1.ans"), "6\n");
  EXPECT_EQ(course.read("outside"), "6\n");
  EXPECT_TRUE(ended(course.run({"gen", "--check"}), 0, "3 tests, up to date"));
}

TEST(Gen, AnswersABareFolderAndLeavesRightAnswersAsTheyAre) {
  const Course course;
  course.write({{"sum/1.in", "1 2\r\n"},
                {"sum/1.out", "3\r\n"},
                {"sum/2.in", "2 2\n"},
                {"sum/solution.c", sumProgram()}});
  EXPECT_TRUE(ended(course.judge({"gen", "./sum"}), 0, "1 file written"));
  EXPECT_EQ(course.read("sum/2.ans"), "4\n");
  EXPECT_EQ(course.read("sum/1.out"), "3\r\n");
}

TEST(Gen, KeepsAnAnswerThatTheSolutionWritesToAFile) {
  for (const std::string ending : {"", "print('done')"}) {
    const Course course;
    course.addSumProblem();
    course.write({{"problems/sum/solution.py",
                   "open('sum.txt', 'w').write(str(sum(map(int, input().split()))))\n" + ending}});
    const auto before = snapshotOf(course.path());
    EXPECT_TRUE(ended(course.judge({"gen"}), 2, "writes its answer to the file sum.txt"));
    EXPECT_TRUE(snapshotOf(course.path()) == before);
  }
}

TEST(Add, TwoAtOnceAddBothOrRefuseTheSecond) {
  const Course course;
  course.addSumProblem();
  course.write({{"problems/sum/solution.c", sumProgram()},
                {"a.txt", "70 1\n"},
                {"b.txt", "80 1\n"},
                {"c.txt", "90 1\n"}});
  const auto add = [&](const char* input, const char* name) {
    return Command({judgeProgram(), "add", "sum", input, "--name", name}, course.options());
  };
  Command first = add("a.txt", "same");
  Command second = add("b.txt", "same");
  Command third = add("c.txt", "other");
  const int firstCode = first.wait().exitCode;
  EXPECT_EQ(firstCode + second.wait().exitCode, 2);
  EXPECT_EQ(third.wait().exitCode, 0);
  EXPECT_EQ(course.read("problems/sum/same.ans"), firstCode == 0 ? "71\n" : "81\n");
  EXPECT_EQ(course.read("problems/sum/other.ans"), "91\n");
}

}  // namespace judge::authoring
