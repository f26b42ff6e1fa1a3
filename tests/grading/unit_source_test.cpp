#include "grading/unit_source.hpp"
#include "base/text.hpp"
#include "unit_lab.hpp"

namespace judge::grading {
namespace {

/// The file with only its first test. Each test is given by its name and the line that its framework reports.
std::string withFirstTestOnly(const SourceFile& file, const std::vector<std::pair<std::string, int>>& tests) {
  package::Problem problem;
  problem.rules.unitTests = {.files = {file, {"answers.txt", "78"}}};
  for (const auto& [name, line] : tests) {
    const auto [first, last] = linesOfTest(file, name, line);
    package::TestCase test{.name = name, .secret = !problem.tests.empty()};
    test.kind = package::UnitCase{.selector = name, .file = file.name, .firstLine = first, .lastLine = last};
    problem.tests.push_back(test);
  }
  const std::optional<SourceFiles> visible = visibleUnitTests(*problem.rules.unitTests, problem.tests, false);
  if (!visible) return "(left out)";
  EXPECT_EQ(visible->size(), 1U);
  return visible->at(0).text;
}

TEST(VisibleUnitTests, AFixtureOfSecretTestsGoesFromConftest) {
  const std::string start = "import pytest\n@pytest.fixture\ndef one(): return 1";
  const package::UnitTests rules{
      .files = {{"conftest.py",
                 start + "\n@pytest.fixture(params=[77])\ndef large(request): return request.param\n"},
                {"t.py", "def test_a(one): assert one\ndef test_b(large): assert large\n"}}};
  std::vector<package::TestCase> tests;
  for (const int line : {1, 2})
    tests.push_back({.secret = line == 2,
                     .kind = package::UnitCase{.file = "t.py", .firstLine = line, .lastLine = line}});
  EXPECT_EQ(visibleUnitTests(rules, tests, false).value_or(SourceFiles()).at(0).text, start + "\n");
}

TEST(VisibleUnitTests, APythonStatementStaysIfAVisibleTestUsesAnyOfItsNames) {
  const std::string kept = R"(import os, sys
sys.path.append("src")
from calc import mul, add
LARGE, SMALL = 9, 1
def test_a(): assert add(SMALL, 1)
)";
  const SourceFile file{"t.py", kept + R"(from cases import ROWS
with open("answers.txt") as file:
    WANTED = file.read()
def test_b(): assert mul(LARGE, ROWS) == WANTED, (os, sys)
)"};
  EXPECT_EQ(withFirstTestOnly(file, {{"t.py::test_a", 5}, {"t.py::test_b", 9}}), replaced(kept, "mul, ", ""));
}

TEST(VisibleUnitTests, SecretTestsGoWithWhatOnlyTheyUse) {
  const std::string start =
      "#include <gtest/gtest.h>\nnamespace {\nint one() { return 1; }\nTEST(Add, Small) { "
      "EXPECT_EQ(add(one(), 2), 3); }";
  const SourceFile cpp{"t.cpp", start + R"(
const std::vector<int> kLarge{77, 78};  // Secret.
class Large : public testing::TestWithParam<int> {};
// Secret.
TEST_P(Large, Adds) { if (true) { EXPECT_EQ(add(one(), GetParam()), '}'); } }
INSTANTIATE_TEST_SUITE_P(All, Large, testing::ValuesIn(kLarge));
}
)"};
  EXPECT_EQ(withFirstTestOnly(cpp, {{"Add.Small", 4}, {"All/Large.Adds/0", 8}}), start + "\n}\n");
  EXPECT_EQ(withFirstTestOnly(cpp, {{"Add.Small", 4}, {"Made.Elsewhere", 0}}), "(left out)");

  const SourceFile c{"t.c",
                     "void test_a(void) {}\nvoid test_b(void) { secret(); }\nint main(void) {\n  "
                     "RUN_TEST(test_a);\n  RUN_TEST(test_b);\n}\n"};
  EXPECT_EQ(withFirstTestOnly(c, {{"test_a", 4}, {"test_b", 5}}),
            "void test_a(void) {}\nint main(void) {\n  RUN_TEST(test_a);\n}\n");

