#include <set>

#include "base/pattern.hpp"
#include "unit_lab.hpp"

namespace judge::grading {
namespace {

/// Students write stack.py. Each mistake is a change to the reference.
class DifferentialPython : public UnitTests {
 protected:
  struct PlainTool {
    std::vector<std::string> arguments;
    std::string ran;     ///< Finds each test's name in what it prints.
    std::string failed;  ///< Finds the name of each that failed.
  };

  static std::set<std::string> namesIn(const std::string& said, const std::string& pattern) {
    std::set<std::string> names;
    for (const Pattern::Match& match : Pattern(pattern).findAll(said)) names.insert(match.groups[1]);
    return names;
  }

  void expectSameAs(const PlainTool& tool, const std::string& settings,
                    const std::map<std::string, std::string>& tests) {
    const std::map<std::string, std::string> programs{
        {"right", kStack},
        {"shares-its-items", replaced(kStack, "def __init__(self): self.items = []", "items = []")},
        {"pops-the-first", replaced(replaced(kStack, "items.pop()", "items.pop(0) if self.items else None"),
                                    "[1, 2]", "[1, 2, 0]")}};
    writeLab("feedback: all\nunit_tests: " + settings, tests);
    course_.write({{"problems/sum/solution/stack.py", kStack}});
    for (const auto& [student, source] : programs)
      course_.write({{"submissions/" + student + "/stack.py", source}});
    const CommandResult graded = course_.judge({"grade"});
    ASSERT_EQ(graded.exitCode, 0) << graded.err;
    for (const auto& [student, source] : programs) {
      const TempFolder folder;
      writeTree(folder.path(), tests);
      writeTree(folder.path(), {{"stack.py", source}});
      std::vector<std::string> command{"/usr/bin/python3", "-m"};  // The one that Debian gives pytest.
      std::ranges::copy(tool.arguments, std::back_inserter(command));
      const CommandResult plain = runCommand(command, {.folder = folder.path()});
      std::set<std::string> ran;
      std::set<std::string> failed;
      for (int index = 0; index < std::stoi(field(student, "/total")); ++index) {
        const std::string name = field(student, fmt::format("/tests/{}/name", index));
        ran.insert(name);
        if (field(student, fmt::format("/tests/{}/verdict", index)) != "AC") failed.insert(name);
      }
      const std::string said = plain.out + plain.err;
      if (student == "right") {
        EXPECT_EQ(ran, namesIn(said, tool.ran)) << said;
      }
      EXPECT_EQ(failed.empty(), student == "right") << student;
      // The last case of the reference takes the further ones.
      EXPECT_EQ(failed, namesIn(replaced(said, "test_sizes[0]", "test_sizes[2]"), tool.failed))
          << student << said;
    }
  }

  inline static const std::string kStack = R"(SIZES = [1, 2]
class Stack:
    """
    >>> s = Stack(); s.push(1); s.push(2)
    >>> s.pop()
    2
    """
    def __init__(self): self.items = []
    def push(self, item): self.items.append(item)
    def pop(self):
        """
        >>> Stack().pop()  # doctest: +ELLIPSIS
        Traceback (most recent call last):
        IndexError: ...
        """
        return self.items.pop()
    def show(self):
        """
        >>> Stack().show()
        []
        """
        print(self.items)
)";
};

TEST_F(DifferentialPython, Pytest) {
  if (lacks("pytest")) GTEST_SKIP() << "pytest is not installed";
  expectSameAs({{"pytest", "-rA", "--tb=no"}, R"(^(?:PASSED|XFAIL) (\S+))", R"(^(?:FAILED|ERROR) (\S+))"},
               "{framework: pytest, files: [tests, pytest.ini]}",
               {{"pytest.ini", "[pytest]\nxfail_strict = true\naddopts = --ff\n"},
                {"tests/conftest.py", R"(import pytest
from stack import Stack
@pytest.fixture(params=[3])
def full(request):
    stack = Stack()
    for item in range(request.param): stack.push(item)
    return stack
@pytest.fixture
def drained():
    stack = Stack()
    yield stack
    assert not stack.items
@pytest.fixture(scope="module")
def shared(): return Stack()
)"},
                {"tests/test_stack.py", R"("""Its first import is not on its first line."""
import unittest, pytest
from stack import *
def test_raises():
    with pytest.raises(IndexError): Stack().pop()
def test_cache_and_input(cache):
    with pytest.raises(OSError): input()
def test_fixture(full): assert full.pop() == pytest.approx(2)
def test_teardown(drained): drained.push(1); drained.pop()
def test_prints(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    Stack().show()
    assert capsys.readouterr().out == "[]\n"
@pytest.mark.parametrize("size", SIZES)
def test_sizes(size): assert size > 0
@pytest.mark.xfail
def test_known_to_fail(): Stack().pop()
class TestInOrder:
    def test_first(self, shared): shared.push(7); shared.push(8)
    def test_second(self, shared): assert shared.pop() == 8
class Old(unittest.TestCase):
    def test_old(self): self.assertEqual(Stack().items, [])
)"}});
}

TEST_F(DifferentialPython, Unittest) {
  expectSameAs({{"unittest", "discover", "-v"},
                R"(^\w+ \(([\w.]+)\))",
                R"(^(?:FAIL|ERROR|UNEXPECTED SUCCESS): \w+ \(([\w.]+)\))"},
               "{framework: unittest, files: [tests]}",
               {{"tests/__init__.py", ""},
                {"tests/mixin.py", R"(class Empty:
    def test_inherited(self): self.assertEqual(self.stack.items, [])
)"},
                {"tests/test_a.py", R"(import io, unittest
from unittest import mock
from stack import Stack
from .mixin import Empty
class A(Empty, unittest.TestCase):
    def setUp(self): self.stack = Stack()
    def test_cleanup(self):
        self.addCleanup(lambda: self.assertEqual(self.stack.items, [1]))
        self.stack.push(1); self.stack.push(2); self.stack.pop()
    @unittest.expectedFailure
    def test_known_to_fail(self): self.stack.pop()
    @mock.patch("sys.stdout", new_callable=io.StringIO)
    def test_prints(self, out):
        self.stack.push(4); self.stack.show()
        self.assertEqual(out.getvalue(), "[4]\n")
    def test_subtests(self):
        for item in (None, 1, 2):
            with self.subTest(item):
                if item is None: self.skipTest("no item")
                self.stack.push(0); self.stack.push(item)
                self.assertEqual(self.stack.pop(), item)
)"},
                {"tests/test_b.py", R"(import unittest, stack
def setUpModule():
    global shared
    shared = stack.Stack()
class InOrder(unittest.TestCase):
    @classmethod
    def setUpClass(cls): shared.push(7)
    def test_1(self): shared.push(8)
    def test_2(self): self.assertEqual(shared.pop(), 8)
class Later(unittest.IsolatedAsyncioTestCase):
    async def test_awaits(self): self.assertRaises(IndexError, stack.Stack().pop)
)"}});
}

TEST_F(DifferentialPython, Doctest) {
  expectSameAs(
      {{"doctest", "-v", "stack.py", "use.txt"}, R"(^ +\d+ tests in (\S+))", R"(^File .*, in (\S+))"},
      "{framework: python-doctest, files: [use.txt]}",
      {{"use.txt", ">>> from stack import Stack\n>>> Stack().push(1)\n>>> 1 / 0  # doctest: +SKIP\n"}});
}

}  // namespace
}  // namespace judge::grading
