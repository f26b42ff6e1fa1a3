#include "base/text.hpp"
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

TEST_F(Schemas, DescribeEveryFieldAndRefuseAZeroForAJudgeError) {
  Verdict lucky = sampleVerdict("lucky", Result::AC);
  lucky.testGap = TestGap{{}, "judge add"};
  const Published results;
  results.publish({lucky, hostileVerdict("hostile"), sampleVerdict("unlucky", Result::JE)});
  writeFile(results / "zero.json",
            replaced(results.read("verdicts/unlucky/sum.json"), "\"score\": null", "\"score\": 0"));
  EXPECT_THAT(splitLines(faults("verdict",
                                {results / "verdicts/lucky/sum.json", results / "verdicts/hostile/sum.json",
                                 results / "verdicts/unlucky/sum.json", results / "zero.json"})),
              ElementsAre(HasSubstr("zero.json ['score']")));
}

}  // namespace
}  // namespace judge::report
