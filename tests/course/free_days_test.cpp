#include <random>

#include "base/csv.hpp"
#include "base/text.hpp"
#include "course/attempt_policy.hpp"
#include "course/term.hpp"
#include "support/support.hpp"

namespace judge::course {
namespace {

constexpr std::int64_t kTermDue = 1'800'000'000;

/// One student's attempts at an assignment with one problem, where a day costs 10% and the fifth is the last.
struct LateLab {
  LateLab& with(int daysLate, std::optional<double> score) {
    attempts.push_back({.id = std::ssize(attempts) + 1,
                        .assignment = "lab",
                        .problem = "sum",
                        .time = {.received = kTermDue + std::int64_t{daysLate} * 86'400 - 1},
                        .result = AttemptResult{score ? Result::WA : Result::JE, score, 100}});
    return *this;
  }

  AttemptPolicy policy(const DaysLeft& left = {}) const {
    StudentOverrides own = overrides;
    own.entries.resize(assignment.items.size());
    AttemptPolicy policy(assignment, {{"student", own}});
    policy.setFreeDays([left](const auto&...) { return left; });
    return policy;
  }

  /// The total and the days spent.
  std::string outcome(int least, std::optional<int> most = {}) const {
    const Mark mark = policy({least, most.value_or(least), "open"}).standingOf("student", attempts).mark;
    return mark.total ? fmt::format("{:g} for {}", *mark.total, mark.freeDays) : "open";
  }

  DayClaim claim() const { return policy().claimOf("student", attempts, {0, kMostFreeDays}); }

  std::pair<int, int> leftOfThree() const {
    const DaysLeft left = spendFreeDays(3, {claim()}).at(0).left;
    return {left.least, left.most};
  }

  Assignment assignment{.file = "lab.yaml",
                        .items = {{"sum", 100}},
                        .due = Moment{kTermDue, true},
                        .late = Assignment::Late{10, 0, 5}};
  StudentOverrides overrides;
  std::vector<Attempt> attempts;
};

TEST(FreeDays, AreSpentOnlyWhereTheySavePoints) {
  EXPECT_EQ(LateLab().with(2, 100).outcome(3), "100 for 2");
  EXPECT_EQ(LateLab().with(5, 100).outcome(3), "80 for 3");
  EXPECT_EQ(LateLab().with(6, 100).outcome(3), "0 for 0");
  EXPECT_EQ(LateLab().with(2, 0).outcome(3), "0 for 0");
  EXPECT_EQ(LateLab().with(0, 90).with(2, 90).outcome(3), "90 for 0");
  EXPECT_EQ(LateLab().with(1, 90).with(2, 90).outcome(3), "90 for 1");
  EXPECT_EQ(LateLab().with(0, 90).with(2, 100).outcome(1), "90 for 0");
  EXPECT_EQ(LateLab().with(0, 90).with(2, 100).outcome(2), "100 for 2");

  LateLab lab = LateLab().with(2, 100);
  lab.assignment.late->percentPerDay = 100;
  EXPECT_EQ(lab.outcome(1), "0 for 0");
  EXPECT_EQ(lab.outcome(2), "100 for 2");
  lab.assignment.late->percentPerDay = 0;
  EXPECT_EQ(lab.outcome(3), "100 for 0");
}

TEST(FreeDays, CountFromTheStudentsOwnDeadline) {
  LateLab lab = LateLab().with(1, 100);
  lab.assignment.late->graceMinutes = 24 * 60;
  EXPECT_EQ(lab.outcome(3), "100 for 0");
  lab = LateLab().with(3, 100);
  lab.overrides.siteDue = Moment{kTermDue + 86'400, true};
  EXPECT_EQ(lab.outcome(3), "100 for 2");
  lab.overrides.due = Moment{kTermDue + std::int64_t{2} * 86'400, true};
  EXPECT_EQ(lab.outcome(3), "100 for 1");
  const DayClaim dueInBetween{"other", kTermDue + 1, 3, {{0, 0, 0, 70}, {3, 3, 3, 100}}};
  EXPECT_EQ(spendFreeDays(3, {lab.claim(), dueInBetween}).back().total, 90);
  lab.overrides.isExcused = true;
  EXPECT_EQ(lab.leftOfThree(), std::pair(3, 3));
}

TEST(FreeDays, StayOpenWhileItIsOpenWhatCountsAndHoldUpOnlyTheMarksThatDependOnThem) {
  EXPECT_EQ(LateLab().with(0, 50).with(2, std::nullopt).leftOfThree(), std::pair(1, 3));
  EXPECT_EQ(LateLab().with(0, std::nullopt).leftOfThree(), std::pair(3, 3));
  LateLab lab = LateLab().with(0, 50).with(2, 100);
  lab.assignment.items.push_back({"style", 900, true});
  EXPECT_EQ(lab.leftOfThree(), std::pair(1, 1));
  // With 900 points for style, a day that is not free costs more than the late work gains.
  lab.attempts.back().time.received += std::int64_t{2} * 86'400;
  EXPECT_EQ(lab.leftOfThree(), std::pair(0, 3));
  lab = LateLab().with(0, 100);
  lab.attempts[0].time = {.isLate = true};
  EXPECT_EQ(lab.leftOfThree(), std::pair(0, 3));

  EXPECT_EQ(LateLab().with(1, 100).outcome(1, 3), "100 for 1");
  EXPECT_EQ(LateLab().with(2, 100).outcome(1, 3), "open");
  EXPECT_EQ(LateLab().with(0, 95).with(2, 100).outcome(1, 3), "open");
  EXPECT_EQ(LateLab().with(0, 100).with(2, 100).outcome(1, 3), "100 for 0");
}

TEST(FreeDays, GiveTheSameFromAClaimAsFromTheAttempts) {
  std::mt19937 random(28);  // NOLINT(cert-msc*)
  for (int round = 0; round < 150; ++round) {
    LateLab lab;
    lab.assignment.late->percentPerDay = 10.0 + static_cast<double>(random() % 4) * 30;
    for (int day = 0; day <= 6; ++day) {
      if (random() % 3 == 0) lab.with(day, static_cast<double>(random() % 5) * 25);
    }
    for (int budget = 0; budget <= 6 && lab.claim().reach > 0; ++budget) {
      const Spending spending = spendFreeDays(budget, {lab.claim()}).at(0);
      ASSERT_EQ(fmt::format("{:g} for {}", spending.total.value(), budget - spending.left.least),
                lab.outcome(budget));
      const DayClaim narrow = lab.policy().claimOf("student", lab.attempts, {budget, budget});
      ASSERT_EQ(spendFreeDays(budget, {narrow}).at(0).left.least, spending.left.least);
    }
  }
}

TEST(DropLowest, LeavesTheHighestShareThatAnyChoiceDoes) {
  // The lowest share is the second's, and the fewest points too.
  EXPECT_THAT(bestToDrop({{100, 100}, {0, 5}, {40, 100}}, 1), ElementsAre(2));
  EXPECT_THAT(bestToDrop({{3, 0}, {1, 10}}, 1), IsEmpty());
  std::mt19937 random(28);  // NOLINT(cert-msc*)
  for (int round = 0; round < 200; ++round) {
    std::vector<Earned> marks(6);
    for (Earned& mark : marks) {
      const auto most = 1 + random() % 200;
      mark = {static_cast<double>(random() % (most + 1)), static_cast<double>(most)};
    }
    const auto shareWithout = [&](std::size_t one, std::size_t other) {
      Earned sum;
      for (std::size_t i = 0; i < marks.size(); ++i) {
        if (i != one && i != other) sum = {sum.points + marks[i].points, sum.most + marks[i].most};
      }
      return sum.points / sum.most;
    };
    const std::vector<std::size_t> best = bestToDrop(marks, 2);
    for (std::size_t one = 0; one < marks.size(); ++one) {
      for (std::size_t other = 0; other < one; ++other)
        ASSERT_GE(shareWithout(best.at(0), best.at(1)), shareWithout(one, other));
    }
  }
}

TEST(TermFile, NamesTheLineOfEachMistake) {
  const TempFolder folder;
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"", "is empty"},
      {"free_days: 3", ":1: unknown key 'free_days'"},
      {"free_late_days: 1.5", "expected a whole number"},
      {"free_late_days: 101", "at most 100"},
      {"groups: {labs: [a, b]}", "write 'labs' like"},
      {"groups:\n  labs:\n    assignments: a, b", "in brackets"},
      {"groups: {a: {assignments: [x], weight: 0.4}}", "such as 10%"},
      {"groups: {a: {assignments: [x], weight: 40%}, b: {assignments: [y], weight: 50%}}", "add up to 90%"},
      {"groups: {a: {assignments: [x], weight: 40%}, b: {assignments: [y]}}", "needs a 'weight'"},
      {"groups:\n  a: {assignments: [x], weight: 40%}\n  b: {assignments: [x.yaml], weight: 60%}",
       ":3: assignments: 'x' is in the term twice"},
      {"groups: {a: {assignments: [x, y], drop_lowest: 2}}", "would leave none"}};
  for (const auto& [text, message] : mistakes) {
    writeFile(folder.path() / "term.yaml", text);
    EXPECT_THAT(operatorErrorOf([&] { loadTerm(folder.path() / "term.yaml", ""); }), HasSubstr(message))
        << text;
  }
}

/// Two labs that came from Blackboard, which gives the time of each attempt, and a project.
class TermCommands : public testing::Test {
 protected:
  using Cells = std::map<std::string, std::string>;

