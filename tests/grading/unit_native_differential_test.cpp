#include <cstdlib>

#include "base/archive.hpp"
#include "base/pattern.hpp"
#include "small_unity.hpp"
#include "unit_lab.hpp"

namespace judge::grading {
namespace {

using Files = std::map<std::string, std::string>;

const std::string kBagHeader =
    "int add(int a, int b);\nvoid keep(void);\nint kept(void);\nvoid forget(void);\nint sizes(void);\n";
const std::string kBag = R"(#include "bag.h"
static int count;
int add(int a, int b) { return a + b; }
void keep(void) { ++count; }
int kept(void) { return count; }
void forget(void) { count = 0; }
int sizes(void) { return 2; }
)";

/// Students write bag.c or bag.cpp, and each mistake is a change to the reference. Only secret tests hold the
/// words `hidden_words`.
class DifferentialNative : public UnitTests {
 protected:
  struct Suite {
    std::string source = "bag.cpp";
    std::string rules;  ///< Under unit_tests, beside `files`.
    Files tests;
    Files provided;
    std::vector<std::string> flags;  ///< For the judge too.
    std::string readable;
    std::vector<std::string> libraries;
    std::vector<std::string> arguments;
    std::string result;  ///< Finds each test in the plain report, with a first group only if it passed.
  };

  static std::string listOf(const Files& files) {
    std::vector<std::string> names;
    for (const auto& [name, text] : files) names.push_back(name);
    return joined(names, ", ");
  }

  static std::string optionalFolder(const char* variable) {
    const char* folder = std::getenv(variable);
    return folder == nullptr ? "" : folder;
  }

  void grade(const Suite& suite, const Files& programs) {
    writeLab(fmt::format("provide: [bag.h, {}]\nlanguages: {{{}: {{flags: [-O0, '{}']{}}}}}\nunit_tests: "
                         "{{files: [{}], {}}}",
                         listOf(suite.provided), suite.source == "bag.c" ? "c" : "cpp",
                         joined(suite.flags, "', '"),
                         suite.readable.empty() ? "" : ", readable: [" + suite.readable + "]",
                         listOf(suite.tests), suite.rules),
             suite.tests);
    writeTree(course_ / "problems/sum", suite.provided);
    writeTree(course_ / "problems/sum", {{"bag.h", kBagHeader}, {"solution/" + suite.source, kBag}});
    for (const auto& [student, source] : programs)
      writeFile(course_ / "submissions" / student / suite.source, source);
    const CommandResult graded = course_.judge({"grade"});
    ASSERT_EQ(graded.exitCode, 0) << graded.err;
  }

  void expectSameAsPlain(const Suite& suite) {
    const Files programs{{"right", kBag},
                         {"multiplies", replaced(kBag, "a + b", "a * b")},
                         {"never-forgets", replaced(kBag, "count = 0;", "")}};
    ASSERT_NO_FATAL_FAILURE(grade(suite, programs));
    const TempFolder folder;
    const auto compile = [&](std::vector<std::string> command) {
      command.insert(command.begin(), {suite.source == "bag.c" ? "gcc" : "g++", "-I."});
      std::ranges::copy(suite.flags, std::back_inserter(command));
      const CommandResult built = runCommand(command, {.folder = folder.path()});
      EXPECT_EQ(built.exitCode, 0) << built.err;
    };
    std::vector<std::string> link{suite.source};
    for (const Files& files : {Files{{"bag.h", kBagHeader}}, suite.provided, suite.tests}) {
      writeTree(folder.path(), files);
      for (const auto& [name, text] : files) {
        if (name.find(".h") == std::string::npos) compile({"-c", name, "-o", link.emplace_back(name + ".o")});
      }
    }
    std::ranges::copy(suite.libraries, std::back_inserter(link));
    std::vector<std::string> run{folder.path() / "a.out"};
    std::ranges::copy(suite.arguments, std::back_inserter(run));
    for (const auto& [student, source] : programs) {
      writeFile(folder.path() / suite.source, source);
      compile(link);
      const CommandResult plain = runCommand(run, {.folder = folder.path()});
      std::vector<std::string> results;
      for (const Pattern::Match& test : Pattern(suite.result).findAll(plain.out))
        results.emplace_back(test.groups[1].empty() ? "WA" : "AC");
      EXPECT_EQ(resultsOf(student), joined(results, " ")) << student << "\n" << plain.out;
      EXPECT_EQ(plain.exitCode == 0, student == "right") << student;
    }
  }

