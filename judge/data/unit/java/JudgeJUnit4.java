package judgedriver;

import java.lang.reflect.*;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.*;
import junit.extensions.TestDecorator;
import junit.framework.TestCase;
import junit.framework.TestSuite;
import org.junit.Ignore;
import org.junit.experimental.categories.Categories;
import org.junit.experimental.runners.Enclosed;
import org.junit.internal.builders.AnnotatedBuilder;
import org.junit.internal.runners.JUnit38ClassRunner;
import org.junit.internal.runners.SuiteMethod;
import org.junit.runner.*;
import org.junit.runner.manipulation.*;
import org.junit.runner.notification.*;
import org.junit.runners.*;
import org.junit.runners.model.*;

/**
 * Runs the tests of JUnit 3 and 4, through JUnitCore. A test in a suite runs there and nowhere else, but its
 * id does not name the suite. Ids are those of JUnit 5's vintage engine, with a path in the place of
 * parameters.
 */
final class JudgeJUnit4 extends RunnerBuilder implements Runnable {
  private final JudgeDriver driver;
  private final List<String> askedIds;
  private final Set<Class<?>> built = new HashSet<>();
  /** JUnit tells tests apart by name, so several may have one description. They run in this order. */
  private final Map<Description, List<JudgeTest>> tests = new HashMap<>();
  /** What JUnit 3 has in the place of a test that it could not make. */
  private JudgeEnding warning;

  JudgeJUnit4(JudgeDriver driver) {
    this.driver = driver;
    askedIds = driver.askedIds(true);
  }

  @Override
  public void run() {
    List<Class<?>> classes = JudgeClasses.candidates();
    Set<Class<?>> members = new HashSet<>();
    for (Class<?> type : classes) {
      if (isSuite(type) && type.isAnnotationPresent(Suite.SuiteClasses.class))
        members.addAll(List.of(type.getAnnotation(Suite.SuiteClasses.class).value()));
    }
    Map<Integer, List<Class<?>>> byTurn = new TreeMap<>();
    for (Class<?> type : classes) {
      int turn = isSuite(type)   ? (members.contains(type) ? -3 : -4)
          : hasSuiteMethod(type) ? (TestCase.class.isAssignableFrom(type) ? -1 : -2)
                                 : firstAsked(type);
      byTurn.putIfAbsent(turn, new ArrayList<>());
      byTurn.get(turn).add(type);
    }
    JUnitCore core = new JUnitCore();
    core.addListener(new Listener());
    for (List<Class<?>> some : byTurn.values()) {
      for (Class<?> type : some) {
        Runner runner = runnerForClass(type);
        if (runner != null) core.run(Request.runner(runner));
      }
    }
    if (warning != null) driver.reportObstacle(askedIds::contains, warning);
  }

  private static boolean runsWith(Class<?> type, Class<?> runner) {
    RunWith with = type.getAnnotation(RunWith.class);
    return with != null && with.value() == runner;
  }

  private static boolean isSuite(Class<?> type) {
    return !type.isAnnotationPresent(Ignore.class)
        && (runsWith(type, Suite.class) || runsWith(type, Enclosed.class));
  }

  /** That of a JUnit 4 class only lets older tools run it. */
  private static boolean hasSuiteMethod(Class<?> type) {
    for (Method method : type.getDeclaredMethods()) {
      if (method.getName().equals("suite") && method.getParameterCount() == 0
          && junit.framework.Test.class.isAssignableFrom(method.getReturnType()))
        return testMethodsOf(type).isEmpty();
    }
    return false;
  }

  private static Map<String, Method> testMethodsOf(Class<?> type) {
    Map<String, Method> methods = new TreeMap<>();
    for (Class<?> owner = type; owner != null && owner != Object.class; owner = owner.getSuperclass()) {
      for (Method method : owner.getDeclaredMethods()) {
        if (method.isAnnotationPresent(org.junit.Test.class)
            || method.isAnnotationPresent(org.junit.experimental.theories.Theory.class))
          methods.putIfAbsent(method.getName(), method);
      }
    }
    return methods;
  }

