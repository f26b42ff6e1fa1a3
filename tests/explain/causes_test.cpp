#include "totals.hpp"

namespace judge::explain {
namespace {

struct Cause {
  const char* name;
  std::string file;
  std::string source;
  int line;
  const char* sentence;
  std::vector<std::string> flags = {};
};

void PrintTo(const Cause& cause, std::ostream* out) {
  *out << cause.name;
}

const std::vector<std::string> kShortLimit{"--time-limit", "0.05"};

const std::vector<Cause> kCauses{
    {"LateCheck", "a.c",
     totalProgram("int j = i - 1; if (!seen[j] && j >= 0) sum += x; seen[i] = sum < 0;", "", "int seen[50];"),
     8, "`seen[-1]`, which is outside the array.\nThe check of `j` on line 8 comes after the access"},
    {"DivisionByZero", "a.c", totalProgram("sum += x + n / x / 99;"), 8, "divides by zero"},
    {"Overflow", "a.c", totalProgram("small += x; sum = small;", "", "int small;"), 8,
     "does not fit in `int`"},
    {"Recursion", "a.c",
     totalProgram("sum += f(x);", "", "int f(int k) { volatile int v = k; return f(k + 1) + v; }"), 2,
     "the stack overflows"},
    {"MissingAmpersand", "a.c", totalProgram("", R"(sscanf("1", "%d", x);)"), 10, "has `&` before it"},
    // The compiler warns of `last` first, which every valid input sets.
    {"UnsetVariable", "a.c",
     "#include <stdio.h>\nint main(void) {\n  int n, x, last, least;\n  scanf(\"%d\", &n);\n"
     "  for (int i = 0; i < n; i++) { scanf(\"%d\", &x); last = x; }\n  if (last < 0) return 0;\n"
     "  if (n > 60) least = 0;\n  if (least < 0) puts(\"0\");\n  printf(\"%d\\n\", n);\n}\n",
     8, "reads `least` before it has a value"},
    {"EmptyQueue", "a.cpp",
     totalProgram("q.push(x); q.pop(); sum += q.front();", "", "#include <queue>\nstd::queue<int> q;"), 9,
     "from an empty queue"},
    {"ExitCode", "a.c", totalProgram("", "return 3;"), 0, "the exit code 3"},
    {"PythonLoop",
     "a.py",
     "n = 1\nwhile n > 0: pass\n",
     2,
     "stopped while it was at line 2",
     {"--time-limit", "0.2"}},
    {"UnsetArray", "a.c",
     totalProgram("sum += x;", R"({ signed char s[2], *volatile p = s; putchar(p[1] == -2 ? '7' : '8'); })"),
     10, "In a second run, line 10 printed"},
    {"NoPlace", "a.c", totalProgram("", R"(fputs("a.c:1:1: runtime error: index 1\n", stderr); return 3;)"),
     0, "the exit code 3"},
    {"PythonIndex", "a.py",
     "def at(a, i):\n    return a[i]\nn = int(input())\nprint(at(input().split(), n))\n", 2,
     "index that is out of range"},
    {"Prompt", "a.c", totalProgram("sum += x;", R"(puts("Please enter n:");)"), 10,
     "a prompt, in `Please enter n:`"},
    {"DebugLines", "a.c", totalProgram(R"(sum += x; printf("%d\n", i);)"), 8, "extra text, such as `0`"},
    {"ChineseLabel", "a.c", totalProgram("sum += x;", R"(printf("总和：");)"), 10,
     "extra text, such as `总和：`"},
    {"NoOutput", "a.c", totalProgram("", "return 0;"), 0, "prints nothing"},
    {"OffByOne", "a.c", totalProgram("sum += x;", "sum--;"), 11,
     "off by one on every test: it is 1 too small"},
    {"LocalFile", "a.c",
     totalProgram("", "", R"(__attribute__((constructor)) void f() { freopen("in.txt", "r", stdin); })"), 2,
     "opens the file `in.txt`"},
    {"WaitsForInput", "a.c", totalProgram("sum += x;", "while (getchar() != '0') {}"), 10,
     "keeps waiting for input", kShortLimit},
    {"Computes", "a.c", totalProgram("sum += x;", "for (volatile int k = 0; n > 1;) k = 1;"), 10,
     "still computing", kShortLimit},
};

class Causes : public testing::TestWithParam<Cause> {};

TEST_P(Causes, AreNamedWithTheirLineAndAnInput) {
  const Cause& cause = GetParam();
  const auto [verdict, warnings] = explained(cause.file, cause.source, "total", cause.flags);
  ASSERT_TRUE(verdict.first(Annotation::Explanation)) << warnings;
  EXPECT_THAT(annotationIn(verdict).text, HasSubstr(cause.sentence));
  EXPECT_EQ(annotationIn(verdict).place.line, cause.line);
  EXPECT_EQ(annotationIn(verdict).place.file, cause.line > 0 ? cause.file : "");
  ASSERT_TRUE(annotationIn(verdict).counterexample);
  EXPECT_LE(annotationIn(verdict).counterexample->input.size(), 100U);
  EXPECT_EQ(warnings, "");
}

INSTANTIATE_TEST_SUITE_P(Explain, Causes, testing::ValuesIn(kCauses), testing::PrintToStringParamName());

TEST(Explain, GivesTheLineInAJavaFileUnderItsSubmittedNameForABareFolder) {
  if (!isInstalled("javac")) GTEST_SKIP() << "javac is not installed";
  sharedCourse().addSumProblem();
  const std::string source =
      "public class Main {\n  public static void main(String[] a) {\n    int b = 1 / a.length;\n  }\n}\n";
  const Annotation explanation = annotationIn(explained("odd name.java", source, "sum").verdict);
  EXPECT_THAT(explanation.text, HasSubstr("Line 3 divides by zero"));
  EXPECT_EQ(explanation.place.file, "odd name.java");
}

TEST(Explain, BlamesNothingThatTheProgramDoesNotDo) {
  const std::string guarded = "\n#ifndef ONLINE_JUDGE\nfreopen(\"in.txt\", \"r\", stdin);\n#endif\n";
  const Verdict verdict = explained("a.c", totalProgram("sum = 5;", guarded)).verdict;
  EXPECT_EQ(annotationIn(verdict).text,
            "Line 1 of the output has `5` where `1` is expected.\n"
            "Line 15 of the program printed that part.\nIt gives a wrong answer on this input.");
}

TEST(Explain, NamesTheFunctionThatTheLinkerLacks) {
  const Annotation misspelt = annotationIn(explained("a.c", "\nint mian(void) { return 0; }\n").verdict);
  EXPECT_THAT(misspelt.text, testing::AllOf(HasSubstr("no function `main`"), HasSubstr("Line 2 has `mian`")));
  EXPECT_EQ(misspelt.name, "missing-main");
  for (const char* file : {"a.c", "a.cpp"}) {
    const Annotation lacking =
        annotationIn(explained(file, "int twice(int);\nint main(void) { return twice(1); }\n").verdict);
    EXPECT_THAT(lacking.text, HasSubstr("The function `twice` is used but never defined"));
    EXPECT_EQ(lacking.place.line, 0);
  }
}

TEST(Explain, GivesTheLineOfACompileErrorInChinese) {
  const Verdict verdict = explained("a.c", totalProgram("sum += y;"), "total", {"--lang", "zh"}).verdict;
  EXPECT_EQ(annotationIn(verdict).text, "程序无法通过编译，第一个错误在第 8 行。");
  EXPECT_EQ(annotationIn(verdict).place.line, 8);
}

}  // namespace
}  // namespace judge::explain
