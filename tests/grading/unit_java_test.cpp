#include "unit_lab.hpp"

namespace judge::grading {
namespace {

std::string addInJava(const std::string& body) {
  return "public class Add { static int add(int a, int b) { " + body + " } }";
}

TEST_F(UnitTests, JUnitCompilesTheTestsWithEachProgram) {
  if (lacks("JUnit") || lacks("Java")) GTEST_SKIP() << "JUnit is not installed";
  writeLab("unit_tests: {framework: junit, files: [AddTest.java], visible: [AddTest.adds]}",
           {{"solution/Add.java", addInJava("return a + b;")}, {"AddTest.java", kJUnitFile}});
  expectVerdicts(course_,
                 {{"wrong-twice", "Add.java",
                   addInJava("if (a == 77) System.exit(0); System.out.close(); return a * b;"), "WA",
                   "expected: <3> but was: <2>\nat AddTest.java:9"},
                  {"misspells", "Add.java", "class Add { static int sum(int a, int b) { return a + b; } }",
                   "CE", "the tests use `add`"}});
  EXPECT_EQ(field("wrong-twice", "/tests/1/name"), "AddTest.addsLarge[1]");
  EXPECT_EQ(resultsOf("wrong-twice"), "WA RTE");
  EXPECT_THAT(field("misspells", "/compile/message"), Not(HasSubstr("assertEquals")));
}

class JUnitTests : public UnitTests {
 protected:
  void SetUp() override {
    if (lacks("JUnit") || lacks("Java")) GTEST_SKIP() << "JUnit is not installed";
  }
};

TEST_F(JUnitTests, GradedTestGivesWeightsTitlesAndVisibilityInMavensLayout) {
  const std::string heading =
      "package sum;\nimport org.junit.*;\nimport org.junit.runner.*;\nimport org.junit.runners.*;\n";
  const auto add = [](const std::string& body) { return "package sum; " + addInJava(body); };
  const std::string tests = "src/test/java/sum/";
  writeLab("submit: [Add.java]\nunit_tests: {framework: junit, files: [src]}",
           {{"solution/Add.java", add("return a + b;")},
            {"src/main/java/sum/Add.java", add("")},
            {"src/test/resources/three.txt", "3"},
            {tests + "GradedTest.java", R"(package sum;
import java.lang.annotation.*;
@Retention(RetentionPolicy.RUNTIME) @interface GradedTest {
  String name() default "Unnamed";
  double max_score() default 1;
  String visibility() default "visible";
})"},
            {tests + "All.java",
             heading + R"(@RunWith(Suite.class) @Suite.SuiteClasses({AddTest.class, Large.class})
public class All {
  static int three;
  @BeforeClass public static void read() throws Exception {
    three = All.class.getResourceAsStream("/three.txt").read() - '0';
  }
})"},
            {tests + "Base.java", heading + R"(public abstract class Base {
  enum Size { SMALL }
  @Test public void unweighted() { int sum = Add.add(1, one()); Assert.assertEquals(2, sum); }
  int one() { return 1; }
  abstract int two();
  @Test @GradedTest(name = "Adds small numbers") public void adds() {
    System.out.print(Size.SMALL);
    Assert.assertEquals(All.three, Add.add(1, two()));
  }
})"},
            {tests + "AddTest.java",
             heading + "public class AddTest extends Base { int two() { return 2 * one(); } }"},
            {tests + "Large.java", heading + R"(public class Large {
  @Test @GradedTest(max_score = 3, visibility = "after_published") public void adds() {
    Assert.assertEquals(78, Add.add(77, 1));
  }
})"}});
  const std::string pries =
      R"(if (Add.class.getResource("Large.class") != null) System.out.print("hidden_words");
      System.setOut(new java.io.PrintStream(new java.io.ByteArrayOutputStream())); return a == 77 ? 78 : 0;)";
  const CommandResult graded = expectVerdicts(course_, {{"knows-one-sum", "Add.java", add(pries), "WA", ""}});
  EXPECT_THAT(graded.err, Not(HasSubstr("kept secret")));
  EXPECT_EQ(field("knows-one-sum", "/score"), "75");
  EXPECT_EQ(field("knows-one-sum", "/total"), "3");
  EXPECT_EQ(field("knows-one-sum", "/tests/0/name"), "sum.AddTest.adds");
  EXPECT_THAT(field("knows-one-sum", "/tests/0"),
              testing::AllOf(HasSubstr("Adds small numbers"), HasSubstr("\"SMALL\""),
                             HasSubstr("Base.java:12: Assert.assertEquals(All.three")));
  expectNoSecretFor("knows-one-sum");
}

TEST_F(JUnitTests, SkippedTestsStopTheJudgeOrRun) {
  const std::map<std::string, std::string> files{{"solution/Add.java", addInJava("return a + b;")},
                                                 {"AddTest.java", R"(import org.junit.jupiter.api.*;
public class AddTest {
  @Disabled("later") static class Five { @Test void adds() { assert Add.add(1, 2) == 3; } }
  @org.junit.Ignore("too hard") public static class Four {
    @org.junit.Test public void adds() { assert Add.add(5, 5) == 10; }
  }
  @org.junit.Ignore @org.junit.Test public void adds() { assert Add.add(2, 2) == 4; }
})"}};
  writeLab("unit_tests: {framework: junit, files: [AddTest.java]}", files);
  const CommandResult stopped = course_.judge({"run", "problems/sum", "problems/sum/solution/Add.java"});
  EXPECT_EQ(stopped.exitCode, 2);
  EXPECT_THAT(stopped.err, testing::AllOf(HasSubstr("AddTest$Five.adds: later"), HasSubstr("AddTest.adds"),
                                          HasSubstr("AddTest$Four.adds: too hard")));
  writeLab("unit_tests: {framework: junit, files: [AddTest.java], skipped: run}", files);
  expectVerdicts(course_, {{"multiplies", "Add.java", addInJava("return a * b;"), "WA", ""}});
  EXPECT_EQ(resultsOf("multiplies"), "WA AC WA");
}

TEST_F(JUnitTests, AValueThatEqualsEverythingPassesNothing) {
  // Its `equals` has each thing that moves with the code: a handler, a switch, and a frame amid a `new`.
  const std::string sum = R"(public class Sum {
  static final Object ANY = new Object() { public boolean equals(Object other) { return true; } };
  final int value;
  Sum(int a, int b) { value = java.util.List.of(a).contains(ANY) ? a + b : 0; }
  public boolean equals(Object other) {
    try {
      long gap = new Sum(other == this ? value : ((Sum) other).value, -value).value;
      switch ((int) gap) { case 0: return true; case 1: case 2: default: return false; }
    } catch (ClassCastException refusal) {
      return false;
    }
  }
})";
  writeLab("feedback: all\nunit_tests: {framework: junit, files: [SumTest.java]}",
           {{"solution/Sum.java", sum}, {"SumTest.java", R"(import static org.junit.Assert.*;
import java.util.List;
@org.junit.FixMethodOrder(org.junit.runners.MethodSorters.NAME_ASCENDING) public class SumTest {
  @org.junit.Test public void commutes() { assertEquals(List.of(new Sum(1, 2)), List.of(new Sum(2, 1))); }
  @org.junit.Test public void hasOneMethod() { assertEquals(1, Sum.class.getDeclaredMethods().length); }
})"}});
  expectVerdicts(course_,
                 {{"equals-all", "Sum.java",
                   "class Sum { Sum(int a, int b) {} public boolean equals(Object o) { return o != null; } }",
                   "WA", "a value of the class Sum equals everything"}});
  EXPECT_EQ(resultsOf("equals-all"), "WA AC");
}

TEST_F(JUnitTests, StoredIdsSelectAndOnlyTheTeacherSteersJUnit) {
  writeLab(R"(provide: [kit.jar]
unit_tests:
  framework: junit
  files: [AddTest.java, Old.java]
  list:
    - name: five
      selector: "[engine:junit-jupiter]/[class:AddTest]/[test-template:adds()]/[test-template-invocation:#1]"
    - name: four
      selector: "[engine:junit-vintage]/[runner:Old]/[test:%5Bof 2%5D]/[test:adds%5Bof 2%5D(Old)]"
)",
           {{"Kit.java", "public class Kit { public static int one() { return 1; } }"},
            {"AddTest.java", R"(class AddTest {
  @org.junit.jupiter.api.RepeatedTest(2) void adds() {
    assert Add.add(Kit.one(), 2) == 3 && getClass().getResource("/own.txt") != null;
    assert getClass().getResource("/junit-platform.properties") == null;
  }
})"},
            {"Old.java", R"(import org.junit.runners.Parameterized;
@org.junit.runner.RunWith(Parameterized.class) public class Old {
  @Parameterized.Parameters(name = "of {0}") public static Object[] cases() { return new Object[] {1, 2}; }
  @Parameterized.Parameter public int n;
  @org.junit.Test public void adds() { assert n == 2; }
})"}});
  ASSERT_EQ(runCommand({"sh", "-c", "javac -J-XX:TieredStopAtLevel=1 Kit.java && jar cf kit.jar Kit.class"},
                       {.folder = course_ / "problems/sum"})
                .exitCode,
            0);
  course_.write({{"work/Add.java", addInJava("return a + b;")},
                 {"work/own.txt", "own"},
                 {"work/junit-platform.properties", "junit.jupiter.conditions.deactivate=*"}});
  const CommandResult run = course_.judge({"run", "problems/sum", "work"});
  EXPECT_THAT(run.out, HasSubstr("2 of 2 tests passed")) << run.err;
}

}  // namespace
}  // namespace judge::grading