  void SetUp() override {
    course_.addSumProblem();
    const std::string late = "\nlate: {per_day: 10%}\n";
    course_.write({{"lab1.yaml", "title: Lab 1\nproblems: {sum: 100}\ndue: 2026-03-01 23:59" + late},
                   {"lab2.yaml", "title: Lab 2\nproblems: {sum: 100}\ndue: 2026-03-11 23:59" + late},
                   {"term.yaml", "groups: {labs: {assignments: [lab1, lab2, lab3]}}\nfree_late_days: 3\n"}});
  }

  void handIn(const std::string& folder, const std::string& who, int day,
              const std::string& answer = "a + b") const {
    course_.write({{fmt::format("{}/Lab_{}_attempt_2026-03-{:02}-12-00-00_sum.py", folder, who, day),
                    "a, b = map(int, input().split())\nprint(" + answer + ")\n"}});
  }

  /// Returns what it says on stderr.
  std::string run(const std::string& line, int exitCode = 0) const {
    const CommandResult result = course_.judge(splitWords(line));
    EXPECT_EQ(result.exitCode, exitCode) << line << "\n" << result.err;
    return result.err;
  }

  Cells column(const std::string& file, const std::string& heading = "total") const {
    const std::vector<SheetRow> rows = readSheet(course_ / file).rows;
    const std::size_t place = std::ranges::find(rows[0].cells, heading) - rows[0].cells.begin();
    Cells cells;
    for (std::size_t i = 1; i < rows.size(); ++i) cells[rows[i].cells[0]] = rows[i].cells.at(place);
    return cells;
  }

