import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.Paths;
import java.util.*;
import org.junit.platform.engine.*;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.*;
import org.junit.platform.launcher.core.*;

/** Runs JUnit 5 tests. judge/grading/unit_tests.cpp describes the request and the records. */
public final class JudgeDriver implements TestExecutionListener {
  private final String mark;
  private final String passed;
  private final String wantedName;
  private final String selector;
  private final OutputStream channel = new FileOutputStream(FileDescriptor.out);
  private final List<String> testFiles;

  private JudgeDriver(String[] request, List<String> testFiles) {
    mark = request[0];
    passed = request[1];
    wantedName = request[2];
    selector = request[3];
    this.testFiles = testFiles;
  }

  /** The arguments are the folder of the classes, then the test files. */
  public static void main(String[] args) throws IOException {
    String[] request = new String(System.in.readAllBytes(), StandardCharsets.UTF_8).split("\0", -1);
    System.in.close();
    System.setIn(InputStream.nullInputStream());
    // Closing the real one would close the channel too.
    System.setOut(new PrintStream(System.out, true) {
      @Override
      public void close() {
        flush();
      }
    });
    JudgeDriver driver = new JudgeDriver(request, Arrays.asList(args).subList(1, args.length));
    List<? extends DiscoverySelector> wanted = driver.selector.isEmpty()
        ? DiscoverySelectors.selectClasspathRoots(Set.of(Paths.get(args[0])))
        : List.of(DiscoverySelectors.selectUniqueId(driver.selector));
    LauncherFactory.create().execute(
        LauncherDiscoveryRequestBuilder.request().selectors(wanted).build(), driver);
    driver.write("end", "", "", "", 0, "");
    System.exit(0);
  }

  /** Such as StackTest.pops, or StackTest.pops[2] for one case of a parameterized test. */
  private static String nameOf(TestIdentifier test) {
    TestSource source = test.getSource().orElse(null);
    if (!(source instanceof MethodSource))
      return test.getDisplayName();
    MethodSource method = (MethodSource) source;
    StringBuilder name = new StringBuilder(method.getClassName() + "." + method.getMethodName());
    for (UniqueId.Segment part : UniqueId.parse(test.getUniqueId()).getSegments()) {
      if (part.getValue().startsWith("#"))
        name.append("[" + part.getValue().substring(1) + "]");
    }
    return name.toString();
  }

  private String testFileNamed(String name) {
    for (String file : testFiles) {
      if (("/" + file).endsWith("/" + name))
        return file;
    }
    return "";
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    boolean failed = result.getStatus() == TestExecutionResult.Status.FAILED;
    if (!test.isTest() && !failed)
      return;
    String status = result.getStatus() == TestExecutionResult.Status.SUCCESSFUL ? passed : "skip";
    String file =
        testFileNamed(nameOf(test).replaceAll("(\\$.*|\\.[^.]*)$", "").replaceAll(".*\\.", "") + ".java");
    int line = 0;
    String message = "";
    if (failed) {
      Throwable error = result.getThrowable().orElseGet(Error::new);
      status = error instanceof AssertionError ? "fail" : "error";
      message = error instanceof AssertionError ? String.valueOf(error.getMessage()) : error.toString();
      String place = "";
      for (StackTraceElement frame : error.getStackTrace()) {
        if (!testFileNamed(frame.getFileName()).isEmpty()) {
          file = testFileNamed(frame.getFileName());
          line = frame.getLineNumber();
        } else if (place.isEmpty() && line == 0 && frame.getModuleName() == null) {
          place = " (" + frame.getFileName() + ", line " + frame.getLineNumber() + ")";
        }
      }
      if (status.equals("error"))
        message += place;
    }
    String name = test.isTest() || wantedName.isEmpty() ? nameOf(test) : wantedName;
    write(status, name, test.getUniqueId(), file, line, message);
  }

  private void write(String status, String name, String id, String file, int line, String message) {
    String record = String.join(
        "\0", mark, status, name, id, file, String.valueOf(line), message.replace("\0", "\\0"), "");
    try {
      System.out.flush();
      channel.write(record.getBytes(StandardCharsets.UTF_8));
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }
}