  private static boolean isOf(Class<?> type, String id) { return id.contains("(" + type.getName() + ")]"); }

  /** The place of the class in the request, or the request's size. */
  private int firstAsked(Class<?> type) {
    int at = 0;
    while (at < askedIds.size() && !isOf(type, askedIds.get(at))) at++;
    return at;
  }

  private boolean isWanted(JudgeTest test) {
    return driver.isListing() || driver.selectorOf(test.id) != null;
  }

  /** Null if the class has no test left to run. A suite asks this for each of its members. */
  @Override
  public Runner runnerForClass(Class<?> type) {
    if (!built.add(type) || JudgeClasses.isStudents(type)) return null;
    try {
      if (isSuite(type)) {
        Runner suite = new AnnotatedBuilder(this).runnerForClass(type);
        return suite.getDescription().getChildren().isEmpty() ? null : suite;
      }
      if (hasSuiteMethod(type)) return junit3Runner(SuiteMethod.testFromSuiteMethod(type));
      if (Modifier.isAbstract(type.getModifiers())
          || (!driver.isListing() && firstAsked(type) == askedIds.size()))
        return null;
      boolean isJUnit3 = TestCase.class.isAssignableFrom(type) && !type.isAnnotationPresent(RunWith.class);
      if (type.isAnnotationPresent(Ignore.class)) {
        skipAllOf(type, isJUnit3);
        return null;
      }
      return isJUnit3 ? junit3Runner(new TestSuite(type)) : junit4Runner(type);
    } catch (NoTestsRemainException none) {
      return null;
    } catch (Throwable error) {
      driver.reportObstacle(id -> isOf(type, id), JudgeEnding.failed(causeOf(error)));
      return null;
    }
  }

  private static Throwable causeOf(Throwable error) {
    if (error instanceof InvocationTargetException) return causeOf(error.getCause());
    return error instanceof InitializationError ? ((InitializationError) error).getCauses().get(0) : error;
  }

  private void skipAllOf(Class<?> type, boolean isJUnit3) {
    List<Description> leaves = new ArrayList<>();
    if (isJUnit3) addLeaves(new JUnit38ClassRunner(type).getDescription(), leaves);
    for (String name : testMethodsOf(type).keySet())
      leaves.add(Description.createTestDescription(type, name));
    for (JudgeTest test : identify(leaves))
      driver.report(test, JudgeEnding.skipped(type.getAnnotation(Ignore.class).value()));
  }

  private Runner junit4Runner(Class<?> type) throws Exception {
    RunWith with = type.getAnnotation(RunWith.class);
    // A runner of JUnit's own needs test methods, or gathers tests that are found anyway.
    if (with == null ? testMethodsOf(type).isEmpty()
                     : with.value() == Categories.class || with.value().getName().endsWith(".JUnitPlatform")
                || (testMethodsOf(type).isEmpty() && ParentRunner.class.isAssignableFrom(with.value())
                    && (with.value().getName().startsWith("org.junit.")
                        || BlockJUnit4ClassRunner.class.isAssignableFrom(with.value()))))
      return null;
    Runner runner = with == null ? new JUnit4(type) : new AnnotatedBuilder(this).runnerForClass(type);
    List<Description> leaves = new ArrayList<>();
    addLeaves(runner.getDescription(), leaves);
    leaves.removeAll(tests.keySet());
    List<JudgeTest> found = identify(leaves);
    Set<Description> wanted = new HashSet<>();
    for (int at = 0; at < leaves.size(); at++) {
      note(leaves.get(at), found.get(at));
      if (isWanted(found.get(at))) wanted.add(leaves.get(at));
    }
    if (!driver.isListing()) new Among(wanted).apply(runner);
    return runner;
  }

  private static final class Among extends Filter {
    private final Set<Description> wanted;

    Among(Set<Description> wanted) { this.wanted = wanted; }

    @Override
    public boolean shouldRun(Description description) {
      for (Description child : description.getChildren()) {
        if (shouldRun(child)) return true;
      }
      return wanted.contains(description);
    }

