#include "base/encoding.hpp"
#include "base/text.hpp"
#include "report/published.hpp"

namespace judge::report {
namespace {

const std::string kCanvas =
    "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7730),Lab 1 (7731),Current Score\n"
    ",,,,,,Manual Posting,\n"
    "    Points Possible,,,,,10.00,25.00,(read only)\n"
    "\"Answer, Right\",11,0012,right,CS 1,9.00,,90\n"
    "\"Answer, Wrong\",12,0011,wrong,CS 1,,3.00,\n";
const std::string kMoodle =
    "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade)\n"
    "Participant 11,Right Answer,Submitted,,25.00,-\n"
    "Participant 12,Wrong Answer,Submitted,,25.00,-\n";
const std::string kCanvasFilled = replaced(replaced(kCanvas, "9.00,,", "9.00,25,"), ",3.00,", ",12.5,");

struct SheetCase {
  std::string sheet;
  std::string column;
  std::vector<Student> students{{"right", "Right Answer", "11"}, {"wrong", "Wrong Answer", "12"}};
  Result second = Result::WA;
};

/// The filled sheet, then all that was printed. The first student is accepted.
std::string filled(const SheetCase& given) {
  Published results;
  results.flags = {.gradebook = results.beside("sheet.csv"), .gradebookColumn = given.column};
  writeFile(results.flags.gradebook, given.sheet);
  const CommandResult run = results.publish(
      {sampleVerdict(given.students[0].key, Result::AC), sampleVerdict(given.students[1].key, given.second)},
      {{{"sum", 100}}, given.students});
  EXPECT_EQ(readFile(results.flags.gradebook), given.sheet);
  return (run.exitCode == 2 ? "refused: " : results.read("gradebook.csv")) + run.out + run.err;
}

TEST(Gradebook, FillsCanvasAndChangesNothingElse) {
  const std::string result = filled({kCanvas, "lab 1"});
  EXPECT_THAT(result, testing::StartsWith(kCanvasFilled));
  EXPECT_THAT(result,
              HasSubstr("2 marks in 'Lab 1 (7731)', scaled from 100 to 25 points, changing 1 earlier mark"));
  EXPECT_THAT(filled({replaced(kCanvas, "Lab 1", "Sum")}),
              testing::StartsWith(replaced(kCanvasFilled, "Lab 1", "Sum")));
}

TEST(Gradebook, FindsStudentsByIdLoginOrName) {
  const std::vector<std::vector<Student>> classes{{{"a", "answerright", "11"}, {"b", "answerwrong", "12"}},
                                                  {{"RIGHT"}, {"Wrong"}},
                                                  {{"right-answer"}, {"wrong_answer"}}};
  for (const auto& students : classes) {
    EXPECT_THAT(filled({kCanvas, "Lab 1", students}), testing::StartsWith(kCanvasFilled)) << students[0].key;
  }
}

TEST(Gradebook, ReadsSheetsAsSpreadsheetsSaveThem) {
  const std::string done =
      "Right Answer,Submitted,25,25.00,-\nParticipant 12,Wrong Answer,Submitted,12.5,25.00,-\n";
  const auto inGerman = [](const std::string& sheet) {
    return replaced(replaced(replaced(sheet, ",", ";"), ".", ","), "Participant ", "Teilnehmer/in");
  };
  const std::vector<std::pair<std::string, std::string>> cases{
      {kMoodle, done},
      {"Lab 1,,,,,\n\n" + replaced(kMoodle, "-\n", "-\n,,,,,\n"), done},
      {replaced(kMoodle, "\n", "\r\n"), replaced(done, "\n", "\r\n")},
      {encodeText(replaced(kMoodle, ",", "\t"), {"UTF-16LE", true}), done},
      {replaced(kMoodle, "Grade", " GRADE "), done},
      {"Grade,Identifier\n,Participant 12\n,Participant 11\n", "\n50,Participant 12\n100,Participant 11\n"},
      {"Student,ID,Lab（7731）\nPoints Possible,,１０\nx,11.0,\ny,12.0,\n", "x,11.0,10\ny,12.0,5\n"},
      {"ID;Vollständiger Name;Status;Bewertung;Bestwertung;Zuletzt geändert" +
           inGerman(kMoodle.substr(kMoodle.find('\n'))),
       inGerman(done)}};
  for (const auto& [sheet, rows] : cases) EXPECT_THAT(filled({sheet}), HasSubstr(rows));
}

TEST(Gradebook, GivesATeamsMarkToEachMember) {
  const std::string sheet =
      "Identifier,Full name,Group,Grade\nParticipant 1,First Member,Team B,\nParticipant 2,Second "
      "Member,Team A,\n"
      "Participant 3,Third Member,Team A,\n";
  const SheetCase teams{.sheet = sheet, .students = {{"a", "Team A", "1"}, {"b", "Team B", "2"}}};
  EXPECT_THAT(filled(teams), testing::StartsWith(replaced(replaced(sheet, "A,", "A,100"), "B,", "B,50")));
  EXPECT_THAT(filled({.sheet = replaced(sheet, "Group", "Groupe"), .students = teams.students}),
              HasSubstr("no student of the class has a row"));
}

/// As intake reads the folder "<name>_<id>_assignsubmission_file".
Student fromMoodle(const std::string& name, const std::string& id) {
  return {name, name, id, "moodle/" + id, Student::IdKind::Moodle};
}

/// Checks a sheet in which "{A}" stands for the first student's mark, "{B}" for the second's.
void expectMarks(const std::string& sheet, const std::vector<Student>& students) {
  const auto with = [&](const char* first, const char* second) {
    return replaced(replaced(sheet, "{A}", first), "{B}", second);
  };
  EXPECT_THAT(filled({.sheet = with("", ""), .students = students}), testing::StartsWith(with("100", "50")));
}

TEST(Gradebook, TellsPeopleFromTheGroupsThatAreNamedAfterThem) {
  const std::string heading = "Identifier,Full name,Group,Grade\n";
  expectMarks(
      heading + "Participant 1,Right Answer,Wrong Answer,{A}\nParticipant 2,Wrong Answer,Right Answer,{B}\n",
      {fromMoodle("Right Answer", "1"), fromMoodle("Wrong Answer", "2")});
  expectMarks(
      heading + "Participant 1,Right Answer,Right Answer,{A}\nParticipant 2,Wrong Answer,Right Answer,{B}\n",
      {{"Right Answer"}, {"Wrong Answer"}});
  // Here the folders have the groups' numbers, one of which is its leader's by chance.
  expectMarks(heading +
                  "Participant 1,Right Leader,Right Leader,{A}\nParticipant 2,Wrong Leader,Wrong Leader,{B}\n"
                  "Participant 3,Right Member,Right Leader,{A}\n",
              {fromMoodle("Right Leader", "1"), fromMoodle("Wrong Leader", "3")});
}

TEST(Gradebook, KnowsTeamsByWhatMoodleLeavesOfTheirNames) {
  const std::vector<std::array<std::string, 4>> cases{
      {"Lab 1 Team 2", "Lab 1 Team 2", "Lab 2 Team 1", "Lab 2 Team 1"},
      {"R&D", "RD", "Tuesday's team", "Tuesdays team"},
      {"R&D", "Ramp;D", "Lab_1: 10/11", "Lab 1 1011"},
      {"C++", "C++", "C#", "C#"}};
  for (const auto& [first, firstFolder, second, secondFolder] : cases) {
    expectMarks(fmt::format("Identifier,Group,Grade\nParticipant 1,{1},{{B}}\nParticipant "
                            "2,{0},{{A}}\nParticipant 3,{0},{{A}}\n",
                            first, second),
                {fromMoodle(firstFolder, "1"), fromMoodle(secondFolder, "2")});
  }
  // Two groups that leave the same name, and a team whose number is that of somebody in another group.
  const std::string sheet =
      "Identifier,Group,Grade\nParticipant 1,R&D,\nParticipant 2,RD,\nParticipant 3,Third,\n";
  EXPECT_THAT(filled({.sheet = sheet, .students = {fromMoodle("Third", "9"), fromMoodle("RD", "1")}}),
              testing::AllOf(testing::StartsWith(replaced(sheet, "Third,", "Third,100")),
                             HasSubstr("RD: somebody else has the same name")));
}

TEST(Gradebook, ReadsTheStatedEncoding) {
  Published results;
  results.flags = {.gradebook = results.beside("sheet.csv"), .encoding = "KOI8-R"};
  writeFile(results.flags.gradebook, encodeText("Name,Grade\nДа,\n", {"KOI8-R"}));
  results.publish({sampleVerdict("Да", Result::AC)});
  EXPECT_THAT(results.read("gradebook.csv"), HasSubstr("Да,100"));
}

TEST(Gradebook, WarnsOfMarksThatItCannotScale) {
  EXPECT_THAT(
      filled({replaced(kCanvas, "    Points Possible,,,,,10.00,25.00,(read only)\n", ""), "Lab 1"}),
      HasSubstr("'Lab 1 (7731)' are out of 100 and not scaled: the sheet has no 'Points Possible' row"));
  EXPECT_THAT(filled({replaced(kCanvas, "25.00", "0.00"), "Lab 1"}),
              HasSubstr("not scaled: the sheet gives no points"));
  EXPECT_THAT(filled({kCanvas, "Lab 1"}), Not(HasSubstr("not scaled")));
}

TEST(Gradebook, LeavesACellAloneAndSaysWhy) {
  const std::vector<std::pair<SheetCase, std::string>> cases{
      {{.sheet = kCanvas, .column = "Lab 1", .second = Result::JE},
       "wrong, Lab 1 (7731): a judge error left no score"},
      {{replaced(kCanvas, "3.00", "EX"), "Lab 1"}, "wrong, Lab 1 (7731): excused"},
      {{replaced(kCanvas, "3.00", "N/A"), "Lab 1"}, "wrong, Lab 1 (7731): N/A, not assigned"},
      {{kCanvas, "Lab 1", {{"right"}, {"guest"}}}, "line 5, Answer, Wrong: no work was found"},
      {{kCanvas, "Lab 1", {{"right", "", "11"}, {"namesake", "Wrong Answer", "99"}}},
       "namesake: line 5 has this name with another id"},
      {{kCanvas + "\"Answer, Wrong\",13,,,CS 1,,,\n", "Lab 1", {{"right"}, {"wrong answer"}}},
       "somebody else has the same name"}};
  for (const auto& [given, reason] : cases) {
    const std::string result = filled(given);
    EXPECT_THAT(result, testing::StartsWith(replaced(given.sheet, "9.00,,", "9.00,25,")));
    EXPECT_THAT(result, HasSubstr(reason));
  }
}

TEST(Gradebook, RefusesASheetThatLeavesADoubt) {
  const std::vector<std::pair<SheetCase, std::string>> cases{
      {{kCanvas},
       "sheet.csv:1: cannot tell which column takes the marks; give --gradebook-column one of 'Quiz (7730)', "
       "'Lab 1 (7731)'"},
      {{kCanvas, "ID"}, "the column 'ID' names the students"},
      {{kCanvas, "Lab 2"}, "0 columns are called 'Lab 2'"},
      {{replaced(kCanvas, "25.00", "\"1,000\""), "Lab 1"}, "sheet.csv:3: cannot read '1,000'"},
      {{kMoodle + "Participant 12,Wrong Answer,Submitted,,25.00,-\n"},
       "sheet.csv:4: this row and line 3 both fit"},
      {{replaced(kMoodle, "25.00", "")}, "sheet.csv:2: cannot read '' as the maximum"},
      {{replaced(kMoodle, "Maximum Grade", "Scale")}, "graded on a scale"},
      {{"a,b\n1,2\n"}, "no row has headings"},
      {{"PK\3\4"}, "not a CSV file"}};
  for (const auto& [given, cause] : cases) {
    EXPECT_THAT(filled(given), testing::AllOf(testing::StartsWith("refused: "), HasSubstr(cause)));
  }
}

TEST(Gradebook, NeverReplacesTheTeachersSheetNorLeavesAStaleCopy) {
  Published results;
  const std::vector verdicts{sampleVerdict("Right Answer", Result::AC)};
  results.flags.gradebook = results.beside("sheet.csv");
  writeFile(results.flags.gradebook, kMoodle);
  results.publish(verdicts);
  EXPECT_TRUE(fs::exists(results / "gradebook.csv"));
  results.flags = {};
  results.publish(verdicts);
  EXPECT_FALSE(fs::exists(results / "gradebook.csv"));

  writeFile(results / "gradebook.csv", kMoodle);
  EXPECT_EQ(results.publish(verdicts).exitCode, 0);
  results.flags.gradebook = results / "gradebook.csv";
  EXPECT_EQ(results.publish(verdicts).exitCode, 2);
  EXPECT_EQ(results.read("gradebook.csv"), kMoodle);
}

}  // namespace
}  // namespace judge::report
