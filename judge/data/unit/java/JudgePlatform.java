package judgedriver;

import java.lang.reflect.Method;
import java.util.*;
import java.util.function.Predicate;
import org.junit.platform.commons.support.ReflectionSupport;
import org.junit.platform.engine.*;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.*;
import org.junit.platform.launcher.core.*;

/** Runs the tests of JUnit 5, through its launcher. */
final class JudgePlatform implements Runnable, TestExecutionListener, PostDiscoveryFilter {
  private static Launcher kept;

  private final JudgeDriver driver;
  private final Map<String, TestDescriptor> descriptors = new HashMap<>();
  private final Set<String> started = new HashSet<>();
  private TestPlan plan;
  /** While tests are listed, a case waits here until it is known which comes next. */
  private JudgeTest held;
  private JudgeEnding heldEnding;

  JudgePlatform(JudgeDriver driver) { this.driver = driver; }

  @Override
  public void run() {
    LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request().filters(this);
    if (driver.isListing()) {
      for (Class<?> type : JudgeClasses.candidates()) request.selectors(DiscoverySelectors.selectClass(type));
      // These two would find tests a second time.
      request.filters(EngineFilter.excludeEngines("junit-vintage", "junit-platform-suite"));
    } else {
      Set<String> engines = new HashSet<>();
      for (String id : driver.askedIds(false)) {
        request.selectors(DiscoverySelectors.selectUniqueId(id));
        engines.add(UniqueId.parse(id).getEngineId().orElseThrow());
      }
      request.filters(EngineFilter.includeEngines(new ArrayList<>(engines)));
    }
    // What is printed belongs to the test that ends next.
    request.configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
    if (driver.runsSkipped)
      request.configurationParameter("junit.jupiter.conditions.deactivate", "org.junit.*.DisabledCondition");
    launcher().execute(request.build(), this);
  }

  /** A JVM that stays keeps it for the next run, unless a part of it could come from the course's jars. */
  private static Launcher launcher() {
    if (kept != null) return kept;
    LauncherConfig silent =
        LauncherConfig.builder().enableTestExecutionListenerAutoRegistration(false).build();
    Launcher launcher = LauncherFactory.create(silent);
    for (String entry : System.getProperty("java.class.path").split(":")) {
      if (entry.endsWith(".jar") && !entry.startsWith("/usr/share/java/")) return launcher;
    }
    return kept = launcher;
  }

  @Override
  public FilterResult apply(TestDescriptor descriptor) {
    descriptors.put(descriptor.getUniqueId().toString(), descriptor);
    return FilterResult.included(null);
  }

  @Override
  public void testPlanExecutionStarted(TestPlan plan) {
    this.plan = plan;
  }

  /** JUnit has no selector for "all further cases", so each case lets in the one after it. */
  @Override
  public void dynamicTestRegistered(TestIdentifier test) {
    int[] path = JudgeSelector.pathOf(test.getUniqueId());
    TestDescriptor method = descriptors.get(JudgeSelector.methodOf(test.getUniqueId()));
    if (path.length == 0 || method == null) return;
    UniqueId parent = UniqueId.parse(test.getParentId().orElseThrow());
    for (String type : List.of("test-template-invocation", "dynamic-test", "dynamic-container")) {
      UniqueId next = parent.append(type, "#" + (path[path.length - 1] + 1));
      JudgeSelector taker = driver.selectorOf(next.toString());
      if (taker != null && !taker.id.equals(next.toString())) allow(method, next);
    }
  }

  /** The filter's method has had several names. */
  private static void allow(TestDescriptor method, UniqueId id) {
    try {
      Object filter = method.getClass().getMethod("getDynamicDescendantFilter").invoke(method);
      for (Method allow : filter.getClass().getMethods()) {
        if (allow.getName().startsWith("allow")
            && List.of(allow.getParameterTypes()).contains(UniqueId.class))
          allow.invoke(filter, id);
      }
    } catch (ReflectiveOperationException ofOtherEngine) {
      // Only Jupiter leaves out the cases that were not asked for.
    }
  }

