#include <sys/resource.h>

#include "grading/settings.hpp"
#include "support/verdicts.hpp"

namespace judge::grading {
namespace {

class Languages : public testing::Test {
 protected:
  Languages() { course_.write({{"problems/sum/1.in", "1 2\n"}, {"problems/sum/1.ans", "3\n"}}); }
  Course course_;
};

std::string javaMain(const std::string& body, const std::string& heading = "public class Main") {
  return heading + " { static int down(int n) { return n == 0 ? 0 : down(n - 1) + 1; }\n" +
         "public static void main(String[] args) throws Exception { " + body + " } }\n";
}

TEST_F(Languages, Python) {
  if (!isInstalled("python3")) GTEST_SKIP() << "python3 is not installed";
  course_.write({{"submissions/several-files/sum/adding.py", "def add(a, b): return a + b\n"}});
  rlimit stack{};
  getrlimit(RLIMIT_STACK, &stack);
  const std::string hardStack = std::to_string(static_cast<long>(stack.rlim_max));
  for (const char* isolation : {"namespaces", "landlock"}) {
    if (!hasIsolation(isolation)) continue;
    expectVerdicts(
        course_,
        {{"correct", "sum.py", "print(sum(map(int, open(0).read().split())))", "AC"},
         {"reads-dev-stdin", "sum.py", "print(len(open('/dev/stdin').read()) - 1)", "AC"},
         {"several-files", "sum/start.py", "from adding import add\nprint(add(1, 2))", "AC"},
         {"uses-thread", "sum.py", "import threading\nthreading.Thread(target=print, args=[3]).start()",
          "AC"},
         {"lifts-stack-limit", "sum.py",
          "from resource import *\nsetrlimit(RLIMIT_STACK, [" + hardStack + "] * 2)\nprint(3)", "AC"},
         {"bad-syntax", "sum.py", "print(3)\nif True print(4)", "CE", "line 2"},
         {"raises", "sum.py", "[][0]", "RTE", "uncaught exception IndexError: list index out of range"},
         {"fills-memory", "sum.py", "x = [1] * (50 << 20)", "MLE"},
         {"memory-error", "sum.py", "x = [1] * (1 << 61)", "MLE"}},
        {"--isolation", isolation, "--time-limit", "5"});
  }
}

TEST_F(Languages, PythonSeesTheLibrariesOfItsVirtualEnvironment) {
  if (!isInstalled("python3")) GTEST_SKIP() << "python3 is not installed";
  if (runCommand({"python3", "-m", "venv", "--without-pip", course_ / "env"}, course_.options()).exitCode !=
      0)
    GTEST_SKIP() << "python3 has no venv";
  course_.write({{"judge.yaml", "languages: {python3: {compiler: env/bin/python3}}"}});
  const std::string source = "import course\nprint(course.three)";
  expectVerdicts(course_, {{"imports", "sum.py", source, "RTE", "ModuleNotFoundError"}});
  writeFile(listFolder(course_ / "env/lib").at(0) / "site-packages/course.py", "three = 3");
  expectVerdicts(course_, {{"imports", "sum.py", source, "AC"}});
}

TEST_F(Languages, Java) {
  if (!isInstalled("javac")) GTEST_SKIP() << "javac is not installed";
  course_.write({{"submissions/in-package/sum/Adder.java",
                  "package a.b; public class Adder { static int add(int a, int b) { return a + b; } }"}});
  expectVerdicts(
      course_,
      {{"in-package", "sum/start.java",
        "package a.b; // public class Decoy {\n" +
            javaMain("int[] most = new int[13 << 20]; System.out.println(Adder.add(1, 2) + "
                     "down(200000) - 200000);",
                     "public final class Homework"),
        "AC"},
       {"fills-heap", "sum.java", javaMain("int[] all = new int[20 << 20];"), "MLE", "64 MiB"},
       {"throws", "sum.java", javaMain("new Object() {}; System.out.println(args[0]);", "class Work"), "RTE",
        "uncaught exception java.lang.ArrayIndexOutOfBoundsException"},
       {"bad-syntax", "sum.java", javaMain("int"), "CE", "sum.java:2: error"}},
      {"--memory-limit", "64", "--time-limit", "5"});
}

TEST_F(Languages, JavaStartsAtItsPublicClassUnderLandlock) {
  if (!isInstalled("javac") || !hasIsolation("landlock")) GTEST_SKIP() << "it needs javac and Landlock";
  expectVerdicts(course_,
                 {{"correct", "sum.java",
                   javaMain("new Thread() { public void run() { System.out.println(3); } }.start();",
                            "public class Solution") +
                       javaMain("", "class Trial"),
                   "AC"}},
                 {"--isolation", "landlock"});
}

TEST_F(Languages, JavaStartsWhereIntakeFoundItsStart) {
  if (!isInstalled("javac")) GTEST_SKIP() << "javac is not installed";
  const auto library = [](const std::string& name) {
    return javaMain("System.out.println(\"Hello\");", "public class " + name);
  };
  course_.write({{"submissions/uses-main/Main.java", library("Main")},
                 {"submissions/self-test/Util.java", library("Util")}});
  expectVerdicts(
      course_,
      {{"uses-main", "Sum.java", javaMain("System.out.println(Main.down(3));", "public class Sum"), "AC"},
       {"self-test", "sum_lab.java", javaMain("System.out.println(Util.down(3));", "class Lab"), "AC"},
       {"no-main", "sum.java", "class Sum { static void main(int n) {} }", "CE", "no class has the method"}},
      {"--time-limit", "5"});
}

TEST_F(Languages, JavasShortMainNeedsVersion25) {
  if (!isInstalled("javac")) GTEST_SKIP() << "javac is not installed";
  const bool hasIt = std::stoi(runCommand({"javac", "--version"}).out.substr(std::size("javac"))) >= 25;
  expectVerdicts(course_,
                 {{"no-class", "sum (2).java", "void main() { IO.println(3); }", hasIt ? "AC" : "CE"},
                  {"no-arguments", "sum.java", "class A { void main() { System.out.println(3); } }",
                   hasIt ? "AC" : "CE"}},
                 {"--time-limit", "5"});
}

TEST_F(Languages, AProgramFindsItsDataFiles) {
  if (!isInstalled("python3")) GTEST_SKIP() << "python3 is not installed";
  course_.write({{"submissions/opens/sum/three.txt", "3"},
                 {"submissions/beside-script/sum/data/three.txt", "3"},
                 {"submissions/prefers-own-input/sum/mine.txt", "5 5"}});
  expectVerdicts(course_,
                 {{"opens", "sum/main.c", cProgram(R"(putchar(fgetc(fopen("three.txt", "r")));)"), "AC"},
                  {"beside-script", "sum/a.py",
                   "import os\nprint(open(os.path.dirname(__file__) + '/data/three.txt').read())", "AC"},
                  {"prefers-own-input", "sum/main.c",
                   cProgram(R"(if (fopen("mine.txt", "r")) freopen("mine.txt", "r", stdin);
                    int a, b; scanf("%d %d", &a, &b); printf("%d\n", a + b);)"),
                   "AC"}},
                 {"--time-limit", "5"});
}

TEST_F(Languages, PythonImportsOverSeveralLines) {
  if (!isInstalled("python3")) GTEST_SKIP() << "python3 is not installed";
  const std::string source = "from lib import (\n  maths,\n)\nprint(maths.three)\n";
  course_.write(
      {{"submissions/file/lib/maths.py", "three = 3"}, {"submissions/folder/sum/lib/maths.py", "three = 3"}});
  expectVerdicts(course_, {{"file", "sum.py", source, "AC"}, {"folder", "sum/run.py", source, "AC"}},
                 {"--time-limit", "5"});
}

TEST_F(Languages, AnOwnHeaderMayStandBetweenAngleBrackets) {
  const std::string header = "#define ADD(a, b) (a + b)\n";
  course_.write({{"submissions/beside/own.h", header},
                 {"submissions/beside/stdio.h", "#error not the system's\n"},
                 {"submissions/on-include-path/sum/include/own.h", header}});
  const std::string source = "#include <own.h>\n" + sumProgram("ADD(a, b)");
  expectVerdicts(course_,
                 {{"beside", "sum.c", source, "AC"}, {"on-include-path", "sum/src/main.c", source, "AC"}});
}

TEST_F(Languages, AStatedEncodingReachesSourcesAndTheirNames) {
  course_.write({{"problems/sum/1.ans", "pää\n"},
                 {"submissions/names/sum/p\xe4\xe4.h", "#define WORD \"p\xe4\xe4\"\n"}});
  expectVerdicts(course_,
                 {{"text", "sum.c", cProgram("puts(\"p\xe4\xe4\");"), "AC"},
                  {"names", "sum/main.c", "#include \"p\xe4\xe4.h\"\n" + cProgram("puts(WORD);"), "AC"}},
                 {"--encoding", "windows-1252"});
  for (const char* work : {"submissions/text/sum.c", "submissions/names/sum"})
    EXPECT_EQ(course_.judge({"run", "problems/sum", work, "--encoding", "windows-1252"}).exitCode, 0) << work;
}

TEST_F(Languages, ARuntimeThatCannotStartIsNotTheStudentsFault) {
  if (!isInstalled("python3")) GTEST_SKIP() << "python3 is not installed";
  expectVerdicts(course_, {{"correct", "sum.py", "print(3)", "JE", "cannot start within"}},
                 {"--memory-limit", "2"});
}

TEST_F(Languages, AMissingOrBrokenCompilerIsAJudgeError) {
  course_.write({{"judge.yaml", "languages:\n  c: {compiler: no-such-cc}\n  cpp: {flags: -nostdinc}\n"}});
  const CommandResult result = expectVerdicts(
      course_,
      {{"in-c", "sum.c", sumProgram(), "JE", "no-such-cc is not installed; to install it, run `sudo apt"},
       {"in-cpp", "sum.cpp", sumProgram(), "JE", "the compiler fails on a correct program"}});
  EXPECT_EQ(result.exitCode, 3);
}

TEST_F(Languages, SeveralFilesAndOddNames) {
  course_.write({{"submissions/several-files/sum/lib/add.h", "int add(int a, int b);\n"},
                 {"submissions/several-files/sum/lib/add.c", "int add(int a, int b) { return a + b; }\n"},
                 {"submissions/two-languages/sum/main.py", "print(3)\n"}});
  expectVerdicts(course_,
                 {{"several-files", "sum/main.c", "#include \"lib/add.h\"\n" + sumProgram("add(a, b)"), "AC"},
                  {"flag-as-name", "sum/-E $(x).c", sumProgram(), "AC"},
                  {"capitals", "SUM.C", "int class;\n" + sumProgram(), "AC"},
                  {"two-languages", "sum/main.c", sumProgram(), "JE"}});
}

TEST_F(Languages, JudgeYamlChangesTheStandardFlagsAndTimeFactor) {
  course_.write(
      {{"judge.yaml", "languages:\n  c:\n    standard: c99\n    flags: -DBONUS=0\n    time_factor: 2.5\n"}});
  expectVerdicts(
      course_, {{"correct", "sum.c", sumProgram("a + b + BONUS + (int)(__STDC_VERSION__ - 199901)"), "AC"}});
  EXPECT_EQ(jsonAt(verdictFile(course_, "correct"), "/limits/time_ms"), "2500");
}

TEST_F(Languages, ThePascalEntryInTheDocsWorks) {
  if (!isInstalled("fpc")) GTEST_SKIP() << "fpc is not installed";
  const std::string docs = readFile(sourceFolder() / "docs/languages.md");
  const std::size_t start = docs.find("languages:\n  pascal:");
  course_.write({{"judge.yaml", docs.substr(start, docs.find("```", start) - start)}});
  expectVerdicts(course_,
                 {{"correct", "sum.pas", "var a, b: integer; begin read(a, b); writeln(a + b) end.", "AC"},
                  {"bad-syntax", "sum.pas", "begin writeln( end.", "CE", "sum.pas(1,"}});
}

TEST_F(Languages, AMistakeInJudgeYamlNamesItsLine) {
  const std::map<std::string, std::string> mistakes{
      {"habit: strict", "did you mean 'habits'"},
      {"habits: loose", "must be strict or lenient"},
      {"languages:\n  cpp:\n    standart: c++20", "judge.yaml:3"},
      {"languages:\n  python: {time_factor: 2}", "did you mean 'python3'"},
      {"languages:\n  java: {standard: 11}", "no command uses {standard}"},
      {"languages:\n  c: {run: '{progam}'}", "did you mean 'program'"},
      {"languages:\n  c: {time_factor: 0}", "judge.yaml:2"}};
  for (const auto& [text, cause] : mistakes) {
    course_.write({{"judge.yaml", text}});
    EXPECT_THAT(operatorErrorOf([&] { loadSettings(course_ / "judge.yaml"); }), HasSubstr(cause));
  }
}

}  // namespace
}  // namespace judge::grading
