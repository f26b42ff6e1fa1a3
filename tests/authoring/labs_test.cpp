#include <array>

#include "authoring/new_course.hpp"
#include "base/text.hpp"
#include "package/load.hpp"
#include "support/verdicts.hpp"

namespace judge::authoring {

TEST(ExampleLabs, GiveEachMistakeItsScore) {
  const Course course;
  fs::copy(sourceFolder() / "examples/labs", course.path(), fs::copy_options::recursive);
  EXPECT_TRUE(ended(course.judge({"verify"}), 0, "stack: verified, with 4 tests"));
  ASSERT_TRUE(ended(course.judge({"grade", "submissions"}), 0));
  const std::vector<std::array<std::string, 3>> scores{
      {"all-correct", "average", "20"},       {"all-correct", "stack", "40"},
      {"all-correct", "number", "40"},        {"divides-integers", "average", "15"},
      {"wrong-letter-case", "average", "15"}, {"pops-oldest", "stack", "30"},
      {"shares-one-list", "stack", "30"},     {"exits-early", "stack", "20"},
      {"counts-from-zero", "number", "10"},   {"wrong-exit-code", "number", "30"},
      {"calls-system", "number", "20"},       {"all-correct", "take", "20"},
      {"splits-long-lines", "take", "15"},    {"usage-on-stdout", "take", "15"},
      {"all-correct", "ticket", "20"},        {"asks-only-twice", "ticket", "15"},
      {"crashes-on-a-word", "ticket", "15"},  {"never-stops-asking", "ticket", "0"},
      {"all-correct", "loans", "20"},         {"filters-after-joining", "loans", "15"},
      {"groups-by-name", "loans", "15"},      {"prints-the-sample", "loans", "0"},
      {"all-correct", "tidy", "20"},          {"overwrites-a-file", "tidy", "15"},
      {"prints-its-own-results", "tidy", "0"}};
  for (const auto& [student, problem, score] : scores)
    EXPECT_EQ(jsonAt(verdictFile(course, student, problem), "/score"), score) << student;
}

class NewLab : public ::testing::TestWithParam<std::string> {};

TEST_P(NewLab, PassesVerifyAndItsStarterEarnsNothing) {
  const Course course;
  const bool needsJUnit = GetParam() == "java" && !fs::exists("/usr/share/java/junit-jupiter-api.jar");
  if (needsJUnit) GTEST_SKIP() << "JUnit is not installed";
  for (const std::string kind : {"stdio", "unit", "command"}) {
    const std::string lab = "problems/" + kind;
    ASSERT_TRUE(ended(course.judge({"new", lab, "--kind", kind, "--language", GetParam()}), 0));
    const CommandResult verified = course.judge({"verify", kind});
    EXPECT_TRUE(ended(verified, 0, "1 example submission\n"));
    EXPECT_THAT(verified.err, Not(HasSubstr("not used")));
    if (GetParam() == "Python") {
      EXPECT_TRUE(ended(course.judge({"run", kind, lab + "/starter"}), 1, " 0 / 100"));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, NewLab, ::testing::Values("c", "c++", "java", "Python"));

TEST(Lab, WhateverNewMakesIsComparedByLines) {
  const NewCourse course;
  for (const std::string kind : {"stdio", "command"})
    course.judge({"new", "problems/" + kind, "--kind", kind, "--language", "c"});
  for (const char* name : {"p", "stdio", "command"})
    EXPECT_THAT(package::loadProblem(course / "problems" / name).tests.at(0).checkerArgs,
                ElementsAre("case_sensitive", "compare_lines"))
        << name;
}

TEST(Lab, GenMakesTheFilesThatTestsExpect) {
  const Course course;
  course.judge({"new", "problems/p", "--kind", "command", "--language", "c"});
  const std::string rules =
      course.read("problems/p/grading.yaml") +
      "  - {name: shared, args: [two.txt], files: [../../two.txt], stdout_file: two.out}\n";
  course.write(
      {{"problems/p/grading.yaml", rules}, {"two.txt", "a\nb\n"}, {"problems/p/expected/count.txt", "9\n"}});
  EXPECT_TRUE(ended(course.judge({"gen", "--check"}), 1, "expected/count.txt\n  two.out"));
  EXPECT_TRUE(ended(course.judge({"gen"}), 0, "2 files written"));
  EXPECT_EQ(course.read("problems/p/expected/count.txt") + course.read("problems/p/two.out"), "4\n2\n");
  EXPECT_TRUE(ended(course.judge({"verify"}), 0));
  course.write({{"problems/p/grading.yaml", replaced(rules, "\"4\\n\"", "\"5\\n\"")}});
  EXPECT_TRUE(ended(course.judge({"gen"}), 2, "counts-lines: solution.c gets WA"));
}

TEST(Lab, AddUsesItsRules) {
  const Course course;
  course.write({{"problems/p/grading.yaml", "submit: [add.c]\nprovide: [main.c]\npoints: 10\n"},
                {"problems/p/main.c", sumProgram("add(a, b)").insert(0, "long add(long, long);\n")},
                {"problems/p/solution/add.c", "long add(long a, long b) { return a + b; }\n"}});
  EXPECT_TRUE(ended(course.judge({"add", "p", "-", "--name", "first"}, "4 5\n"), 0, "answer: 9"));
  course.judge({"new", "problems/u", "--kind", "unit", "--language", "python3"});
  EXPECT_TRUE(
      ended(course.judge({"add", "u", "-", "--name", "first"}, "4 5\n"), 2, "add a test to test_days.py"));
  EXPECT_TRUE(ended(course.judge({"gen", "u"}), 0));
}

}  // namespace judge::authoring