  @Override
  public void executionStarted(TestIdentifier test) {
    started.add(test.getUniqueId());
    JudgeEquality.culprit = null;
    if (test.isTest()) driver.state.begin();
  }

  @Override
  public void executionSkipped(TestIdentifier test, String reason) {
    if (test.isTest())
      report(test, JudgeEnding.skipped(reason));
    else
      skipAllIn(test, JudgeEnding.skipped(reason));
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    Throwable error = result.getThrowable().orElse(null);
    JudgeEnding ending = result.getStatus() == TestExecutionResult.Status.SUCCESSFUL ? JudgeEnding.passed()
        : result.getStatus() == TestExecutionResult.Status.FAILED
        ? JudgeEnding.failed(error == null ? new AssertionError() : error)
        : JudgeEnding.skipped(error == null ? "" : error.getMessage());
    String id = test.getUniqueId();
    if (test.isTest()) {
      report(test, ending);
      return;
    }
    if (JudgeSelector.pathOf(id).length == 0) release(null);
    if (ending.isSkip()) {
      skipAllIn(test, ending);
    } else if (result.getStatus() == TestExecutionResult.Status.FAILED) {
      JudgeTest container = testOf(test);
      if (container.method == null) {
        driver.reportSuite(within(id), ending);
        return;
      }
      // A source of cases that throws has not harmed the earlier ones. It counts as a case after the last.
      driver.reportObstacle(within(id), ending);
      if (!driver.isListing())
        driver.report(
            new JudgeTest(id + "/[end:#" + Integer.MAX_VALUE + "]", container.name, container.method),
            ending);
    }
  }

  private static Predicate<String> within(String container) {
    return id -> id.equals(container) || id.startsWith(container + "/");
  }

  private void skipAllIn(TestIdentifier container, JudgeEnding ending) {
    if (!driver.isListing()) {
      driver.reportObstacle(within(container.getUniqueId()), ending);
      return;
    }
    Set<TestIdentifier> children = plan.getChildren(container);
    if (children.isEmpty()) report(container, ending);
    for (TestIdentifier child : children) {
      if (!started.contains(child.getUniqueId())) skipAllIn(child, ending);
    }
  }

  private void report(TestIdentifier identifier, JudgeEnding ending) {
    started.add(identifier.getUniqueId());
    JudgeTest test = testOf(identifier);
    release(test.id);
    if (driver.isListing() && JudgeSelector.pathOf(test.id).length > 0) {
      held = test;
      heldEnding = ending;
    } else {
      driver.report(test, ending);
    }
  }

  private void release(String nextId) {
    if (held == null) return;
    held.nextId = nextId;
    driver.report(held, heldEnding);
    held = null;
  }

  /** Its name is such as StackTest.pops, or StackTest.pops[2] for one case of a parameterized test. */
  private JudgeTest testOf(TestIdentifier test) {
    String id = test.getUniqueId();
    TestIdentifier owner = test;
    while (JudgeSelector.pathOf(owner.getUniqueId()).length > 0) owner = plan.getParent(owner).orElseThrow();
    TestSource source = owner.getSource().orElse(null);
    if (!(source instanceof MethodSource)) return new JudgeTest(id, test.getDisplayName(), null);
    MethodSource method = (MethodSource) source;
    StringBuilder name = new StringBuilder(method.getClassName() + "." + method.getMethodName());
    for (UniqueId.Segment part : UniqueId.parse(id).getSegments()) {
      if (part.getValue().startsWith("#")) name.append("[" + part.getValue().substring(1) + "]");
    }
    Class<?> type = JudgeClasses.load(method.getClassName());
    return new JudgeTest(id, name.toString(),
        ReflectionSupport.findMethod(type, method.getMethodName(), method.getMethodParameterTypes())
            .orElse(null));
  }
}
