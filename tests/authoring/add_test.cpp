#include "authoring/add.hpp"
#include "authoring/new_course.hpp"
#include "base/encoding.hpp"
#include "grading/test_making.hpp"

namespace judge::authoring {

TEST(Add, TidiesWhatEditorsAdd) {
  const std::vector<std::string> forms{"2\n1 2",
                                       "2\r\n1 2\r\n",
                                       "2\r1 2\r",
                                       "\uFEFF2\n1 2\n",
                                       "2 \t\n1 2  \n\n \n",
                                       "\n\n2\n1\u00A02\n",
                                       encodeText("2\r\n1 2", {"UTF-16LE", true})};
  for (const std::string& saved : forms) {
    EXPECT_EQ(grading::tidyInput(savedText(saved, "", "new.txt")), "2\n1 2\n");
  }
  EXPECT_EQ(grading::tidyInput(" a\n\nb"), " a\n\nb\n");
  EXPECT_EQ(grading::tidyInput(" \n"), "");
}

TEST(Add, StoresATestThatSurvivesGen) {
  const NewCourse course;
  const CommandResult added = course.run({"add", "p", "-", "--name", "losses"}, "2 \r\n-5 -7");
  EXPECT_TRUE(ended(added, 0,
                    "catches 1 of 2 wrong submissions\n  WA  submissions/wrong_answer/empty-stretch.cpp\n"));
  EXPECT_EQ(added.err, "");
  EXPECT_TRUE(ended(course.run({"add", "p", "-", "--name", "a", "--group", "small"}, "1\n8\n"), 0,
                    "secret/1-small/a"));
  EXPECT_TRUE(ended(course.run({"add", "p", "-", "--name", "2", "--sample"}, "1\n9\n"), 0, "sample/2"));
  EXPECT_TRUE(ended(course.run({"gen"}), 0, "12 tests, up to date"));
  EXPECT_EQ(course.stored("data/secret/2-large/losses.in"), "2\n-5 -7\n");
  EXPECT_EQ(course.stored("data/secret/2-large/losses.ans"), "-5\n");
  EXPECT_TRUE(
      ended(course.run({"run", "p", "problems/p/submissions/accepted/reference.cpp"}), 0, "100 / 100"));
}

TEST(Add, RefusesWithTheCauseAndWritesNothing) {
  struct Case {
    std::vector<std::string> flags;
    std::string input;
    std::string cause;
  };
  const NewCourse course;
  fs::remove(course.problem() / "data/secret/2-large/only-gains.in");
  fs::remove(course.problem() / "data/secret/2-large/only-gains.ans");
  course.store({{"submissions/accepted/z-first-day.c",
                 "#include <stdio.h>\nint main(){int a;scanf(\"%*d%d\",&a);printf(\"%d\",a);}"}});
  const auto before = course.snapshot();
  const std::vector<Case> cases{
      {{"--name", "x"},
       "2\n1\n",
       "standard input: not a valid input: line 2: expected a space and another number"},
      {{"--name", "x"}, "", "line 1: expected an integer"},
      {{"--name", "x", "--group", "1-small"}, "1\n101\n", "101 is not from -100 to 100"},
      {{"--name", "x", "--group", "../sample"},
       "1\n1\n",
       "not one of its groups: secret/1-small, secret/2-large"},
      {{"--name", "x"}, "1\r\n7", "duplicate of the test secret/1-small/one-day"},
      {{"--name", "MIXED-1"}, "1\n1\n", "exists already"},
      {{"--name", "only-gains"}, "1\n1\n", "makes a test named secret/2-large/only-gains already"},
      {{"--name", "../../x"}, "1\n1\n", "cannot name a test"},
      {{"--name", ""}, "1\n1\n", "cannot name a test"},
      {{"--name", "test_group"}, "1\n1\n", "cannot name a test"},
      {{"--name", "x"}, "2\n1 2\n", "z-first-day.c gets WA"}};
  for (const Case& one : cases) {
    std::vector<std::string> args{"add", "p", "-"};
    args.insert(args.end(), one.flags.begin(), one.flags.end());
    EXPECT_TRUE(ended(course.run(args, one.input), 2, one.cause));
  }
  EXPECT_TRUE(course.snapshot() == before);
}

TEST(Add, KeepsABlankLineThatTheValidatorNeeds) {
  const NewCourse course;
  fs::remove(course.problem() / "input_validators/validator.cpp");
  course.store({{"input_validators/lines/run", "[ $(wc -l) = 3 ] && exit 42\nexit 43\n"}});
  EXPECT_TRUE(ended(course.run({"add", "p", "-", "--name", "x"}, "1\r\n5\r\n\r\n"), 0));
  EXPECT_EQ(course.stored("data/secret/2-large/x.in"), "1\n5\n\n");
}

TEST(Add, WorksInABareFolderThatHasASolution) {
  const Course course;
  course.addSumProblem();
  course.write({{"new.txt", "20 22"}});
  EXPECT_TRUE(ended(course.judge({"add", "sum", "new.txt", "--name", "x"}), 2, "has no solution"));
  course.write({{"problems/sum/solution.c", sumProgram()}});
  EXPECT_TRUE(ended(course.judge({"add", "sum", "new.txt", "--name", "example-2"}), 2, "students would see"));
  EXPECT_TRUE(
      ended(course.judge({"add", "sum", "new.txt", "--name", "x"}), 0, "there is no input validator"));
  EXPECT_EQ(course.read("problems/sum/x.ans"), "42\n");
  course.write({{"new.txt", "20 23"}});
  EXPECT_EQ(course.judge({"add", "sum", "new.txt", "--name", "big", "--sample"}).exitCode, 0);
  EXPECT_EQ(course.read("problems/sum/sample/big.ans"), "43\n");
}

}  // namespace judge::authoring