    @Override
    public String describe() {
      return "the tests that were asked for";
    }
  }

  /** A filter does not reach into JUnit 3's suites, so they are made anew without the other tests. */
  private Runner junit3Runner(junit.framework.Test suite) throws ReflectiveOperationException {
    List<Description> leaves = new ArrayList<>();
    junit.framework.Test fresh = keepCases(suite, one -> {
      Description leaf = Description.createTestDescription(one.getClass(), one.getName());
      if (one.getClass().getEnclosingClass() == TestSuite.class)
        noteWarning(one);
      else if (!tests.containsKey(leaf) && !JudgeClasses.isStudents(one.getClass()))
        return leaves.add(leaf);
      return false;
    });
    Iterator<Description> leaf = leaves.iterator();
    Iterator<JudgeTest> found = identify(leaves).iterator();
    junit.framework.Test wanted = keepCases(fresh, one -> {
      Description description = leaf.next();
      JudgeTest test = found.next();
      if (isWanted(test)) note(description, test);
      return isWanted(test);
    });
    noteDecorators(wanted);
    return wanted == null ? null : new JUnit38ClassRunner(wanted);
  }

  /** Null if none is kept. An adapter of a JUnit 4 class never is, as the class is found anyway. */
  private static junit.framework.Test keepCases(junit.framework.Test test,
      java.util.function.Predicate<TestCase> keeps) throws ReflectiveOperationException {
    if (test instanceof TestSuite) {
      TestSuite kept = new TestSuite(((TestSuite) test).getName());
      for (junit.framework.Test member : Collections.list(((TestSuite) test).tests())) {
        junit.framework.Test rest = keepCases(member, keeps);
        if (rest != null) kept.addTest(rest);
      }
      return kept.testCount() == 0 ? null : kept;
    }
    if (test instanceof TestDecorator) {
      junit.framework.Test rest = keepCases(((TestDecorator) test).getTest(), keeps);
      if (rest == null) return null;
      Field decorated = TestDecorator.class.getDeclaredField("fTest");
      decorated.setAccessible(true);
      decorated.set(test, rest);
      return test;
    }
    return test instanceof TestCase && keeps.test((TestCase) test) ? test : null;
  }

  /** When a TestSetup fails, JUnit describes it as a test, without the tests in it. */
  private void noteDecorators(junit.framework.Test test) {
    if (test instanceof TestSuite) {
      for (junit.framework.Test member : Collections.list(((TestSuite) test).tests())) noteDecorators(member);
    } else if (test instanceof TestDecorator) {
      for (JudgeTest inner : testsIn(new JUnit38ClassRunner(test).getDescription()))
        note(Description.createTestDescription(test.getClass(), test.toString()), inner);
      noteDecorators(((TestDecorator) test).getTest());
    }
  }

  private void noteWarning(TestCase test) {
    try {
      test.runBare();
    } catch (Throwable error) {
      if (!String.valueOf(error.getMessage()).startsWith("No tests found"))
        warning = JudgeEnding.failed(error);
    }
  }

  private void note(Description description, JudgeTest test) {
    tests.putIfAbsent(description, new ArrayList<>());
    tests.get(description).add(test);
  }

  private static void addLeaves(Description description, List<Description> leaves) {
    if (description.isTest() && description.getMethodName() != null) leaves.add(description);
    for (Description child : description.getChildren()) addLeaves(child, leaves);
  }

  private List<JudgeTest> testsIn(Description description) {
    List<JudgeTest> inside = new ArrayList<>(tests.getOrDefault(description, List.of()));
    for (Description child : description.getChildren()) inside.addAll(testsIn(child));
    return inside;
  }