  /// The students' copy has exactly `visible` tests, and works.
  void expectPartedFromSecrets(int visible, const std::string& source = "bag.cpp") {
    const CommandResult exported = course_.judge({"export", "--for-students", "sum", "--out", "copy.zip"});
    ASSERT_EQ(exported.exitCode, 0) << exported.err;
    EXPECT_THAT(exported.err, Not(HasSubstr("kept secret")));
    unpackArchive(course_ / "copy.zip", course_ / "copy", {kGiB, 1000});
    for (const auto& entry : fs::recursive_directory_iterator(course_ / "copy")) {
      if (entry.is_directory()) continue;
      EXPECT_THAT(readFile(entry), Not(HasSubstr("hidden_words"))) << entry;
    }
    const CommandResult ran = course_.judge({"run", "copy.zip", "submissions/right/" + source});
    EXPECT_THAT(ran.out, HasSubstr(fmt::format("100, {0} of {0} test", visible))) << ran.err;
  }

  /// A field of the test `name`.
  std::string of(const std::string& student, const std::string& name, const std::string& key) const {
    for (int index = 0; index < std::stoi(field(student, "/total")); ++index) {
      if (field(student, fmt::format("/tests/{}/name", index)) == name)
        return field(student, fmt::format("/tests/{}/{}", index, key));
    }
    return "(no such test)";
  }

  void expectCatch2Agrees(Suite suite, const std::string& includes, const std::string& main) {
    suite.rules = R"(framework: catch2, skipped: ignore, visible: ["operator*", "-a, b: ~[c]", "typed - *"])";
    suite.arguments = {"-r", "xml", "--order", "decl"};
    suite.result = R"(<OverallResult success="(?:(true)|false)\"(?! skips="1))";
    suite.tests["main.cpp"] = main;
    suite.tests["t.cpp"] = includes + R"cpp(
#include <cstdio>
#include <stdexcept>
#include "bag.h"
      TEST_CASE("operator*", "[weight=6][part=1]") {
        std::puts("printed");
        REQUIRE(add(2, 2) == 4);
      }
      TEST_CASE("-a, b: ~[c]") {
        INFO("a note");
        CHECK(add(1, 2) == 3);
      }
      TEMPLATE_TEST_CASE("typed", "", int, long) {
        REQUIRE(add(TestType(1), 1) == 2);
      }
      static const int hidden_words = 77;
      TEST_CASE("operator+", "[weight=0]") {
        REQUIRE(add(hidden_words, 1) == 78);
      }
      TEST_CASE("OPERATOR+") {
        REQUIRE(add(0, 0) == Approx(0));
      }
      TEST_CASE("sections") {
        SECTION("one") {
          REQUIRE(add(2, 2) == 4);
        }
        SECTION("two") {
          REQUIRE(add(2, 3) == 5);
        }
      }
      TEST_CASE("generators") {
        const int n = GENERATE(2, 3);
        REQUIRE(add(n, 2) == n + 2);
      }
      SCENARIO("a story") {
        GIVEN("a sum") {
          THEN("it matches") {
            REQUIRE_THAT(std::to_string(add(3, 3)), Catch::Matchers::Equals("6"));
          }
        }
      }
      TEST_CASE("throws") {
        if (add(1, 1) != 2) throw std::runtime_error("odd");
        CHECK_NOFAIL(false);
      }
      TEST_CASE("should fail", "[!shouldfail]") {
        REQUIRE(add(3, 3) == 9);
      }
      TEST_CASE("hidden", "[.]") {
        REQUIRE(add(hidden_words, 0) == 77);
      }
#ifdef SKIP
      TEST_CASE("skips") {
        SKIP("next week");
        REQUIRE(add(1, 0) == 1);
      }
#endif
      struct Bag {
        ~Bag() { forget(); }
      };
      TEST_CASE_METHOD(Bag, "keeps") {
        keep();
        REQUIRE(kept() == 1);
      }
      TEST_CASE_METHOD(Bag, "starts empty") {
        REQUIRE(kept() == 0);
      }
      TEMPLATE_TEST_CASE_SIG("values", "", ((int N), N), 2, 77) {
        REQUIRE(add(N, 2) == N + 2);
      }
      TEST_CASE("may fail", "[!mayfail]") {
        REQUIRE(sizes() == 2);
      }
    )cpp";
    course_.write({{"submissions/fails-where-it-may/bag.cpp", replaced(kBag, "return 2", "return 3")}});
    ASSERT_NO_FATAL_FAILURE(expectSameAsPlain(suite));
    EXPECT_EQ(of("fails-where-it-may", "may fail", "verdict"), "WA");
    EXPECT_EQ(std::stod(field("fails-where-it-may", "/score")), 95);
    EXPECT_EQ(of("right", "operator*", "evidence/output/text"), "printed\n");
    EXPECT_THAT(of("multiplies", "-a, b: ~[c]", "message"), HasSubstr("not true: 2 == 3\na note\nat t.cpp:"));
    EXPECT_THAT(of("multiplies", "throws", "message"), HasSubstr("unexpected exception: odd\nat"));
    EXPECT_EQ(of("multiplies", "values - 1", "verdict"), "WA");
    suite.rules = replaced(suite.rules, "ignore", "run");
    grade(suite, {});
    EXPECT_EQ(of("multiplies", "hidden", "verdict"), "WA");
    EXPECT_EQ(of("multiplies", "skips", "verdict"), includes == kCatch3Includes ? "WA" : "(no such test)");
  }

  static inline const std::string kCatch3Includes = R"(#include <catch2/catch_approx.hpp>
