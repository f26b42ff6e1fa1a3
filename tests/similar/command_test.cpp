#include "similar/programs.hpp"
#include "support/browser.hpp"
#include "support/packing.hpp"
#include "support/verdicts.hpp"

namespace judge::similar {
namespace {

/// Six honest students, of whom "lends" gave a program to "renames".
class Similar : public testing::Test {
 protected:
  Similar() {
    course_.addSumProblem();
    for (unsigned i = 1; i < 6; ++i)
      course_.write({{fmt::format("submissions/honest-{}/sum.c", i), programOf(i)}});
    course_.write({{"submissions/lends/sum.c", programOf(0)},
                   {"submissions/renames/sum_renames.c",
                    "// By R. Enames </script><img src=x>\n" + programOf(0, "c", {"Renames", true})}});
  }

  std::string json(const std::string& pointer) const {
    return jsonAt(course_.read("results/similarity.json"), pointer);
  }
  std::string page() const { return course_.read("results/similarity.html"); }

  Course course_{Course::Cache::Own};
};

TEST_F(Similar, WritesThePairsAndRunsNothing) {
  course_.write(
      {{"judge.yaml", "languages: {c: {compiler: no-such-cc}}"}, {"submissions/undecided/sum.zip", "cut"}});
  const CommandResult run = course_.judge({"similar", "--top", "2"});
  ASSERT_EQ(run.exitCode, 0) << run.err;
  EXPECT_THAT(run.out, HasSubstr("alike: lends and renames"));
  EXPECT_EQ(json("/pairs/0/matches/0"), R"({"a":{"file":"sum.c","first_line":2,"last_line":12},)"
                                        R"("b":{"file":"sum_renames.c","first_line":27,"last_line":37}})");
  EXPECT_EQ(json("/problems/0/clusters"), R"([["lends","renames"]])");
  EXPECT_THAT(json("/problems/0/not_compared/0"), HasSubstr("undecided/sum.zip"));
  EXPECT_THAT(page(), HasSubstr("<td class=\"number\">2</td><td>"));
  EXPECT_THAT(page(), Not(HasSubstr("<td class=\"number\">3</td><td>")));
  for (const char* word : {"copied", "plagiar", "cheat", "://", "report.html"})
    EXPECT_THAT(page(), Not(HasSubstr(word)));
}

TEST_F(Similar, ProgramsThatCouldEachBeTheAnswerAreComparedTogether) {
  course_.write({{"submissions/two-versions/sum.c", programOf(7)},
                 {"submissions/two-versions/sum_final.c", programOf(1)}});
  ASSERT_EQ(course_.judge({"similar"}).exitCode, 0);
  EXPECT_THAT(json("/problems/0/clusters"), HasSubstr(R"(["honest-1","two-versions"])"));
}

TEST_F(Similar, TheJsonFitsItsSchema) {
  if (!fs::exists("/usr/bin/python3") ||
      runCommand({"/usr/bin/python3", "-c", "import jsonschema"}).exitCode != 0)
    GTEST_SKIP() << "python3-jsonschema is not installed";
  ASSERT_EQ(course_.judge({"similar", "--top", "0"}).exitCode, 0);
  const CommandResult run =
      runCommand({"/usr/bin/python3", sourceFolder() / "tests/report/validate.py",
                  sourceFolder() / "schemas/similarity.schema.json", course_ / "results/similarity.json"});
  EXPECT_EQ(run.out + run.err, "");
}

TEST_F(Similar, StarterCodeComesFromBaseAndFromTheProblem) {
  course_.write({{"starter.zip", packed({{"lab/a.c", functionOf(0)}})},
                 {"b.c", functionOf(1)},
                 {"problems/sum/given.h", functionOf(2)},
                 {"problems/sum/grading.yaml", "provide: [given.h]"}});
  ASSERT_EQ(course_.judge({"similar", "--base", "starter.zip", "--base", "b.c", "submissions"}).exitCode, 0);
  EXPECT_EQ(json("/problems/0/clusters"), "[]");
  EXPECT_EQ(json("/problems/0/small_programs"), "2");
}

TEST_F(Similar, ComparesWithEarlierYears) {
  course_.write({{"2024.zip", packed({{"first/sum.c", programOf(1)}, {"twin/sum.c", programOf(9)}})},
                 {"2025/twin/sum.c", programOf(9)},
                 {"2025/other/sum.c", programOf(8)}});
  ASSERT_EQ(course_.judge({"similar", "--past", "2024.zip", "--past", "2025"}).exitCode, 0);
  EXPECT_EQ(json("/problems/0/clusters"), R"([["honest-1","2024/first"],["lends","renames"]])");
  EXPECT_EQ(json("/pairs/0/past"), "true");
}

TEST_F(Similar, SaysWhenAProblemIsTooSmall) {
  course_.write(
      {{"small/a/sum.c", sumProgram()}, {"small/b/sum.c", sumProgram()}, {"small/c/sum.c", sumProgram()}});
  EXPECT_THAT(course_.judge({"similar", "small"}).out, HasSubstr("too small to tell"));
  EXPECT_THAT(page(), HasSubstr("too small to tell"));
  EXPECT_EQ(json("/pairs"), "[]");
}

TEST_F(Similar, AnonymousLeavesNoName) {
  course_.write({{"submissions/undecided/sum.zip", "cut"}});
  const CommandResult run = course_.judge({"similar", "--anonymous"});
  const std::string all = lowerAscii(run.out + run.err + page() + json(""));
  for (const char* name : {"lends", "enames", "honest-", "undecided"}) EXPECT_THAT(all, Not(HasSubstr(name)));
  EXPECT_THAT(json("/pairs/0/a"), HasSubstr("Student "));
  EXPECT_EQ(json("/pairs/0/matches/0/b"), R"({"file":"file1.c","first_line":27,"last_line":37})");
}

TEST_F(Similar, AMistakeNamesItsCauseAndLosesNothing) {
  course_.write({{"notes/lab.pdf", ""}, {"notes/a/essay.txt", ""}, {"mine/similarity.html", "mine"}});
  const std::map<std::string, std::string> mistakes{{"similar --base absent", "absent"},
                                                    {"similar --base notes", "notes: holds no source file"},
                                                    {"similar --past notes", "notes: holds no work"},
                                                    {"similar --top -1", "is not a number"},
                                                    {"similar --out mine", "did not write this"},
                                                    {"grade --anonymous", "--similar"},
                                                    {"grade --similar --shard 1/2", "--similar"}};
  for (const auto& [command, cause] : mistakes) {
    const CommandResult run = course_.judge(splitWords(command));
    EXPECT_EQ(run.exitCode, 2) << command;
    EXPECT_THAT(run.err, HasSubstr(cause));
  }
  EXPECT_EQ(course_.read("mine/similarity.html"), "mine");
}

TEST_F(Similar, GradeLinksTheReportsAndTellsNoStudent) {
  ASSERT_EQ(course_.judge({"grade", "--out", "plain"}).exitCode, 0);
  ASSERT_EQ(course_.judge({"grade", "--similar"}).exitCode, 0);
  EXPECT_THAT(page(), HasSubstr("href=\"report.html\""));
  EXPECT_THAT(course_.read("results/report.html"), HasSubstr("href=\"similarity.html\""));
  EXPECT_THAT(course_.read("plain/report.html"), Not(HasSubstr("similarity.html")));
  for (const char* file : {"grades.csv", "feedback/lends.html"})
    EXPECT_EQ(course_.read(fs::path("results") / file), course_.read(fs::path("plain") / file)) << file;
}

TEST_F(Similar, ThePageWorksInChromium) {
  if (!isInstalled("chromium")) GTEST_SKIP() << "chromium is not installed";
  ASSERT_EQ(course_.judge({"similar"}).exitCode, 0);
  fs::copy(sourceFolder() / "tests/similar/use_page.html", course_.path());
  EXPECT_EQ(seenInChromium(course_ / "use_page.html"), R"(saw first: Clusters, Pairs
saw pair: sum: lends and renames
saw marker: 1
saw opened: Passage 1 of 3, lines 2 and 27, in view, 1 colour
saw next: Passage 2 of 3, lines 13 and 14, in view, 1 colour
saw back round the end: Passage 3 of 3, lines 26 and 3, in view, 1 colour
saw colours: 3
saw markup in a comment: as text
saw after a reload: sum: lends and renames
saw wider than a phone: false
saw overview again: block, none)");
}

}  // namespace
}  // namespace judge::similar
