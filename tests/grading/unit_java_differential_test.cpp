#include <pugixml.hpp>

#include "base/pattern.hpp"
#include "unit_lab.hpp"

namespace judge::grading {
namespace {

const std::string kBagInJava = R"(import java.util.*;
public class Bag {
  private List<Integer> items = new ArrayList<>();
  public void add(int item) { items.add(item); }
  public int size() { return items.size(); }
  public int take() { return items.remove(0); }
  public static int twice(int n) { return 2 * n; }
  public static List<Integer> evens() { return List.of(0, 2); }
  public static void open() {}
  public static void close() {}
  public static void settle() throws Exception {}
  public String toString() { return "bag"; }
}
)";

/// It makes all its mistakes at once, as each program costs a JVM for each test.
std::string faultyBagInJava() {
  std::string bag = kBagInJava;
  for (const auto& [right, wrong] :
       std::map<std::string, std::string>{{"private List", "private static List"},
                                          {"return items.remove(0)", "return 0"},
                                          {"2 * n", "n * n"},
                                          {"of(0, 2)", "of(0, 2, 4, 5)"},
                                          {"open() {}", "open() { throw new IllegalStateException(); }"},
                                          {"close() {}", "close() { throw new IllegalStateException(); }"},
                                          {"Exception {}", "Exception { Thread.sleep(8000); }"},
                                          {"\"bag\"", "\"sack\""}})
    bag = replaced(std::move(bag), right, wrong);
  return bag;
}

class DifferentialJava : public UnitTests {
 protected:
  using Passes = std::map<std::string, bool>;

  void SetUp() override {
    if (!fs::exists(kConsole) || lacks("Java")) GTEST_SKIP() << "JUnit is not installed";
  }

  /// By the console launcher's report, in which a class's own failure falls on its tests.
  static Passes plainPasses(const std::map<std::string, std::string>& tests, const std::string& program) {
    const TempFolder folder;
    writeTree(folder.path(), tests);
    writeTree(folder.path(), {{"Bag.java", program}});
    const CommandResult run = runCommand(
        {"sh", "-c",
         "javac -J-XX:TieredStopAtLevel=1 -cp $0 *.java && java -XX:TieredStopAtLevel=1 -ea -jar $0 -cp . "
         "--scan-classpath --reports-dir .",
         kConsole},
        {.folder = folder.path()});
    Passes passes;
    for (const char* report : {"TEST-junit-jupiter.xml", "TEST-junit-vintage.xml"}) {
      pugi::xml_document document;
      EXPECT_TRUE(document.load_file((folder.path() / report).c_str())) << run.out << run.err;
      for (const pugi::xml_node& test : document.child("testsuite").children("testcase")) {
        const std::string method =
            Pattern(R"(\(.*\)|:[^\]]*)")
                .replaceAll(test.attribute("name").value(), [](const Pattern::Groups&) { return ""; });
        if (test.child("skipped").empty())
          passes[fmt::format("{}.{}", test.attribute("classname").value(), method)] =
              test.child("failure").empty() && test.child("error").empty();
      }
    }
    return passes;
  }

  Passes judgedPasses(const std::string& student) const {
    Passes passes;
    for (int index = 0; index < std::stoi(field(student, "/total")); ++index) {
      const std::string test = fmt::format("/tests/{}/", index);
      passes[field(student, test + "name")] = field(student, test + "verdict") == "AC";
    }
    return passes;
  }

