#include "base/text.hpp"
#include "course/term.hpp"
#include "report/published.hpp"

namespace judge::report {
namespace {

class Schemas : public testing::Test {
 protected:
  void SetUp() override {
    if (!fs::exists(kPython) || runCommand({kPython, "-c", "import jsonschema"}).exitCode != 0) {
      GTEST_SKIP() << "python3-jsonschema is not installed";
    }
  }

  static std::string faults(const std::string& schema, const std::vector<fs::path>& files) {
    std::vector<std::string> args{kPython, sourceFolder() / "tests/report/validate.py",
                                  sourceFolder() / "schemas" / (schema + ".schema.json")};
    args.insert(args.end(), files.begin(), files.end());
    const CommandResult run = runCommand(args);
    return run.out + run.err;
  }

 private:
  /// The one that sees the distribution's packages, whatever is first on PATH.
  static constexpr const char* kPython = "/usr/bin/python3";
};

TEST_F(Schemas, DescribeWhatTheJudgeWrites) {
  const Course course;
  course.addSumProblem();
  course.write({{"submissions/correct/sum.c", sumProgram()},
                {"submissions/multiplies/sum.c", sumProgram("a * b")},
                {"submissions/typo/sum.c", "int main( \xff"},
                {"submissions/crashes/sum.c",
                 "#include <stdio.h>\nint main(void) { fputs(\"\\xff\", stderr); __builtin_trap(); }"},
                {"submissions/empty/sum.c", ""},
                {"submissions/dangling/essay.txt", "words"},
                {"submissions/absent/essay.txt", "words"}});
  fs::create_symlink("nowhere", course / "submissions/dangling/sum.c");
  std::vector<fs::path> verdicts{course / "run.json"};
  course.write({{"run.json", course.judge({"run", "sum", "submissions/multiplies/sum.c", "--json"}).out}});
  course.judge({"grade", "--out", "private"});
  course.judge({"grade", "--out", "public", "--public"});
  for (const char* out : {"private", "public"}) {
    for (const fs::path& student : listFolder(course / out / "verdicts"))
      verdicts.push_back(student / "sum.json");
  }
  EXPECT_GE(verdicts.size(), 11);
  EXPECT_EQ(faults("verdict", verdicts), "");
  EXPECT_THAT(course.read("private/summary.json"), HasSubstr("MISSING"));
  EXPECT_EQ(faults("summary", {course / "private/summary.json"}), "");
}

TEST_F(Schemas, DescribeMarksAndTheAssignmentFile) {
  Published results;
  const std::string assignment =
      R"({"title": "Lab", "problems": {"sum": 40}, "manual": {"style": 10}, "marks": "marks.csv",
    "due": "2026-03-01 23:59", "time_zone": "UTC", "late": {"per_day": "10%", "grace_minutes": 15, "max_days": 3},
    "opens": "2026-02-01 09:00", "attempts": 3, "counts": "best", "teams": true, "was": "lab-one",
    "students": {"late": {"handed_in": "2026-03-03 08:00", "due": "2026-03-02 23:59", "excused": false, "file": {"sum": "a.c"}}}})";
  writeFile(results.beside("lab.json"), assignment);
  writeFile(results.beside("typo.json"), replaced(assignment, "per_day", "perday"));
  results.flags.assignment = course::loadAssignment(results.beside("lab.json"), "");
  const std::vector verdicts{sampleVerdict("late", Result::AC), sampleVerdict("untimed", Result::JE)};
  ClassOutline outline = outlineOf(verdicts);
  outline.students[1].members = {
      {.name = "Member", .id = "1", .idKind = Student::IdKind::Moodle, .otherIds = {"m"}}};
  outline.times = {{"untimed", {.isLate = true}}};
  outline.problems[0].titles = {{"en", "Two numbers"}};
  std::vector<Mark> marks = marksOf(verdicts, outline, results.flags.assignment.fittedTo(outline.problems));
  marks[0].items[1].remarks = {
      {.file = "sum.c", .firstLine = 2, .entry = "names", .points = -1, .hasLapsed = true},
      {.comment = "Good."}};
  marks[0].freeDays = 1;
  marks[0].awaitsDays = "lab0 is open";
  marks[0].claim = {"lab", 0, 1, {{0, 0, 1}}};
  results.publish(verdicts, outline, marks);
  EXPECT_THAT(results.read("summary.json"), AllOf(HasSubstr("late_untimed"), HasSubstr("first_line")));
  EXPECT_EQ(faults("summary", {results / "summary.json"}), "");
  EXPECT_THAT(splitLines(faults("assignment", {results.beside("lab.json"), results.beside("typo.json")})),
              ElementsAre(HasSubstr("typo.json ['late']")));
}

TEST_F(Schemas, DescribeTheTermFileAsItsReaderDoes) {
  const TempFolder folder;
  const std::string term = R"({"free_late_days": 3, "results": "marks", "groups": {
    "labs": {"assignments": ["lab1", "week2/lab2.yaml"], "weight": "100%", "drop_lowest": 1},
    "practice": {"assignments": "lab0", "weight": 0}}})";
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"", ""},       {"free_late", "free"}, {"drop_lowest", "drop"}, {"\"100%\"", "100"},
      {"3,", "101,"}, {"3,", "1.5,"},        {"\"lab0\"", "[]"},      {"\"assignments\": \"lab0\",", ""}};
  std::vector<fs::path> files;
  for (const auto& [right, wrong] : mistakes) {
    const fs::path& file = files.emplace_back(folder.path() / fmt::format("{}.json", files.size()));
    writeFile(file, right.empty() ? term : replaced(term, right, wrong));
  }
  const std::string found = faults("term", files);
  for (const fs::path& file : files) {
    const bool isRight = file == files[0];
    EXPECT_EQ(contains(found, file.string()), !isRight) << readFile(file) << found;
    EXPECT_EQ(operatorErrorOf([&] { course::loadTerm(file, ""); }) == "no error", isRight) << readFile(file);
  }
}

TEST_F(Schemas, DescribeEveryFieldAndRefuseAZeroForAJudgeError) {
  Verdict lucky = sampleVerdict("lucky", Result::AC);
  lucky.testGap = TestGap{{}, "judge add"};
  lucky.annotations = fullVerdict().annotations;
  Verdict held = sampleVerdict("held", Result::WA);
  held.score.reset();
  held.testsToCome = 2;
  const Published results;
  results.publish({held, lucky, hostileVerdict("hostile"), sampleVerdict("unlucky", Result::JE)});
  writeFile(results / "zero.json",
            replaced(results.read("verdicts/unlucky/sum.json"), "\"score\": null", "\"score\": 0"));
  EXPECT_THAT(
      splitLines(faults("verdict", {results / "verdicts/held/sum.json", results / "verdicts/lucky/sum.json",
                                    results / "verdicts/hostile/sum.json",
                                    results / "verdicts/unlucky/sum.json", results / "zero.json"})),
      ElementsAre(HasSubstr("zero.json ['score']")));
}

}  // namespace
}  // namespace judge::report
