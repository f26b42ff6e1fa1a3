#include <array>

#include "base/text.hpp"
#include "support/verdicts.hpp"

namespace judge::grading {
namespace {

/// Grades `a + b` as this Python expression gives it, and returns "VERDICT SCORE" or the error.
std::string resultOfExpression(const Course& course, const std::string& expression,
                               const std::string& start = "") {
  course.write({{"student/p.py", start + "a, b = map(int, input().split())\nprint(" + expression + ")\n"}});
  const CommandResult result = course.judge({"run", "p", "student/p.py", "--json"});
  const auto field = [&](const std::string& key) {
    const std::size_t at = result.out.find("\n  \"" + key + "\": ") + key.size() + 7;
    return replaced(result.out.substr(at, result.out.find(',', at) - at), "\"", "");
  };
  return result.out.empty() ? result.err : field("verdict") + " " + field("score");
}

void writeProblem(const Course& course, const std::map<std::string, std::string>& files) {
  writeTree(course / "problems/p", files);
}

const std::string kPolygonXml = R"(<problem>
<judging input-file="" output-file=""><testset name="tests">
  <time-limit>2000</time-limit><memory-limit>268435456</memory-limit>
  <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
  <tests>
    <test method="generated" cmd="gen 100" group="large" points="20"/>
    <test method="manual" group="small" points="10" sample="true"/>
    <test method="generated" cmd="gen 3" group="small" points="30"/>
    <test method="generated" cmd="gen 200" group="large" points="40"/>
  </tests>
  <groups>
    <group name="large" points-policy="complete-group"><dependencies><dependency group="small"/></dependencies></group>
    <group name="small" points-policy="each-test"/>
  </groups>
</testset></judging>
<files><executables><executable><source path="files/gen.py"/></executable></executables></files>
<assets>
  <checker type="testlib"><source path="files/check.py"/></checker>
  <solutions>
    <solution tag="main"><source path="solutions/sum.py"/></solution>
    <solution tag="wrong-answer"><source path="solutions/zero.py"/></solution>
  </solutions>
</assets></problem>)";

const std::string kUsesFiles = "import sys\nsys.stdin, sys.stdout = open('in.txt'), open('out.txt', 'w')\n";

void writePolygonProblem(const Course& course, const std::string& xml, const std::string& start = "") {
  writeProblem(
      course,
      {{"problem.xml", xml},
       {"tests/02", "1 2\r\n"},
       {"files/gen.py", "import sys\nprint(sys.argv[1], 1)\n"},
       {"files/check.py",
        "import sys\ngot, answer = (open(name).read().split() for name in sys.argv[2:4])\n"
        "if got == ['half']: print('points 15', file=sys.stderr); sys.exit(7)\nsys.exit(got != answer)\n"},
       {"solutions/sum.py", start + "print(sum(map(int, input().split())))\n"},
       {"solutions/zero.py", "print(0)\n"}});
}

}  // namespace

TEST(Polygon, MakesItsTestsAndScoresItsGroups) {
  const Course course;
  writePolygonProblem(course, kPolygonXml);
  EXPECT_EQ(resultOfExpression(course, "a + b"), "AC 100");
  EXPECT_EQ(resultOfExpression(course, "a + b if a < 200 else 0"), "WA 40");
  EXPECT_EQ(resultOfExpression(course, "a + b if a > 1 else 0"), "WA 30");
  EXPECT_EQ(resultOfExpression(course, "a + b if a != 3 else 'half'"), "AC 85");
  EXPECT_FALSE(fs::exists(course / "problems/p/tests/01"));
  EXPECT_EQ(course.judge({"verify"}).exitCode, 0);
  EXPECT_EQ(course.judge({"gen"}).exitCode, 0);
  EXPECT_EQ(course.read("problems/p/tests/04.a"), "201\n");
  writeProblem(course, {{"solutions/zero.py", course.read("problems/p/solutions/sum.py")}});
  EXPECT_THAT(course.judge({"verify"}).out, HasSubstr("zero.py: expected WA"));
}

