#include "base/text.hpp"
#include "support/support.hpp"

namespace judge::grading {
namespace {

/// What `judge run` prints for a C program.
std::string textOfRun(const Course& course, const std::string& program) {
  course.write({{"student/sum.c", program}});
  const CommandResult result = course.judge({"run", "sum", "student/sum.c", "--json"});
  return result.out + result.err;
}

const std::string kFullScore = R"("score": 100)";

std::string spjReading(const std::string& outputArgument) {
  return replaced(R"(#include <stdio.h>
int main(int argc, char *args[]) {
  long a, b, got;
  fscanf(fopen(args[1], "r"), "%ld %ld", &a, &b);
  return fscanf(fopen(args[N], "r"), "%ld", &got) != 1 || (got != a + b && got != -a - b);
})",
                  "N", outputArgument);
}

}  // namespace

TEST(SpecialJudge, IsCalledAsItsOwnJudgeCallsIt) {
  const Course course;
  course.addSumProblem();
  for (const char* argument : {"3", "2"}) {
    course.write({{"problems/sum/spj.c", spjReading(argument)}});
    EXPECT_THAT(textOfRun(course, sumProgram("-a - b")), HasSubstr(kFullScore));
    EXPECT_THAT(textOfRun(course, sumProgram("a + b + 1000")), HasSubstr(R"("verdict": "WA")"));
  }
  course.write({{"problems/sum/spj.c", spjReading("2") + "// args[3] is the answer."}});
  EXPECT_THAT(textOfRun(course, sumProgram()), HasSubstr("spj.c: accepts junk on every test"));
}

TEST(SavedAnswer, IsMatchedAsTextOrByItsBytes) {
  const Course course;
  course.write({{"problems/sum/1.in", "\n"}, {"problems/sum/1.out", "\xBD\xE1\xB9\xFB\r\n\x1a"}});
  const auto printing = [](const std::string& text) {
    return "#include <stdio.h>\nint main() { puts(\"" + text + "\"); }";
  };
  course.write({{"a.c", printing("")}});
  EXPECT_THAT(course.judge({"run", "sum", "a.c"}).err,
              testing::AllOf(HasSubstr("1.out"), HasSubstr("encoding:")));
  course.write({{"judge.yaml", "encoding: GBK"}});
  EXPECT_THAT(textOfRun(course, printing("\xBD\xE1\xB9\xFB")), HasSubstr(kFullScore));
  EXPECT_THAT(textOfRun(course, printing("结论")), Not(HasSubstr(kFullScore)));
  course.write({{"problems/sum/1.out", "p\xE4\xE4\n"}, {"judge.yaml", "encoding: windows-1252"}});
  EXPECT_THAT(textOfRun(course, printing("p\\344\\344")), HasSubstr(kFullScore));
}

}  // namespace judge::grading
