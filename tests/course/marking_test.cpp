#include "course/marking.hpp"

#include <random>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "course/mark_sheet.hpp"
#include "support/support.hpp"

namespace judge::course {
namespace {

const std::string kLab =
    "problems: {sum: 40, max: 50}\nmanual: {style: 10}\ndue: 2026-03-01 23:59\ntime_zone: Europe/Lisbon\n"
    "late: {per_day: 10%, grace_minutes: 15, max_days: 3}\nmarks: marks.csv\n";
const std::string kHeadings = "student,item,points,comment\n";

/// By problem, the part of its points that a program earned; none for a JE.
using Shares = std::map<std::string, std::optional<double>>;

CountedWork workWith(const Shares& shares, const SubmissionTime& time = {}) {
  CountedWork work{.times = {time}};
  for (const auto& [problem, share] : shares) work.results[problem] = AttemptResult{Result::WA, share, 1};
  return work;
}

struct Lab {
  std::string assignment = kLab;
  std::string marks = kHeadings + "2025001,style,10,\n";
  std::string siteTime;
  Shares shares{{"sum", 1}, {"max", 0.6}};
  bool isCalledLate = false;

  /// Of the first of three students.
  Mark mark() const {
    const TempFolder folder;
    writeTree(folder.path(), {{"lab.yaml", assignment}, {"marks.csv", marks}});
    ClassOutline outline{
        .problems = {{"max", 7}, {"sum", 100}},
        .students = {
            {.key = "worker", .name = "Hard Worker", .id = "2025001", .otherIds = {"hw@example.org"}},
            {"twin-1", "Same Name", "1"},
            {"twin-2", "Same Name", "2"}}};
    return readPolicy(loadAssignment(folder.path() / "lab.yaml", ""), outline, "windows-1252")
        .markOf("worker", workWith(shares, {siteTime, isCalledLate}));
  }

