#include "unit_lab.hpp"

namespace judge::grading {
namespace {

std::string addInJava(const std::string& body) {
  return "public class Add { static int add(int a, int b) { " + body + " } }";
}

const std::string kJUnitFile = R"(import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.*;
import org.junit.jupiter.params.provider.*;

@TestMethodOrder(MethodOrderer.MethodName.class)
class AddTest {
  @Test void adds() {
    assertEquals(3, Add.add(1, 2));
  }

  static int[] large() { int hidden_words = 77; return new int[] {hidden_words}; }

  @ParameterizedTest @MethodSource({"large"})
  void addsLarge(int a) { assertEquals(78, Add.add(a, 1)); }
}
)";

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

}  // namespace
}  // namespace judge::grading
