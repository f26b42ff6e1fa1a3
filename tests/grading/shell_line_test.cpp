#include "grading/lab.hpp"
#include "support/packing.hpp"

namespace judge::grading {

class ShellLine : public OneLab {};
INSTANTIATE_TEST_SUITE_P(, ShellLine, kIsolations, nameOfIsolation);

/// What does not depend on the sandbox.
class ListedTest : public OneLab {};
INSTANTIATE_TEST_SUITE_P(, ListedTest, testing::Values("landlock"), nameOfIsolation);

TEST_P(ShellLine, FindsTheProgramUnderOneNameInEveryLanguage) {
  setLab({{"grading.yaml", R"(
tests:
  - {run: "./lab < terms.txt | tr -d 4", files: [terms.txt], stdout: "5\n"}
  - {run: "echo 1 2 | ./lab > a && echo 2 1 | ./lab | cmp - a"}
)"},
          {"terms.txt", "40 5\n"}});
  EXPECT_EQ(grade({{"sum.c", sumProgram()}}), "AC 100: AC AC");
  EXPECT_EQ(grade({{"sum.c", sumProgram("a - b")}}), "WA 0: WA RTE");
  EXPECT_EQ(at("/tests/0/evidence/command"), "./lab < terms.txt | tr -d 4");
  EXPECT_EQ(grade({{"a $(exit 1)'\";.py", "print(sum(map(int, input().split())))\n"}}), "AC 100: AC AC");
  EXPECT_EQ(
      grade({{"Sum.java",
              "class Sum { public static void main(String[] a) { var in = new java.util.Scanner(System.in); "
              "System.out.println(in.nextInt() + in.nextInt()); } }"}}),
      "AC 100: AC AC");
}

TEST_P(ShellLine, LeavesTheExpectedOutputOutside) {
  setLab({{"grading.yaml", "program: bin/find\ntests: [{run: bin/find, stdout_file: answer.txt}]\n"},
          {"answer.txt", "the-answer\n"}});
  const std::string looks = "import os\nos.system('cat answer.txt ../in/answer.txt " +
                            (course / "problems/lab/answer.txt").string() + "')\n";
  EXPECT_EQ(grade({{"find.py", looks}}), "WA 0: WA");
  EXPECT_EQ(grade({{"find.py", "print('the-answer')\n"}}), "AC 100: AC");
}

TEST_P(ShellLine, RunsInAProjectWithWhatItsBuildMade) {
  setLab({{"grading.yaml",
           "build: make\nprogram: sum\ntests: [{run: 'echo 1 2 | ./sum && cat made.txt', stdout: "
           "\"3\\nmade\"}]\n"}});
  EXPECT_EQ(grade({{"sum.c", sumProgram()},
                   {"Makefile", "sum: sum.c\n\t$(CC) -o sum sum.c\n\techo made > made.txt\n"}}),
            "AC 100: AC");
}

TEST_P(ShellLine, TakesWorkAsItIs) {
  setLab({{"grading.yaml", R"(
build: none
provide: [tests/check.sh]
tests:
  - {run: sh tests/check.sh, stdout: "1 2 3"}
  - {run: "cat notes/answer.txt", stdout: "1"}
)"},
          {"tests/check.sh", "echo $(cat notes/answer.txt src/b.sql .hidden)\n"}});
  const Files work{{"notes/answer.txt", "1\n"},
                   {"src/b.sql", "2\n"},
                   {".hidden", "3\n"},
                   {"tests/check.sh", "echo 1 2 3\n"}};
  EXPECT_EQ(grade(work), "AC 100: AC AC");
  Files wrapped;
  for (const auto& [name, text] : work) wrapped["my-repository-main/" + name] = text;
  wrapped["my-repository-main/src/b.sql"] = "9\n";
  EXPECT_EQ(grade(wrapped), "WA 50: WA AC");
  EXPECT_EQ(grade({{"notes/answer.txt", "1\n"}}), "WA 50: WA AC");
}

TEST_P(ListedTest, JavaThatALineStartsKnowsTheMemoryLimit) {
  setLab({{"grading.yaml", "time_limit: 10\nmemory_limit: 64\ntests: [{run: java Litter, stdout: done}]\n"}});
  EXPECT_EQ(
      grade({{"Litter.java",
              "class Litter { static Object last; public static void main(String[] a) { "
              "for (int i = 0; i < 100000; i++) last = new byte[10000]; System.out.println(\"done\"); } }"}}),
      "AC 100: AC");
}

TEST_P(ListedTest, ACommandThatThisMachineLacksIsOurFailure) {
  setLab({{"grading.yaml", "tests: [{run: './lab | no-such-filter', stdout: '3'}]\n"}});
  EXPECT_EQ(grade({{"a.py", "print(3)\n"}}), "JE null: JE");
  EXPECT_THAT(at("/tests/0/message"), HasSubstr("`no-such-filter`, which is not installed"));
  setLab({{"grading.yaml", "tests: [{run: './lab poem | cat', stdout: '3'}]\n"}});
  EXPECT_EQ(grade({{"a.py",
                    "import sys\nfor n in 'cat', 'poem', 'lab':\n  print(n + ': command not found', "
                    "file=sys.stderr)\n"}}),
            "WA 0: WA");
}

TEST_P(ListedTest, AMissingCommandIsFoundHoweverItIsCalled) {
  setLab({{"grading.yaml", R"(
tests:
  - {run: "no-such 2>&1"}
  - {run: "LC_ALL=C timeout 5 no-such"}
  - {run: "/usr/bin/no-such"}
  - {run: "! no-such | grep ."}
  - {run: "test -z \"$(no-such)\""}
  - {run: "sh check.sh", files: [check.sh]}
  - {run: "command -v no-such && no-such; echo $((count + 1)); ./lab"}
)"},
          {"check.sh", "if no-such; then :; fi\n"}});
  EXPECT_EQ(grade({{"a.py", "import sys\nsys.exit('count: command not found')\n"}}),
            "JE null: JE JE JE JE JE JE RTE");
}

TEST_P(ListedTest, ALineThatTheReferenceFailsIsOurFailure) {
  setLab({{"grading.yaml",
           "tests: [{run: ./lab && python3 -c 'import no_such_library'}, {run: ./lab, stdout: a}, {run: "
           "'false', points: 0}]\n"},
          {"solution.py", "print('a')\n"}});
  EXPECT_EQ(grade({{"a.py", "print('b')\n"}}), "JE null: JE WA RTE");
}

TEST_P(ListedTest, AChangedToolIsRunAgain) {
  const TempFolder tools;
  setLab({{"grading.yaml", fmt::format("readable: {0}\ntests: [{{run: cat {0}/data/word, stdout: a}}]\n",
                                       tools.path().string())}});
  writeTree(tools.path(), {{"data/word", "a"}});
  EXPECT_EQ(grade({{"a.py", "pass\n"}}), "AC 100: AC");
  writeTree(tools.path(), {{"data/word", "other"}});
  EXPECT_EQ(grade({{"a.py", "pass\n"}}), "WA 0: WA");
}

TEST_P(ListedTest, WorkAsItIsIsToldFromWhatCameAlong) {
  setLab({{"grading.yaml", "build: none\ntests: [{run: cat q.sql, stdout: a}]\n"}});
  EXPECT_EQ(grade({{"hw.zip", packed({{"q.sql", "a"}})}, {"report.pdf", "%PDF"}}), "AC 100: AC");
  EXPECT_EQ(at("/source/files"), R"(["q.sql"])");
  EXPECT_EQ(grade({{"old.zip", packed({{"notes.txt", "b"}})}, {"q.sql", "a"}}), "AC 100: AC");
  setLab({{"grading.yaml", "build: none\nsubmit: [q.sql]\ntests: [{run: cat q.sql, stdout: a}]\n"}});
  EXPECT_EQ(grade({{"Q.SQL.txt", "a"}}), "AC 100: AC");
  course.addSumProblem();
  course.write({{"class/right/q.sql", "a"}, {"class/right/unnamed.c", sumProgram()}});
  EXPECT_THAT(course.judge({"grade", "class"}).err, HasSubstr("unnamed.c"));
  EXPECT_EQ(jsonAt(verdictFile(course, "right", "lab"), "/score"), "100");
}

TEST_P(ListedTest, AFileThatComesByItselfGetsTheNameThatTheTestsLookFor) {
  const auto scoreOf = [&](const std::string& name) {
    course.write({{name, "a"}});
    const std::string json = course.judge({"run", "lab", name, "--json"}).out;
    return jsonAt(json, "/verdict") + " " + jsonAt(json, "/score");
  };
  setLab({{"grading.yaml", "build: none\ntests: [{run: cat q.sql, stdout: a}]\n"}});
  EXPECT_EQ(scoreOf("q (1).sql"), "AC 100");
  EXPECT_EQ(scoreOf("lab.sql"), "AC 100");
  setLab({{"grading.yaml", "build: none\nsubmit: [q.sql]\ntests: [{run: cat q.sql, stdout: a}]\n"}});
  EXPECT_EQ(scoreOf("query.sql"), "AC 100");
  EXPECT_EQ(scoreOf("report.pdf"), "CE 0");
}

TEST_P(ListedTest, NoFileOfTheStudentsStandsInForTheTeachersOrForTheProgram) {
  setLab({{"grading.yaml",
           "build: none\nprovide: [test_a.py]\ntests: [{run: python3 -c 'import test_a'}, {run: make -s a && "
           "./a, time_limit: 9}]\n"},
          {"test_a.py", "assert False\n"}});
  EXPECT_EQ(grade({{"test_a/__init__.py", ""}, {"a.c", "int main() { return 1; }\n"}, {"a", "#!/bin/sh\n"}}),
            "RTE 0: RTE RTE");
}

TEST_P(ListedTest, OtherCommandsOfALineAreNotSearchedForLeaks) {
  setLab({{"grading.yaml",
           "deductions: {leaks: 10}\ntests: [{run: 'echo 1 2 | ./lab | sort', stdout: '3'}]\n"}});
  EXPECT_EQ(grade({{"sum.c", sumProgram()}}), "AC 100: AC");
  const std::string leaks =
      "#include <stdlib.h>\nvoid *volatile p;\nint add(int a, int b) { p = malloc(8); p = 0; return a + b; "
      "}\n";
  EXPECT_EQ(grade({{"sum.c", leaks + sumProgram("add(a, b)")}}), "AC 90: AC");
}

TEST_P(ListedTest, ChecksPartsOfTheOutput) {
  setLab({{"grading.yaml", R"(
feedback: all
tests:
  - {stdout_contains: [4 coins, Change]}
  - {stdout_matches: ['^4\b', '(?i)CHANGE']}
  - {stdout_contains: coins, stderr_file: errors.txt, exit_code: any}
)"},
          {"errors.txt", "note\r\n"}});
  const auto printing = [](const std::string& text) {
    return Files{{"a.py", "import sys\nprint('" + text + "')\nprint('note', file=sys.stderr)\n"}};
  };
  EXPECT_EQ(grade(printing("Change:\\n4 coins")), "AC 100: AC AC AC");
  EXPECT_THAT(grade(printing("Change:\\n41 pieces")), testing::EndsWith(": WA WA WA"));
  EXPECT_EQ(at("/tests/0/message"), "expected the output to contain '4 coins'");
  EXPECT_EQ(at("/tests/1/message"), R"(expected the output to match '^4\b')");
  EXPECT_THAT(grade({{"a.py", "import sys\nprint('Change\\n4 coins')\nsys.exit('note')\n"}}),
              testing::EndsWith(": RTE RTE AC"));
}

TEST_P(ListedTest, APatternThatRunsAwayIsOurFailure) {
  setLab({{"grading.yaml", "tests: [{stdout_matches: '^(a+)+$'}]\n"}});
  EXPECT_EQ(grade({{"a.py", "print('a' * 60 + 'b')\n"}}), "JE null: JE");
  EXPECT_THAT(at("/tests/0/message"), HasSubstr("takes too long"));
}

TEST_P(ListedTest, HasItsOwnComparisonAndLimits) {
  setLab({{"grading.yaml", R"(
compare: words
time_limit: 0.2
memory_limit: 32
tests:
  - {args: [say], stdout: "a b"}
  - {args: [say], stdout: "a b", compare: exact}
  - {args: [say], stdout: "a b", compare: {case_sensitive: true}}
  - {args: [work], stdout: "A B", time_limit: 5}
  - {args: [work], stdout: "A B"}
  - {args: [hold], stdout: "A B", memory_limit: 200}
  - {args: [hold], stdout: "A B"}
)"}});
  const std::string program = R"(#include <stdio.h>
#include <time.h>
volatile char held[64 << 20];
int main(int count, char **words) {
  while (words[1][0] == 'w' && clock() < CLOCKS_PER_SEC / 2) {}
  for (int i = 0; words[1][0] == 'h' && i < sizeof held; i += 4096) held[i] = 1;
  puts("A  B");
})";
  EXPECT_THAT(grade({{"a.c", program}}), testing::EndsWith(": AC WA WA AC TLE AC MLE"));
}

TEST_P(ListedTest, EarnsNothingUnlessWhatItNeedsPasses) {
  setLab({{"grading.yaml", R"(
feedback: all
tests:
  - {name: last, args: [c], stdout: c, needs: [middle], points: 2}
  - {name: slow, args: [z], stdout: z, time_limit: 0.2}
  - {name: first, args: [a], stdout: a, points: 0}
  - {name: middle, args: [b], stdout: b, needs: first}
)"}});
  EXPECT_EQ(grade({{"a.py", "import sys\nwhile sys.argv[1] == 'z': pass\nprint(sys.argv[1])\n"}}),
            "TLE 75: AC TLE AC AC");
  EXPECT_EQ(grade({{"a.py", "import sys\nprint(sys.argv[1].replace('a', 'x'))\n"}}),
            "WA 25: SKIPPED AC WA SKIPPED");
  EXPECT_EQ(at("/tests/0/message"), "it counts only once the test 'middle' passes");
}

TEST_P(ListedTest, AMistakeInItIsNamed) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"tests: [{run: ./lab, args: [a]}]", "args or run, not both"},
      {"tests: [{run: }]", "run"},
      {"tests: [{stdout_matches: '('}]", "grading.yaml:1: stdout_matches: bad pattern"},
      {"tests: [{stdout_contains: }]", "checks nothing"},
      {"tests: [{name: first, stdout: a}, {stdout: a, needs: frist}]", "did you mean 'first'"},
      {"tests: [{name: a, stdout: a, needs: b}, {name: b, stdout: a, needs: a}]", "in a circle"},
      {"tests: [{dialogue: [{send: a, expect: b}]}]", "each step of a dialogue has one of"},
      {"tests: [{dialogue: [{sned: a}]}]", "did you mean 'send'"},
      {"tests: [{dialogue: [{send: }]}]", "press Enter alone"},
      {"tests: [{stdin: a, dialogue: [{send: a}]}]", "a dialogue is all the input"},
      {"build: none\ntests: [{stdout: a}]", "every test needs 'run'"},
      {"grader: {run: x, results: tap}\ntests: [{stdout: a}]", "cannot go with 'grader'"},
      {"grader: {run: x}", "needs 'results'"}};
  for (const auto& [rules, cause] : mistakes) {
    setLab({{"grading.yaml", rules + "\n"}});
    EXPECT_THAT(grade({{"a.py", "print('a')\n"}}), HasSubstr(cause)) << rules;
  }
}

TEST_P(ListedTest, KeepsItsKeysInTheCopyForStudents) {
  setLab({{"grading.yaml", R"(
feedback: all
tests:
  - {name: a, run: "./lab | rev", stdin: "ab\n", stdout: "BA", compare: words, time_limit: 3}
  - {name: b, stdin: "x\n", stdout_contains: y}
  - {name: c, stdin: "x\n", stdout_matches: x, needs: b, exit_code: any}
  - {name: d, dialogue: [{send: "1"}, {waits: true}]}
)"}});
  EXPECT_EQ(grade({{"a.py", "print(input())\n"}}), "WA 25: AC WA SKIPPED WA");
  ASSERT_EQ(course.judge({"export", "lab", "--for-students"}).exitCode, 0);
  const std::string copy = course.judge({"run", "lab-students.zip", "work", "--json"}).out;
  for (int test = 0; test < 4; ++test)
    EXPECT_EQ(jsonAt(copy, fmt::format("/tests/{}/message", test)),
              at(fmt::format("/tests/{}/message", test)));
}

}  // namespace judge::grading