TEST(Polygon, ReadsAndWritesNamedFiles) {
  const Course course;
  writePolygonProblem(course,
                      replaced(kPolygonXml, R"(input-file="" output-file="")",
                               R"(input-file="in.txt" output-file="out.txt")"),
                      kUsesFiles);
  EXPECT_EQ(resultOfExpression(course, "a + b", kUsesFiles), "AC 100");
  EXPECT_EQ(resultOfExpression(course, "a + b", "import sys\nsys.stdin = open('in.txt')\n"), "WA 0");
}

TEST(Polygon, RefusesWhatCouldChangeAVerdict) {
  const Course course;
  const std::vector<std::array<std::string, 3>> cases{
      {"<judging ", "<judging run-count=\"2\" ", "problem.xml:2: problems that run a program twice"},
      {"<assets>", "<assets><scorer/>", "<scorer> is not supported"},
      {"2000", "soon", "time-limit: expected a number"},
      {"gen 3", "other 3", "problem.xml:8: the package has no generator 'other'"},
      {"group=\"small\"/>", "group=\"large\"/>", "depends on itself"},
      {"files/check.py", "../check.py", "no file of the package"},
      {"</tests>", "", "not valid XML"}};
  for (const auto& [from, to, message] : cases) {
    writePolygonProblem(course, replaced(kPolygonXml, from, to));
    EXPECT_THAT(resultOfExpression(course, "a + b"), HasSubstr(message));
  }
}

TEST(Dmoj, ScoresBatchesWithDependenciesAndGates) {
  const Course course;
  writeProblem(course, {{"init.yml", R"(test_cases:
- {in: 1.in, out: 1.out, points: 0}
- {batched: [{in: 2.in, out: 2.out}, {in: 3.in, out: 3.out}], points: 30}
- {batched: [{in: 1.in, out: 1.out}], points: 50, dependencies: [1]}
- {in: 2.in, out: 2.out, points: 5}
)"},
                        {"1.in", "1 0"},
                        {"1.out", "1"},
                        {"2.in", "2 0\r\n"},
                        {"2.out", "2\r\n"},
                        {"3.in", "3 0\n"},
                        {"3.out", "3\n"}});
  EXPECT_EQ(resultOfExpression(course, "a"), "AC 85");
  EXPECT_EQ(resultOfExpression(course, "min(a, 2)"), "WA 5");
  EXPECT_EQ(resultOfExpression(course, "max(a, 2)"), "WA 0");
  writeProblem(course, {{"init.yml", "custom_judge: x.py\n"}});
  EXPECT_THAT(resultOfExpression(course, "a"), HasSubstr("init.yml:1: custom_judge: is not supported"));
}

TEST(Dmoj, HasItsStandardCheckersAndAProblemsOwn) {
  // The points show which checkers accept.
  const Course course;
  writeProblem(
      course,
      {{"init.yml", R"(in: 1.in
out: 1.out
test_cases:
- {points: 1}
- {points: 2, checker: identical}
- {points: 4, checker: {name: floats, args: {precision: 1}}}
- {points: 8, checker: sorted}
- {points: 16, checker: linecount}
- {points: 32, checker: own.py}
)"},
       {"1.in", "1 2\n"},
       {"1.out", "1 2\nOK\n"},
       {"own.py",
        "from dmoj.result import CheckerResult\ndef check(process_output, judge_output, judge_input, "
        "point_value, **kwargs):\n"
        "    return CheckerResult(True, point_value) if process_output.endswith(judge_input) else False\n"}});
  EXPECT_EQ(resultOfExpression(course, R"('1 2\nOK')"), "WA 31");
  EXPECT_EQ(resultOfExpression(course, R"('1 2.05\nOK')"), "WA 12");
  EXPECT_EQ(resultOfExpression(course, R"('OK\n1 2')"), "WA 40");
  EXPECT_EQ(resultOfExpression(course, R"('1\n2 OK')"), "WA 0");
}