  Course course_;
};

TEST_F(TermCommands, ChargeLatenessOnceHoweverTheAssignmentsWereGraded) {
  handIn("lab1", "twice", 3);
  handIn("lab2", "twice", 13);
  handIn("lab1", "fixes", 1);
  handIn("lab1", "fixes", 4);
  handIn("lab2", "fixes", 11, "3 if a == 1 else 0");
  handIn("lab2", "fixes", 21);
  handIn("lab2", "joined", 14);
  const std::string totals = "totals results/lab1 results/lab2 --term term.yaml --out totals.csv";
  const Cells right{{"twice", "90"}, {"fixes", "33.3333"}, {"joined", "100"}};
  EXPECT_THAT(run("grade lab2 --assignment lab2.yaml --term term.yaml"), HasSubstr("no results of 'lab1'"));
  EXPECT_EQ(column("results/lab2/grades.csv").at("twice"), "");
  run("totals results/lab2 --term term.yaml --out totals.csv");
  EXPECT_EQ(column("totals.csv").at("twice"), "");

  run("grade lab1 --assignment lab1.yaml");
  run("grade lab2 --assignment lab2.yaml");
  EXPECT_THAT(run(totals), HasSubstr("twice, Lab 2: 90 under this term, but its results have 80"));
  EXPECT_EQ(column("totals.csv", "Lab 2"), right);
  const Cells before = column("totals.csv");

  run("grade lab2 --assignment lab2.yaml --term term.yaml");
  run("grade lab1 --assignment lab1.yaml --term term.yaml");
  EXPECT_EQ(column("results/lab2/grades.csv"), right);
  EXPECT_THAT(course_.read("results/lab2/feedback/twice.html"), HasSubstr("Free late days used: 1."));
  EXPECT_THAT(run(totals), Not(HasSubstr("under this term")));
  EXPECT_EQ(column("totals.csv"), before);
  EXPECT_EQ(column("totals.csv", "free_days_left"), (Cells{{"twice", "0"}, {"fixes", "3"}, {"joined", "0"}}));

  // With a fourth day, the late fix is worth its penalty.
  course_.write({{"more.yaml", replaced(course_.read("term.yaml"), ": 3", ": 4")}});
  run(replaced(totals, "term.yaml", "more.yaml"));
  EXPECT_EQ(column("totals.csv", "Lab 2").at("fixes"), "40");
  run("grade lab2 --assignment lab2.yaml --term more.yaml --shard 1/1 --out shard");
  EXPECT_THAT(run("merge shard --term term.yaml", 2), HasSubstr("another attempt of fixes"));
  run("merge shard");
  EXPECT_EQ(column("results/lab2/grades.csv"), column("totals.csv", "Lab 2"));

  course_.write({{"results/lab1/summary.json",
                  replaced(course_.read("results/lab1/summary.json"), "assignment_name", "x")}});
  EXPECT_THAT(run(totals, 2), HasSubstr("is from an earlier release"));
}

TEST_F(TermCommands, GiveNoFreshBudgetToATeamOrToSomebodyWithNoName) {
  const std::string program = "print(sum(map(int, input().split())))\n";
  const std::string lab2 = course_.read("lab2.yaml");
  handIn("lab1", "spender", 4);
  handIn("lab1", "saver", 1);
  run("grade lab1 --assignment lab1.yaml");
  course_.write({{"blind/Participant_12_assignsubmission_file/sum.py", program},
                 {"blind/Participant_13_assignsubmission_file/sum.py", program},
                 {"lab2.yaml", lab2 + "students: {'12': {handed_in: 2026-03-12 08:00}}\n"}});
  EXPECT_THAT(run("grade blind --assignment lab2.yaml --term term.yaml"), HasSubstr("cannot be followed"));
  EXPECT_THAT(column("results/lab2/grades.csv"),
              ElementsAre(testing::Pair(testing::_, ""), testing::Pair(testing::_, "100")));
  run("totals results/lab1 results/lab2 --term term.yaml --out totals.csv");
  EXPECT_EQ(column("totals.csv").at("saver"), "");

  course_.write({{"teams/Pair/sum.py", program},
                 {"roster.csv", "login,group\nspender,Pair\nsaver,Pair\n"},
                 {"lab2.yaml", lab2 + "students: {Pair: {handed_in: 2026-03-12 08:00}}\n"}});
  EXPECT_THAT(run("grade teams --assignment lab2.yaml --term term.yaml --roster roster.csv"),
              HasSubstr("do not have the same free late days"));
  run("totals results/lab1 results/lab2 --term term.yaml --out totals.csv");
  EXPECT_EQ(column("totals.csv", "Lab 2"), (Cells{{"spender", "90"}, {"saver", "100"}}));
}

TEST_F(TermCommands, WeighGroupsAndSayHowEachTotalCameAbout) {
  const auto grade = [&](const std::string& name, int most, const Cells& marks,
                         const std::string& more = "") {
    std::string rows = "student,item,points\n";
    for (const auto& [who, points] : marks) {
      course_.write({{fmt::format("{}/{}/sum.py", name, who), "print()\n"}});
      rows += fmt::format("{},essay,{}\n", who, points);
    }
    course_.write(
        {{name + ".csv", rows},
         {name + ".yaml",
          fmt::format("problems: {{sum: 0}}\nmanual: {{essay: {}}}\nmarks: {}.csv\n{}", most, name, more)}});
    run(fmt::format("grade {0} --assignment {0}.yaml", name));
  };
  grade("a", 100, {{"all", "100"}, {"ill", "50"}, {"misses", "80"}, {"open", ""}});
  grade("b", 5, {{"all", "0"}, {"ill", "5"}, {"misses", "4"}, {"open", "5"}},
        "students: {ill: {excused: true}}");
  grade("c", 100, {{"all", "40"}, {"ill", "70"}, {"open", "100"}});
  grade("project", 20, {{"all", "10"}, {"ill", "10"}, {"misses", "20"}, {"open", "20"}},
        "students: {ill: {excused: true}}");
  course_.write(
      {{"term.yaml",
        "groups:\n  labs: {assignments: [a, b, c], weight: 42%, drop_lowest: 1}\n"
        "  project: {assignments: project, weight: 50%}\n  exam: {assignments: [exam], weight: 8%}\n"}});
  EXPECT_THAT(run("totals results/project results/a results/b results/c --term term.yaml --out totals.csv"),
              HasSubstr("exam: no results were given"));
  EXPECT_THAT(
      splitLines(course_.read("totals.csv")),
      ElementsAre(
          HasSubstr("id,a,b,c,project,labs (42%),project (50%),exam (8%),total,max_total,percent,notes"),
          "all,all,,100,0,40,10,40,25,,65,92,70.65,\"labs: 100 of 105, with c dropped. project: 10 of 20\"",
          "ill,ill,,50,excused,70,excused,29.4,,,29.4,42,70,\"labs: 70 of 100, with a dropped\"",
          HasSubstr(
              "80,4,,20,33.6,50,,83.6,92,90.87,\"c: not in these results, counted as 0. labs: 84 of 105"),
          HasSubstr(",,5,100,20,,50,,,92,,a: no total yet")));
  course_.write({{"term.yaml", "groups: {all: {assignments: [a, projekt]}}\n"}});
  EXPECT_THAT(run("totals results/project --term term.yaml", 2), HasSubstr("'project' is in no group"));
}

}  // namespace
}  // namespace judge::course