  std::string fault() const {
    return operatorErrorOf([&] { mark(); });
  }
};

TEST(Mark, AddsItsItemsAndTakesOffForLateness) {
  const Mark mark = Lab{.siteTime = "2026-03-02 08:00:00"}.mark();
  EXPECT_EQ(mark.items.at(0).points, 40);
  EXPECT_EQ(mark.items.at(1).points, 30);
  EXPECT_EQ(mark.items.at(2).by, MarkItem::By::Manual);
  EXPECT_EQ(std::tie(mark.subtotal, mark.lateDays, mark.latePenalty, mark.total, mark.maxTotal),
            std::tuple(80, 1, 8, 72, 100));
}

TEST(Mark, HasNoTotalWhileSomethingIsOpen) {
  EXPECT_EQ(Lab{.marks = kHeadings + "worker,style,,\n"}.mark().total, std::nullopt);
  EXPECT_EQ(Lab{kLab + "students: {hw: {excused: true}}"}.mark().total, std::nullopt);
  Lab unlucky{.shares = {{"sum", std::nullopt}}};
  EXPECT_EQ(unlucky.mark().total, std::nullopt);
  unlucky.marks += "worker,sum,25,Marked by hand\n";
  EXPECT_EQ(unlucky.mark().total, 35);
  EXPECT_EQ(unlucky.mark().items[0].by, MarkItem::By::Override);
}

TEST(Mark, ACommentAloneOverridesNothing) {
  const MarkItem item = Lab{.marks = kHeadings + "worker,sum,,First\nworker,sum,,Second\n"}.mark().items[0];
  EXPECT_EQ(std::tie(item.by, item.points, item.comment),
            std::tuple(MarkItem::By::Judge, 40, "First\nSecond"));
}

TEST(Lateness, CountsEachDayThatHasBegun) {
  const std::vector<std::tuple<std::string, int, double>> cases{
      {"2026-03-01 23:59", 0, 80},    {"2026-03-02 00:14", 0, 80},
      {"2026-03-02 00:14:01", 1, 72}, {"2026-03-02 23:59", 1, 72},
      {"2026-03-03 00:00", 2, 64},    {"2026-03-04 23:59", 3, 56},
      {"2026-03-05 00:00", 4, 0},     {"", 0, 80}};
  for (const auto& [time, days, total] : cases) {
    const Mark mark = Lab{.siteTime = time}.mark();
    EXPECT_EQ(std::tie(mark.lateDays, mark.total), std::tie(days, total)) << time;
  }
  EXPECT_EQ((Lab{.assignment = replaced(kLab, "10%", "60%"), .siteTime = "2026-03-03 12:00"}.mark().total),
            0);
}

TEST(Lateness, FollowsTheTeacherOverTheSite) {
  EXPECT_EQ((Lab{.assignment = kLab + "students: {Hard Worker: {due: 2026-03-04 23:59}}",
                 .siteTime = "2026-03-05 08:00"}
                 .mark()
                 .lateDays),
            1);
  EXPECT_EQ(
      (Lab{.assignment = kLab + "students: {2025001: {handed_in: 2026-03-01 08:00}}", .siteTime = "soon"}
           .mark()
           .lateDays),
      0);
  EXPECT_THAT(Lab{.siteTime = "soon"}.fault(), HasSubstr("give worker a 'handed_in'"));
}

TEST(Lateness, AnExtensionNeverComesBeforeTheClassesDeadline) {
  EXPECT_EQ(Lab{kLab + "students: {hw: {due: 2026-02-20 10:00}}"}.mark().due, "2026-03-01 23:59");
}

TEST(Lateness, WithNoTimeLeavesNoTotalWhereItCostsPoints) {
  const Mark open = Lab{.isCalledLate = true}.mark();
  EXPECT_EQ(open.total, std::nullopt);
  EXPECT_EQ(pointsAfterPenalty(open, open.items[0]), std::nullopt);
  EXPECT_EQ((Lab{.assignment = kLab + "students: {hw: {handed_in: 2026-03-02 08:00}}", .isCalledLate = true}
                 .mark()
                 .total),
            72);
  EXPECT_EQ((Lab{.assignment = "problems: {sum: 40}", .marks = "", .isCalledLate = true}.mark().total), 40);
}

TEST(Lateness, KnowsSummerTime) {
  const auto daysLate = [](const std::string& due, const std::string& time) {
    return Lab{.assignment = replaced(kLab, "2026-03-01 23:59", due), .siteTime = time}.mark().lateDays;
  };
  EXPECT_EQ(daysLate("2026-03-28 23:59", "2026-03-30 00:30"), 1);
  EXPECT_EQ(daysLate("2026-10-24 23:59", "2026-10-25 23:30"), 2);
  EXPECT_EQ(daysLate("2026-03-29 00:55", "2026-03-29 02:05"), 0);
  EXPECT_EQ(daysLate("2026-10-25 01:10", "2026-10-25 01:50"), 0);
  EXPECT_EQ(daysLate("2026-07-01 23:59", "2026-07-01T23:30:00Z"), 1);
  EXPECT_EQ(daysLate("2026-01-01 23:59", "2026-01-01T23:30:00Z"), 0);
}

TEST(Clock, ReadsTimesAsSitesAndPeopleWriteThem) {
  const Clock clock("america/new york");
  for (const char* text :
       {"2026-03-01 23:58", "2026/3/1 23:58:00", "1.3.2026 23:58", "Sunday, 1 March 2026, 11:58 PM",
        "Sunday, March 1, 2026, 11:58\u202fpm", "Sonntag, 1. März 2026, 23:58", "1 Mar 2026 23:58",
        "2026-03-02T04:58:00Z", "2026-03-01T20:58:00.365935-08:00", "2026-03-02 04:58 UTC"}) {
    EXPECT_EQ(clock.read(text, Clock::Twice::First).seconds, 1'772'427'480) << text;
  }
  EXPECT_EQ(clock.text(clock.read("Monday, 2 March 2026, 12:05 AM", Clock::Twice::First)),
            "2026-03-02 00:05");
  for (const char* text : {"01/03/2026 23:58", "01/03/26 23:58", "2026-02-30 10:00", "2026-03-01",
                           "2026-03-01 25:00", "2026-03-01 23:58 EST", "2026-03-08 02:30"}) {
    EXPECT_THAT(operatorErrorOf([&] { clock.read(text, Clock::Twice::First); }), HasSubstr(text));
  }
}

TEST(AssignmentFile, NamesTheLineOfEachMistake) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "lab.yaml: is empty"},
      {"\n# Lab 1\n", "lab.yaml: is empty"},
      {std::string(100, '\0'), "lab.yaml"},
      {replaced(kLab, "manual", "manuel"), "lab.yaml:2: unknown key 'manuel'; did you mean 'manual'?"},
      {replaced(kLab, "max_days", "maxdays"), "lab.yaml:5: unknown key 'maxdays'"},
      {replaced(kLab, "10%", "0.1"), "lab.yaml:5: per_day: expected a share"},
      {replaced(kLab, "Lisbon", "Lisboa"), "lab.yaml:4: time_zone: 'Europe/Lisboa' is not a time zone"},
      {replaced(kLab, "Europe/Lisbon", "BST"), "is not a time zone"},
      {replaced(kLab, " 23:59", ""), "lab.yaml:3: due: cannot read"},
      {replaced(kLab, "due: 2026-03-01 23:59", ""), "lab.yaml:5: late: needs 'due'"},
      {replaced(kLab, "style", "Sum"), "two items called"},
      {replaced(kLab, "40", "-1"), "lab.yaml:1: sum: expected a number from 0"},
      {replaced(kLab, "max:", "min:"), "lab.yaml:1: the problem 'min' was not graded"},
      {kLab + "students:\n  2025009: {excused: true}", "lab.yaml:8: '2025009' fits no student"},
      {kLab + "students:\n  hw: {excused: true}\n  worker: {excused: false}",
       "lab.yaml:8 is about the same student"},
      {replaced(kLab, "time_zone: Europe/Lisbon", "students: {hw: {handed_in: 2026-03-01T10:00Z}}"),
       "needs a 'time_zone'"}};
  for (const auto& [text, cause] : cases) EXPECT_THAT(Lab{text}.fault(), HasSubstr(cause));
}

