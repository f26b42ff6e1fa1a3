#include <fmt/core.h>

#include <algorithm>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "report/verdict_json.hpp"
#include "totals.hpp"

namespace judge::explain {
namespace {

/// `body` is line 5, and the answer is printed on line 6.
std::string largestProgram(const std::string& body, const std::string& print = R"(printf("%d\n", best);)") {
  return "#include <stdio.h>\nint main(void) {\n  int n = 0, i, a[20], best = -99;\n"
         R"(  scanf("%d", &n); for (i = 0; i < n; i++) scanf("%d", a + i);)"
         "\n  " +
         body + "\n  " + print + "\n  return 0;\n}\n";
}

const std::string kFindsLargest = "for (i = 0; i < n; i++) if (a[i] > best) best = a[i];";
const std::string kSkipsLast = "for (i = 0; i < n - 1; i++) if (a[i] > best) best = a[i];";

/// A bare folder that asks for the largest of 2 to 5 numbers. All of its tests are secret.
void addLargest(const std::string& name, const std::map<std::string, std::string>& more) {
  const fs::path folder = sharedCourse() / "problems" / name;
  writeTree(folder, {{"1.in", "3\n-8 4 8642\n"},
                     {"1.out", "8642\n"},
                     {"2.in", "2\n7 -3\n"},
                     {"2.out", "7\n"},
                     {"3.in", "5\n6 6 31 -9 15\n"},
                     {"3.out", "31\n"}});
  writeTree(folder, more);
}

const std::map<std::string, std::string> kSolution{{"solution.c", largestProgram(kFindsLargest)}};

/// Each source is that of one student, by its file's name.
CommandResult gradeClass(const std::string& problem, const std::map<std::string, std::string>& sources,
                         const std::vector<std::string>& flags = {"--no-repair"}) {
  for (const auto& [file, text] : sources) {
    const fs::path name(file);
    writeFile(sharedCourse() / (problem + "-class") / name.stem() / (problem + name.extension().string()),
              text);
  }
  std::vector<std::string> args{"grade", problem + "-class", "--problems", "problems/" + problem,
                                "--explain"};
  args.insert(args.end(), flags.begin(), flags.end());
  if (std::ranges::count(flags, "--out") == 0) args.insert(args.end(), {"--out", problem + "-results"});
  CommandResult result = sharedCourse().judge(args);
  EXPECT_EQ(result.exitCode, 0) << result.err;
  return result;
}

Verdict verdictIn(const std::string& problem, const std::string& student) {
  return report::verdictFromJson(
      sharedCourse().read(fmt::format("{0}-results/verdicts/{1}/{0}.json", problem, student)), student);
}

/// Checks that it has a count and so many numbers, and that the largest is expected.
void expectLegal(const Counterexample& example) {
  std::vector<int> numbers;
  for (const std::string& word : splitWords(example.input)) numbers.push_back(std::stoi(word));
  ASSERT_GE(numbers.size(), 3U);
  EXPECT_EQ(numbers[0] + 1, std::ssize(numbers));
  EXPECT_EQ(example.expected, fmt::format("{}\n", *std::max_element(numbers.begin() + 1, numbers.end())));
  EXPECT_THAT(example.input, Not(testing::ContainsRegex("8642|\n7 -3\n")));
}

int runInShell(const std::string& command) {
  CommandOptions options = sharedCourse().options();
  options.environment["PATH"] = judgeProgram().parent_path().string() + ":" + std::getenv("PATH");
  return runCommand({"sh", "-c", command}, options).exitCode;
}

TEST(BareFolder, GroupsMistakesByCauseAndHeedsTheVote) {
  addLargest("largest", kSolution);
  const CommandResult graded = gradeClass(
      "largest",
      {{"skips-last.c", largestProgram(kSkipsLast)},
       {"skips-last-too.c", largestProgram("for (i = n - 2; i >= 0; i--) if (a[i] > best) best = a[i];")},
       {"caps.c", largestProgram(kFindsLargest + " if (best > 999) best = 999;")},
       {"silent.c", largestProgram(kFindsLargest + " if (n == 3) return 0;")},
       {"starts-at-zero.c", largestProgram("best = 0; " + kFindsLargest)},
       {"starts-at-zero-too.c", largestProgram(kFindsLargest + " if (best < 0) best = 0;")}});
  const Annotation first = annotationIn(verdictIn("largest", "skips-last"));
  const Annotation caps = annotationIn(verdictIn("largest", "caps"));
  expectLegal(first.counterexample.value());
  expectLegal(caps.counterexample.value());
  EXPECT_EQ(first.place.line, 6);
  EXPECT_NE(caps.name, first.name);
  const Annotation second = annotationIn(verdictIn("largest", "skips-last-too"));
  EXPECT_EQ(second.name, first.name);
  EXPECT_THAT(second.alsoFails, Contains(sha256(first.counterexample->input)));
  EXPECT_THAT(annotationIn(verdictIn("largest", "silent")).text,
              HasSubstr("On some inputs the program prints nothing."));
  // Each of the two accepted programs votes against the input that the other would fail.
  EXPECT_THAT(graded.out + graded.err, Not(HasSubstr("Gaps")));
}

TEST(BareFolder, OffersOneTestThatCatchesTwoAcceptedPrograms) {
  addLargest("gaps", kSolution);
  std::map<std::string, std::string> sources{
      {"starts-at-zero.c", largestProgram("best = 0; " + kFindsLargest)},
      {"ends-at-zero.c", largestProgram(kFindsLargest + " if (best < 0) best = 0;")}};
  for (const char* name : {"a", "b", "c", "d"})
    sources[fmt::format("right-{}.c", name)] = largestProgram(kFindsLargest) + "// " + name;
  const CommandResult graded = gradeClass("gaps", sources);
  EXPECT_THAT(graded.out + graded.err,
              HasSubstr("gaps: 1 new test would catch ends-at-zero, starts-at-zero: printf"));
  EXPECT_FALSE(verdictIn("gaps", "right-a").testGap);
  EXPECT_FALSE(verdictIn("gaps", "right-a").first(Annotation::Luck));
  ASSERT_EQ(runInShell(verdictIn("gaps", "ends-at-zero").testGap.value().command), 0);
  EXPECT_EQ(sharedCourse().judge({"run", "gaps", "gaps-class/starts-at-zero/gaps.c"}).exitCode, 1);
}

TEST(BareFolder, LetsAcceptedProgramsStandInForTheReference) {
  addLargest("unsolved", {});
  const std::string wrong = largestProgram(kSkipsLast);
  gradeClass("unsolved", {{"skips-last.c", wrong},
                          {"right.c", largestProgram(kFindsLargest)},
                          {"right-too.c", largestProgram(kFindsLargest) + "// a"}});
  const Annotation explanation = annotationIn(verdictIn("unsolved", "skips-last"));
  expectLegal(explanation.counterexample.value());
  EXPECT_THAT(explanation.text, HasSubstr("what the accepted programs of the class print"));

  const Annotation alone = annotationIn(explained("a.c", wrong, "unsolved").verdict);
  EXPECT_FALSE(alone.counterexample);
  EXPECT_EQ(alone.place.line, 6);
  EXPECT_THAT(alone.text, Not(testing::ContainsRegex("8642|`4`")));
}

TEST(BareFolder, BlamesNobodyForAnInputOnWhichTheReferenceIsUndefined) {
  // The tests never have four numbers, and there the reference reads outside its array.
  addLargest(
      "undefined",
      {{"solution.c", largestProgram(kFindsLargest + " if (n == 4) { volatile int k = 20; k = a[k]; }")}});
  sharedCourse().write({{"work/four.c", largestProgram(kFindsLargest + " best += n == 4;")}});
  EXPECT_EQ(sharedCourse().judge({"stress", "undefined", "work/four.c", "--budget", "0.3"}).exitCode, 0);
  addLargest("stressed", kSolution);
  const CommandResult found =
      sharedCourse().judge({"stress", "stressed", "work/four.c", "--add", "--name", "four"});
  EXPECT_EQ(found.exitCode, 1) << found.err;
  EXPECT_THAT(sharedCourse().read("problems/stressed/four.in"), testing::StartsWith("4\n"));
}

TEST(BareFolder, GoesPastTestsThatUseUpTheirRangeOnlyWithAVote) {
  const auto doubling = [](const std::string& factor) {
    return "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n * " + factor +
           "); }\n";
  };
  writeTree(sharedCourse() / "problems/doubles",
            {{"1.in", "1"}, {"1.out", "2"}, {"2.in", "2"}, {"2.out", "4"}, {"solution.c", doubling("2")}});
  gradeClass(
      "doubles",
      {{"squares.c", doubling("n")}, {"right.c", doubling("2")}, {"right-too.c", doubling("(1 + 1)")}});
  EXPECT_EQ(annotationIn(verdictIn("doubles", "squares")).counterexample.value().input, "3");
  EXPECT_FALSE(annotationIn(explained("a.c", doubling("n"), "doubles").verdict).counterexample);
}

TEST(BareFolder, ShrinksTheFailingTestIfAllAreShown) {
  addLargest("shown", {{"solution.c", largestProgram(kFindsLargest)}, {"grading.yaml", "feedback: all\n"}});
  const Verdict verdict =
      explained("a.c", largestProgram(kFindsLargest + " best += best == 8642;"), "shown").verdict;
  EXPECT_EQ(annotationIn(verdict).counterexample.value().input, "2\n-1 8642\n");
}

TEST(BareFolder, IsExplainedInShardsToo) {
  addLargest("dealt", kSolution);
  const std::map<std::string, std::string> sources{{"skips-last.c", largestProgram(kSkipsLast)},
                                                   {"right.c", largestProgram(kFindsLargest)}};
  gradeClass("dealt", sources, {"--shard", "1/2", "--out", "dealt-1"});
  gradeClass("dealt", sources, {"--shard", "2/2", "--out", "dealt-2"});
  ASSERT_EQ(sharedCourse().judge({"merge", "dealt-1", "dealt-2", "--out", "dealt-results"}).exitCode, 0);
  const Verdict verdict = verdictIn("dealt", "skips-last");
  expectLegal(annotationIn(verdict).counterexample.value());
  const Annotation repair = annotationIn(verdict, Annotation::Repair);
  EXPECT_EQ(repair.place.line, 5);
  EXPECT_EQ(repair.before, "  " + kSkipsLast);
  sharedCourse().write({{"work/repaired.c", largestProgram(repair.after)}});
  EXPECT_EQ(sharedCourse().judge({"run", "dealt", "work/repaired.c"}).exitCode, 0);
  EXPECT_THAT(sharedCourse().read("dealt-results/feedback/skips-last.html"), Not(HasSubstr("i &lt;= n")));
}

TEST(Repair, SkipsLinesThatTheRunDoesNotReachAndIsForTheTeacher) {
  addLargest("defined", kSolution);
  std::string unreached = "if len(a) > 99:\n";
  for (int line = 0; line < 120; ++line) unreached += "    a = a[1 < 2]\n";
  const std::string source =
      "input()\na = list(map(int, input().split()))\nbest = a[0]\n"
      "for x in a:\n    if x < best:\n        best = x\n" +
      unreached + "print(best)\n";
  sharedCourse().write({{"work/least.py", source}});
  const std::vector<std::string> run{"run", "defined", "work/least.py", "--explain"};
  EXPECT_THAT(sharedCourse().judge(run).out,
              HasSubstr("least.py:5:\n  | -     if x < best:\n  | +     if x > best:"));
  std::vector<std::string> forStudent = run;
  forStudent.insert(forStudent.end(), {"--public", "--json"});
  EXPECT_THAT(sharedCourse().judge(forStudent).out,
              testing::AllOf(HasSubstr("\"cause\""), Not(HasSubstr("x > best"))));
}

TEST(Luck, IsFoundInAcceptedProgramsAndCostsNothing) {
  addLargest("defined", kSolution);
  const struct {
    std::string body;
    const char* sentence;
  } cases[] = {
      {kFindsLargest + " { volatile int k = -1; k = a[k]; }", "Line 5 uses an index that is out of range."},
      {"{ int k; while (k < n) { if (k >= 0 && a[k] > best) best = a[k]; k++; } } " + kFindsLargest,
       "reads `k` before it has a value"}};
  for (const auto& [body, sentence] : cases) {
    const Verdict verdict = explained("a.c", largestProgram(body), "defined").verdict;
    EXPECT_EQ(verdict.score, 100);
    EXPECT_THAT(annotationIn(verdict, Annotation::Luck).text, HasSubstr(sentence));
    EXPECT_EQ(annotationIn(verdict, Annotation::Luck).place.line, 5);
  }
}

TEST(PrintingLine, IsFoundBehindBuffersInEachLanguage) {
  addLargest("exact", {{"grading.yaml", "compare: exact\nfeedback: all\n"}});
  std::vector<std::tuple<std::string, std::string, int, const char*>> cases{
      {"a.c",
       largestProgram("setvbuf(stdout, 0, _IOFBF, 99); " + kFindsLargest,
                      "printf(\"%d\", best);\nfflush(stdout);"),
       6, "lacks a line end"},
      {"a.cpp",
       "#include <iostream>\nint main() {\n  std::ios::sync_with_stdio(false);\n  std::cout << 7;\n  "
       "std::cout << ' ';\n  std::cout << std::endl;\n}\n",
       5, "a space too many"},
      {"a.py", "input()\nbest = max(map(int, input().split()))\nprint(best, end='')\nprint('.0')\n", 4,
       "the number of decimals differs"}};
  if (isInstalled("javac")) {
    cases.emplace_back("A.java",
                       "class A {\n  public static void main(String[] a) {\n    System.out.print(\"\");\n    "
                       "System.out.println(\"Enter n\");\n  }\n}\n",
                       4, "a prompt");
  }
  for (const auto& [file, source, line, sentence] : cases) {
    const auto [verdict, warnings] = explained(file, source, "exact");
    EXPECT_THAT(annotationIn(verdict).text, HasSubstr(sentence));
    EXPECT_EQ(annotationIn(verdict).place.line, line) << file << warnings;
  }
}

TEST(PrintingLine, IsLeftOutIfItIsNotCertain) {
  addLargest("exact", {{"grading.yaml", "compare: exact\nfeedback: all\n"}});
  const Verdict verdict = explained("a.py", "import os\nos.write(1, b'5')\nprint(5)\n", "exact").verdict;
  EXPECT_THAT(annotationIn(verdict).text, HasSubstr("has `55` where"));
  EXPECT_EQ(annotationIn(verdict).place.line, 0);
}

TEST(OtherKindsOfTest, GetNoCounterexampleAndNoWordAboutOutput) {
  writeTree(sharedCourse() / "problems",
            {{"exits/grading.yaml",
              "tests:\n  - {name: refuses, args: [x], stdout: \"no\\n\", exit_code: 2, visible: true}\n"},
             {"halves/grading.yaml",
              "submit: [half.py]\nunit_tests: {framework: unittest, files: [half_test.py]}\n"},
             {"halves/solution/half.py", "def half(n):\n    return n // 2\n"},
             {"halves/half_test.py",
              "import unittest\nfrom half import half\nclass Half(unittest.TestCase):\n"
              "    def test_odd(self):\n        self.assertEqual(half(8643), 4321)\n"}});
  const Annotation exits = annotationIn(explained("a.py", "print('no')\n", "exits").verdict);
  EXPECT_EQ(exits.text, "It fails the test `refuses`.");
  EXPECT_FALSE(exits.counterexample);
  const Annotation unit =
      annotationIn(explained("half.py", "def half(n):\n    return n / 2\n", "halves").verdict);
  EXPECT_EQ(unit.text, "It fails a secret test.");
  EXPECT_FALSE(unit.counterexample);
  EXPECT_THAT(sharedCourse().judge({"stress", "halves", "work/half.py"}).err,
              HasSubstr("has only unit tests"));
}

}  // namespace
}  // namespace judge::explain
