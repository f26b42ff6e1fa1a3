#include "base/encoding.hpp"
#include "intake/findings.hpp"

namespace judge::intake {
namespace {

/// The findings for a class of these folders or files, or the operator's mistake.
std::string withRoster(const std::string& roster, const std::vector<std::string>& entries,
                       const std::string& encoding = "") {
  const TempFolder folder;
  for (const std::string& entry : entries)
    writeFile(folder.path() / "class" / (entry.ends_with(".c") ? entry : entry + "/sum.c"), kFirst);
  IntakeRules rules = rulesFor("sum");
  rules.encoding = encoding;
  writeFile(rules.roster = folder.path() / "roster.csv", roster);
  std::string findings;
  const std::string fault =
      operatorErrorOf([&] { findings = findingsIn(readClass(folder.path() / "class", rules)); });
  return findings.empty() ? fault : findings;
}

TEST(Roster, ReadsASheetAsSpreadsheetsSaveIt) {
  for (const std::string& roster : std::vector<std::string>{
           "id,name\n0025001,Did Work\n0025002,Was Absent\n---\nExported by the registry\n",
           "Class list;;\r\n\r\n NAME ;Student ID;Section\r\nDid Work;25001;1\r\n;;\r\nWas "
           "Absent;0025002;1\r\nTotal;;2\r\n",
           "Student No.,First name,Last "
           "name\n=\"0025001\",Did,Work\n'0025002,Was,Absent\n'0025002,Was,Absent",
           encodeText("序号\t学号\t姓名\n1\t25001.0\tDid Work\n2\t0025002\tWas  Absent\n", {"GBK"})}) {
    EXPECT_EQ(withRoster(roster, {"0025001"}, "GBK"), "0025001#0025001 sum:sum.c\n0025002#0025002") << roster;
  }
}

TEST(Roster, NamesTheCauseOfWhatItCannotRead) {
  const std::vector<std::string> entries{"one", "two"};
  EXPECT_THAT(withRoster("one\ntwo\n", entries), HasSubstr("roster.csv: no column has a heading"));
  EXPECT_THAT(withRoster("name\n", entries), HasSubstr("no student stands"));
  EXPECT_THAT(withRoster("id,name\n2.025E+11,one\n", entries),
              HasSubstr("roster.csv:2: the spreadsheet has rounded"));
  EXPECT_THAT(withRoster("id,name\n1,one\n1,two\n", entries),
              HasSubstr("roster.csv:3: line 2 has the same id"));
  EXPECT_THAT(withRoster("name\nthree\nfour\n", entries), HasSubstr("none of the 2 students found"));
}

TEST(Roster, KnowsStudentsAsEachSourceNamesThem) {
  EXPECT_EQ(withRoster("Student,ID,SIS User ID,Section\n  Points Possible,,,\n\"Work, Did\",4021,s1,A\n"
                       "\"Absent, Was\",4022,s2,A\n\"Student, Test\",4023,,A\n",
                       {"workdid_4021_88310_a.c"}),
            "Absent, Was#4022\nworkdid#4021 sum:a.c");
  EXPECT_EQ(withRoster("Identifier,Full name\nParticipant 5512,\nParticipant 5513,\n",
                       {"Participant_5512_assignsubmission_file"}),
            "5513#5513\nParticipant#5512 sum:sum.c");
  EXPECT_EQ(
      withRoster("name,github_username\nOne,first\nTwo,second\nThree,third\n", {"lab-first", "lab-second"}),
      "Three#third\nlab-first#first sum:sum.c\nlab-second#second sum:sum.c");
  EXPECT_EQ(withRoster("email\nfirst@example.org\nsecond@example.org\n", {"First"}),
            "First#first@example.org sum:sum.c\nsecond@example.org#second@example.org");
}

TEST(Roster, DoesNotTakeASitesNumberForAnotherStudentsId) {
  EXPECT_EQ(withRoster("id,name\n1,Was Absent\n2,Did Work\n", {"Did Work_1_assignsubmission_file"}),
            "Did Work#1 sum:sum.c\nWas Absent");
}

TEST(Roster, BelievesASitesNumberUnderAnotherNameIfTheOthersAgree) {
  EXPECT_EQ(
      withRoster("id,name\n11,Did Work\n12,Full Legal Name\n", {"workdid_11_501_a.c", "nickname_12_502_a.c"}),
      "nickname#12 sum:a.c\nworkdid#11 sum:a.c");
}

TEST(Roster, NamesakesStayTwo) {
  EXPECT_EQ(withRoster("id,name\n2025001,twin\n2025002,twin\n", {"2025002-twin"}),
            "2025002-twin#2025002 sum:sum.c\ntwin#2025001");
}

TEST(Roster, GivesNoZeroToWhoeverMayHaveHandedIn) {
  EXPECT_EQ(withRoster("id,name\n2025001,twin\n2025002,twin\n", {"twin"}),
            "twin sum:sum.c\ntwin-2025001#2025001 sum:?\ntwin-2025002#2025002 sum:?\n!twin");
  EXPECT_EQ(withRoster("id,name\n2025001,careful\n2025002,mistyped\n2025003,absent\n",
                       {"2025001-careful", "2025003-mistyped"}),
            "2025001-careful#2025001 sum:sum.c\n2025003-mistyped sum:sum.c\nabsent#2025003 "
            "sum:?\nmistyped#2025002 sum:?\n"
            "!2025003-mistyped");
}

TEST(Roster, CountsTheMembersOfATeamAsHavingHandedIn) {
  EXPECT_EQ(withRoster("Identifier,Full name,Group\nParticipant 1,One,R&D\nParticipant "
                       "2,Two,R&D\nParticipant 3,Idle,Other\n",
                       {"RD_3_assignsubmission_file"}),
            "Idle\nRD#3 sum:sum.c");
}

TEST(Roster, FindsTeamsBesidePeopleAndBehindAPrefix) {
  const std::string roster =
      "login,name,group\nsolo,Works Alone,\no1,First Owl,night-owls\no2,Second Owl,Night-Owls\n";
  EXPECT_EQ(withRoster(roster, {"works-alone", "night-owls"}),
            "night-owls sum:sum.c\nworks-alone#solo sum:sum.c");
  EXPECT_EQ(withRoster(roster, {"lab-1-solo", "lab-1-night-owls", "template"}),
            "lab-1-night-owls sum:sum.c\nlab-1-solo#solo sum:sum.c\ntemplate sum:sum.c\n!template");
  EXPECT_EQ(withRoster(roster, {"lab1-night-owls"}), "Works Alone#solo\nlab1-night-owls sum:sum.c");
  EXPECT_EQ(withRoster("Student,ID,Section,Group\nAlone,10,A,\nUploader,11,A,owls\nPartner,12,A,owls\n",
                       {"alone_10_500_a.c", "owls_11_501_a.c"}),
            "alone#10 sum:a.c\nowls#11 sum:a.c");
}

TEST(Roster, TakesNoTutorialGroupForATeam) {
  EXPECT_EQ(withRoster("name,group\npresent,monday\nabsent,monday\n", {"present", "monday"}),
            "absent sum:?\nmonday sum:sum.c\npresent sum:sum.c\n!monday");
  EXPECT_EQ(withRoster("id,group\n1,2\n2,1\n3,1\n", {"student-1", "student-2"}),
            "3#3\nstudent-1#1 sum:sum.c\nstudent-2#2 sum:sum.c");
}

TEST(Roster, ANameInAnUnknownEncodingGivesNobodyAMarkOrAZero) {
  const std::string roster = "name\nRen\nRené\nPlain\n";
  EXPECT_EQ(withRoster(roster, {"Ren\xe9", "Plain"}), "Plain sum:sum.c\nRen\nRené sum:?\nRen\uEFE9 sum:?");
  EXPECT_EQ(withRoster(roster, {"Ren\xe9", "Plain"}, "windows-1252"), "Plain sum:sum.c\nRen\nRené sum:sum.c");
  EXPECT_THAT(withRoster("id,name\n2025001,René\n", {"2025001-Ren\xe9"}),
              testing::EndsWith("#2025001 sum:sum.c"));
}

TEST(Roster, GivesNoZeroToTheOtherMembersOfACanvasGroup) {
  EXPECT_EQ(withRoster("Student,ID,Section\nUploader,11,A\nPartner,12,A\n", {"team1_11_501_a.c"}),
            "Partner#12 sum:?\nteam1#11 sum:a.c");
}

TEST(Roster, AStudentWhoIsNotOnItIsGradedAndListed) {
  EXPECT_EQ(withRoster("name\nlisted\n", {"listed", "guest"}), "guest sum:sum.c\nlisted sum:sum.c\n!guest");
}

}  // namespace
}  // namespace judge::intake