#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
using Catch::Approx;
)";
};

TEST_F(DifferentialNative, GoogleTest) {
  if (lacks("GoogleTest")) GTEST_SKIP() << "GoogleTest is not installed";
  Suite suite{.rules = R"(framework: googletest, skipped: ignore,
               visible: [Add.Prints, "Shown/*", "Some/Kinds/*.Small", "Made.*"])",
              .flags = {"-Wall", "-Werror"},
              .libraries = {"-lgtest", "-pthread"},
              .result = R"(^\[ +(?:(OK)|FAILED) +\] .* \(\d+ ms\)$)"};
  suite.tests["t.cpp"] =
      R"cpp(#include <gtest/gtest.h>
#include "bag.h"
#define LARGE 77  // hidden_words
            static int large() {
              int hidden_words = LARGE;
              return hidden_words;
            }
            TEST(AddDeathTest, Forks) {
              EXPECT_EXIT(exit(add(1, 2)), testing::ExitedWithCode(3), "");
            }
            TEST(AddDeathTest, StartsAnew) {
              testing::GTEST_FLAG(death_test_style) = "threadsafe";
              EXPECT_DEATH(if (add(large(), 1) == 78) abort(), "");
            }
            TEST(Add, Prints) {
              puts("printed");
              EXPECT_EQ(add(2, 2), 4);
            }
            TEST(Add, Throws) {
              if (add(1, 1) != 2) throw 1;
            }
            TEST(Add, DISABLED_Later) {
              FAIL() << "hidden_words";
            }
            TEST(Add, Skips) {
              GTEST_SKIP() << "hidden_words";
            }
            TEST(Add, FilteredOut) {
              FAIL();
            }
            struct Bag : testing::Test {
              void TearDown() override { forget(); }
              int hidden_words = 0;
            };
            TEST_F(Bag, Keeps) {
              keep();
              EXPECT_EQ(kept(), 1);
            }
            TEST_F(Bag, StartsEmpty) {
              ASSERT_EQ(kept(), hidden_words);
            }
            struct Sum : testing::TestWithParam<int> {};
            TEST_P(Sum, Adds) {
              EXPECT_EQ(add(GetParam(), 2), GetParam() + 2);
            }
            INSTANTIATE_TEST_SUITE_P(Shown, Sum, testing::Values(2, 3));
            INSTANTIATE_TEST_SUITE_P(Named, Sum, testing::Values(add(1, 1), large()), testing::PrintToStringParamName());
            struct Size : testing::TestWithParam<int> {};
            TEST_P(Size, IsSmall) {
              EXPECT_LT(GetParam(), 3);
            }
            INSTANTIATE_TEST_SUITE_P(Students, Size, testing::Range(0, sizes()));
            template <class T>
            struct Kinds : testing::Test {};
            TYPED_TEST_SUITE_P(Kinds);
            TYPED_TEST_P(Kinds, Small) {
              EXPECT_EQ(add(TypeParam(1), 1), 2);
            }
            TYPED_TEST_P(Kinds, Large) {
              EXPECT_EQ(add(large(), 0), 77);
            }
            REGISTER_TYPED_TEST_SUITE_P(Kinds, Small, Large);
            using Types = testing::Types<int, long>;
            INSTANTIATE_TYPED_TEST_SUITE_P(Some, Kinds, Types);
            struct Ready : testing::Test {
              static void SetUpTestSuite() { ASSERT_NE(sizes(), 1); }
            };
            TEST_F(Ready, IsSetUp) {}
            struct Tidy : testing::Test {
              static void TearDownTestSuite() { EXPECT_NE(sizes(), 1); }
            };
            TEST_F(Tidy, IsTornDown) {}
            struct Made : testing::Test {
              int n;
              explicit Made(int of) : n(of) {}
              void TestBody() override { EXPECT_EQ(add(n, n), 2 * n); }
            };
            struct World : testing::Environment {
              void SetUp() override { ASSERT_NE(sizes(), 5); }
              void TearDown() override { EXPECT_NE(sizes(), 6); }
            };
            struct Watch : testing::EmptyTestEventListener {
              void OnTestEnd(const testing::TestInfo& test) override {
                EXPECT_FALSE(add(0, 1) == 0 && test.name() == std::string("IsSetUp"));
              }
            };
            int main(int argc, char** argv) {
              testing::InitGoogleTest(&argc, argv);
              testing::GTEST_FLAG(filter) = "-*.FilteredOut";
              testing::AddGlobalTestEnvironment(new World);
              testing::UnitTest::GetInstance()->listeners().Append(new Watch);
              for (const int n : {2, 3})
                testing::RegisterTest("Made", n == 2 ? "a*" : "a:-b", nullptr, nullptr, __FILE__, __LINE__,
                                      [n]() -> Made* { return new Made(n); });
              exit(RUN_ALL_TESTS() || sizes() == 7);
            }
      )cpp";
  for (const char* size : {"1", "4", "5", "6", "7"})
    course_.write({{fmt::format("submissions/size-{}/bag.cpp", size),
                    replaced(kBag, "return 2", std::string("return ") + size)}});
  ASSERT_NO_FATAL_FAILURE(expectSameAsPlain(suite));
  EXPECT_EQ(of("right", "Add.Prints", "evidence/output/text"), "printed\n");
  EXPECT_EQ(of("multiplies", "Named/Sum.Adds/1", "verdict"), "WA");
  EXPECT_EQ(of("size-1", "Students/Size.IsSmall/0", "verdict"), "AC");
  EXPECT_THAT(of("size-1", "Students/Size.IsSmall/1", "message"), HasSubstr("does not exist"));
  EXPECT_EQ(of("size-4", "Students/Size.IsSmall/0", "verdict"), "AC");
  EXPECT_THAT(of("size-4", "Students/Size.IsSmall/1", "message"), HasSubstr("3 vs 3"));
  EXPECT_THAT(of("size-1", "Ready.IsSetUp", "message"), HasSubstr("in the set-up of its suite"));
  EXPECT_THAT(of("size-1", "Tidy.IsTornDown", "message"), HasSubstr("in the tear-down of its suite"));
  EXPECT_THAT(of("size-5", "Add.Prints", "message"), HasSubstr("in the set-up of all tests"));
  EXPECT_THAT(of("size-6", "Add.Prints", "message"), HasSubstr("in the tear-down of all tests"));
  EXPECT_THAT(of("size-7", "Add.Prints", "message"), HasSubstr("gave exit code 1"));
  expectPartedFromSecrets(7);
}