TEST(AssignmentFile, WithoutPointsEachProblemKeepsItsOwn) {
  EXPECT_EQ((Lab{"title: All", ""}.mark().maxTotal), 107);
  EXPECT_EQ((Lab{"problems: [max]", ""}.mark().total), 4.2);
}

TEST(MarksFile, IsReadAsSpreadsheetsSaveIt) {
  for (const std::string& marks : std::vector<std::string>{
           kHeadings + "2025001,style,7.5,Très bien\n",
           "Lab 1;;;\r\n;;;\r\n Student ;ITEM;Points;Comments\r\n2025001,0;Style;7,500;Très "
           "bien\r\n;;;\r\nleft;style;;\r\n",
           encodeText("comment\tpoints\tstudent\titem\r\nTrès bien\t7.5\tWorker, Hard\tstyle\r\n",
                      {"UTF-16LE", true}),
           encodeText(
               std::string(kHeadings).append("HW@example.org,style,\"7,5\",Très bien\n").append(kHeadings),
               {"windows-1252"})}) {
    const MarkItem item = Lab{.marks = marks}.mark().items.at(2);
    EXPECT_EQ(std::tie(item.points, item.comment), std::tuple(7.5, "Très bien")) << marks;
  }
}

TEST(MarksFile, NamesEachRowThatCannotBeRight) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"nobody,style,1,", "marks.csv:2: 'nobody' fits no student"},
      {",style,1,", "marks.csv:2: '' fits no student"},
      {"Same Name,style,1,", "marks.csv:2: 'Same Name' fits both 'twin-1' and 'twin-2'"},
      {"2.03E+06,style,1,", "marks.csv:2: the spreadsheet has rounded"},
      {"worker,stile,1,", "marks.csv:2: 'stile' is not an item of lab.yaml, which has sum, max, style"},
      {"worker,style,1,\n\nworker,sum,40.5,",
       "marks.csv:4: 40.5 points is above the maximum of 40 for 'sum'"},
      {"worker,style,-1,", "below 0"},
      {"worker,style,80%,", "cannot read '80%'"},
      {"worker,style,nan,", "cannot read 'nan'"},
      {"worker,style,7,5", "for one number, write 7.5"},
      {"worker,style,7,Good, but long", "'but long' stands under no heading"},
      {"worker,style,7,\n2025001,style,8,", "marks.csv:2 gives worker other points"}};
  for (const auto& [rows, cause] : cases)
    EXPECT_THAT(Lab{.marks = kHeadings + rows}.fault(), HasSubstr(cause));
  EXPECT_THAT(Lab{.marks = "student,style\nworker,7\n"}.fault(),
              HasSubstr("marks.csv:1: no column has the heading 'item'"));
}

TEST(AnyMark, AddsUpAndNeverRisesWithLateness) {
  std::mt19937 random(1);
  const auto share = [&] { return static_cast<double>(random() % 1001) / 1000; };
  for (int round = 0; round < 500; ++round) {
    const Assignment assignment{.items = {{"a", 70 * share()}, {"b", 30 * share()}},
                                .late = {{100 * share(), 60 * share(), random() % 5}}};
    const Shares shares{{"a", share()}, {"b", share()}};
    StudentOverrides terms{
        .entries = {{}, {}}, .due = Moment{1'800'000'000}, .handedIn = Moment{1'799'990'000}};
    double before = 100;
    for (int step = 0; step < 6; ++step) {
      const Mark mark = markOf(assignment, "", terms, workWith(shares));
      const double total = mark.total.value_or(-1);
      EXPECT_NEAR(total,
                  pointsAfterPenalty(mark, mark.items[0]).value_or(0) +
                      pointsAfterPenalty(mark, mark.items[1]).value_or(0),
                  1e-6);
      EXPECT_TRUE(total >= 0 && total <= before && total <= mark.maxTotal) << round;
      before = total;
      terms.handedIn =
          Moment{terms.handedIn.value_or(Moment()).seconds + static_cast<int>(random() % 150'000)};
    }
  }
}

}  // namespace
}  // namespace judge::course
