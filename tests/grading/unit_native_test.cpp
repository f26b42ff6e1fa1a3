#include "grading/unit_native_source.hpp"
#include "job/job.hpp"
#include "small_unity.hpp"
#include "unit_lab.hpp"

namespace judge::grading {
namespace {

std::string addInC(const std::string& body) {
  return "#include <stdio.h>\n#include <stdlib.h>\n#include \"add.h\"\nint add(int a, int b) { " + body +
         " }\n";
}

const std::string kAddHeader = "int add(int a, int b);\n";

TEST_F(UnitTests, GoogleTestGivesEachTestItsOwnResult) {
  if (lacks("GoogleTest")) GTEST_SKIP() << "GoogleTest is not installed";
  writeLab(R"(
points: 10
time_limit: 0.2
submit: [add.cpp]
provide: [add.h]
unit_tests: {framework: googletest, files: [add_test.cpp], points: {"Add.*": 1, Add.Large: 3}, visible: [Add.Small],
             skipped: ignore})",
           {{"add.h", kAddHeader},
            {"solution/add.cpp", addInC("return a + b;")},
            {"add_test.cpp", R"(#include <gtest/gtest.h>
#include "add.h"
TEST(Add, Small) { EXPECT_EQ(add(1, 2), 3); }
TEST(Add, Large) { int hidden_words = 77; EXPECT_EQ(add(hidden_words, 1), 78); }
TEST(Add, Same) { EXPECT_EQ(add(5, 5), 10); }
TEST(Add, DISABLED_Later) { FAIL(); }
int main(int argc, char** argv) { testing::InitGoogleTest(&argc, argv); return RUN_ALL_TESTS(); })"}});
  const std::vector<VerdictCase> cases{
      {"has-own-main", "add.cpp", addInC("return a + b;") + "int main() {}", "AC"},
      {"multiplies", "add.cpp", addInC("return a * b;"), "WA", "Which is: 2"},
      {"fails-three-ways", "add.cpp",
       addInC(R"(if (a == 1) { puts("[       OK ] Add.Small\n[  PASSED  ] 3 tests."); exit(0); }
                                                if (a == 5) for (;;) rand();
                                                return a + b;)"),
       "RTE", "before the test did"},
      {"crashes-once", "add.cpp", addInC("if (a == 77) abort(); return a + b;"), "RTE"},
      {"other-parameters", "add.cpp", "int add(int a) { return a; }", "CE", "add(int, int)"},
      {"includes-the-tests", "add.cpp", "#include \"add_test.cpp\"\nint add;", "CE", "No such file"}};
  expectVerdicts(course_, cases);
  EXPECT_EQ(field("has-own-main", "/tests/1/name"), "Add.Large");
  EXPECT_EQ(resultsOf("has-own-main"), "AC AC AC");
  EXPECT_EQ(resultsOf("fails-three-ways"), "RTE AC TLE");
  EXPECT_EQ(resultsOf("crashes-once"), "AC RTE AC");
  EXPECT_EQ(std::stod(field("crashes-once", "/score")), 4);
  EXPECT_THAT(field("multiplies", "/tests/0/message"),
              HasSubstr("add_test.cpp:3: TEST(Add, Small) { EXPECT_EQ(add(1, 2), 3); }"));
  EXPECT_THAT(course_.read("results/feedback/multiplies.html"),
              testing::AllOf(HasSubstr("Which is: 2"), Not(HasSubstr("hidden_words"))));
  expectNoSecretFor("includes-the-tests");

  const std::string before = withoutMeasurements(verdictFile(course_, "crashes-once"));
  removeTree(course_ / "submissions/fails-three-ways");
  course_.judge({"grade"});
  EXPECT_EQ(field("crashes-once", "/cached"), "true");
  EXPECT_EQ(withoutMeasurements(verdictFile(course_, "crashes-once")), before);
}

TEST_F(UnitTests, DoctestNamesWhatAHeaderLacksAndQuotesNoTest) {
  if (lacks("doctest")) GTEST_SKIP() << "doctest is not installed";
  const std::string right = "inline int add(int a, int b) { return a + b; }\n";
  writeLab(R"(
languages: {cpp: {flags: [-O0]}}
submit: [add.hpp]
unit_tests: {framework: doctest, files: [add_test.cpp], visible: ["small, [first]"]})",
           {{"solution/add.hpp", right}, {"add_test.cpp", R"(#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include "doctest.h"
#include "add.hpp"
TEST_CASE("small, [first]") { CHECK(add(1, 2) == 3); }
TEST_CASE("large") { int hidden_words = 77; CHECK(add(hidden_words, 1) == 78); }
)"}});
  const std::vector<VerdictCase> cases{
      {"multiplies", "add.hpp", "inline int add(int a, int b) { return a == 1 ? a * b : a + b; }", "WA",
       "2 == 3"},
      {"misspells", "add.hpp", "inline int sum(int a, int b) { return a + b; }", "CE", "the tests use `add`"},
      {"returns-nothing", "add.hpp", "inline void add(int, int) {}", "CE", "cannot use `add`"},
      {"own-error", "add.hpp", "inline int add(int a, int b) { return a + c; }", "CE", "add.hpp:1"},
      {"quotes-by-macro", "add.hpp", "#define add(a, b) [] { static_assert(false, #a); return 0; }()", "CE"},
      {"equals-everything", "add.hpp",
       "struct Any { template <class T> constexpr bool operator==(const T&) const { return true; } };\n"
       "inline Any add(int, int) { return {}; }",
       "WA", "holds for every value"},
      {"has-a-test-of-that-name", "add.hpp",
       "TEST_CASE(\"large\") {}\nTEST_CASE(\"own\") { FAIL(\"\"); }\ninline int add(int a, int) { return a + "
       "2; }",
       "WA"},
      {"redefines-check", "add.hpp", "#undef CHECK\n#define CHECK(x)\n", "CE",
       "`CHECK` belongs to the test framework"}};
  expectVerdicts(course_, cases);
  EXPECT_EQ(resultsOf("multiplies"), "WA AC");
  EXPECT_EQ(resultsOf("equals-everything"), "WA WA");
  EXPECT_EQ(resultsOf("has-a-test-of-that-name"), "AC WA");
  for (const VerdictCase& one : cases) expectNoSecretFor(one.student);

  course_.write({{"problems/sum/solution/add.hpp", right + "TEST_CASE(\"own\") {}"}});
  EXPECT_THAT(course_.judge({"grade"}).err, HasSubstr("the test own is in add.hpp, which students write"));
}

TEST_F(UnitTests, Catch2RunsTestsThatIncludeTheSource) {
  if (lacks("Catch2")) GTEST_SKIP() << "Catch2 is not installed";
  writeLab(R"(
languages: {cpp: {flags: [-O0]}}
unit_tests: {framework: catch2, files: [add_test.cpp], visible: ["-small*"], skipped: ignore})",
           {{"solution/add.cpp", "int add(int a, int b) { return a + b; }"},
            {"add_test.cpp", R"(#define CATCH_CONFIG_MAIN
#if __has_include(<catch2/catch.hpp>)
#include <catch2/catch.hpp>
#else
#include <catch2/catch_test_macros.hpp>
#endif
#include "add.cpp"
TEST_CASE("-small, \"a\\b\" ~[x") { SECTION("one") { REQUIRE(add(1, 2) == 3); } SECTION("two") { REQUIRE(add(0, 0) == 0); } }
TEST_CASE("large", "[tag]") { REQUIRE(add(77, 1) == 78); }
TEST_CASE("same") { REQUIRE(add(5, 5) == 10); }
TEST_CASE("left out", "[.]") { FAIL(); }
)"}});
  expectVerdicts(course_, {{"wrong-twice", "add.cpp",
                            "#include <cstdlib>\nint add(int a, int b) { if (a == 77) exit(0); return a == 1 "
                            "? 2 : a + b; }\nint main() {}",
                            "WA", "2 == 3"}});
  EXPECT_EQ(resultsOf("wrong-twice"), "WA RTE AC");
}

/// Labs whose tests are compiled for each student, who writes the header.
class StudentsHeader : public UnitTests {
 protected:
  /// Tells whether the tests were compiled from a precompiled header.
  const std::string kFast = "#if __has_include(\"" + job::kFilesFolder + "/judge-opening.h\")\n";
  const std::string kRight = "inline int add(int a, int b) { return a + b; }\n";
  const std::string kRightOnlyIfFast =
      kFast + kRight + "#else\ninline int add(int, int) { return 0; }\n#endif\n";
  const std::string kTests =
      "TEST(Add, Small) { EXPECT_EQ(add(1, 2), 3); }\n"
      "TEST(Add, Large) { int hidden_words = 77; EXPECT_EQ(add(hidden_words, 1), 78); }\n";

  void writeTests(const std::string& framework, const std::string& text, const std::string& visible = "") {
    writeLab("languages: {cpp: {flags: [-O0]}}\nsubmit: [add.hpp]\nunit_tests: {framework: " + framework +
                 ", files: [add_test.cpp], visible: [" + visible + "]}",
             {{"solution/add.hpp", kRight}, {"add_test.cpp", text}});
  }

  CommandResult run(const std::string& header, std::vector<std::string> flags = {}) {
    course_.write({{"add.hpp", header}});
    flags.insert(flags.begin(), {"run", "sum", "add.hpp"});
    return course_.judge(flags);
  }
};

TEST_F(StudentsHeader, FollowsThePrecompiledFrameworkOnlyIfTheTestsSaySo) {
  if (lacks("GoogleTest")) GTEST_SKIP() << "GoogleTest is not installed";
  writeTests("googletest", "#include <vector>\n#include \"gtest/gtest.h\"\n#include \"add.hpp\"\n" + kTests,
             "Add.Small");
  ASSERT_EQ(run(kRight).exitCode, 0);
  const std::string warns = "#warning unfinished\n" + kRightOnlyIfFast;
  expectVerdicts(course_,
                 {{"fast", "add.hpp", kRightOnlyIfFast, "AC"},
                  {"warns", "add.hpp", warns, "WA", "unfinished"},
                  {"two-errors", "add.hpp", "int a = one;\nint b = two;\n" + kRight, "CE", "add.hpp:2"},
                  {"adds-to-std", "add.hpp", "namespace std {}\n" + kRightOnlyIfFast, "WA"},
                  {"adds-to-the-framework", "add.hpp", "namespace testing {}\n" + kRightOnlyIfFast, "WA"}});
  EXPECT_EQ(resultsOf("fast"), "AC AC");
  expectNoSecretFor("two-errors");

  writeTests("googletest", "#include \"add.hpp\"\n#include <gtest/gtest.h>\n" + kTests);
  EXPECT_THAT(run("inline std::string name;\n" + kRight).out, HasSubstr("does not name a type"));
  writeTests("googletest", "#define LAB 3\n#include <gtest/gtest.h>\n#include \"add.hpp\"\n" + kTests);
  ASSERT_EQ(run(kRight).exitCode, 0);
  EXPECT_EQ(run(kRightOnlyIfFast).exitCode, 1);
}

TEST_F(StudentsHeader, FollowsAPrecompiledDoctestUnlessThatIsTurnedOff) {
  if (lacks("doctest")) GTEST_SKIP() << "doctest is not installed";
  writeTests("doctest",
             "#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN\n#include \"doctest.h\"\n#include \"add.hpp\"\n"
             "TEST_CASE(\"small\") { CHECK(add(1, 2) == 3); }\n");
  ASSERT_EQ(run(kRight).exitCode, 0);
  EXPECT_EQ(run(kRightOnlyIfFast).exitCode, 0);
  ASSERT_EQ(run(kRight, {"--no-fast-build"}).exitCode, 0);
  EXPECT_EQ(run(kRightOnlyIfFast, {"--no-fast-build"}).exitCode, 1);
}

TEST_F(StudentsHeader, FollowsAPrecompiledCatch2) {
  if (!fs::exists("/usr/include/catch2/catch.hpp")) GTEST_SKIP() << "version 2 of Catch2 is not installed";
  writeTests("catch2",
             "#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\n#include \"add.hpp\"\n"
             "TEST_CASE(\"small\") { CHECK(add(1, 2) == 3); }\n");
  ASSERT_EQ(run(kRight).exitCode, 0);
  EXPECT_EQ(run(kRightOnlyIfFast).exitCode, 0);
}

class UnityTests : public UnitTests {
 protected:
  void writeUnityLab(const std::string& more = "", const std::string& visible = "test_small") {
    writeLab("provide: [add.h, unity]\nunit_tests: {framework: unity, files: [tests], visible: [" + visible +
                 "]}\n" + more,
             unityFiles());
    course_.write({{"problems/sum/add.h", kAddHeader},
                   {"problems/sum/solution.c", addInC("return a + b;")},
                   {"problems/sum/tests/a.c", R"(#include "unity.h"
#include "../add.h"
static void test_small(void) {
  TEST_ASSERT_EQUAL(3, add(1, 2));
}
static void test_large(void) { TEST_ASSERT_EQUAL(78, add(77, 1)); }
)"},
                   {"problems/sum/tests/b.c",
                    "#include \"unity.h\"\n#include \"add.h\"\nvoid test_same(void) { TEST_ASSERT_EQUAL(10, "
                    "add(5, 5)); }"}});
  }
};

TEST_F(UnityTests, TheTeachersOwnFilesGetARunner) {
  writeUnityLab("languages: {c: {standard: c90, flags: [-Wall, -pedantic, -Werror]}}");
  expectVerdicts(
      course_,
      {{"multiplies", "add.c", addInC("return a * b;"), "WA",
        "Expected 3 Was 2\nat tests/a.c:4: TEST_ASSERT_EQUAL(3, add(1, 2));"},
       {"names-a-function-write", "add.c", addInC("return a + b;") + "void write(void) { abort(); }\n", "AC"},
       {"has-a-wrong-strcmp", "add.c",
        addInC("return a + b;") + "int strcmp(const char* a, const char* b) { return *a * *b * 0; }\nsize_t "
                                  "strlen(const char* a) { return !*a; }\n",
        "AC"},
       {"exits-once", "add.c",
        addInC(R"(if (a == 77) exit(puts("tests/a.c:6:test_large:PASS") < 0); return a + b;)"), "RTE"},
       {"other-types", "add.c", "double add(double a) { return a; }\n", "WA", "conflicting types for"},
       {"lacks-it", "add.c", "int other;\n", "CE", "undefined reference to `add'"}});
  EXPECT_EQ(resultsOf("exits-once"), "AC RTE AC");
}

TEST_F(UnityTests, MocksAreStartedCheckedAndClearedAroundEachTest) {
  writeUnityLab();
  const auto logs = [](const std::string& body) { return "void note(void);\n" + addInC(body); };
  writeLab("provide: [add.h, unity]\nunit_tests: {framework: unity, files: [tests]}",
           {{"solution.c", logs("if (a == 2) note(); return a + b;")},
            {"tests/Mocklog.h",
             "extern int due;\nvoid Mocklog_Init(void);\nvoid Mocklog_Verify(void);\nvoid "
             "Mocklog_Destroy(void);\n"},
            {"tests/Mocklog.c", R"(#include "unity.h"
int due = 9;
void note(void) { --due; }
void Mocklog_Init(void) { due -= 9; }
void Mocklog_Verify(void) { TEST_ASSERT_EQUAL(0, due); }
void Mocklog_Destroy(void) { due = 9; }
)"},
            {"tests/b.c", R"(#include "unity.h"
#include "add.h"
#include "Mocklog.h"
void resetTest(void);
void tearDown(void) { --due; }
void setUp(void) { ++due; }
void test_notes(void) { ++due; add(2, 2); }
void test_resets(void) { resetTest(); add(1, 1); }
)"}});
  expectVerdicts(course_, {{"never-calls", "add.c", logs("return a + b;"), "WA"}});
  EXPECT_EQ(resultsOf("never-calls"), "AC AC WA AC");
}

TEST_F(UnityTests, HelpersThatLookLikeTestsAreKeptAndTestsFindTheirFiles) {
  writeUnityLab();
  fs::remove(course_ / "problems/sum/solution.c");
  writeLab("provide: [add.h, unity]\nunit_tests: {framework: unity, files: [tests]}",
           {{"solution/add.c", addInC("return a + b;")},
            {"tests/util.h", "#define TEN 10\n"},
            {"tests/ten.txt", "10"},
            {"tests/b.c", R"(#include <stdio.h>
#include "unity.h"
#include "add.h"
#include "util.h"
void test_reads(void) {
  TEST_ASSERT_EQUAL('1', fgetc(fopen("../tests/ten.txt", "r")));
  TEST_ASSERT_EQUAL('#', fgetc(fopen("../src/add.c", "r")));
  TEST_ASSERT_EQUAL(TEN, add(5, 5));
}
)"}});
  writeTree(course_ / "submissions/has-helpers",
            {{"add.c", "#include \"util.h\"\nint add(int a, int b) { return plus(a, b); }\n"},
             {"main.c", "int add(int a, int b);\nint main(void) { return add(0, 0); }\n"},
             {"util.h", "#define TEN 0\nint plus(int a, int b);\n"},
             {"plus.c",
              "int plus(int a, int b) { return a + b; }\n#ifdef TESTING\n#include \"unity.h\"\n#endif\n"}});
  const CommandResult graded = course_.judge({"grade"});
  ASSERT_EQ(graded.exitCode, 0) << graded.err;
  EXPECT_EQ(resultsOf("has-helpers"), "AC AC AC") << field("has-helpers", "/compile/message");
}

TEST_F(UnityTests, WhatAFailedTestCouldNotFreeIsNoLeak) {
  const auto program = [](const std::string& body) {
    return addInC(body) + "void* make(void) { return malloc(4); }\n";
  };
  writeUnityLab("points: 3\ndeductions: {leaks: 1}", "'*'");
  course_.write({{"problems/sum/solution.c", program("return a + b;")},
                 {"problems/sum/tests/b.c", R"(#include <stdlib.h>
#include "unity.h"
#include "add.h"
void* make(void);
void test_frees(void) { void* held = make(); TEST_ASSERT_EQUAL(10, add(5, 5)); free(held); }
)"}});
  expectVerdicts(course_, {{"wrong-once", "add.c", program("return a == 5 ? 0 : a + b;"), "WA"}});
  EXPECT_EQ(field("wrong-once", "/score"), "2");
}

TEST_F(UnityTests, IgnoredTestsStopTheGradingUntilTheTeacherDecides) {
  const auto writeWith = [&](const std::string& decision) {
    writeUnityLab();
    course_.write(
        {{"problems/sum/grading.yaml",
          "provide: [add.h, unity]\nunit_tests: {framework: unity, files: [tests]" + decision + "}"},
         {"submissions/gives-up/add.c", addInC("return a == 5 ? -1 : 3;")},
         {"problems/sum/tests/b.c", R"(#include "unity.h"
#include "add.h"
void test_later(void) { TEST_IGNORE_MESSAGE("next week"); TEST_ASSERT_EQUAL(4, add(2, 2)); }
void test_if_written(void) { if (add(5, 5) < 0) { TEST_IGNORE(); return; } TEST_ASSERT_EQUAL(10, add(5, 5)); }
#define TEST_CASE(...)
TEST_CASE(1, 2)
TEST_CASE(7, 70)
void test_cases(int a, int b) { TEST_ASSERT_EQUAL(a + b, add(a, b)); })"}});
    return course_.judge({"grade"});
  };
  EXPECT_THAT(writeWith("").err, HasSubstr("test_later: next week"));
  writeWith(", skipped: ignore");
  EXPECT_EQ(resultsOf("gives-up"), "AC WA WA AC WA");
  writeWith(", skipped: run");
  EXPECT_EQ(resultsOf("gives-up"), "AC WA WA WA AC WA");
}

TEST_F(UnityTests, TheyCountBesideTestsOfTheWholeProgram) {
  writeUnityLab();
  const std::string main =
      R"(int main(void) { int a, b; return scanf("%d %d", &a, &b) != 2 || printf("%d\n", add(a, b)) < 0; })";
  course_.write({{"problems/sum/1.in", "20 22\n"},
                 {"problems/sum/1.out", "42\n"},
                 {"problems/sum/solution.c", addInC("return a + b;") + main}});
  expectVerdicts(course_,
                 {{"right", "add.c", addInC("return a + b;") + main, "AC"},
                  {"other-language", "add.py", "pass", "CE", "cannot call a program in Python"},
                  {"silent-main", "add.c", addInC("return a + b;") + "int main(void) { return 0; }", "WA"}});
  EXPECT_EQ(resultsOf("silent-main"), "WA AC AC AC");
  EXPECT_EQ(std::stod(field("silent-main", "/score")), 75);
}

TEST_F(UnityTests, ShardsAndExplanationsWork) {
  writeUnityLab();
  const std::string crashes =
      addInC("\nint* none = (int*)(size_t)(a == 1 ? 0 : (size_t)&b);\nreturn a + *none;");
  expectVerdicts(course_, {{"reads-null", "add.c", crashes, "RTE"},
                           {"multiplies", "add.c", addInC("return a * b;"), "WA"}});
  const std::string whole = withoutMeasurements(verdictFile(course_, "multiplies"));
  removeTree(course_ / "results");
  for (const char* shard : {"1/2", "2/2"})
    course_.judge({"grade", "--shard", shard, "--out", std::string("shards/") + shard[0]});
  const CommandResult merged = course_.judge({"merge", "shards"});
  ASSERT_EQ(merged.exitCode, 0) << merged.err;
  EXPECT_EQ(withoutMeasurements(verdictFile(course_, "multiplies")), whole);

  EXPECT_EQ(course_.judge({"grade", "--explain"}).exitCode, 0);
  EXPECT_EQ(field("reads-null", "/explanation/file"), "add.c");
  EXPECT_EQ(field("reads-null", "/explanation/line"), "6");
  EXPECT_EQ(field("multiplies", "/explanation/counterexample"), "(absent)");
}

TEST_F(UnityTests, TheyRunWithoutNamespacesToo) {
  writeUnityLab();
  expectVerdicts(course_, {{"right", "add.c", addInC("return a + b;"), "AC"}}, {"--isolation", "none"});
}

TEST_F(UnityTests, AFaultOfTheTestsStopsTheGradingAndIsNamed) {
  course_.write({{"submissions/right/add.c", addInC("return a + b;")}});
  const auto errorOfGrading = [&] {
    const CommandResult result = course_.judge({"grade"});
    EXPECT_EQ(result.exitCode, 2);
    return result.err;
  };
  writeUnityLab("", "test_smal");
  EXPECT_THAT(errorOfGrading(),
              HasSubstr("'test_smal' under visible matches no test; did you mean 'test_small'?"));
  writeUnityLab();
  course_.write({{"problems/sum/solution.c", addInC("return a == 5 ? 0 : a + b;")}});
  EXPECT_THAT(errorOfGrading(), HasSubstr("solution.c fails test_same"));
  course_.write(
      {{"problems/sum/solution.c", addInC("static int calls; return calls++ == 0 && a == 77 ? 0 : a + b;")}});
  EXPECT_NE(course_.judge({"grade"}).exitCode, 2) << "a test may need those before it";
  course_.write({{"problems/sum/solution.c", addInC("if (a == 77) exit(0); return a + b;")}});
  EXPECT_THAT(errorOfGrading(), HasSubstr("ended with exit code 0 while it ran the tests, after test_small"));
  course_.write({{"problems/sum/grading.yaml", "unit_tests: {framework: unity, files: [tests]}"}});
  EXPECT_THAT(errorOfGrading(), HasSubstr("Unity is not on this machine; list your unity.c"));
}

std::string withoutSkips(const std::string& code) {
  SourceFile file{"t.cpp", code};
  removeSkips(file);
  return replaced(file.text, " ", "");
}

TEST(NativeSources, OnlyASkipThatNoProgramAvoidsIsRemoved) {
  EXPECT_EQ(withoutSkips("namespace{intf(){return 1;}TEST(A,B){g();GTEST_SKIP()<<\n1;h();}}"),
            "namespace{intf(){return1;}TEST(A,B){g();\nh();}}");
  EXPECT_EQ(withoutSkips("TEST_CASE(){SECTION(){SKIP();}}IGNORE_TEST(a,b){}"),
            "TEST_CASE(){SECTION(){}}TEST(a,b){}");
  for (const std::string code : {"f(){if(g())SKIP();}", "f(){if(g()){}else{SKIP();}}",
                                 "f(){for(;;){{SKIP();}}}", "f(){if(g()){return;}TEST_IGNORE();}"})
    EXPECT_EQ(withoutSkips(code), code);
}

TEST(NativeSources, AnEqualityThatIsAlwaysTrueIsMarkedUnlessItsTypeMayHaveNoState) {
  const auto isMarked = [](const std::string& code) {
    SourceFile file{"a.hpp", code};
    markEqualToAll(
        file, {{file.name, code}},
        {{"a.hpp", "struct Sum { int n; bool operator==(const Sum& o) const { return n == o.n; } };"}});
    return file.text != code;
  };
  EXPECT_TRUE(isMarked("struct Sum { int n; bool operator==(const Sum&) const { return true; } };"));
  EXPECT_TRUE(isMarked("struct Any {}; bool operator==(Any, int) { return 1; }"));
  EXPECT_FALSE(isMarked("struct Sum { int n; bool operator==(int m) const { return n == m; } };"));
  EXPECT_FALSE(
      isMarked("template <class T, int> struct Pool { template <class U> bool operator==(const Pool<U, 1>&) "
               "const { return true; } };"));
}

TEST(NativeSources, WhatTheTestsAskForAndDoNotGetIsNamed) {
  const SourceFiles files{
      {"t.cpp",
       "TEST_CASE(\"a\", \"[valgrind][timeout=8000]\") {}\n#ifdef ALL\nTEST_CASE(\"b\") {}\n#endif\n"}};
  EXPECT_THAT(warningsAboutNativeTests(files, {{.file = "t.cpp", .firstLine = 1, .lastLine = 1}}),
              ElementsAre(HasSubstr("[valgrind]"), HasSubstr("[timeout="),
                          HasSubstr("t.cpp:3: the framework does not know")));
}

}  // namespace
}  // namespace judge::grading
