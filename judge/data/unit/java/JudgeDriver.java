package judgedriver;

import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.function.Predicate;

/** Runs JUnit's tests. judge/grading/unit_driver.hpp describes the request and the records. */
public final class JudgeDriver {
  static final String JUNIT4 = "[engine:junit-vintage]";

  final boolean runsSkipped;
  final JudgeState state;
  private final String mark;
  private final String success;
  /** By id, in the order of the request. */
  private final Map<String, JudgeSelector> asked = new LinkedHashMap<>();
  private final List<JudgeSelector> takingFurther = new ArrayList<>();
  private final OutputStream channel = new FileOutputStream(FileDescriptor.out);
  private JudgeTest lastRan;
  private String lastSelector;

  private JudgeDriver(String[] request) {
    mark = request[0];
    success = request[1];
    runsSkipped = request[2].equals("run");
    for (int at = 3; at < request.length - 1; at++) {
      JudgeSelector selector = new JudgeSelector(request[at]);
      asked.put(selector.id, selector);
      if (!selector.id.equals(selector.text)) takingFurther.add(selector);
    }
    state = new JudgeState(asked.size());
  }

  public static void main(String[] args) throws IOException {
    JudgeClasses.loader = Thread.currentThread().getContextClassLoader();
    JudgeEquality.culprit = null;
    byte[] request = System.in.readAllBytes();
    System.in.close();
    System.setIn(InputStream.nullInputStream());
    // Closing the real one would close the channel too.
    System.setOut(new PrintStream(System.out, true) {
      @Override
      public void close() {
        flush();
      }
    });
    int exitCode = 1;
    try {
      JudgeDriver driver = new JudgeDriver(new String(request, StandardCharsets.UTF_8).split("\0", -1));
      driver.runPart("JudgePlatform", false);
      driver.runPart("JudgeJUnit4", true);
      driver.send(List.of("end", "", "", "", "", "", driver.state.summary(), "", "", "", ""));
      exitCode = 0;
    } catch (Throwable error) {
      error.printStackTrace(new PrintStream(new FileOutputStream(FileDescriptor.err), true));
    } finally {
      // The thread of a test that timed out may still run.
      if (exitCode != 0 || !isLastThread()) System.exit(exitCode);
    }
  }

  /** A framework's timer gets a moment to end. */
  private static boolean isLastThread() {
    Thread[] threads = new Thread[8];
    int count = Thread.currentThread().getThreadGroup().enumerate(threads);
    try {
      for (int at = 0; at < count; at++) {
        if (threads[at] == Thread.currentThread()) continue;
        threads[at].join(20);
        if (threads[at].isAlive()) return false;
      }
    } catch (InterruptedException ofTest) {
      return false;
    }
    return count < threads.length;
  }

  /** A part is compiled only where its JUnit is, and loaded only when one of its tests is to run. */
  private void runPart(String name, boolean isJUnit4) throws ReflectiveOperationException {
    if (isListing() ? JudgeDriver.class.getResource(name + ".class") != null : !askedIds(isJUnit4).isEmpty())
      ((Runnable) Class.forName("judgedriver." + name)
              .getDeclaredConstructor(JudgeDriver.class)
              .newInstance(this))
          .run();
  }

  boolean isListing() { return asked.isEmpty(); }

  List<String> askedIds(boolean ofJUnit4) {
    List<String> ids = new ArrayList<>();
    for (String id : asked.keySet()) {
      if (id.startsWith(JUNIT4) == ofJUnit4) ids.add(id);
    }
    return ids;
  }

  /** The selector that names a test or takes it as a further case, or null. */
  JudgeSelector selectorOf(String id) {
    if (asked.containsKey(id)) return asked.get(id);
    for (JudgeSelector selector : takingFurther) {
      if (selector.takesFurther(id)) return selector;
    }
    return null;
  }

  synchronized void report(JudgeTest test, JudgeEnding ending) {
    JudgeSelector selector =
        isListing() ? new JudgeSelector(JudgeSelector.textFor(test.id, test.nextId)) : selectorOf(test.id);
    state.end(test);
    if (selector == null) return;
    if (!ending.isSkip()) {
      lastRan = test;
      lastSelector = selector.text;
    }
    // A further case can fail the one that takes it, but cannot stand in for it.
    boolean isFurther = !selector.id.equals(test.id);
    if (isFurther && !ending.isFailure()) return;
    selector.isReported |= !isFurther;
    write(ending.status(success), selector.text, test, ending);
  }

  /** For what keeps tests from starting. `holds` tells their ids. */
  synchronized void reportObstacle(Predicate<String> holds, JudgeEnding ending) {
    JudgeTest none = new JudgeTest("", "", null);
    if (isListing() && ending.isFailure()) write(ending.status(success), "", none, ending);
    for (JudgeSelector selector : asked.values()) {
      if (!selector.isReported && holds.test(selector.id)) {
        selector.isReported = true;
        write(ending.status(success), selector.text, none, ending);
      }
    }
  }

  /** For a class or a suite that failed in its set-up, or in its tear-down if one of its tests has run. */
  synchronized void reportSuite(Predicate<String> holds, JudgeEnding ending) {
    if (ending.isFailure() && lastRan != null && holds.test(lastRan.id))
      write(ending.status(success), lastSelector, lastRan, ending);
    else
      reportObstacle(holds, ending);
  }

  private void write(String status, String selector, JudgeTest test, JudgeEnding ending) {
    JudgeClasses.Place place = ending.placeIn(test, isListing());
    send(List.of(status, selector, test.name, "", place.file, String.valueOf(place.line), ending.message,
        test.title(), test.weight(), "", test.visibility()));
  }

  private void send(List<String> fields) {
    StringBuilder record = new StringBuilder(mark).append('\0');
    for (String field : fields) record.append(field.replace("\0", "\\0")).append('\0');
    try {
      System.out.flush();
    } catch (RuntimeException ofReplacedStream) {
      // What it holds back would be lost under JUnit's own runner too.
    }
    try {
      channel.write(record.toString().getBytes(StandardCharsets.UTF_8));
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }
}
