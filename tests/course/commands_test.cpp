#include "base/archive.hpp"
#include "base/text.hpp"
#include "support/support.hpp"

namespace judge::course {
namespace {

using testing::AllOf;

/// A course with this week's problem, and next week's.
class Marks : public testing::Test {
 protected:
  void SetUp() override {
    course_.addSumProblem();
    course_.addSumProblem("later");
    course_.write({{"lab1.yaml", lab_}});
  }

  CommandResult grade(std::vector<std::string> more = {}, int exitCode = 0) const {
    more.insert(more.begin(), {"grade", "--assignment", "lab1.yaml"});
    CommandResult run = course_.judge(more);
    EXPECT_EQ(run.exitCode, exitCode) << run.err;
    return run;
  }

  std::string result(const std::string& name) const { return course_.read("results/lab1/" + name); }

  const std::string lab_ =
      "title: Lab 1\nproblems: {sum: 90}\nmanual: {style: 10}\ndue: 2026-03-01 23:59\n"
      "time_zone: Europe/Lisbon\nlate: {per_day: 10%}\nmarks: marks.csv\n";
  const std::string headings_ = "student,item,points,comment\n";
  Course course_;
};

TEST_F(Marks, GoFromABlankFileToTotalsAndSurviveARegrade) {
  course_.write(
      {{"submissions/correct/sum.c", sumProgram()}, {"submissions/multiplies/sum.c", sumProgram("a * b")}});
  EXPECT_THAT(grade().err,
              AllOf(HasSubstr("style: correct; multiplies"), HasSubstr("blank one, results/lab1/marks.csv")));
  EXPECT_EQ(result("marks.csv"),
            "\xef\xbb\xbfstudent,item,points,comment\r\ncorrect,style,,\r\nmultiplies,style,,\r\n");
  EXPECT_THAT(result("summary.json"),
              AllOf(HasSubstr("\"student\":\"correct\",\"total\":null"), Not(HasSubstr("later"))));

  const std::string marks =
      headings_ + "correct,style,8,\nmultiplies,style,5,\nmultiplies,sum,60,After the dispute\n";
  course_.write({{"results/lab1/marks.csv", marks}});
  EXPECT_THAT(grade().err, HasSubstr("it counts once you move it to marks.csv"));
  EXPECT_EQ(result("marks.csv"), marks);

  course_.write({{"marks.csv", marks}});
  EXPECT_THAT(grade({"--fail-under", "82"}, 1).out,
              AllOf(HasSubstr("WA set to 60"), HasSubstr("scored 81.5%")));
  EXPECT_THAT(
      result("grades.csv"),
      HasSubstr("student,name,id,sum,style,late_days,late_penalty,total,notes\r\n"
                "correct,correct,,90,8,0,0,98,\r\nmultiplies,multiplies,,60,5,0,0,65,sum: override\r\n"));
  EXPECT_THAT(result("summary.md"), HasSubstr("| correct | AC 90 | 8 | 98 |"));

  course_.write({{"submissions/multiplies/sum.c", sumProgram()}});
  EXPECT_THAT(grade().err, HasSubstr("multiplies, sum: the override gives 60, and the program earns 90"));
  EXPECT_THAT(result("summary.json"), HasSubstr("\"student\":\"multiplies\",\"total\":65"));
  EXPECT_EQ(course_.read("marks.csv"), marks);
}

TEST_F(Marks, AreTheSameFromShards) {
  course_.write({{"submissions/Lab_early_attempt_2026-03-01-09-00-00_sum.c", sumProgram()},
                 {"submissions/Lab_tardy_attempt_2026-03-03-09-00-00_sum.c", sumProgram()},
                 {"marks.csv", headings_ + "early,style,10,\ntardy,style,10,\n"}});
  grade({"--out", "whole"});
  EXPECT_THAT(course_.read("whole/summary.json"), HasSubstr("\"student\":\"tardy\",\"total\":80"));
  grade({"--shard", "1/2", "--out", "shards/1"});
  grade({"--shard", "2/2", "--out", "shards/2"});
  EXPECT_EQ(course_.judge({"merge", "shards"}).exitCode, 0);
  EXPECT_EQ(result("summary.json"), course_.read("whole/summary.json"));

  fs::rename(course_ / "lab1.yaml", course_ / "moved.yaml");
  EXPECT_THAT(course_.judge({"merge", "shards"}).err, HasSubstr("give --assignment"));
  EXPECT_EQ(course_.judge({"merge", "shards", "--assignment", "moved.yaml"}).exitCode, 0);
  EXPECT_EQ(course_.read("results/moved/grades.csv"), course_.read("whole/grades.csv"));
}

TEST_F(Marks, OfADownloadAreNeverLoweredByALateAttempt) {
  const auto handIn = [&](const std::string& student, const std::string& day, const std::string& expression) {
    course_.write({{fmt::format("submissions/Lab_{}_attempt_2026-03-{}-09-00-00_sum.c", student, day),
                    sumProgram(expression)}});
  };
  handIn("repeats", "01", "a + b");
  handIn("repeats", "02", "b + a");
  handIn("improves", "01", "a * b");
  handIn("improves", "02", "a + b");
  course_.write({{"marks.csv", headings_ + "repeats,style,10,\nimproves,style,10,\n"}});
  EXPECT_THAT(
      grade({"--out", "whole"}).err,
      AllOf(HasSubstr("repeats_attempt_2026-03-02-09-00-00_sum.c"), HasSubstr("is late, and would not raise"),
            HasSubstr("improves_attempt_2026-03-02-09-00-00_sum.c counts for sum instead")));
  EXPECT_THAT(course_.read("whole/summary.json"), AllOf(HasSubstr(R"("student":"repeats","total":100)"),
                                                        HasSubstr(R"("student":"improves","total":90)")));
  grade({"--shard", "1/2", "--out", "shards/1"});
  grade({"--shard", "2/2", "--out", "shards/2"});
  EXPECT_EQ(course_.judge({"merge", "shards"}).exitCode, 0);
  EXPECT_EQ(result("summary.json"), course_.read("whole/summary.json"));
  course_.write({{"lab1.yaml", lab_ + "students: {repeats: {due: 2026-03-09 09:00}}"}});
  EXPECT_THAT(course_.judge({"merge", "shards"}).err, HasSubstr("another attempt of repeats may count now"));
}

TEST_F(Marks, AreNotTakenAwayByAnEmptyFile) {
  course_.write({{"blackboard/Lab_u_attempt_2026-03-01-09-00-00_sum.c", sumProgram()},
                 {"blackboard/Lab_u_attempt_2026-03-01-10-00-00_sum.c", ""},
                 {"canvas/u_4021_901_sum.c", sumProgram()},
                 {"canvas/u_4021_902_sum-1.c", ""}});
  for (const char* download : {"blackboard", "canvas"})
    EXPECT_THAT(grade({download}).out, HasSubstr("AC 90")) << download;
}

TEST_F(Marks, GoBackToMoodleWithCommentsAndFeedback) {
  const std::string sheet =
      "Identifier,Full name,Email address,Group,Grade,Maximum grade,Last modified (submission),Feedback "
      "comments\n"
      "Participant 1,Spät Eins,one@example.org,R&D,{A},20,\"Monday, 2 March 2026, 8:00 AM\",{a}\n"
      "Participant 2,Late_Two,two@example.org,R&D,{A},20,\"Monday, 2 March 2026, 8:00 AM\",{a}\n"
      "Participant 3,Not Marked,three@example.org,Others,,20,\"Sunday, 1 March 2026, 11:59 PM\",\n";
  course_.write({{"submissions/RD_3_assignsubmission_file/sum.c", sumProgram()},
                 {"submissions/Others_1_assignsubmission_file/sum.c", sumProgram()},
                 {"sheet.csv", replaced(replaced(sheet, "{A}", ""), "{a}", "")},
                 {"marks.csv", headings_ + "R&D,style,10,Use vector<int>\n"}});
  EXPECT_THAT(grade({"--gradebook", "sheet.csv"}).err, HasSubstr("Others, Grade: 'style' is not marked yet"));
  EXPECT_EQ(result("gradebook.csv"), replaced(replaced(sheet, "{A}", "18"), "{a}",
                                              "\"style: Use vector&lt;int&gt;<br>1 day late (handed in "
                                              "2026-03-02 08:00, due 2026-03-01 23:59): 10% off\""));
  unpackArchive(course_ / "results/lab1/feedback.zip", course_ / "zip", {1 << 24, 10});
  EXPECT_EQ(listFolder(course_ / "zip").size(), 2);
  EXPECT_EQ(course_.read("zip/RD_3_assignsubmission_file/feedback.html"), result("feedback/RD.html"));
  EXPECT_EQ(course_.read("zip/Others_1_assignsubmission_file/feedback.html"), result("feedback/Others.html"));
}

TEST_F(Marks, WarnOfATimeThatIsUnknownOrCannotBeRead) {
  course_.write({{"submissions/Given Time_1_assignsubmission_file/sum.c", sumProgram()},
                 {"sheet.csv",
                  "Identifier;Full name;Status;Grade;Last modified (submission)\n"
                  "Participant 1;Given Time;Submitted for grading - Extension granted until: "
                  "Wednesday;;Monday, 2 March 2026, 8:00 AM\n"}});
  EXPECT_THAT(grade().err,
              AllOf(HasSubstr("No hand-in time is known"), HasSubstr("If this work was done in teams")));
  EXPECT_THAT(grade({"--roster", "sheet.csv", "--gradebook", "sheet.csv"}).err,
              AllOf(HasSubstr("Given Time: is graded without Moodle's deadline 'Wednesday'"),
                    Not(HasSubstr("in teams"))));
}

TEST_F(Marks, FromCanvasWaitForATimeIfLateAndLetAFileBeChosen) {
  const std::string sheet =
      "Student,ID,SIS User ID,Section,Quiz (1),Lab 1 (2)\nPoints Possible,,,,5,50\n\"Minds, "
      "Two\",4021,2025002,A,,\n";
  course_.write({{"submissions/mindstwo_LATE_4021_901_sum.c", sumProgram("a * b")},
                 {"submissions/mindstwo_LATE_4021_902_sum_final.c", sumProgram()},
                 {"sheet.csv", sheet},
                 {"marks.csv", headings_ + "2025002,style,10,\n"}});
  const std::vector<std::string> flags{"--roster", "sheet.csv", "--gradebook", "sheet.csv"};
  grade(flags, 3);
  EXPECT_EQ(result("gradebook.csv"), sheet);
  course_.write({{"lab1.yaml", lab_ + "students:\n  2025002: {file: {sum: sum_finale.c}}"}});
  EXPECT_THAT(grade(flags, 2).err, HasSubstr("lab1.yaml:9: file: no program starts in 'sum_finale.c'"));
  course_.write({{"lab1.yaml", lab_ + "students:\n  2025002: {file: {sum: sum_final.c}}"}});
  EXPECT_THAT(grade(flags).err, HasSubstr("no total until you give 'handed_in':\n  mindstwo"));
  EXPECT_EQ(result("gradebook.csv"), sheet);
  course_.write({{"lab1.yaml",
                  lab_ + "students:\n  2025002: {file: {sum: sum_final.c}, handed_in: 2026-03-02 08:00}"}});
  grade(flags);
  EXPECT_EQ(result("gradebook.csv"), replaced(sheet, "A,,", "A,,45"));
  EXPECT_FALSE(fs::exists(course_ / "results/lab1/feedback.zip"));
}

TEST_F(Marks, ReachGradescopeWithItsOwnTime) {
  course_.write(
      {{"submission/sum.c", sumProgram()},
       {"lab1.yaml", lab_ + "students: {one@example.org: {due: 2026-03-02 23:59}, other: {excused: true}}"},
       {"marks.csv", headings_ + "other,sum,1,\none,style,1,\n"},
       {"submission_metadata.json",
        R"({"created_at": "2026-03-02T16:30:00.5-08:00", "users": [{"email": "one@example.org", "sid": null}]})"}});
  const CommandResult run = course_.judge(
      {"run", "sum", "submission", "--assignment", "lab1.yaml", "--gradescope", "results/results.json"});
  EXPECT_THAT(run.out, HasSubstr("Mark: 81 / 90\n1 day late")) << run.err;
  EXPECT_THAT(course_.read("results/results.json"), HasSubstr("\n  \"score\": 81,"));
}

TEST_F(Marks, AddUpOverATermThoughMoodleNumbersEachAssignmentAnew) {
  const auto handIn = [&](const std::string& folder, const std::string& expression) {
    course_.write({{folder + "_assignsubmission_file/sum.c", sumProgram(expression)}});
  };
  handIn("week1/Always Right_1", "a + b");
  handIn("week1/Was Ill_2", "a * b");
  handIn("week1/Dropped Out_3", "a + b");
  handIn("week2/Was Ill_1", "a + b");
  handIn("week2/Always Right_2", "a + b");
  course_.write({{"lab1.yaml", "title: Lab 1\nproblems: {sum: 30}\nstudents: {Was Ill: {excused: true}}"}});
  grade({"week1"});
  course_.judge({"grade", "week2", "--problems", "problems/sum", "--out", "results/plain"});
  const CommandResult run = course_.judge({"totals", "results/lab1", "results/plain", "--out", "totals.csv"});
  EXPECT_EQ(run.exitCode, 0) << run.err;
  EXPECT_THAT(
      splitLines(course_.read("totals.csv")),
      ElementsAre("\xef\xbb\xbfstudent,name,id,Lab 1,plain,total,max_total,percent,notes",
                  "Always Right,Always Right,,30,100,130,130,100,",
                  "Dropped Out,Dropped Out,,30,,30,130,23.08,\"plain: not in these results, counted as 0\"",
                  "Was Ill,Was Ill,,excused,100,100,100,100,"));
  EXPECT_THAT(course_.judge({"totals", "results/lab1", "results/lab1/summary.json"}).err,
              HasSubstr("is given twice"));
  EXPECT_THAT(course_.judge({"totals", "problems"}).err, HasSubstr("problems/summary.json"));
}

}  // namespace
}  // namespace judge::course