  inline static const std::string kConsole = "/usr/share/java/junit-platform-console-standalone.jar";
};

TEST_F(DifferentialJava, JUnit3And4And5InOneProblem) {
  const std::string imports = R"(import static org.junit.Assert.*;
import java.util.*;
import org.junit.*;
import org.junit.rules.*;
import org.junit.runner.RunWith;
import org.junit.runners.*;
)";
  const std::map<std::string, std::string> tests{
      {"BagTest.java", R"(import static org.junit.jupiter.api.Assertions.*;
import java.nio.file.*;
import java.util.stream.Stream;
import org.junit.jupiter.api.*;
import org.junit.jupiter.api.condition.*;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.*;
import org.junit.jupiter.params.provider.*;

interface Contract {
  @Test @Order(1) default void takesNothing() { assertThrows(RuntimeException.class, new Bag()::take); }
}
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class BagTest implements Contract {
  Bag bag;
  @BeforeEach void fill() { bag = new Bag(); }
  @RepeatedTest(2) void adds(@TempDir Path folder) throws Exception {
    bag.add(1);
    assertEquals("1", Files.readString(Files.writeString(folder.resolve("size"), "" + bag.size())));
  }
  @ParameterizedTest @CsvFileSource(resources = "/twice.csv")
  void twice(int n, int expected) { assertEquals(expected, Bag.twice(n)); }
  @TestFactory Stream<DynamicNode> even() {
    return Stream.of(DynamicContainer.dynamicContainer("all",
        Bag.evens().stream().map(n -> DynamicTest.dynamicTest("" + n, () -> assertEquals(0, n % 2)))));
  }
  @Test @Timeout(2) void settles() throws Exception { Bag.settle(); }
  @Test @Disabled void disabled() { fail(); }
  @Test @EnabledOnOs(OS.WINDOWS) void elsewhere() { fail(); }
  @Test void assumes() { Assumptions.assumeTrue(false); }
  @Nested @TestInstance(TestInstance.Lifecycle.PER_CLASS) class Opened {
    @BeforeAll void open() { Bag.open(); }
    @Test void works() {}
  }
  @Nested @TestInstance(TestInstance.Lifecycle.PER_CLASS) class Closed {
    @AfterAll void close() { Bag.close(); }
    @Test void works() {}
  }
}
)"},
      {"twice.csv", "3,6\n"},
      {"Base.java", imports + R"(public abstract class Base {
  @Test(expected = IndexOutOfBoundsException.class) public void aTakesNothing() { new Bag().take(); }
})"},
      {"FourTest.java", imports + R"(@FixMethodOrder(MethodSorters.NAME_ASCENDING)
public class FourTest extends Base {
  @Rule public ErrorCollector errors = new ErrorCollector();
  @Test public void adds() { Bag bag = new Bag(); bag.add(1); assertEquals(1, bag.size()); }
  @Test public void isEmpty() { errors.checkThat(new Bag().size(), org.hamcrest.CoreMatchers.is(0)); }
  @Test(timeout = 2000) public void settles() throws Exception { Bag.settle(); }
  @Test @Ignore public void ignored() { fail(); }
  @Test public void assumes() { Assume.assumeTrue(false); }
})"},
      {"EvenTest.java", imports + R"(@RunWith(Parameterized.class) public class EvenTest {
  @Parameterized.Parameters(name = "{index}: {1}") public static Object[] cases() {
    return Bag.evens().stream().map(n -> new Object[] {n, new Bag()}).toArray();
  }
  @Parameterized.Parameter(0) public int n;
  @Parameterized.Parameter(1) public Bag bag;
  @Test public void even() { assertEquals(0, n % 2); }
})"},
      {"Opened.java", imports + R"(public class Opened {
  @Test public void works() { assertTrue(AllTests.isReady); }
})"},
      {"Closed.java", imports + R"(public class Closed {
  @AfterClass public static void close() { Bag.close(); }
  @Test public void works() {}
})"},
      {"AllTests.java", imports + R"(@RunWith(Suite.class) @Suite.SuiteClasses({Opened.class, Closed.class})
public class AllTests {
  static boolean isReady;
  @BeforeClass public static void open() { Bag.open(); isReady = true; }
})"},
      {"ThreeTest.java", R"(import junit.framework.*;
public class ThreeTest extends TestCase {
  static int two;
  public static Test suite() {
    return new junit.extensions.TestSetup(new TestSuite(ThreeTest.class)) { protected void setUp() { two = 2; } };
  }
  public void testOne() { assertEquals(two, Bag.twice(1)); }
  public void testTwo() { assertEquals(4, Bag.twice(two)); }
})"}};
  for (const auto& [name, text] : tests) course_.write({{"problems/sum/tests/" + name, text}});
  writeLab("feedback: all\nunit_tests: {framework: junit, skipped: ignore, files: [tests]}",
           {{"solution/Bag.java", kBagInJava}});
  course_.write(
      {{"submissions/right/Bag.java", kBagInJava}, {"submissions/faulty/Bag.java", faultyBagInJava()}});
  const CommandResult graded = course_.judge({"grade"});
  ASSERT_EQ(graded.exitCode, 0) << graded.err;
  EXPECT_EQ(judgedPasses("right"), plainPasses(tests, kBagInJava));

  Passes faulty = plainPasses(tests, faultyBagInJava());
  // The reference's last case takes the further ones.
  for (const auto& [further, last] :
       std::map<std::string, std::string>{{"BagTest.even[1][3]", "BagTest.even[1][2]"},
                                          {"BagTest.even[1][4]", "BagTest.even[1][2]"},
                                          {"EvenTest.even[2]", "EvenTest.even[1]"},
                                          {"EvenTest.even[3]", "EvenTest.even[1]"}}) {
    faulty.at(last) &= faulty.at(further);
    faulty.erase(further);
  }
  EXPECT_EQ(judgedPasses("faulty"), faulty);
}

}  // namespace
}  // namespace judge::grading
