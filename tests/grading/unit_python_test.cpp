#include "unit_lab.hpp"

namespace judge::grading {
namespace {

std::string addInPython(const std::string& body, const std::string& before = "") {
  return "import os, sys, unittest\n" + before + "\ndef add(a, b):\n    " + body + "\n";
}

const std::string kUnittestFile = R"(import unittest
from add import add

LARGE = [77]  # hidden_words

class AddTest(unittest.TestCase):
    def test_1_small(self):
        self.assertEqual(add(1, 2), 3)

    def test_2_large(self):
        for a in LARGE:
            with self.subTest(a):
                self.assertEqual(add(a, 1), 78)

    @unittest.skip("not yet")
    def test_later(self):
        self.fail()

if __name__ == "__main__":
    unittest.main()
)";

TEST_F(UnitTests, UnittestGivesNothingForATestThatDidNotPass) {
  writeLab("unit_tests: {framework: unittest, files: [test_add.py], visible: [test_1_small]}",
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
  EXPECT_EQ(field("wrong-twice", "/tests/1/name"), "tests/test_add.py::test_large[77]");
  EXPECT_EQ(resultsOf("wrong-twice"), "WA RTE AC");
  EXPECT_EQ(std::stod(field("wrong-twice", "/score")), 40);
}

}  // namespace
}  // namespace judge::grading
