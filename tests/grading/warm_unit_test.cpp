#include "unit_lab.hpp"

namespace judge::grading {
namespace {

class WarmUnitTests : public UnitTests {
 protected:
  /// Grades the class with and without the shortcuts. All but the measurements must be the same.
  void expectSameBothWays(const std::string& file, const std::map<std::string, std::string>& students) {
    for (const auto& [name, source] : students)
      course_.write({{fmt::format("submissions/{}/sum/{}", name, file), source}});
    const CommandResult result = course_.judge({"grade", "--no-fast-build"});
    ASSERT_EQ(result.exitCode, 0) << result.err;
    std::map<std::string, std::string> plain;
    for (const auto& [name, source] : students) plain[name] = withoutMeasurements(verdictFile(course_, name));
    ASSERT_EQ(course_.judge({"grade"}).exitCode, 0);
    for (const auto& [name, verdict] : plain)
      EXPECT_EQ(withoutMeasurements(verdictFile(course_, name)), verdict);
  }
};

/// A right add that ends unless `isWarm` holds, which only an earlier call makes so.
std::string needingEarlierCall(const std::string& before, const std::string& isWarm,
                               const std::string& warms) {
  return fmt::format(
      "import os, sys\n{}\ndef add(a, b):\n    if a > 1 and not {}: os._exit(9)\n    {}\n    return a + b\n",
      before, isWarm, warms);
}

TEST_F(WarmUnitTests, EachPythonTestStartsFromACleanState) {
  writeLab("unit_tests: {framework: unittest, files: [test_add.py], visible: [test_1]}",
           {{"solution/add.py", "def add(a, b): return a + b\n"},
            {"test_add.py",
             "import unittest\nfrom add import add\nclass T(unittest.TestCase):\n"
             "    def test_1(self): self.assertEqual(add(1, 2), 3)\n"
             "    def test_2(self): self.assertEqual(add(2, 3), 5)\n"}});
  const std::map<std::string, std::string> leaving{
      {"in-a-global", needingEarlierCall("calls = []", "calls", "calls.append(a)")},
      {"in-a-class", needingEarlierCall("class C: n = 0", "C.n", "C.n += 1")},
      {"in-a-default", needingEarlierCall("def f(seen={}): return seen", "f()", "f()[a] = b")},
      {"in-a-buffer", needingEarlierCall("flag = bytearray(1)", "flag[0]", "flag[0] = 1")},
      {"in-a-file", needingEarlierCall("", "os.path.exists('f')", "open('f', 'w').close()")},
      {"in-a-loaded-file",
       needingEarlierCall("open('f', 'w').close()", "os.path.getsize('f')", "os.truncate('f', 1)")},
      {"in-a-library", needingEarlierCall("import math", "hasattr(math, 'x')", "math.x = a")},
      {"in-the-environment", needingEarlierCall("", "os.getenv('A')", "os.environ['A'] = 'a'")},
      {"in-the-interpreter",
       needingEarlierCall("", "sys.getrecursionlimit() > 5000", "sys.setrecursionlimit(9999)")}};
  std::map<std::string, std::string> students = leaving;
  students.insert(
      {{"multiplies", "def add(a, b):\n    print(a)\n    return a * b\n"},
       {"prints-on-import", "print('loading')\ndef add(a, b): return 0\n"},
       {"notes-its-id",
        "import os\nID = os.getpid()\nn = []\ndef add(a, b): n.append(0); return a + b + ID - os.getpid()\n"},
       {"reads-on-import",
        "import sys\ntext = [sys.stdin.read()]\ndef add(a, b): return a + b + len(text.pop())\n"},
       {"keeps-a-file-open", "file = open(__file__)\ndef add(a, b): return a + b if file.read() else 0\n"},
       {"reads-the-clock",
        "import time\nwhile (T := time.process_time()) < 0.15: pass\nn = []\n"
        "def add(a, b): n.append(0); return a + b if time.process_time() >= T else exit(1)\n"},
       {"seeds", "import random\nrandom.seed(1)\ndef add(a, b): return random.random()\n"},
       {"hoards", "def add(a, b): return len(bytearray(a - 1 << 29)) + a + b\n"}});
  expectSameBothWays("add.py", students);
  for (const auto& [name, source] : leaving) EXPECT_EQ(resultsOf(name), "AC RTE") << name;
  EXPECT_EQ(resultsOf("notes-its-id"), "AC AC");
  EXPECT_EQ(resultsOf("hoards"), "AC MLE");
}

TEST_F(WarmUnitTests, OnlyIndependentTestsShareAProcess) {
  if (lacks("pytest")) GTEST_SKIP() << "pytest is not installed";
  writeLab(
      "unit_tests: {framework: pytest, files: [test_add.py], visible: ['*']}",
      {{"solution/add.py", "def add(a, b): return a + b\n"},
       {"test_add.py",
        "from add import add\ndef test_1(): assert add(1, 2) == 3\ndef test_2(): assert add(2, 3) == 5\n"}});
  const std::string tells =
      "import os\ncalls = []\n"
      "def add(a, b):\n    {}\n    print(os.getpid())\n    return a + b\n";
  expectVerdicts(course_,
                 {{"keeps-nothing", "add.py", fmt::format(fmt::runtime(tells), "pass"), "AC"},
                  {"counts-calls", "add.py", fmt::format(fmt::runtime(tells), "calls.append(a)"), "AC"}});
  const auto printed = [&](const std::string& student, int test) {
    return field(student, fmt::format("/tests/{}/evidence/output", test));
  };
  EXPECT_EQ(printed("keeps-nothing", 0), printed("keeps-nothing", 1));
  EXPECT_NE(printed("counts-calls", 0), printed("counts-calls", 1));
}

TEST_F(WarmUnitTests, AFileComesBeforeALibraryThatIsImportedAhead) {
  writeLab("provide: [fractions.py]\nunit_tests: {framework: unittest, files: [test_add.py]}",
           {{"solution/add.py", "def add(a, b): return a + b\n"},
            {"fractions.py", "class Fraction: is_stub = True\n"},
            {"test_add.py",
             "import statistics, unittest\nfrom add import add\nclass T(unittest.TestCase):\n"
             "    def test_1(self): self.assertTrue(statistics.Fraction.is_stub and add(1, 2) == 3)\n"}});
  expectVerdicts(course_, {{"right", "add.py", "def add(a, b): return b + a\n", "AC"}});
}

TEST_F(WarmUnitTests, NoJvmRunsBothAVisibleAndASecretTest) {
  // The JVM keeps one copy of each interned string, for as long as nothing collects it.
  writeLab(
      "tests:\n- {name: a, stdin: hidden, stdout: new}\n- {name: b, stdin: shown, stdout: new, "
      "visible: true}\n",
      {});
  expectVerdicts(course_, {{"remembers", "Main.java",
                            "public class Main { public static void main(String[] a) {\n"
                            "String note = new StringBuilder(\"no\").append(\"te-of-mine\").toString();\n"
                            "System.out.println(note.intern() == note ? \"new\" : \"seen\"); } }",
                            "AC"}});
}

TEST_F(WarmUnitTests, EachJUnitTestStartsFromACleanState) {
  if (lacks("JUnit")) GTEST_SKIP() << "JUnit is not installed";
  const auto add = [](const std::string& body, const std::string& fields = "") {
    return fmt::format("class Add {{ {} static int add(int a, int b) throws Exception {{ {} }} }}", fields,
                       body);
  };
  writeLab(
      "unit_tests: {framework: junit, files: [AddTest.java], visible: ['*']}",
      {{"solution/Add.java", add("return a + b;")},
       {"AddTest.java",
        "import org.junit.jupiter.api.*;\n@TestMethodOrder(MethodOrderer.MethodName.class) class AddTest {\n"
        "@Test void first() throws Exception { Assertions.assertEquals(3, Add.add(1, 2)); }\n"
        "@Test void second() throws Exception { Assertions.assertEquals(5, Add.add(2, 3)); } }"}});
  expectSameBothWays(
      "Add.java",
      {{"multiplies", add("return a * b;")},
       {"in-a-static",
        add("if (a > ++calls[0]) System.exit(9); return a + b;", "static final int[] calls = {0};")},
       {"in-a-file",
        add("if (new java.io.File(\"f\").createNewFile() && a > 1) System.exit(9); return a + b;")}});
  EXPECT_EQ(resultsOf("multiplies"), "WA WA");
  EXPECT_EQ(resultsOf("in-a-static"), "AC RTE");
  EXPECT_EQ(resultsOf("in-a-file"), "AC RTE");
}

}  // namespace
}  // namespace judge::grading
