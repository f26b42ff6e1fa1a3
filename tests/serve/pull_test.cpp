#include "base/text.hpp"
#include "serve/served_course.hpp"

namespace judge::serve {
namespace {

class Pull : public ServedCourse {
 protected:
  using Cells = std::map<std::string, std::string>;
  using Words = std::vector<std::string>;

  Pull() {
    setRules("");
    course.write({{"lab2.yaml", "problems: {sum: 30}\n"}});
  }

  void setRules(const std::string& more) {
    course.write({{"lab.yaml", "problems: {sum: 30}\ndue: 2026-03-01 23:59\nlate: {per_day: 10%}\n" + more}});
  }
  static std::string moodle(const std::string& name, int number, const std::string& file = "sum.c") {
    return fmt::format("{}_{}_assignsubmission_file/{}", name, number, file);
  }
  static std::string worksheet(const std::string& rows) {
    return "Identifier,Full name,Email address,Group,Grade,Maximum grade,Last modified (submission)\n" + rows;
  }

  CommandResult tryToPull(const Files& files, const Words& flags = {}, const std::string& lab = "lab") {
    course.write({{"download.zip", zipped(files)}});
    Words args{"pull", "download.zip", "--assignment", lab + ".yaml", "--data", "data"};
    args.insert(args.end(), flags.begin(), flags.end());
    return course.judge(args);
  }
  std::string pull(const Files& files, const Words& flags = {}, const std::string& lab = "lab") {
    const CommandResult run = tryToPull(files, flags, lab);
    EXPECT_EQ(run.exitCode, 0) << run.err;
    return run.out;
  }
  /// Its results are in from-SOURCE.
  std::string grades(const std::string& source, const Words& flags = {}, const std::string& lab = "lab") {
    Words args{"grade", source, "--assignment", lab + ".yaml", "--out", "from-" + source};
    args.insert(args.end(), flags.begin(), flags.end());
    const CommandResult run = course.judge(args);
    EXPECT_THAT(run.exitCode, testing::AnyOf(0, 3)) << run.err;
    return course.read("from-" + source + "/grades.csv");
  }
  /// The totals, once the data folder is known to give what the last download gives.
  Cells agreedTotals(const Words& flags = {}, const std::string& lab = "lab") {
    const std::string stored = grades("data", {}, lab);
    EXPECT_EQ(stored, grades("download.zip", flags, lab));
    Cells totals = columnOf(stored, "total");
    totals.erase("");  // The row of a file that is nobody's.
    return totals;
  }
  /// The folders of the last feedback.zip.
  Words feedbackFolders() const {
    const std::string list =
        "import sys, zipfile; names = sorted(zipfile.ZipFile(sys.argv[1]).namelist()); "
        "print(*(name.split('_assignsubmission_')[0] for name in names), sep='\\n')";
    return splitLines(runCommand({"python3", "-c", list, course / "from-data/feedback.zip"}).out);
  }
  void startWithoutRoster() {
    start({"--no-explain"}, {"sh", "-c", R"(judge=$1; shift 4; exec "$judge" serve "$@")", "sh"});
  }