  /** A name that is more than its method's may hold the student's values, so such cases are numbered. */
  private List<JudgeTest> identify(List<Description> leaves) {
    List<JudgeTest> found = new ArrayList<>();
    Map<String, JudgeTest> lastCases = new HashMap<>();
    for (Description leaf : leaves) {
      Method method = methodOf(leaf);
      String methodName = method == null ? "test" : method.getName();
      String name = leaf.getClassName() + "." + methodName;
      String id = JudgeDriver.JUNIT4 + "/[runner:" + leaf.getClassName() + "]/[test:" + methodName + "("
          + leaf.getClassName() + ")]";
      JudgeTest test = new JudgeTest(id, name, method);
      if (!methodName.equals(leaf.getMethodName())) {
        JudgeTest before = lastCases.get(id);
        int index = before == null ? 0 : JudgeSelector.pathOf(before.id)[0] + 1;
        test = new JudgeTest(id + "/[case:#" + index + "]", name + "[" + index + "]", method);
        lastCases.put(id, test);
        if (before != null) before.nextId = test.id;
      }
      found.add(isWanted(test) ? test : new JudgeTest(storedIdOf(leaf, test.id), test.name, method));
    }
    return found;
  }

  /**
   * The `list` of an exported problem may hold the vintage engine's own id, with its suite and parameters.
   */
  private String storedIdOf(Description leaf, String otherwise) {
    for (String id : askedIds) {
      String last = URLDecoder.decode(id.substring(id.lastIndexOf('/')), StandardCharsets.UTF_8);
      if (last.equals("/[test:" + leaf.getDisplayName() + "]")) return id;
    }
    return otherwise;
  }

  /** JUnit puts the parameters after the method's name, and other runners before it. */
  private static Method methodOf(Description leaf) {
    Class<?> type = JudgeClasses.load(leaf.getClassName());
    if (type == null) return null;
    String[] words = leaf.getMethodName().split("[^\\p{javaJavaIdentifierPart}]+");
    Map<String, Method> annotated = testMethodsOf(type);
    for (String word : words) {
      try {
        if (annotated.containsKey(word) || word.equals(words[0])) return type.getMethod(word);
      } catch (NoSuchMethodException takesParameters) {
        if (annotated.containsKey(word)) return annotated.get(word);
      }
    }
    return null;
  }

  private final class Listener extends RunListener {
    private final Map<Description, Integer> ended = new HashMap<>();
    /** Of the tests that are running. It is null while one has neither failed nor skipped itself. */
    private final Map<Description, JudgeEnding> endings = new HashMap<>();

    @Override
    public void testStarted(Description test) {
      JudgeEquality.culprit = null;
      driver.state.begin();
      endings.put(test, null);
    }

    @Override
    public void testFailure(Failure failure) {
      endBadly(failure.getDescription(), JudgeEnding.failed(failure.getException()));
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
      endBadly(failure.getDescription(), JudgeEnding.skipped(failure.getMessage()));
    }

    @Override
    public void testIgnored(Description test) {
      Ignore ignore = test.getAnnotation(Ignore.class);
      JudgeEnding ending = JudgeEnding.skipped(ignore == null ? "" : ignore.value());
      if (test.isTest())
        report(test, ending);
      else
        endBadly(test, ending);
    }

    @Override
    public void testFinished(Description test) {
      JudgeEnding ending = endings.remove(test);
      report(test, ending == null ? JudgeEnding.passed() : ending);
    }

    private void endBadly(Description description, JudgeEnding ending) {
      if (endings.containsKey(description)) {
        JudgeEnding earlier = endings.get(description);
        if (earlier == null || earlier.isSkip()) endings.put(description, ending);
        return;
      }
      Set<String> ids = new HashSet<>();
      for (JudgeTest test : testsIn(description)) ids.add(test.id);
      driver.reportSuite(ids::contains, ending);
      if (!driver.isListing() || !ending.isSkip()) return;
      List<Description> leaves = new ArrayList<>();
      addLeaves(description, leaves);
      leaves.removeAll(ended.keySet());
      for (Description leaf : leaves) report(leaf, ending);
    }

    private void report(Description description, JudgeEnding ending) {
      List<JudgeTest> named = tests.get(description);
      int turn = ended.getOrDefault(description, 0);
      ended.put(description, turn + 1);
      if (named != null) driver.report(named.get(turn % named.size()), ending);
    }
  }
}
