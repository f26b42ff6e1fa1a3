#include "base/encoding.hpp"
#include "intake/findings.hpp"

namespace judge::intake {
namespace {

TEST(Layout, Canvas) {
  expectFindings({
      {"late, renamed and typed",
       "sum max",
       {{"early_4021_88310_Sum-1.cpp", kFirst},
        {"early_4021_88311_max-0a1b2c3d-1111-2222-3333-444455556666.c", kFirst},
        {"tardy_LATE_4022_88320_sum.c", kFirst},
        {"typist_4023_text.html", "<p>"}},
       "early#4021 max:max-0a1b2c3d-1111-2222-3333-444455556666.c sum:Sum-1.cpp\ntardy#4022 "
       "sum:sum.c\ntypist#4023\n"
       "!typist_4023_text.html"},
      {"namesakes",
       "sum",
       {{"twin_4021_88310_a.c", kFirst}, {"twin_4022_88311_a.c", kFirst}},
       "twin-4021#4021 sum:a.c\ntwin-4022#4022 sum:a.c"},
      {"anonymous",
       "sum",
       {{"anon_Ab3xY_88310_a.c", kFirst}, {"LATE_anon_12345_88311_a.c", kFirst}},
       "12345#12345 sum:a.c\nAb3xY#Ab3xY sum:a.c"},
      {"numbers in names",
       "sum",
       {{"group_1_4021_88310_a.c", kFirst},
        {"plain_4022_88311_a.c", kFirst},
        {"学生_4023_88312_2025001_a.c", kFirst}},
       "group_1#4021 sum:a.c\nplain#4022 sum:a.c\n学生#4023 sum:2025001_a.c"},
      {"renamed headers",
       "sum",
       {{"parts_4021_88310_main-2.c", "#include \"util.h\"\nint main() { add(); }"},
        {"parts_4021_88311_util-2.h", "int add();"},
        {"parts_4021_88312_util-1.c", "int add() { return 1; }"}},
       "parts#4021 sum:main.c+util.c+util.h"},
      {"the later upload counts, whatever its suffix",
       "sum",
       {{"twice_4021_88310_sum-3.c", kFirst}, {"twice_4021_88399_sum-1.c", kSecond}},
       "twice#4021 sum:sum-1.c\n!twice_4021_88310_sum-3.c"},
      {"a folder added by the teacher",
       "sum",
       {{"early_4021_88310_work.zip", packed({{"x/sum.c", kFirst}})}, {"by-mail/sum.c", kFirst}},
       "by-mail sum:sum.c\nearly#4021 sum:sum.c"},
      {"names that only look like Canvas's",
       "sum",
       {{"hw_1_2025001_a.c", kFirst}, {"hw_1_2025002_b.c", kFirst}},
       "hw_1_2025001_a#2025001 sum:hw_1_2025001_a.c\nhw_1_2025002_b#2025002 sum:hw_1_2025002_b.c"},
  });
}

TEST(Layout, Moodle) {
  expectFindings({
      {"folders, new and old",
       "sum",
       {{"New Style_5512_assignsubmission_file/src/main.c", kFirst},
        {"New Style_5512_assignsubmission_onlinetext/onlinetext.html", "<p>"},
        {"Old Style_5513_assignsubmission_file_/main.c", kFirst}},
       "New Style#5512 sum:main.c\nOld Style#5513 sum:main.c\n!New "
       "Style_5512_assignsubmission_onlinetext/onlinetext.html"},
      {"flat",
       "sum max",
       {{"Flat_5512_assignsubmission_file_sum.c", kFirst},
        {"Flat_5512_assignsubmission_file_max.zip", packed({{"main.c", kFirst}})}},
       "Flat#5512 max:main.c sum:sum.c"},
      {"blind, and the default team",
       "sum",
       {{"Participant_1_assignsubmission_file/a.c", kFirst},
        {"Participant_2_assignsubmission_file/a.c", kFirst},
        {"Default team_assignsubmission_file/a.c", kFirst}},
       "Default team sum:a.c\nParticipant-1#1 sum:a.c\nParticipant-2#2 sum:a.c"},
      {"a name that is a problem's",
       "sum max",
       {{"Max_1_assignsubmission_file/a.c", kFirst}},
       "Max#1\n!Max_1_assignsubmission_file/a.c"},
  });
}

TEST(Layout, Autolab) {
  const std::string first = packed({{"sum.c", kFirst}});
  expectFindings({{"versions count as numbers",
                   "sum",
                   {{"two_tries@example.edu_9_handin.zip", first},
                    {"two_tries@example.edu_10_handin.zip", packed({{"sum.cpp", kSecond}})},
                    {"two_tries@example.edu_10_lab_autograde.txt", ""},
                    {"s2025001@example.edu_lab1_1_handin.c", kFirst}},
                   "s2025001@example.edu#s2025001@example.edu sum:handin.c\n"
                   "two_tries@example.edu#two_tries@example.edu sum:sum.cpp\n"
                   "!two_tries@example.edu_9_handin.zip/sum.c"}});
}

TEST(Layout, Blackboard) {
  const std::string early = "Lab_1_u_twice_attempt_2025-03-01-09-00-00";
  const std::string late = "Lab_1_u_twice_attempt_2025-03-02-08-00-00";
  expectFindings({
      {"the latest attempt at each problem",
       "sum max",
       {{early + ".txt", "Name: Tried Twice (u_twice)\r\nAssignment: Lab_1\r\n"},
        {early + "_sum.c", kFirst},
        {early + "_max.c", kFirst},
        {late + "_sum.cpp", kSecond},
        {"Lab_1_empty_attempt_2025-03-01-10-00-00.txt", "Name: No File (empty)\r\n"}},
       "empty#empty\nu_twice#u_twice max:max.c sum:sum.cpp\n!" + early + "_sum.c"},
      {"no receipts, in German",
       "sum",
       {{"Lab_1_one_a_Versuch_2025-03-01-09-00-00_a.c", kFirst},
        {"Lab_1_two_a_Versuch_2025-03-01-09-00-00_a.c", kFirst}},
       "one_a#one_a sum:a.c\ntwo_a#two_a sum:a.c"},
      {"a latest attempt that does not open",
       "sum",
       {{early + "_sum.c", kFirst}, {late + "_work.zip", "cut"}},
       "twice#twice sum:?\n!" + early + "_sum.c\n!" + late + "_work.zip"},
      {"a latest attempt that fits no problem",
       "sum max",
       {{early + "_sum.c", kFirst}, {late + "_final.c", kSecond}},
       "twice#twice sum:?\n!" + early + "_sum.c\n!" + late + "_final.c"},
      {"the title names the problem",
       "sum max",
       {{"Sum_one_attempt_2025-03-01-09-00-00_a.c", kFirst}},
       "one#one sum:a.c"},
  });
}

TEST(Layout, KeepsWhatTheSiteSaysOfTimeAndWhoAStudentIs) {
  const auto classOf = [](const std::vector<std::string>& names) {
    const TempFolder folder;
    for (const std::string& name : names) writeFile(folder.path() / name, kFirst);
    return readClass(folder.path(), rulesFor("max sum"));
  };
  const Class attempts =
      classOf({"Lab_u_attempt_2025-03-01-09-00-05_max.c", "Lab_u_attempt_2025-03-02-08-00-00_sum.c"});
  EXPECT_EQ(attempts.submissions.at(0).time, SubmissionTime{"2025-03-01 09:00:05"});
  EXPECT_EQ(attempts.submissions.at(1).time, SubmissionTime{"2025-03-02 08:00:00"});

  const Class alone = classOf({"twin_4021_88310_sum.c"});
  const Class twins = classOf({"twin_4021_88310_sum.c", "twin_LATE_4022_88311_sum.c"});
  EXPECT_FALSE(twins.submissions.at(0).time.isLate);
  EXPECT_TRUE(twins.submissions.at(1).time.isLate);
  EXPECT_NE(alone.students.at(0).key, twins.students.at(0).key);
  EXPECT_EQ(alone.students.at(0).identity, twins.students.at(0).identity);
}

TEST(Layout, ChaoxingAndHandCollected) {
  const std::string work = packed({{"sum.c", kFirst}});
  const auto gbk = [](const std::string& name) { return encodeText(name, {"GBK"}); };
  expectFindings({{"names in GBK",
                   "maze=迷宫 sum",
                   {{gbk("20250101-学生甲.zip"), packed({{gbk("作业/迷宫.cpp"), kFirst}})},
                    {gbk("20250102-学生乙.zip"), work}},
                   "20250101-学生甲#20250101 maze:迷宫.cpp\n20250102-学生乙#20250102 sum:sum.c"}},
                 "GBK");
  expectFindings({
      {"names that cannot be read matter only where the mark depends on them",
       "maze=迷宫 sum",
       {{gbk("by-name/迷宫.c"), kFirst},
        {"by-name/sum.c", kFirst},
        {gbk("by-folder/sum/甲.c"), kFirst},
        {"includes/sum/main.c", "#include \"甲.h\"\n" + kFirst},
        {gbk("includes/sum/甲.h"), ""}},
       "by-folder sum:\uEFBC\uEFD7.c\nby-name maze:? sum:sum.c\nincludes sum:?\n"
       "!by-name/\uEFC3\uEFD4\uEFB9\uEFAC.c\n!includes/sum/main.c\n!includes/sum/\uEFBC\uEFD7.h"},
      {"any separator, order and format",
       "sum",
       {{"2025001 spaced/sum.c", kFirst},
        {"reversed_2025002.7z", packed({{"sum.c", kFirst}}, Packing::SevenZip)},
        {"2025003+plus.tar.gz", packed({{"inner.zip", work}}, Packing::TarGz)},
        {"PB2025004学生.c", kFirst}},
       "2025001 spaced#2025001 sum:sum.c\n2025003+plus#2025003 sum:sum.c\nPB2025004学生#PB2025004 "
       "sum:PB2025004学生.c\n"
       "reversed_2025002#2025002 sum:sum.c"},
      {"a file for each problem",
       "sum max=B",
       {{"2025001_loose_sum.c", kFirst},
        {"2025001_loose_B.c", kFirst},
        {"2025001_report.pdf", ""},
        {"notes.pdf", ""}},
       "2025001_loose#2025001 max:2025001_loose_B.c "
       "sum:2025001_loose_sum.c\n!2025001_report.pdf\n!notes.pdf"},
      {"sent twice",
       "sum",
       {{"2025001-twice.zip", work}, {"2025001-twice(1).zip", packed({{"sum.cpp", kSecond}})}},
       "2025001-twice#2025001 sum:sum.cpp\n!2025001-twice.zip/sum.c"},
      {"namesakes",
       "sum",
       {{"2025001-twin.zip", work}, {"2025002-twin.zip", work}, {"twin.zip", work}, {"twin (1).zip", work}},
       "2025001-twin#2025001 sum:sum.c\n2025002-twin#2025002 sum:sum.c\ntwin sum:sum.c\ntwin (1) sum:sum.c"},
      {"a date is no id",
       "sum",
       {{"20250301-one.zip", work}, {"20250301-two.zip", work}},
       "20250301-one sum:sum.c\n20250301-two sum:sum.c"},
      {"files named after students",
       "sum max",
       {{"one_sum.c", kFirst}, {"max-one.c", kFirst}, {"two_sum (1).c", kFirst}, {"sum.c", ""}},
       "one max:max-one.c sum:one_sum.c\ntwo sum:two_sum (1).c\n!sum.c"},
  });
}

TEST(Layout, WrappersAndGroups) {
  const std::string work = packed({{"sum.c", kFirst}});
  const std::string canvas = packed({{"one_4021_88310_a.c", kFirst}, {"two_4022_88311_a.c", kFirst}});
  expectFindings({
      {"a wrapper from a Mac",
       "sum",
       {{"week 1/one/sum.c", kFirst},
        {"week 1/two/sum.c", kFirst},
        {"__MACOSX/week 1/one/._sum.c", ""},
        {".DS_Store", ""}},
       "one sum:sum.c\ntwo sum:sum.c"},
      {"two wrappers",
       "sum",
       {{"a/b/one/sum.c", kFirst}, {"a/b/two/sum.c", kFirst}},
       "one sum:sum.c\ntwo sum:sum.c"},
      {"one student is no wrapper",
       "sum max",
       {{"only/sum/a.c", kFirst}, {"only/max/a.c", kFirst}},
       "only max:a.c sum:a.c"},
      {"nor is one project",
       "sum",
       {{"only/src/a.c", kFirst}, {"only/test/b.c", kSecond}},
       "only sum:a.c\n!only/test/b.c"},
      {"a zip in the zip", "sum", {{"download.zip", canvas}}, "one#4021 sum:a.c\ntwo#4022 sum:a.c"},
      {"a download for each problem",
       "sum max",
       {{"sum.zip", canvas}, {"max.zip", canvas}},
       "one#4021 max:a.c sum:a.c\ntwo#4022 max:a.c sum:a.c"},
      {"a folder for each problem",
       "sum max",
       {{"sum/one.c", kFirst}, {"sum/two.c", kFirst}, {"max/one/a.c", kFirst}},
       "one max:a.c sum:one.c\ntwo sum:two.c"},
      {"sections",
       "sum",
       {{"1班20250301.zip", packed({{"2025001-a.zip", work}, {"2025002-b.zip", work}})},
        {"2班/2025003-c.zip", work},
        {"2班/2025004-d.zip", work}},
       "2025001-a#2025001 sum:sum.c\n2025002-b#2025002 sum:sum.c\n2025003-c#2025003 "
       "sum:sum.c\n2025004-d#2025004 sum:sum.c"},
      {"a student called as a problem is",
       "sum max",
       {{"max/sum.c", kFirst}, {"other/sum.c", kFirst}},
       "max sum:sum.c\nother sum:sum.c"},
      {"keys that differ only in case",
       "sum",
       {{"Twin/sum.c", kFirst}, {"twin/sum.c", kFirst}, {"twin-2/sum.c", kFirst}},
       "Twin sum:sum.c\ntwin-2 sum:sum.c\ntwin-3 sum:sum.c"},
  });
}

TEST(Layout, AStudentsFolderIsNotTakenForAClass) {
  expectFindings({
      {"data files named like Canvas's",
       "sum",
       {{"a/x.c", kFirst}, {"a/maze_10_100_a.txt", ""}, {"a/grid_20_200_a.txt", ""}, {"b/x.c", kFirst}},
       "a sum:x.c\nb sum:x.c\n!a/grid_20_200_a.txt\n!a/maze_10_100_a.txt"},
      {"another student's name inside",
       "sum max",
       {{"a/x_1_assignsubmission_file/x.c", kFirst},
        {"a/y_2_assignsubmission_file/x.c", kFirst},
        {"a/b/sum.c", kSecond},
        {"b/sum.c", kFirst}},
       "a sum:sum.c\nb sum:sum.c\n!a/x_1_assignsubmission_file/x.c\n!a/y_2_assignsubmission_file/x.c"},
      {"dated versions",
       "sum",
       {{"a/20250301/x.c", kFirst}, {"a/20250302/x.c", kSecond}, {"b/x.c", kFirst}},
       "a sum:?\nb sum:x.c\n!a/20250301/x.c\n!a/20250302/x.c"},
  });
}

TEST(Layout, AClassIsNotTakenForOneStudent) {
  const std::string work = packed({{"sum.c", kFirst}});
  expectFindings({
      {"a student called as a problem is",
       "sum max",
       {{"all/a.zip", work},
        {"all/b.zip", work},
        {"all/c.zip", work},
        {"all/d.zip", work},
        {"all/max.zip", work}},
       "a sum:sum.c\nb sum:sum.c\nc sum:sum.c\nd sum:sum.c\nmax sum:sum.c"},
      {"files beside archives",
       "sum",
       {{"a.zip", work}, {"b.zip", work}, {"c.c", kFirst}},
       "a sum:sum.c\nb sum:sum.c\nc sum:c.c"},
      {"one number in two sections",
       "sum",
       {{"1/2025001-a.zip", work},
        {"1/2025002-b.zip", work},
        {"2/2025002-c.zip", work},
        {"2/2025004-d.zip", work}},
       "2025001-a#2025001 sum:sum.c\n2025002-b sum:sum.c\n2025002-c sum:sum.c\n2025004-d#2025004 sum:sum.c"},
  });
}

TEST(Layout, ClonedRepositories) {
  const TempFolder folder;
  for (const std::string repository : {"sum-one", "sum-two", "max-one"}) {
    writeClass(folder.path() / repository,
               {{".git/hooks/sum.c", kSecond}, {"README.md", ""}, {"Makefile", ""}, {"src/main.c", kFirst}});
  }
  EXPECT_EQ(findingsIn(readClass(folder.path(), rulesFor("sum max"))),
            "one max:main.c sum:main.c\ntwo sum:main.c");
}

TEST(Layout, AClassThatCannotBeReadIsTheOperatorsMistake) {
  const TempFolder folder;
  writeClass(folder.path(), {{"cut.zip", "PK"}, {"none/notes.pdf", ""}});
  const auto faultOf = [&](const std::string& name) {
    return operatorErrorOf([&] { readClass(folder.path() / name, rulesFor("sum")); });
  };
  EXPECT_THAT(faultOf("absent"), HasSubstr("absent: No such file"));
  EXPECT_THAT(faultOf("cut.zip"), HasSubstr("cut.zip: damaged"));
  EXPECT_THAT(faultOf("none"), HasSubstr("none: no student's work"));
  EXPECT_THAT(faultOf("none/notes.pdf"), HasSubstr("notes.pdf: damaged, encrypted or not an archive"));
}

}  // namespace
}  // namespace judge::intake
