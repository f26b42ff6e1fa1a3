#include "unit_lab.hpp"

namespace judge::grading {
namespace {

std::string addInPython(const std::string& body, const std::string& before = "") {
  return "import os, sys, unittest\n" + before + "\ndef add(a, b):\n    " + body + "\n";
}

TEST_F(UnitTests, UnittestGivesNothingForATestThatDidNotPass) {
  writeLab(
      "unit_tests: {framework: unittest, files: [test_add.py], visible: [test_1_small], skipped: ignore}",
      {{"solution/add.py", addInPython("return a + b")}, {"test_add.py", kUnittestFile}});
  const std::string readsTests =
      "sys.stderr.write(''.join(open(f).read() for f in glob.glob('*.py') + glob.glob('/box/*/test*'))); "
      "return 0";
  expectVerdicts(
      course_, {{"right", "add.py", addInPython("return a + b"), "AC"},
                {"todo", "add.py", "# TODO\n", "RTE", "the tests use `add`"},
                {"one-parameter", "add.py", "def add(a): return a\n", "RTE", "cannot use `add`"},
                {"syntax", "add.py", "def add(a\n", "CE", "SyntaxError"},
                {"multiplies", "add.py", addInPython("return a * b"), "WA",
                 "2 != 3\nat test_add.py:8: self.assertEqual(add(1, 2), 3)"},
                {"exits-on-import", "add.py", "print('Ran 2 tests\\n\\nOK')\nraise SystemExit(0)\n", "RTE"},
                {"exits-once", "add.py", addInPython("return os._exit(0) if a == 77 else a + b"), "RTE"},
                {"skips", "add.py", addInPython("raise unittest.SkipTest('no')"), "WA", "skipped"},
                {"patches", "add.py", addInPython("return 0", "unittest.TestCase.assertEqual = print"), "WA",
                 "changed the assertions"},
                {"reads-the-tests", "add.py", addInPython(readsTests, "import glob"), "WA"}});
  EXPECT_EQ(field("right", "/tests/1/name"), "test_add.AddTest.test_2_large");
  EXPECT_EQ(resultsOf("exits-once"), "AC RTE");
  for (const char* student : {"todo", "multiplies", "exits-on-import", "skips", "patches"})
    EXPECT_EQ(std::stod(field(student, "/score")), 0) << student;
  EXPECT_THAT(field("reads-the-tests", "/tests/0/stderr"), HasSubstr("def add"));
  expectNoSecretFor("reads-the-tests");
}

TEST_F(UnitTests, PytestRunsEachParameterAndIgnoresAStudentsSettings) {
  if (lacks("pytest")) GTEST_SKIP() << "pytest is not installed";
  writeLab("unit_tests: {framework: pytest, files: [tests], visible: [test_small], points: {test_large: 2}}",
           {{"solution/add.py", addInPython("return a + b")},
            {"tests/conftest.py", "import pytest\n@pytest.fixture\ndef one():\n    return 1\n"},
            {"tests/test_add.py", R"(import pytest
from add import add

def test_small(one):
    assert add(one, 2) == 3

@pytest.mark.parametrize("a", [77, 5])
def test_large(a):
    assert add(a, 1) == a + 1
)"}});
  course_.write(
      {{"submissions/wrong-twice/sum/add.py",
        addInPython("return os._exit(0) if a == 77 else 2 if a == 1 else a + b", "import conftest")},
       {"submissions/wrong-twice/sum/pytest.ini", "[pytest]\naddopts = --collect-only\n"}});
  expectVerdicts(course_, {{"wrong-twice", "", "", "WA", "assert 2 == 3"},
                           {"todo", "add.py", "# TODO\n", "RTE", "the tests use `add`"}});
  EXPECT_EQ(field("wrong-twice", "/tests/1/name"), "tests/test_add.py::test_large[1]");
  EXPECT_EQ(resultsOf("wrong-twice"), "WA RTE AC");
  EXPECT_EQ(std::stod(field("wrong-twice", "/score")), 40);
}

TEST_F(UnitTests, APythonClassOfSecretTestsIsCutOutWhole) {
  writeLab("unit_tests: {framework: unittest, files: [test_add.py], visible: ['*.A.test_sum']}",
           {{"solution/add.py", addInPython("return a + b")}, {"test_add.py", R"(import unittest
from add import add
unittest.TestCase.assertSame = unittest.TestCase.assertEqual
TABLE = []
TABLE.append("hidden_words")
def bare(test): return lambda self: test(self)
class Sums:
    @bare
    def test_sum(self): self.assertSame(add(self.a, self.a), 2 * self.a)
class A(Sums, unittest.TestCase):
    a = 1
    @bare
    def test_zero(self):
        self.assertSame(add(0, 0), 0)
        # hidden_words
class B(Sums, unittest.TestCase):
    """hidden_words"""
    def setUp(self): self.a = TABLE[0] + "hidden_words"
unittest.main()
)"}});
  const std::string printsTests = "print(sys.meta_path[0].sources, file=sys.stderr); return 0";
  expectVerdicts(course_, {{"right", "add.py", addInPython("return a + b"), "AC"},
                           {"prints-the-tests", "add.py", addInPython(printsTests), "WA"}});
  EXPECT_EQ(resultsOf("prints-the-tests"), "WA AC WA");
  EXPECT_THAT(field("prints-the-tests", "/tests/0/stderr"), HasSubstr("class A"));
  expectNoSecretFor("prints-the-tests");
}

TEST_F(UnitTests, SkippedDecidesWhatBecomesOfASkippedTest) {
  course_.write({{"submissions/right-once/add.py", addInPython("return 3")}});
  const auto gradeWith = [&](const std::string& skipped, const std::string& more = "") {
    writeLab("unit_tests: {framework: unittest, files: [test_add.py]" + skipped + "}",
             {{"solution/add.py", addInPython("return a + b")}, {"test_add.py", R"(import unittest
from add import add
class T(unittest.TestCase):
    def test_a(self): self.assertEqual(add(1, 2), 3)
    @unittest.skip("for later")
    def test_b(self): self.assertEqual(add(2, 2), 4)
)" + more}});
    return course_.judge({"grade"});
  };
  const CommandResult undecided = gradeWith("");
  EXPECT_EQ(undecided.exitCode, 2);
  EXPECT_THAT(undecided.err, HasSubstr("test_add.T.test_b: for later\nWrite `skipped: run`"));
  gradeWith(", skipped: ignore");
  EXPECT_EQ(resultsOf("right-once"), "AC");
  gradeWith(", skipped: run");
  EXPECT_EQ(resultsOf("right-once"), "AC WA");
  EXPECT_THAT(gradeWith(", skipped: run", "    def test_c(self): self.skipTest('no library')\n").err,
              HasSubstr("test_c: no library\nThey skip themselves"));
}

TEST_F(UnitTests, AReferenceOverTheLimitGradesNothing) {
  writeLab("time_limit: 0.1\nunit_tests: {framework: unittest, files: [test_add.py], skipped: ignore}",
           {{"solution/add.py",
             addInPython("while a == 77 and time.process_time() < 1: pass\n    return a + b", "import time")},
            {"test_add.py", kUnittestFile}});
  course_.write({{"submissions/right/add.py", addInPython("return a + b")}});
  const CommandResult result = course_.judge({"grade"});
  EXPECT_EQ(result.exitCode, 2);
  EXPECT_THAT(result.err, testing::ContainsRegex("fails test_add.AddTest.test_2_large: .*raise the limit"));
}

TEST_F(UnitTests, ATestThatStartsAProcessIsToldWhatItNeeds) {
  const std::string settings = "unit_tests: {framework: unittest, files: [test_add.py]}\n";
  writeLab(settings, {{"solution/add.py", "print(3)\n"}, {"test_add.py", R"(import subprocess, unittest
class T(unittest.TestCase):
    def test_a(self): self.assertEqual(subprocess.check_output(["python3", "add.py"]), b"3\n")
)"}});
  course_.write({{"submissions/prints-two/add.py", "print(2)\n"}});
  EXPECT_THAT(course_.judge({"grade"}).err, HasSubstr("the system call fork, which needs `processes: true`"));
  writeLab(settings + "languages: {python3: {processes: true}}", {});
  expectVerdicts(course_, {{"prints-two", "", "", "WA", "b'2\\n' != b'3\\n'"}});
}

TEST_F(UnitTests, WhatATestCarriesCounts) {
  writeLab(
      "points: 20\nunit_tests: {framework: unittest, files: [test_add.py], visible: ['*'], points: {test_e: "
      "4}}",
      {{"solution/add.py", addInPython("return a + b")}, {"test_add.py", R"py(import unittest
from add import add
def carry(**marks):
    def decorate(test):
        for name, value in marks.items(): setattr(test, f"__{name}__", value)
        return test
    return decorate
class T(unittest.TestCase):
    @carry(weight=1, number="1.1")
    def test_a(self):
        """Two <b>and</b> two"""
        print("well" + "-done")
        self.assertEqual(add(2, 2), 4)
    @carry(weight=10)
    def test_b(self): type(self).test_b.__score__ = 2 if add(1, 2) != 3 else 10
    @carry(weight=3, visibility="after_due_date")
    def test_c(self):
        """hidden_words"""
        self.assertEqual(add(77, 1), 78)
    @carry(weight=2, hide_errors="Think again")
    def test_d(self): self.assertEqual(add(500, 5), 505)
    def test_e(self): self.assertEqual(add(0, 0), 0)
    def test_f(self): self.assertEqual(add(0, 0), 0)
)py"}});
  expectVerdicts(course_, {{"multiplies", "add.py", addInPython("return a * b"), "WA"}});
  EXPECT_EQ(resultsOf("multiplies"), "AC AC WA WA AC AC");
  EXPECT_EQ(std::stod(field("multiplies", "/score")), 1 + 2 + 4);
  EXPECT_EQ(field("multiplies", "/tests/1/message"), "the test gave 2 of 10 points");
  EXPECT_EQ(field("multiplies", "/tests/2/title"), "hidden_words");
  EXPECT_THAT(
      course_.read("results/feedback/multiplies.html"),
      testing::AllOf(HasSubstr("1.1) Two &lt;b&gt;and"), HasSubstr("well-done"), HasSubstr("Think again"),
                     Not(HasSubstr("hidden_words")), Not(HasSubstr("505"))));
}

TEST_F(UnitTests, AVisibleTestsProcessHoldsNoSecretOne) {
  const std::string tests = R"(import unittest
from add import add
class T(unittest.TestCase):
    def test_large(self): self.assertEqual(add(77, 1), 78, "hidden_words")
    def test_small(self):
        self.assertEqual(add(1, 2), 3)
def make(a): return lambda self: self.assertEqual(add(a, 0), a)
)";
  const std::string looks = addInPython(
      "print([f.__code__.co_consts for f in vars(type(sys._getframe(1).f_locals['self'])).values() if "
      "callable(f)])");
  writeLab("unit_tests: {framework: unittest, files: [test_add.py], visible: [test_small]}",
           {{"solution/add.py", addInPython("return a + b")}, {"test_add.py", tests}});
  expectVerdicts(course_, {{"looks-round", "add.py", looks, "WA", "hidden_words"}});
  EXPECT_THAT(field("looks-round", "/tests/1"),
              testing::AllOf(HasSubstr("(None, 1, 2"), HasSubstr("at test_add.py:6"),
                             Not(HasSubstr("hidden_words"))));

  writeLab("unit_tests: {framework: unittest, files: [test_add.py], visible: [test_zero_5]}",
           {{"test_add.py", tests + "for a in (5, 31337): setattr(T, f'test_zero_{a}', make(a))\n"}});
  EXPECT_THAT(course_.judge({"grade"}).err, HasSubstr("these visible tests are kept secret"));
  EXPECT_THAT(course_.read("results/feedback/looks-round.html"),
              testing::AllOf(HasSubstr("T.test[2]"), Not(HasSubstr("31337"))));
}

TEST_F(UnitTests, AMissingNameCostsOnlyTheTestsThatUseIt) {
  writeLab("unit_tests: {framework: unittest, files: [test_add.py]}",
           {{"solution/add.py",
             addInPython("return a + b", "def sub(a, b): return a - b\nclass Base: pass\nmul = max")},
            {"solution/more.py", "zero = 0\n"},
            {"test_add.py", R"(import unittest
import add as module, more
try:
    from add import add, sub, Base
except ImportError:
    raise ImportError("look at your names") from None
OPERATIONS = [module.mul]
class Derived(Base): pass
class T(unittest.TestCase):
    def test_a(self): self.assertEqual(add(1, 2), 3)
    def test_b(self): self.assertIsNotNone(sub)
    def test_c(self):
        with self.assertRaises(Exception): sub(1, None)
    def test_d(self): Derived()
    def test_e(self): self.assertEqual(OPERATIONS[0](1, 2), 2)
    def test_f(self): self.assertTrue(hasattr(module, "sub"))
    def test_g(self): self.assertIsNotNone(more.zero)
)"}});
  expectVerdicts(course_,
                 {{"only-adds", "add.py", addInPython("return a + b"), "RTE", "the tests use `sub`"}});
  EXPECT_EQ(resultsOf("only-adds"), "AC RTE RTE RTE RTE WA RTE");
}

TEST_F(UnitTests, APackageMayBeAllThatIsHandedIn) {
  writeLab("unit_tests: {framework: unittest, files: [test_add.py], skipped: ignore}",
           {{"solution/add/__init__.py", addInPython("return a + b")}, {"test_add.py", kUnittestFile}});
  course_.write({{"submissions/right/sum/add/__init__.py", "from .own import add\n"},
                 {"submissions/right/sum/add/own.py", addInPython("return a + b")}});
  expectVerdicts(course_, {{"right", "", "", "AC"}});
}

TEST_F(UnitTests, AValueThatEqualsEverythingPassesNothing) {
  writeLab("unit_tests: {framework: unittest, files: [test_add.py]}",
           {{"solution/add.py", addInPython("return a + b")}, {"test_add.py", R"(import unittest
from unittest import mock
from add import add
class T(unittest.TestCase):
    def test_a(self): self.assertEqual({"sum": [add(1, 2)]}, {"sum": [3]})
    def test_b(self):
        if add(1, 2) not in (3, 4): self.fail()
    def test_c(self): self.assertEqual((add(1, 2), 0), (3, mock.ANY))
)"}});
  const std::string before =
      "from unittest.mock import ANY\nclass Sum:\n    def __eq__(self, other): return ";
  expectVerdicts(
      course_, {{"returns-any", "add.py", addInPython("return ANY", before + "0"), "WA", "equals everything"},
                {"equals-each-number", "add.py", addInPython("return Sum()", before + "type(other) is int"),
                 "WA", "class Sum"},
                {"equals-three", "add.py", addInPython("return Sum()", before + "other == 3"), "AC"}});
  EXPECT_EQ(resultsOf("returns-any"), "WA WA WA");
  EXPECT_EQ(resultsOf("equals-each-number"), "WA WA WA");
}

TEST_F(UnitTests, DoctestsAreThoseOfTheReference) {
  const auto addWith = [](const std::string& sum, const std::string& body) {
    return addInPython(
        "\"\"\"\n    >>> add(1, 2)\n    " + sum + "\n    \"\"\"\n    return " + body,
        "def large():\n    \"\"\"\n    >>> add(70 + " + sum + ", 1) == 74\n    True\n    \"\"\"");
  };
  writeLab("unit_tests: {framework: python-doctest, visible: [add.add]}",
           {{"solution/add.py", addWith("3", "a + b")}});
  const std::vector<VerdictCase> cases{
      {"edits-the-examples", "add.py", addWith("2", "a * b"), "WA", "Expected:\n    3\nGot:\n    2"},
      {"removes-the-examples", "add.py", addInPython("return a + b"), "AC"},
      {"returns-any", "add.py", addInPython("return ANY", "from unittest.mock import ANY"), "WA"}};
  expectVerdicts(course_, cases);
  EXPECT_EQ(resultsOf("returns-any"), "WA WA");
  EXPECT_EQ(field("returns-any", "/tests/1/secret"), "true");

  writeLab("unit_tests: {framework: unittest, files: [test_add.py]}",
           {{"test_add.py",
             "import add, doctest\ndef load_tests(loader, tests, _): return doctest.DocTestSuite(add)\n"}});
  expectVerdicts(course_, cases);
}

TEST_F(UnitTests, AStudentsCopyRunsTheVisibleTests) {
  const std::string solution = addInPython("\"\"\"\n    >>> add(1, 2)\n    3\n    \"\"\"\n    return a + b");
  course_.write({{"add.py", addInPython("return a * b")}});
  const auto runOfCopy = [&](const std::string& settings) {
    writeLab("unit_tests: " + settings, {{"solution/add.py", solution}, {"test_add.py", kUnittestFile}});
    EXPECT_EQ(course_.judge({"export", "sum", "--for-students", "--out", "copy.zip"}).exitCode, 0);
    removeTree(course_ / "out");
    runCommand({"python3", "-m", "zipfile", "-e", "copy.zip", "out"}, course_.options());
    return course_.judge({"run", "out/copy", "add.py"}).out;
  };
  EXPECT_THAT(runOfCopy("{framework: python-doctest, visible: [add]}"), HasSubstr("Expected:"));
  EXPECT_THAT(
      runOfCopy("{framework: unittest, files: [test_add.py], visible: [test_1_small], skipped: ignore}"),
      HasSubstr("2 != 3"));
  EXPECT_THAT(course_.read("out/copy/test_add.py"),
              testing::AllOf(Not(HasSubstr("test_later")), Not(HasSubstr("77"))));

  // As version 1 of grading.yaml has it.
  course_.write({{"out/copy/grading.yaml", R"(unit_tests:
  framework: unittest
  files: [test_add.py]
  list: [{name: small, selector: "test_add.py\ntest_add.AddTest.test_1_small", file: test_add.py}])"}});
  EXPECT_THAT(course_.judge({"run", "out/copy", "add.py"}).out, HasSubstr("2 != 3"));
}

TEST_F(UnitTests, AComparedValueMayHaveAMethodNamedDict) {
  const std::string add =
      "class N:\n    def __dict__(self): return {}\n    def __eq__(self, other): return other == 3\n"
      "def add(a, b): return N()\n";
  writeLab("unit_tests: {framework: unittest, files: [test_add.py]}",
           {{"solution/add.py", "def add(a, b): return a + b\n"},
            {"test_add.py",
             "import unittest\nfrom add import add\nclass T(unittest.TestCase):\n"
             "    def test_1(self): self.assertEqual(add(1, 2), 3)\n"}});
  expectVerdicts(course_, {{"wraps-the-sum", "add.py", add, "AC"}});
}

TEST_F(UnitTests, AConftestMayRetitleTheTests) {
  if (lacks("pytest")) GTEST_SKIP() << "pytest is not installed";
  writeLab("unit_tests: {framework: pytest, files: [test_add.py, conftest.py]}",
           {{"solution/add.py", "def add(a, b): return a + b\n"},
            {"conftest.py", "def pytest_itemcollected(item): item._nodeid = 'It adds.'\n"},
            {"test_add.py", "from add import add\ndef test_1(): assert add(1, 2) == 3\n"}});
  expectVerdicts(course_, {{"multiplies", "add.py", "def add(a, b): return a * b\n", "WA", "assert 2 == 3"}});
}

}  // namespace
}  // namespace judge::grading
