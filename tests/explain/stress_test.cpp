#include "report/json_document.hpp"
#include "report/verdict_json.hpp"
#include "totals.hpp"

namespace judge::explain {
namespace {

/// Wrong as soon as the fourth number is over 2.
const std::string kDropsFourth = totalProgram("if (i != 3 || x < 3) sum += x;");
/// Passes the tests, none of which has five numbers.
const std::string kFailsOnFive = totalProgram("sum += x;", "sum += n == 5;");

CommandResult stress(const std::string& problem, const std::string& source,
                     std::vector<std::string> flags = {}) {
  sharedCourse().write({{"work/stressed.c", source}});
  flags.insert(flags.begin(), {"stress", problem, "work/stressed.c"});
  return sharedCourse().judge(flags);
}

std::string stressedInput(const CommandResult& result) {
  EXPECT_EQ(result.exitCode, 1) << result.err;
  return report::OrderedJson::parse(result.out).at("counterexample").at("input");
}

TEST(Stress, ShrinksWithoutAShrinkerAndGivesTheSameResultAgain) {
  const CommandResult first = stress("total", kDropsFourth, {"--json"});
  EXPECT_EQ(stressedInput(first), "4\n0 0 0 3\n");
  const report::OrderedJson json = report::OrderedJson::parse(first.out);
  EXPECT_EQ(json["counterexample"]["expected"], "3\n");
  EXPECT_EQ(json["counterexample"]["output"], "0\n");
  EXPECT_EQ(json["fully_shrunk"], true);
  EXPECT_EQ(stress("total", kDropsFourth, {"--json", "--no-cache", "-j", "1"}).out, first.out);
}

TEST(Stress, SaysHowMuchItTriedWhenItFindsNothing) {
  const CommandResult result = stress("total", totalProgram("sum += x;"), {"--budget", "0.01"});
  EXPECT_EQ(result.exitCode, 0) << result.err;
  EXPECT_THAT(result.out, testing::ContainsRegex("no failure found in [0-9]+ inputs of up to [0-9]+ bytes"));
}

TEST(Stress, AddsTheInputAsATestThatTheProgramThenFails) {
  addVariant("grown", {});
  EXPECT_THAT(stress("grown", kFailsOnFive, {"--add", "--name", "five"}).out, HasSubstr("added as"));
  EXPECT_EQ(sharedCourse().read("problems/grown/data/secret/five.in"), "5\n0 0 0 0 0\n");
  EXPECT_EQ(sharedCourse().judge({"run", "grown", "work/stressed.c"}).exitCode, 1);
}

TEST(Stress, ValidatesAShrinkersCandidatesAndShowsOnlyTheTeamsPicture) {
  addVariant("drawn",
             {{"generators/shrinker/run", R"(printf '9\n0 0 0 3\n\0004\n1 1 1 7\n\000')"},
              {"output_visualizer/run", R"(echo "<svg>$(cat)</svg>" >"$3/teamimage.svg"; head -n 1 "$1"
                                                    echo hidden >"$3/judgeimage.svg")"}});
  const CommandResult result = stress("drawn", kDropsFourth, {"--json"});
  EXPECT_EQ(stressedInput(result), "4\n1 1 1 7\n");
  EXPECT_EQ(report::OrderedJson::parse(result.out)["counterexample"]["picture_svg"], "<svg>3</svg>\n");
  EXPECT_EQ(report::OrderedJson::parse(result.out)["counterexample"]["picture_text"], "4\n");
}

TEST(Stress, BlamesNoProgramForAnInputThatTheReferenceFails) {
  addVariant("shaky", {{"submissions/accepted/total.c", totalProgram("sum += x;", "if (n == 4) return 1;")}});
  const CommandResult result = stress("shaky", kDropsFourth, {"--json"});
  EXPECT_EQ(stressedInput(result), "5\n0 0 0 3 0\n");
  EXPECT_THAT(result.err, HasSubstr("submissions/accepted/total.c fails on a new input"));
}

TEST(Stress, RefusesWhatItCannotSearch) {
  sharedCourse().addSumProblem();
  sharedCourse().write({{"problems/single/1.in", "7\n"},
                        {"problems/single/1.out", "0\n"},
                        {"problems/single/solution.c", totalProgram("")}});
  const std::string right = totalProgram("sum += x;");
  for (const auto& [result, cause] :
       {std::pair(stress("sum", sumProgram()), "needs an accepted solution"),
        std::pair(stress("single", right), "its tests show too little"),
        std::pair(stress("total", "int main( {"), "does not compile"),
        std::pair(stress("total", right, {"--budget", "nan"}), "not a positive number")}) {
    EXPECT_EQ(result.exitCode, 2);
    EXPECT_THAT(result.err, HasSubstr(cause));
  }
}

TEST(Explain, FlagsAGapWithTheCommandThatClosesIt) {
  addVariant("has gap's", {});
  const Verdict verdict = explained("five.c", kFailsOnFive, "has gap's").verdict;
  EXPECT_EQ(verdict.verdict, Result::AC);
  EXPECT_FALSE(verdict.first(Annotation::Explanation));
  EXPECT_FALSE(explained("five.c", kFailsOnFive, "has gap's", {"--public"}).verdict.testGap);
  CommandOptions options = sharedCourse().options();
  options.environment["PATH"] = judgeProgram().parent_path().string() + ":" + std::getenv("PATH");
  const CommandResult added = runCommand({"sh", "-c", verdict.testGap.value().command}, options);
  EXPECT_EQ(added.exitCode, 0) << added.err;
  EXPECT_EQ(sharedCourse().judge({"run", "has gap's", "work/five.c"}).exitCode, 1);
}

TEST(Explain, ChangesNoMarkEvenIfThePackagesToolsAreBroken) {
  const Course& course = sharedCourse();
  course.write({{"class/drops/broken.c", kDropsFourth}, {"class/zero/broken.c", totalProgram("")}});
  addVariant("broken", {{"generators/gen.c", "no C"},
                        {"generators/shrinker/run", "exit 1"},
                        {"output_visualizer/run", "exit 1"}});
  const std::vector<std::string> grade{"grade", "class", "--problems", "problems/broken", "--out"};
  const auto with = [&](const std::vector<std::string>& more) {
    std::vector<std::string> args = grade;
    args.insert(args.end(), more.begin(), more.end());
    return course.judge(args);
  };
  ASSERT_EQ(with({"plain"}).exitCode, 0);
  const CommandResult result = with({"explained", "--explain", "--no-repair"});
  EXPECT_EQ(result.exitCode, 0);
  EXPECT_EQ(course.read("explained/grades.csv"), course.read("plain/grades.csv"));
  for (const char* tool :
       {"gen.c: does not compile", "shrinker ended with", "output_visualizer ended with"}) {
    EXPECT_THAT(result.err, HasSubstr(tool));
  }
  // The sample, shrunk by the general reduction.
  const Verdict zero = report::verdictFromJson(course.read("explained/verdicts/zero/broken.json"), "zero");
  EXPECT_EQ(annotationIn(zero).counterexample.value().input, "1\n1\n");
  EXPECT_THAT(course.read("explained/feedback/zero.html"),
              HasSubstr("It gives a wrong answer on this input."));
}

}  // namespace
}  // namespace judge::explain