  const std::string right_ = sumProgram();
  const std::string wrong_ = sumProgram("a - b");
  const Words withSheet_{"--roster", "sheet.csv"};
};

TEST_F(Pull, MoodlesDownloadIsMarkedOnTheServerAndGoesBackToMoodle) {
  setRules("manual: {style: 10}\nmarks: marks.csv\n");
  course.write({{"marks.csv", "student,item,points\n12,style,5\nAbsent,style,0\n"},
                {"sheet.csv", worksheet("Participant 11,Correct,c@example.org,,,40,1 March 2026 10:00\n"
                                        "Participant 12,Late,l@example.org,,,40,3 March 2026 10:00\n"
                                        "Participant 13,Absent,a@example.org,,,40,-\n")}});
  const Files download{{moodle("Correct", 11), right_}, {moodle("Late", 12), right_}, {"stray.c", right_}};
  const std::string said = pull(download, withSheet_);
  EXPECT_THAT(said, HasSubstr("Not graded:\n  stray.c: belongs to no student"));
  EXPECT_THAT(said, HasSubstr("3 students (3 new), 2 attempts (2 new)"));
  EXPECT_EQ(agreedTotals(withSheet_), (Cells{{"Absent", "0"}, {"Correct", ""}, {"Late", "28"}}));
  EXPECT_THAT(course.read("from-data/summary.json"), HasSubstr("stray.c"));

  startWithoutRoster();
  EXPECT_EQ(postForm("teacher", "/teacher/students/2", "assignment=lab&item=style&value=7").status, 303);
  EXPECT_EQ(columnOf(servedGradebook(), "total").at("Correct"), "37");
  EXPECT_THAT(tryToPull(download, withSheet_).err, HasSubstr("another server is using this folder"));
  stopServer();

  EXPECT_THAT(pull(download, withSheet_), HasSubstr("3 students (0 new), 2 attempts (0 new)"));
  grades("data", {"--gradebook", "sheet.csv"});
  EXPECT_EQ(columnOf(course.read("from-data/gradebook.csv"), "Grade", "Full name"),
            (Cells{{"Absent", "0"}, {"Correct", "37"}, {"Late", "28"}}));
  EXPECT_THAT(feedbackFolders(), ElementsAre("Absent_13", "Correct_11", "Late_12"));
}

TEST_F(Pull, TimesMayComeWithTheGradebookOrWithALaterPull) {
  course.write({{"sheet.csv", worksheet("Participant 12,Late,l@example.org,,,30,3 March 2026 10:00\n")}});
  const Files download{{moodle("Late", 12), right_}};
  pull(download);
  EXPECT_EQ(agreedTotals().at("Late"), "30");
  EXPECT_EQ(columnOf(grades("data", {"--gradebook", "sheet.csv"}), "total").at("Late"), "24");
  EXPECT_THAT(pull(download, withSheet_), HasSubstr("1 attempt (0 new)"));
  EXPECT_EQ(agreedTotals(withSheet_).at("Late"), "24");
}

TEST_F(Pull, CanvasKeepsItsIdsThroughAGradebookAndALaterRoster) {
  pull({{"sumcorrect_4021_9001_sum.c", right_},
        {"sumcorrect_4022_9002_sum.c", wrong_},
        {"daylate_LATE_4023_9003_sum.c", right_}});
  EXPECT_EQ(agreedTotals(), (Cells{{"daylate", ""}, {"sumcorrect-4021", "30"}, {"sumcorrect-4022", "0"}}));
  EXPECT_THAT(
      pull({{"sumcorrect_4022_9102_sum.c", right_}, {"sumcorrect_4024_9103_sum.c", wrong_}}, {}, "lab2"),
      HasSubstr("2 students (1 new)"));
  const std::string canvas =
      "Student,ID,SIS User ID,Section,Lab (77)\nPoints Possible,,,,30\n\"Sum, Correct\",4022,s2,A,\n"
      "\"Sum, Correct\",4021,s1,A,\n\"Day, Late\",4023,s3,A,\n\"Sum, Correct\",4024,s4,A,\n";
  course.write({{"sheet.csv", canvas}, {"roster.csv", canvas}});
  grades("data", {"--gradebook", "sheet.csv"});
  EXPECT_EQ(columnOf(course.read("from-data/gradebook.csv"), "Lab (77)", "ID"),
            (Cells{{"", "30"}, {"4021", "30"}, {"4022", "0"}, {"4023", ""}, {"4024", ""}}));

  setRules("time_zone: UTC\n");
  start();
  EXPECT_EQ(columnOf(agreedGradebook(), "total", "id"),
            (Cells{{"4021", "30"}, {"4022", "0"}, {"4023", ""}, {"4024", "0"}}));
}

TEST_F(Pull, BlackboardsAttemptsCountAsInTheDownload) {
  setRules("counts: best\n");
  const auto attempt = [](const char* user, const char* day) {
    return fmt::format("Lab 1_{}_attempt_2026-{}-10-00-00_sum.c", user, day);
  };
  Files download{{attempt("worsens", "02-26"), right_},  {attempt("worsens", "02-27"), wrong_},
                 {attempt("returns", "02-25"), right_},  {attempt("returns", "02-26"), wrong_},
                 {attempt("returns", "02-27"), right_},  {attempt("improves", "02-27"), wrong_},
                 {attempt("improves", "03-02"), right_}, {attempt("spoils", "02-27"), right_},
                 {attempt("spoils", "03-02"), wrong_}};
  EXPECT_THAT(pull(download), HasSubstr("is late, and would not raise the total"));
  EXPECT_EQ(agreedTotals(),
            (Cells{{"improves", "27"}, {"returns", "30"}, {"spoils", "30"}, {"worsens", "0"}}));
  EXPECT_THAT(pull(download), testing::AllOf(HasSubstr("9 attempts (0 new)"), Not(HasSubstr("Not stored"))));
  download[attempt("worsens", "02-28")] = right_;
  EXPECT_THAT(pull(download), HasSubstr("10 attempts (1 new)"));
  EXPECT_EQ(agreedTotals().at("worsens"), "30");
}

TEST_F(Pull, ATeamsWorkIsEachMembers) {
  setRules("manual: {style: 10}\nmarks: marks.csv\n");
  course.write(
      {{"marks.csv", "student,item,points\nOwls,style,4\nBats,style,2\n"},
       {"sheet.csv", worksheet("Participant 2,First Owl,o1@example.org,Owls,,40,1 March 2026 10:00\n"
                               "Participant 3,Second Owl,o2@example.org,Owls,,40,1 March 2026 10:00\n"
                               "Participant 1,Only Bat,b@example.org,Bats,,40,1 March 2026 10:00\n")}});
  const Files download{{moodle("Owls", 1), right_}, {moodle("Bats", 2), wrong_}};
  EXPECT_THAT(pull(download, withSheet_), HasSubstr("3 students (3 new), 2 attempts (2 new)"));
  grades("download.zip", {"--roster", "sheet.csv", "--gradebook", "sheet.csv"});
  EXPECT_EQ(columnOf(grades("data", {"--gradebook", "sheet.csv"}), "total"),
            (Cells{{"First Owl", "34"}, {"Only Bat", "2"}, {"Second Owl", "34"}}));
  EXPECT_EQ(course.read("from-data/gradebook.csv"), course.read("from-download.zip/gradebook.csv"));
  EXPECT_THAT(feedbackFolders(), ElementsAre("Bats_2", "Owls_1"));

  EXPECT_THAT(tryToPull(download).err, HasSubstr("was pulled as a team"));
  EXPECT_THAT(pull({{moodle("Second Owl", 31), right_}}, {}, "lab2"), HasSubstr("1 student (0 new)"));
}

TEST_F(Pull, TeamsThatWerePulledWithoutTheirMembersReachThemThroughTheGradebook) {
  course.write({{"sheet.csv", worksheet("Participant 2,First Owl,o1@example.org,Owls,,30,-\n"
                                        "Participant 3,Second Owl,o2@example.org,Owls,,30,-\n"
                                        "Participant 1,Alone,a@example.org,Default group,,30,-\n")}});
  const Files download{{moodle("Owls", 1), right_}, {"Default group_assignsubmission_file/sum.c", wrong_}};
  pull(download);
  grades("data", {"--gradebook", "sheet.csv"});
  EXPECT_EQ(columnOf(course.read("from-data/gradebook.csv"), "Grade", "Full name"),
            (Cells{{"Alone", "0"}, {"First Owl", "30"}, {"Second Owl", "30"}}));
  EXPECT_THAT(feedbackFolders(), ElementsAre("Owls_1"));
  EXPECT_THAT(tryToPull(download, withSheet_).err, HasSubstr("was pulled as one student"));
}

TEST_F(Pull, ADoubtIsListedAndGoesOnceItIsSettled) {
  course.write(
      {{"sheet.csv", worksheet("Participant 11,Two Files,t@example.org,,,30,2 March 2026 10:00\n")}});
  const Files download{{moodle("Two Files", 11, "sum_a.c"), right_},
                       {moodle("Two Files", 11, "sum_b.c"), wrong_}};
  EXPECT_THAT(pull(download, withSheet_), HasSubstr("Undecided"));
  EXPECT_EQ(agreedTotals(withSheet_).at("Two Files"), "");
  for (const auto& [file, total] : {std::pair("sum_a.c", "27"), {"sum_b.c", "0"}, {"sum_a.c", "27"}}) {
    setRules(fmt::format("students: {{Two Files: {{file: {{sum: {}}}}}}}\n", file));
    EXPECT_THAT(pull(download, withSheet_), Not(HasSubstr("Undecided")));
    EXPECT_EQ(agreedTotals(withSheet_).at("Two Files"), total) << file;
  }
}

TEST_F(Pull, ANewerDownloadAddsWhatIsNewAndAnOlderOneNothing) {
  const Files older{{moodle("Correct", 11), right_}, {moodle("Improves", 12), wrong_}};
  pull(older);
  EXPECT_THAT(
      pull(
          {{moodle("Correct", 11), right_}, {moodle("Improves", 12), right_}, {moodle("Joins", 13), wrong_}}),
      HasSubstr("3 students (1 new), 3 attempts (2 new)"));
  const Cells totals = agreedTotals();
  EXPECT_EQ(totals.at("Improves"), "30");
  EXPECT_THAT(pull(older), HasSubstr("a newer version:\n  Improves_12"));
  EXPECT_EQ(columnOf(grades("data"), "total"), totals);
  EXPECT_THAT(pull({{moodle("Improves", 12), wrong_}, {moodle("Withdrew", 14), wrong_}}),
              HasSubstr("a newer version:\n  Improves_12"));
  EXPECT_EQ(columnOf(grades("data"), "total").at("Improves"), "30");
}

TEST_F(Pull, NextWeeksNumbersAndALaterRosterLandOnTheSamePeople) {
  setRules("time_zone: UTC\n");
  pull({{moodle("Correct", 11), right_}, {moodle("Subtracts", 12), wrong_}});
  const std::string firstWeek = grades("data");
  const Files nextWeek{
      {moodle("Subtracts", 11), right_}, {moodle("Correct", 12), wrong_}, {moodle("Joins", 13), right_}};
  EXPECT_THAT(tryToPull(nextWeek).err, HasSubstr("who has another number in this assignment"));
  EXPECT_THAT(pull(nextWeek, {}, "lab2"), HasSubstr("3 students (1 new)"));
  EXPECT_EQ(agreedTotals({}, "lab2"), (Cells{{"Correct", "0"}, {"Joins", "30"}, {"Subtracts", "30"}}));
  EXPECT_THAT(feedbackFolders(), ElementsAre("Correct_12", "Joins_13", "Subtracts_11"));
  EXPECT_EQ(grades("data"), firstWeek);

  course.write({{"roster.csv", "id,name\n12,Correct\n11,Subtracts\n104,Absent\n"}});
  start();
  EXPECT_EQ(columnOf(agreedGradebook(), "total", "name"),
            (Cells{{"Absent", "0"}, {"Correct", "30"}, {"Subtracts", "0"}}));
  EXPECT_THAT(feedbackFolders(), ElementsAre("Correct_11", "Subtracts_12"));
  EXPECT_EQ(get("12", "/attempts/1").status, 200);
  EXPECT_EQ(get("11", "/attempts/1").status, 404);
}

TEST_F(Pull, NamesakesAreNotGuessedAndAFailedPullChangesNothing) {
  setRules("students: {Nobody: {excused: true}}\n");
  const Files first{{moodle("Same Name", 11), right_}, {moodle("Same Name", 12), wrong_}};
  EXPECT_EQ(tryToPull(first).exitCode, 2);
  EXPECT_FALSE(fs::exists(course / "data"));
  setRules("time_zone: UTC\n");
  pull(first);
  const Files before = storedRecord();
  const Files second{{moodle("Same Name", 21), right_}, {moodle("Joins", 22), right_}};
  const CommandResult refused = tryToPull(second, {}, "lab2");
  EXPECT_EQ(refused.exitCode, 2);
  EXPECT_THAT(refused.err, HasSubstr("may be 'Same Name-11' or 'Same Name-12'"));
  course.write({{"roster.csv", "id,name\n101,Same Name\n102,Same Name\n"}});
  EXPECT_THAT(tryToStart(), HasSubstr("may be"));
  EXPECT_EQ(storedRecord(), before);

  course.write(
      {{"sheet.csv",
        "Identifier,Full name,was\nParticipant 21,Same Name,Same Name-12\nParticipant 22,Joins,\n"}});
  EXPECT_THAT(pull(second, withSheet_, "lab2"), HasSubstr("2 students (1 new)"));
  EXPECT_EQ(columnOf(grades("data", {}, "lab2"), "total"), (Cells{{"Joins", "30"}, {"Same Name-12", "30"}}));
  course.write({{"roster.csv", "id,name,was\n101,Same Name,Same Name-12\n102,Same Name,Same Name-11\n"}});
  start();
  EXPECT_EQ(columnOf(agreedGradebook(), "total"), (Cells{{"101", "0"}, {"102", "30"}}));
}

}  // namespace
}  // namespace judge::serve