TEST(Dmoj, ABatchEndsAtItsFirstFailedCaseEvenIfThatEarnsPoints) {
  const Course course;
  writeProblem(course, {{"init.yml", R"(checker: linecount
out: out
test_cases:
- {batched: [{in: 1.in}, {in: 2.in}], points: 10}
- {batched: [{in: 3.in}], points: 100, dependencies: [1]}
- {in: 4.in, points: 1000}
)"},
                        {"1.in", "1 0"},
                        {"2.in", "2 0"},
                        {"3.in", "3 0"},
                        {"4.in", "4 0"},
                        {"out", "x\ny\n"}});
  EXPECT_EQ(resultOfExpression(course, R"('x' if a == 1 else 'x\ny')"), "WA 1000");
  EXPECT_EQ(resultOfExpression(course, R"('x' if a == 2 else 'x\ny')"), "WA 1005");
  // What was printed before a crash counts, and a case that is right by then passes.
  EXPECT_EQ(resultOfExpression(course, R"(print('x' if a == 4 else 'x\ny') or 1 / 0)"), "RTE 610");
  EXPECT_THAT(course.judge({"export", "p", "--out", "p.zip"}).err, HasSubstr("scores may differ"));
}

TEST(Dmoj, TellsACheckerOfTheCaseTheSubmissionAndItsRun) {
  const Course course;
  writeProblem(course,
               {{"init.yml", R"(checker: {name: own.py, args: {words: [a b, "1", 2, yes], table: {k: }}}
pretest_test_cases: [{in: 3.in, points: 50}]
test_cases:
- {in: 0.in, points: 1}
- {batched: [{in: 1.in}, {in: 2.in}], points: 10}
)"},
                {"0.in", "0 0"},
                {"1.in", "1 1"},
                {"2.in", "2 1"},
                {"3.in", "3 0"},
                {"own.py", R"(from dmoj.result import Result
def check(output, answer, judge_input, case_position, batch, point_value, case, result, words, table, **more):
    assert (words, table) == (['a b', '1', 2, True], {'k': None})
    assert [case_position, batch] == [case.position, case.batch] == list(map(int, judge_input.split()))
    assert point_value == case.points == [1, 10, 10, 0][case_position]
    assert (more['problem_id'], more['binary_data'], more['submission_language']) == ('p', False, 'PY3')
    assert 0 <= more['execution_time'] == result.execution_time < 1 and result.max_memory > 1000
    assert result.result_flag == Result.AC
    return b'golf' not in more['submission_source']
)"}});
  EXPECT_EQ(resultOfExpression(course, "a"), "AC 11");
  EXPECT_EQ(resultOfExpression(course, "a", "# golf\n"), "WA 0");
  EXPECT_EQ(resultOfExpression(course, "1 / 0"), "RTE 0");
}

TEST(Dmoj, ACaseMayPassWithNoPointsOrAfterACrash) {
  const Course course;
  writeProblem(course, {{"init.yml", R"(checker: own.py
in: 1.in
test_cases:
- {batched: [{}], points: 8}
- {batched: [{checker: standard}], points: 1, dependencies: [1]}
)"},
                        {"1.in", "1 2"},
                        {"own.py", R"(from dmoj.result import CheckerResult, Result
def check(output, answer, result, **more):
    return CheckerResult(True, 4 if result.result_flag == Result.IR else 0)
check.run_on_error = True
)"}});
  EXPECT_EQ(resultOfExpression(course, "''"), "AC 1");
  EXPECT_EQ(resultOfExpression(course, "1 / 0"), "RTE 4");
}

TEST(Dmoj, RunsEachTypeOfBridgedChecker) {
  const Course course;
  const auto resultWith = [&](const std::string& settings, const std::string& checker) {
    writeProblem(course, {{"init.yml", "checker: {name: bridged, args: {files: check.py, " + settings +
                                           "}}\ntest_cases: [{in: 1.in, out: 1.out, points: 12}]\n"},
                          {"1.in", "1 2\n"},
                          {"1.out", "answer\n"},
                          {"check.py",
                           "import sys\ndef texts(): return [open(n).read().strip() for n in "
                           "sys.argv[1:]]\n" +
                               checker}});
    return resultOfExpression(course, "a + b");
  };
  EXPECT_EQ(resultWith("lang: PY3", "sys.exit(texts() != ['1 2', '3', 'answer'])"), "AC 12");
  EXPECT_EQ(resultWith("type: default", "sys.exit(1)"), "WA 0");
  EXPECT_THAT(resultWith("type: default", "sys.exit(2)"), ::testing::StartsWith("JE"));
  EXPECT_THAT(resultWith("type: default", "1 / 0"), ::testing::StartsWith("JE"));
  EXPECT_THAT(resultWith("type: coci", "print('partial 2/3', file=sys.stderr); sys.exit(7)"),
              ::testing::EndsWith(" 8"));
  EXPECT_THAT(resultWith("type: coci", "print('partial 4/3', file=sys.stderr); sys.exit(7)"),
              ::testing::StartsWith("JE"));
  EXPECT_THAT(
      resultWith("type: peg", "print('hi\\n1\\n4' * (texts() == ['answer', '3', '1 2'])); sys.exit(1)"),
      ::testing::EndsWith(" 3"));
  EXPECT_EQ(resultWith(R"(args_format_string: '{output_file} "a b"')",
                       "sys.exit(sys.argv.pop() != 'a b' or texts() != ['3'])"),
            "AC 12");
}

TEST(Dmoj, NeitherSideOfAnUnbufferedProblemNeedsToFlush) {
  const Course course;
  writeProblem(course, {{"init.yml",
                         "unbuffered: true\ninteractive: {files: ask.c, flags: [-DSUM=5]}\n"
                         "test_cases: [{points: 7}]\n"},
                        {"ask.c",
                         "#include <stdio.h>\nint main() { int sum = 0; puts(\"2 3\"); scanf(\"%d\", &sum); "
                         "puts(\"bye\"); return sum != SUM; }"}});
  course.write({{"student/p.c",
                 "#include <stdio.h>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); "
                 "printf(\"%d\\n\", a + b); scanf(\"%*s\"); }"}});
  for (const char* isolation : {"namespaces", "landlock"}) {
    if (!hasIsolation(isolation)) continue;
    EXPECT_THAT(course.judge({"run", "p", "student/p.c", "--json", "--isolation", isolation}).out,
                HasSubstr(R"("score": 7)"));
  }
  EXPECT_EQ(resultOfExpression(course, "a * b"), "WA 0");
  course.write({{"student/P.java", "class P { public static void main(String[] a) {} }"}});
  EXPECT_THAT(course.judge({"run", "p", "student/P.java", "--json", "--memory-limit", "1"}).out,
              HasSubstr("Java cannot start"));
  writeProblem(course, {{"init.yml", "hints: [nobigmath]\ntest_cases: [{}]\n"}});
  EXPECT_THAT(resultOfExpression(course, "a"), HasSubstr("init.yml:1: hints"));
}

TEST(Dmoj, GeneratesInputsAndAnswers) {
  const Course course;
  writeProblem(course, {{"init.yml", R"(generator: {source: gen.py, args: [1]}
checker: identical
test_cases:
- {points: 1}
- {points: 2, generator_args: [20]}
- {points: 4, generator_in: seed}
- {points: 8, in: 4.in, out: 4.out}
)"},
                        {"gen.py",
                         "import sys\na = int(sys.stdin.read() or sys.argv[1])\nprint(a, 1)\n"
                         "sys.stderr.write(str(a + 1))\n"},
                        {"seed", "300"},
                        {"4.in", "4000 1\r\n"},
                        {"4.out", "4001"}});
  EXPECT_EQ(resultOfExpression(course, "a + b"), "AC 15");
  EXPECT_EQ(resultOfExpression(course, "min(a + b, 21)"), "WA 3");
  writeProblem(
      course,
      {{"init.yml",
        "generator: gen.py\nchecker: identical\nbinary_data: true\ntest_cases: [{generator_args: [1]}]"}});
  EXPECT_EQ(resultOfExpression(course, "a + b, end=''"), "AC 1");
}

TEST(Dmoj, BuildsAGeneratorWithEachCasesOwnFlags) {
  const Course course;
  writeProblem(
      course,
      {{"init.yml", R"(test_cases:
- {points: 1, generator: {source: gen.c, flags: [-DA=1]}}
- {points: 2, generator: {source: gen.c, flags: [-DA=2]}}
)"},
       {"gen.c", "#include <stdio.h>\nint main() { printf(\"%d 0\", A); fprintf(stderr, \"%d\", A); }"}});
  EXPECT_EQ(resultOfExpression(course, "2"), "WA 2");
}

TEST(Dmoj, IsNotExportedWithACheckerThatWouldGetOtherArguments) {
  const Course course;
  writeProblem(course, {{"init.yml", R"(test_cases: [{}]
checker: {name: bridged, args: {files: check.cpp, type: testlib, args_format_string: '{answer_file} {output_file}'}}
)"},
                        {"check.cpp",
                         "#include \"testlib.h\"\nint main(int n, char** v) { registerTestlibCmd(n, v); }"},
                        {"testlib.h", "inline void registerTestlibCmd(int, char**) {}"}});
  EXPECT_THAT(course.judge({"export", "p", "--out", "p.zip"}).err,
              HasSubstr("cannot express the arguments of check.cpp"));
}

TEST(Fps, ImportsWhatItCanAndNamesTheRest) {
  const Course course;
  const std::string item = R"(<item><title><![CDATA[A + B]]></title>
<time_limit unit="ms">1500</time_limit><memory_limit unit="kb">131072</memory_limit>
<sample_input>1 2</sample_input><sample_output>3</sample_output>
<test_input name="b">5 6</test_input><test_input name="../a">7 8</test_input>
<test_output name="../a">15</test_output><test_output name="b"><![CDATA[1]]><![CDATA[1]]></test_output>
<solution language="Pascal">begin end.</solution>MORE</item>)";
  course.write(
      {{"one.xml", "<fps>" + item + "</fps>"},
       {"two.xml",
        "<fps>" + item + replaced(item, "MORE", "<append language=\"C\">int main;</append>") + "</fps>"}});
  const CommandResult one = course.judge({"import", "one.xml", "--out", "problems/p"});
  EXPECT_EQ(one.exitCode, 0);
  EXPECT_THAT(one.err, HasSubstr("left out the <solution> in Pascal"));
  EXPECT_EQ(course.read("problems/p/grading.yaml"),
            "time_limit: 1.5\nmemory_limit: 128\ncompare: lines\n"
            "extra_limits: {time: 2, memory: 64, languages: [java, python3, pypy3, javascript, csharp, "
            "kotlin, ruby, php]}\n");
  EXPECT_EQ(resultOfExpression(course, "a + b"), "AC 100");
  EXPECT_THAT(course.judge({"import", "one.xml", "--out", "problems/p"}).err, HasSubstr("exists already"));
  const CommandResult two = course.judge({"import", "two.xml", "--out", "both"});
  EXPECT_EQ(two.exitCode, 2);
  EXPECT_THAT(two.err, HasSubstr("two.xml:6: 'A + B' was not imported: <append> is not supported"));
  EXPECT_THAT(listFolder(course / "both"), ElementsAre(course / "both/01-a-b"));
}

TEST(Fps, GivesPythonMoreTimeAndMemoryThanC) {
  const Course course;
  course.write({{"one.xml", R"(<fps><item><title>A</title><time_limit unit="ms">100</time_limit>
<memory_limit>32</memory_limit><test_input>1 2</test_input><test_output>3</test_output></item></fps>)"},
                {"slow.c", cProgram("for (volatile int at = 0; at < 2000000000; ++at) {} puts(\"3\");")}});
  course.judge({"import", "one.xml", "--out", "problems/p"});
  const std::string slow = "import time\nbig = b'x' * 50_000_000\nwhile time.process_time() < 0.3: pass\n";
  EXPECT_EQ(resultOfExpression(course, "a + b", slow), "AC 100");
  const auto limitsOf = [&](const std::string& file) {
    const std::string verdict = course.judge({"run", "p", file, "--json"}).out;
    return fmt::format("{} {} {}", jsonAt(verdict, "/verdict"), jsonAt(verdict, "/limits/time_ms"),
                       jsonAt(verdict, "/limits/memory_kib"));
  };
  EXPECT_EQ(limitsOf("student/p.py"), "AC 2100 98304");
  EXPECT_EQ(limitsOf("slow.c"), "TLE 100 32768");
  writeProblem(course, {{"grading.yaml", "extra_limits: {time: 1, languages: python}"}});
  EXPECT_THAT(resultOfExpression(course, "a + b"), HasSubstr("extra_limits: 'python' is no language"));
}

TEST(LegacyPackage, IsScoredByItsOwnGrader) {
  const Course course;
  writeProblem(course,
               {{"problem.yaml", "type: scoring\nlimits: {time_limit: 2}\n"},
                {"data/secret/testdata.yaml",
                 "grading: custom\ngrader_flags: '10'\non_reject: continue\nrange: 0 40\n"},
                {"data/testdata.yaml", "range: 0 40\n"},
                {"data/secret/1.in", "1 0\n"},
                {"data/secret/1.ans", "1\n"},
                {"data/secret/2.in", "2 0\n"},
                {"data/secret/2.ans", "2\n"},
                {"graders/square.py",
                 "import sys\nwords = sys.stdin.read().split()\n"
                 "print('JE' if 'RTE' in words else 'AC', int(sys.argv[1]) * words.count('AC') ** 2)\n"}});
  EXPECT_EQ(resultOfExpression(course, "a"), "AC 40");
  EXPECT_EQ(resultOfExpression(course, "1"), "WA 10");
  EXPECT_EQ(resultOfExpression(course, "a / b"), "JE null");
}

TEST(LegacyPackage, WhereTheLowestScoreWinsGivesTheHighestMarkToIt) {
  const Course course;
  writeProblem(
      course,
      {{"problem.yaml",
        "type: scoring\nvalidation: custom score\ngrading: {objective: min}\nlimits: {time_limit: 2}\n"},
       {"data/testdata.yaml", "range: 0 20\n"},
       {"data/secret/1.in", "1 0\n"},
       {"data/secret/1.ans", ""},
       {"output_validators/cost.py",
        "import sys\ncost = input()\nif cost == 'no': sys.exit(43)\n"
        "open(sys.argv[3] + 'score.txt', 'w').write(cost)\nsys.exit(42)\n"}});
  EXPECT_EQ(resultOfExpression(course, "5"), "AC 5");
  writeProblem(course, {{"grading.yaml", "points: 100\n"}});
  EXPECT_EQ(resultOfExpression(course, "5"), "AC 75");
  EXPECT_EQ(resultOfExpression(course, "'no'"), "WA 0");
}

TEST(SubmitAnswer, JudgesTheFilesThatAreHandedIn) {
  const Course course;
  writeProblem(course, {{"problem.yaml", "problem_format_version: 2025-09\ntype: [scoring, submit-answer]\n"},
                        {"data/sample/1.in", "1 1\n"},
                        {"data/sample/1.ans", "2\n"},
                        {"data/secret/1.in", "1 2\n"},
                        {"data/secret/1.ans", "3\n"},
                        {"data/secret/2.in", "5 6\n"},
                        {"data/secret/2.ans", "11\n"}});
  course.write({{"class/both/p/1.ans", "3\n"},
                {"class/both/p/2.out", "11\r\n"},
                {"class/one/2.ans", "11"},
                {"class/swapped/1.ans", "11\n"},
                {"class/swapped/2.ans", "3\n"}});
  const CommandResult graded = course.judge({"grade", "class"});
  ASSERT_EQ(graded.exitCode, 0) << graded.out << graded.err;
  EXPECT_EQ(jsonAt(verdictFile(course, "both", "p"), "/verdict"), "AC");
  EXPECT_EQ(jsonAt(verdictFile(course, "one", "p"), "/score"), "50");
  EXPECT_EQ(jsonAt(verdictFile(course, "swapped", "p"), "/score"), "0");
  EXPECT_EQ(resultOfExpression(course, "a + b"), "AC 100");
}

}  // namespace judge::grading