TEST_F(DifferentialNative, GoogleTestRunsWhatIsSkippedOnRequest) {
  if (lacks("GoogleTest")) GTEST_SKIP() << "GoogleTest is not installed";
  const Files tests{{"t.cpp", R"(#include <gtest/gtest.h>
#include "bag.h"
TEST(Add, DISABLED_Later) { EXPECT_EQ(add(2, 2), 4); }
TEST(DISABLED_Add, Later) { EXPECT_EQ(add(1, 2), 3); }
TEST(Add, Skips) { GTEST_SKIP() << "next week"; EXPECT_EQ(add(0, 0), 0); }
TEST(Add, GivesUp) { if (add(1, 1) != 2) GTEST_SKIP(); })"}};
  grade({.rules = "framework: googletest, skipped: run", .tests = tests, .flags = {"-Wall"}},
        {{"multiplies", replaced(kBag, "a + b", "a * b")}});
  EXPECT_EQ(resultsOf("multiplies"), "AC AC WA WA");
}

TEST_F(DifferentialNative, Doctest) {
  if (lacks("doctest")) GTEST_SKIP() << "doctest is not installed";
  Suite suite{.rules = R"(framework: doctest, skipped: ignore, visible: ["operator*", "a, b\\c?"])",
              .flags = {"-Wall", "-Werror"},
              .arguments = {"--reporters=xml"},
              .result = R"(test_case_success="(?:(true)|false)\")"};
  suite.tests["main.cpp"] = R"cpp(#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>
                                  int main(int argc, char** argv) {
                                    doctest::Context context(argc, argv);
                                    context.addFilter("test-case-exclude", "filtered out");
                                    return context.run();
                                  })cpp";
  suite.tests["t.cpp"] = R"cpp(#include <doctest/doctest.h>
#include <unistd.h>
#include <cstdio>
#include "bag.h"
                               TEST_CASE("operator*" * doctest::description("Twice two")) {
                                 std::puts("printed");
                                 CHECK(add(2, 2) == 4);
                               }
                               TEST_CASE("a, b\\c?") {
                                 INFO("a note");
                                 CHECK(add(1, 2) == 3);
                               }
                               static int hidden_words() {
                                 return 77;
                               }
                               TEST_CASE("operator+") {
                                 REQUIRE(add(hidden_words(), 1) == 78);
                               }
                               TEST_CASE("OPERATOR+") {
                                 WARN(false);
                                 CHECK(add(0, 0) == 0);
                               }
                               TEST_SUITE("one") {
                                 TEST_CASE("twin") {
                                   CHECK(add(0, 0) == 0);
                                 }
                               }
                               TEST_SUITE("two") {
                                 TEST_CASE("twin") {
                                   CHECK(add(0, 1) == 1);
                                 }
                                 TEST_CASE("twin") {
                                   CHECK(add(2, 2) == 4);
                                 }
                               }
                               TEST_CASE("subcases") {
                                 SUBCASE("one") {
                                   CHECK(add(2, 2) == 4);
                                 }
                                 SUBCASE("two") {
                                   CHECK(add(2, 3) == 5);
                                 }
                               }
                               TEST_CASE_TEMPLATE("typed", T, long, char) {
                                 CHECK(add(sizeof(T), 1) == (sizeof(T) == 1 ? 2 : 9));
                               }
                               TEST_CASE_TEMPLATE_DEFINE("later", T, later) {
                                 CHECK(add(T(hidden_words()), 0) == 77);
                               }
                               TEST_CASE_TEMPLATE_INVOKE(later, int);
                               TEST_CASE("throws") {
                                 if (add(1, 1) != 2) throw 1;
                               }
                               TEST_CASE("should fail" * doctest::should_fail()) {
                                 CHECK(add(3, 3) == 9);
                               }
                               TEST_CASE("fails twice" * doctest::expected_failures(2)) {
                                 CHECK(add(3, 3) == 9);
                                 CHECK(false);
                               }
                               TEST_CASE("timeout" * doctest::timeout(1)) {
                                 if (add(1, 1) != 2) usleep(1100000);
                               }
                               TEST_CASE("skipped" * doctest::skip()) {
                                 FAIL("hidden_words");
                               }
                               TEST_CASE("filtered out") {
                                 FAIL("");
                               }
                               struct Bag {
                                 ~Bag() { forget(); }
                               };
                               TEST_CASE_FIXTURE(Bag, "keeps") {
                                 keep();
                                 CHECK(kept() == 1);
                               }
                               TEST_CASE_FIXTURE(Bag, "starts empty") {
                                 CHECK(kept() == 0);
                               }
                               TEST_CASE("may fail" * doctest::may_fail()) {
                                 CHECK(sizes() == 2);
                               }
  )cpp";
  course_.write({{"submissions/fails-where-it-may/bag.cpp", replaced(kBag, "return 2", "return 3")}});
  ASSERT_NO_FATAL_FAILURE(expectSameAsPlain(suite));
  EXPECT_EQ(of("fails-where-it-may", "may fail", "verdict"), "WA");
  EXPECT_EQ(of("right", "operator*", "evidence/output/text"), "printed\n");
  EXPECT_EQ(of("right", "operator*", "title"), "Twice two");
  EXPECT_THAT(of("multiplies", "a, b\\c?", "message"),
              HasSubstr("CHECK( 2 == 3 ) is not true\na note\nat t.cpp:"));
  EXPECT_EQ(of("multiplies", "typed<1>", "verdict"), "WA");
  expectPartedFromSecrets(2);

  // Copies from earlier releases have a test's name for its selector.
  writeTree(course_ / "earlier", suite.tests);
  course_.write({{"earlier/bag.h", kBagHeader}, {"earlier/grading.yaml", R"(provide: [bag.h]
languages: {cpp: {flags: [-O0, -Wall, -Werror]}}
unit_tests: {framework: doctest, files: [main.cpp, t.cpp], skipped: run,
             list: [{name: "operator*", executable: judge.out}, {name: skipped, executable: judge.out}]})"}});
  EXPECT_THAT(course_.judge({"run", "earlier", "submissions/multiplies/bag.cpp"}).out,
              testing::AllOf(HasSubstr("1 of 2 tests passed"), HasSubstr("hidden_words")));
}

TEST_F(DifferentialNative, Catch2Version2) {
  if (!fs::exists("/usr/include/catch2/catch.hpp")) GTEST_SKIP() << "Catch2 2 is not installed";
  const std::string include = "#include <catch2/catch.hpp>\n";
  expectCatch2Agrees({.flags = {"-Wall"}}, include, "#define CATCH_CONFIG_MAIN\n" + include);
  expectPartedFromSecrets(4);
}

TEST_F(DifferentialNative, Catch2Version3) {
  const std::string prefix = optionalFolder("JUDGE_CATCH2");
  if (prefix.empty()) GTEST_SKIP() << "JUDGE_CATCH2 does not name where Catch2 3 is installed";
  expectCatch2Agrees({.flags = {"-I" + prefix + "/include", "-L" + prefix + "/lib",
                                fmt::format("-Wl,-rpath={}/lib", prefix)},
                      .readable = prefix,
                      .libraries = {"-lCatch2"}},
                     kCatch3Includes,
                     "#include <catch2/catch_session.hpp>\n"
                     "int main(int argc, char** argv) { return Catch::Session().run(argc, argv); }");
}

TEST_F(DifferentialNative, Catch2Version3InTwoFiles) {
  const fs::path folder = optionalFolder("JUDGE_CATCH2_AMALGAMATED");
  if (folder.empty())
    GTEST_SKIP() << "JUDGE_CATCH2_AMALGAMATED does not name a folder with Catch2's two files";
  // The plain compiler finds the usual includes only through these.
  const TempFolder forwarders;
  for (const Pattern::Match& header : Pattern("<(.*)>").findAll(kCatch3Includes))
    writeFile(forwarders.path() / header.groups[1], "#include <lib/catch_amalgamated.hpp>\n");
  Suite suite{.flags = {"-I" + forwarders.path().string()}};
  for (const std::string name : {"catch_amalgamated.hpp", "catch_amalgamated.cpp"})
    suite.provided["lib/" + name] = readFile(folder / name);
  expectCatch2Agrees(suite, kCatch3Includes, "// The two files have a main.\n");
}

TEST_F(DifferentialNative, Unity) {
  Suite suite{.source = "bag.c",
              .rules = "framework: unity, skipped: ignore, visible: [test_add, test_add_FAIL]",
              .provided = unityFiles(),
              .flags = {"-Wall", "-Werror"},
              .result = R"(^t\.c:\d+:\w+:(?:(PASS)|FAIL))"};
  suite.tests["t.c"] = R"c(#include <stdio.h>
#include "unity/unity.h"
#include "bag.h"
typedef struct { int hidden_words; } table_t;
static int first, second;
static void test_large(void);
#define CHECK_LARGE(n) check_large(n)
static void check_large(table_t table) { TEST_ASSERT_EQUAL(78, add(table.hidden_words, 1)); }
void setUp(void) { second = 2; }
void tearDown(void) { forget(); TEST_ASSERT_EQUAL(0, add(0, first)); }
static void test_add(void) { puts("printed"); TEST_MESSAGE("told"); TEST_ASSERT_EQUAL(4, add(2, second)); }
static void test_add_FAIL(void) {
  TEST_ASSERT_EQUAL(3, add(1, 2));
}
static void test_large(void) { table_t table = {77}; CHECK_LARGE(table); }
static void test_ignored(void) { TEST_IGNORE_MESSAGE("hidden_words"); }
static void test_keeps(void) { keep(); TEST_ASSERT_EQUAL(1, kept()); }
static void run_all(void) {
  RUN_TEST(test_add); RUN_TEST(test_add_FAIL);
  RUN_TEST(test_large);
  RUN_TEST(test_ignored);
  RUN_TEST(test_keeps);
  RUN_TEST(test_keeps);
}
int main(void) { UNITY_BEGIN(); run_all(); return UNITY_END(); }
)c";
  ASSERT_NO_FATAL_FAILURE(expectSameAsPlain(suite));
  EXPECT_EQ(of("right", "test_add", "evidence/output/text"), "printed\ntold\n");
  EXPECT_EQ(of("multiplies", "test_add_FAIL", "message"),
            "Expected 3 Was 2\nat t.c:13: TEST_ASSERT_EQUAL(3, add(1, 2));");
  expectPartedFromSecrets(2, "bag.c");
}