  const auto hasOnlyTheFirst = testing::AllOf(HasSubstr("add(1, 2)"), Not(HasSubstr("7")),
                                              Not(HasSubstr("hidden")), Not(HasSubstr("arge")));
  EXPECT_THAT(withFirstTestOnly({"t.py", kUnittestFile},
                                {{"t.AddTest.test_1_small", 7}, {"t.AddTest.test_2_large", 10}}),
              hasOnlyTheFirst);
  EXPECT_THAT(
      withFirstTestOnly({"AddTest.java", kJUnitFile}, {{"AddTest.adds", 0}, {"AddTest.addsLarge[1]", 0}}),
      hasOnlyTheFirst);
}

TEST(VisibleUnitTests, DataOfASecretTestStaysOutThoughItsNameIsAlike) {
  package::UnitTests rules{.files = {{"t.cpp", R"(// See notes.txt and model.h.
TEST(A, Shown) { check("11.txt", "data/1/in.txt", 2, "small" + std::string("/out.txt")); }
TEST(A, Secret) {}
)"}}};
  for (const char* name : {"1.txt", "11.txt", "in.txt", "data/1/in.txt", "data/2/in.txt", "small/out.txt",
                           "large/out.txt", "notes.txt", "model.h"})
    rules.files.push_back({name, ""});
  std::vector<package::TestCase> tests;
  for (const int line : {2, 3}) {
    package::TestCase& test = tests.emplace_back();
    test.secret = line == 3;
    test.kind = package::UnitCase{.file = "t.cpp", .firstLine = line, .lastLine = line};
  }
  std::vector<std::string> names;
  for (const SourceFile& file : visibleUnitTests(rules, tests, false).value_or(SourceFiles()))
    names.push_back(file.name);
  EXPECT_THAT(names, testing::ElementsAre("t.cpp", "11.txt", "data/1/in.txt", "small/out.txt"));
}

TEST(VisibleUnitTests, AJavaFileKeepsWhatItsClassesNeed) {
  const SourceFile file{"T.java", R"(package sum;
import org.junit.jupiter.api.Tag;
@Tag("all") class T {
  enum Size { SMALL }
  @Test @Tag("secret") void adds(TestInfo secret) { int sum = 77; }
  @Nested class Small { @Test void adds() { check(Size.SMALL); } }
  @Nested class Large {
    static int[] large() { return new int[] {77}; }
    @ParameterizedTest @MethodSource void large(int secret) {}
    @Test void adds() { secret(); }
  }
})"};
  EXPECT_EQ(withFirstTestOnly(
                file, {{"T$Small.adds", 6}, {"T.adds", 5}, {"T$Large.large[1]", 9}, {"T$Large.adds", 10}}),
            R"(package sum;
import org.junit.jupiter.api.Tag;
@Tag("all") class T {
  enum Size { SMALL }
  @Nested class Small { @Test void adds() { check(Size.SMALL); } }
  @Nested class Large {
  }
})");
}

TEST(VisibleUnitTests, AnImportedTableGoesWithTheSecretTestThatUsesIt) {
  const package::UnitTests rules{
      .files = {
          {"cases.py", "SMALL = [1]\nBIG = [31337]\n"},
          {"t.py", "from cases import (\n  BIG, SMALL)\ndef test_a(): f(SMALL)\ndef test_b(): f(BIG)\n"}}};
  const std::vector<package::TestCase> tests{
      {.secret = false, .kind = package::UnitCase{.selector = "test_a", .file = "t.py", .firstLine = 3}},
      {.kind = package::UnitCase{.selector = "test_b", .file = "t.py", .firstLine = 4}}};
  const SourceFiles visible = visibleUnitTests(rules, tests, true).value();
  EXPECT_EQ(visible.at(0).text, "SMALL = [1]\n\n");
  EXPECT_EQ(visible.at(1).text, "from cases import (SMALL\n)\ndef test_a(): f(SMALL)\n\n");
}

}  // namespace
}  // namespace judge::grading
