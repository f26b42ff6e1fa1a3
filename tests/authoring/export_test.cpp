#include <array>

#include "authoring/new_course.hpp"
#include "package/load.hpp"

namespace judge::authoring {

TEST(Export, NeedsNothingOutsideItselfAndGradesTheSame) {
  const NewCourse course;
  const fs::path solution = course.problem() / "submissions/accepted/reference.cpp";
  fs::rename(solution, course / "shared.cpp");
  fs::create_symlink("../../../../shared.cpp", solution);
  fs::copy_file(course.problem() / "submissions/wrong_answer/int-total.cpp", course / "int-total.cpp");
  course.store({{"data/sample/1.ans", "6\r\n"}, {".git/config", ""}, {"attachments/run", ""}});
  fs::permissions(course.problem() / "attachments/run", fs::perms::owner_all);

  EXPECT_TRUE(ended(course.run({"export", "p", "--out", "problems/p/p.zip"}), 0));
  const std::string first = course.stored("p.zip");
  course.store({{"earlier.zip", first}});
  EXPECT_TRUE(ended(course.run({"export", "p", "--out", "problems/p/p.zip"}), 0));
  EXPECT_TRUE(course.stored("p.zip") == first);
  fs::rename(course.problem() / "p.zip", course / "p.zip");
  fs::remove_all(course / "problems");
  fs::remove(course / "shared.cpp");

  EXPECT_TRUE(ended(course.run({"verify", "p.zip"}), 0, "9 tests and 3 example submissions"));
  EXPECT_TRUE(ended(course.run({"run", "p.zip", "int-total.cpp"}), 1, "40 / 100"));
  EXPECT_TRUE(
      ended(course.run({"add", "p.zip", "-", "--name", "x"}, "1\n1\n"), 2, "a zip cannot be changed"));
  const package::Problem exported = package::loadProblem(course / "p.zip");
  EXPECT_THAT(exported.warnings, IsEmpty());
  EXPECT_FALSE(fs::exists(exported.root / ".git"));
  EXPECT_NE(fs::status(exported.root / "attachments/run").permissions() & fs::perms::owner_exec,
            fs::perms::none);
}

TEST(Export, TurnsABareFolderIntoAPackageWithTheSameScores) {
  const Course course;
  course.write({{"sum/Sample 1.in", "1 1\r\n"},
                {"sum/Sample 1.out", "2\r\n"},
                {"sum/input2.txt", "0 0\n"},
                {"sum/output2.txt", "0\n"},
                {"sum/3.in", "2 2\n"},
                {"sum/3.out", "4\n"},
                {"sum/4.in", "2 3\n"},
                {"sum/4.out", "5\n"},
                {"sum/.timelimit", "1.5"},
                {"product.c", sumProgram("a * b")}});
  EXPECT_TRUE(ended(course.judge({"export", "./sum", "--out", "out/sum.zip"}), 0));
  for (const char* problem : {"./sum", "out/sum.zip"})
    EXPECT_TRUE(ended(course.judge({"run", problem, "product.c"}), 1, "50 / 100"));
  const package::Problem exported = package::loadProblem(course / "out/sum.zip");
  EXPECT_EQ(exported.limits.timeSeconds, 1.5);
  EXPECT_EQ(exported.limits.memoryBytes, 256 * kMiB);
  EXPECT_FALSE(exported.tests[0].secret);
}

TEST(Export, KeepsTheComparisonOrSaysThatItCannot) {
  const Course course;
  course.write({{"problems/bare/sample.in", "\n"},
                {"problems/bare/sample.out", " A\nAA\n"},
                {"problems/kattis/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 1}"},
                {"problems/kattis/grading.yaml", R"(tests: [{stdout: " A\nAA\n", visible: true}])"},
                {"leans-left.py", R"(print('A\nAA'))"}});
  const auto passes = [&](const char* problem) {
    return course.judge({"run", problem, "leans-left.py"}).exitCode;
  };
  EXPECT_EQ(passes("bare"), 1);
  EXPECT_TRUE(
      ended(course.judge({"export", "bare", "--out", "own.zip"}), 0, "on others outputs are compared word"));
  EXPECT_EQ(passes("own.zip"), 1);
  EXPECT_TRUE(ended(course.judge({"export", "bare", "--format", "legacy", "--out", "old.zip"}), 0,
                    "cannot express 'compare: lines'"));
  EXPECT_EQ(passes("old.zip"), 0);
  for (const char* problem : {"bare", "kattis"}) course.judge({"export", problem, "--for-students"});
  EXPECT_EQ(passes("bare-students.zip"), 1);
  EXPECT_EQ(passes("kattis"), 0);
  EXPECT_EQ(passes("kattis-students.zip"), 0);
}

TEST(Export, ReplacesNothingButAZip) {
  const Course course;
  course.addSumProblem();
  course.write({{"notes.txt", "mine"}});
  EXPECT_TRUE(ended(course.judge({"export", "sum", "--out", "notes.txt"}), 2, "ends in .zip"));
  EXPECT_TRUE(ended(course.judge({"export", "sum"}), 2, "--out"));
  EXPECT_EQ(course.read("notes.txt"), "mine");
}

TEST(Export, ForEachKattisToolKeepsWhatThatCanRead) {
  const NewCourse course;
  const std::string wrong = course.problem() / "submissions/wrong_answer/int-total.cpp";
  EXPECT_TRUE(ended(course.run({"export", "p", "--format", "legacy", "--out", "old.zip"}), 0));
  EXPECT_TRUE(ended(course.run({"run", "old.zip", wrong}), 1, "40 / 100"));
  EXPECT_TRUE(ended(course.run({"verify", "old.zip"}), 0, "partially_accepted/int-total.cpp"));
  const package::Problem old = package::loadProblem(course / "old.zip");
  EXPECT_EQ(old.format, package::Format::Legacy);
  EXPECT_EQ(old.limits.timeSeconds, 1);
  EXPECT_THAT(readFile(old.root / "problem_statement/problem.en.tex"),
              ::testing::AllOf(HasSubstr("\\problemname{The Best Stretch}"), HasSubstr("\\section*{Input}"),
                               HasSubstr("$1 \\le n \\le 1000$")));

  EXPECT_TRUE(ended(course.run({"export", "p", "--format", "2025-09", "--out", "new.zip"}), 0,
                    "exported as pass-fail"));
  EXPECT_TRUE(ended(course.run({"run", "new.zip", wrong}), 1, " 0 / 100"));
  EXPECT_TRUE(ended(course.run({"verify", "new.zip"}), 0, "9 tests and 3 example submissions"));
}

TEST(Export, NamesWhatKattisCannotExpress) {
  const Course course;
  course.judge({"new", "problems/c", "--kind", "command", "--language", "c"});
  const CommandResult result = course.judge({"export", "c", "--out", "c.zip"});
  EXPECT_TRUE(ended(result, 0, "exit_code and stderr_contains in the test missing-file"));
  EXPECT_TRUE(ended(result, 0, "expect_files in the test writes-count"));
  EXPECT_TRUE(ended(course.judge({"run", "c.zip", "problems/c/solution.c"}), 0, "100 / 100"));
  course.judge({"new", "problems/u", "--kind", "unit", "--language", "python3"});
  EXPECT_TRUE(ended(course.judge({"export", "u", "--out", "u.zip"}), 2, "cannot express unit_tests"));
}

TEST(Export, ForStudentsRunsAndHoldsNothingSecret) {
  const NewCourse course;
  const std::vector<std::array<std::string, 4>> cases{
      {"stdio", "problems/stdio/solution.py", "3000000000", "numbers[:count]"},
      {"command", "problems/command/solution.py", "nothing.txt", "OSError"},
      {"unit", "problems/unit/solution/days.py", "1900", "% 400"},
      {"p", "problems/p/submissions/accepted/reference.cpp", "only-losses", "endingToday"}};
  for (const auto& [name, solution, secret, code] : cases) {
    if (name != "p") course.run({"new", "problems/" + name, "--kind", name, "--language", "python3"});
    ASSERT_TRUE(
        ended(course.run({"export", name, "--for-students"}), 0, name == "p" ? "problem.en.md" : "starter/"));
    EXPECT_TRUE(ended(course.run({"run", name + "-students.zip", solution}), 0, "100 / 100"));
    const package::Problem exported = package::loadProblem(course / (name + "-students.zip"));
    for (const auto& [file, text] : snapshotOf(exported.root)) {
      EXPECT_THAT(file + text, Not(HasSubstr(secret)));
      EXPECT_THAT(text, Not(HasSubstr(code)));
    }
  }
}

TEST(Export, ForStudentsWarnsOfASolutionAmongAnyStarterFiles) {
  for (const std::string folder : {"starter", "attachments"}) {
    const NewCourse course;
    course.store({{folder + "/main.cpp", course.stored("submissions/accepted/reference.cpp")}});
    EXPECT_TRUE(ended(course.run({"export", "p", "--for-students"}), 0,
                      "the starter file main.cpp is the same as a file of the reference solution"));
  }
}

}  // namespace judge::authoring
