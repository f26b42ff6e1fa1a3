#include "support/verdicts.hpp"

namespace judge::grading {

TEST(ErrorOutput, IsComparedWholeAsStdoutIs) {
  const Course course;
  course.write({{"say.py", "import sys\nsys.stderr.write(sys.argv[1])\n"}});
  const auto verdictsUnder = [&](const std::string& comparison, const std::string& problem = "say") {
    course.write({{"problems/say/grading.yaml", comparison + R"(
feedback: all
tests:
  - {args: [""], stderr: ""}
  - {args: [debug], stderr: ""}
  - {args: ["No file \n"], stderr: No file}
  - {args: [no  file], stderr: No file}
  - {args: [code 7], stderr: error 7}
)"}});
    if (problem != "say") course.judge({"export", "say", "--for-students"});
    const std::string verdict = course.judge({"run", problem, "say.py", "--json"}).out;
    std::string all;
    for (int test = 0; test < 5; ++test) all += jsonAt(verdict, fmt::format("/tests/{}/verdict", test)).at(0);
    return fmt::format("{} {}", all, jsonAt(verdict, "/tests/1/message"));
  };
  const std::string message = " in stderr, line 1: expected the end of the output, got debug";
  EXPECT_EQ(verdictsUnder(""), "AWAWW" + message);
  EXPECT_EQ(verdictsUnder("compare: words", "say-students.zip"), "AWAAW" + message);
  EXPECT_EQ(verdictsUnder("compare: exact"), "AWWWW" + message);
  // With no number in it, any message would agree.
  EXPECT_EQ(verdictsUnder("compare: numbers"), "AWAWA" + message);
}

}  // namespace judge::grading