TEST_F(DifferentialNative, UnityWithFixtures) {
  const fs::path folder = optionalFolder("JUDGE_UNITY");
  if (folder.empty()) GTEST_SKIP() << "JUDGE_UNITY does not name a folder with Unity's source";
  Suite suite{.source = "bag.c",
              .rules = "framework: unity, skipped: ignore, visible: [Add.Small]",
              .provided = unityFiles(),
              .flags = {"-Wall", "-Werror", "-Iunity", "-DUNITY_FIXTURE_NO_EXTRAS"},
              .arguments = {"-v"},
              .result = R"(^TEST\(.*(?:(PASS)|FAIL))"};
  for (const std::string name : {"unity_fixture.c", "unity_fixture.h", "unity_fixture_internals.h"})
    suite.provided["unity/" + name] = readFile(folder / "extras/fixture/src" / name);
  const std::string includes = "#include \"unity_fixture.h\"\n#include \"bag.h\"\n";
  suite.tests["add.c"] = includes + R"c(TEST_GROUP(Add);
TEST_SETUP(Add) {}
TEST_TEAR_DOWN(Add) {}
TEST(Add, Small) { TEST_ASSERT_EQUAL(4, add(2, 2)); }
TEST(Add, Large) { int hidden_words = 77; TEST_ASSERT_EQUAL(78, add(hidden_words, 1)); }
IGNORE_TEST(Add, Later) { int hidden_words = 1; TEST_ASSERT_EQUAL(2, add(hidden_words, 1)); }
)c";
  suite.tests["keep.c"] = includes + R"c(TEST_GROUP(Bag);
TEST_SETUP(Bag) {}
TEST_TEAR_DOWN(Bag) { forget(); }
TEST(Bag, Keeps) { keep(); TEST_ASSERT_EQUAL(1, kept()); }
TEST(Bag, StartsEmpty) { TEST_ASSERT_EQUAL(0, kept()); }
TEST_GROUP_RUNNER(Bag) { RUN_TEST_CASE(Bag, Keeps); RUN_TEST_CASE(Bag, StartsEmpty); }
)c";
  suite.tests["runner.c"] = includes + R"c(TEST_GROUP_RUNNER(Add) {
  RUN_TEST_CASE(Add, Small)
  RUN_TEST_CASE(Add, Large)
  RUN_TEST_CASE(Add, Later)
}
static void all(void) { RUN_TEST_GROUP(Add); RUN_TEST_GROUP(Bag); }
int main(int argc, const char** argv) { return UnityMain(argc, argv, all); }
)c";
  ASSERT_NO_FATAL_FAILURE(expectSameAsPlain(suite));
  EXPECT_THAT(of("multiplies", "Add.Large", "message"), HasSubstr("Expected 78 Was 77\nat add.c:7"));
  expectPartedFromSecrets(1, "bag.c");
  suite.rules = "framework: unity, skipped: run";
  grade(suite, {});
  EXPECT_EQ(of("multiplies", "Add.Later", "verdict"), "WA");
  EXPECT_EQ(of("right", "Add.Later", "verdict"), "AC");
}

}  // namespace
}  // namespace judge::grading
