package judgedriver;

import java.util.*;

/** How a test, or what holds tests, ended. */
final class JudgeEnding {
  private static final int LONGEST_MESSAGE = 4096;

  private final String status;
  final String message;
  private final List<StackTraceElement> frames;

  private JudgeEnding(String status, String message, List<StackTraceElement> frames) {
    this.status = status;
    this.message = message.substring(0, Math.min(message.length(), LONGEST_MESSAGE));
    this.frames = frames;
  }

  /** For a test that JUnit passed. */
  static JudgeEnding passed() {
    String culprit = JudgeEquality.culprit;
    return culprit == null
        ? new JudgeEnding("", "", List.of())
        : new JudgeEnding("fail",
            "a value of the class " + culprit + " equals everything, so it passes no test", List.of());
  }

  static JudgeEnding skipped(String reason) {
    return new JudgeEnding("skip", reason == null ? "" : reason, List.of());
  }

  static JudgeEnding failed(Throwable error) {
    try {
      boolean saysNothing = error instanceof ExceptionInInitializerError && error.getCause() != null;
      return describe(saysNothing ? error.getCause() : error);
    } catch (RuntimeException | StackOverflowError ofItsOwnMethods) {
      return new JudgeEnding("error", error.getClass().getName(), List.of());
    }
  }

  private static JudgeEnding describe(Throwable error) {
    List<StackTraceElement> frames = List.of(error.getStackTrace());
    boolean isTimeout = error.getClass().getName().equals("org.junit.runners.model.TestTimedOutException")
        || (error instanceof java.util.concurrent.TimeoutException && !frames.isEmpty()
            && frames.get(0).getClassName().startsWith("org.junit."));
    if (error instanceof AssertionError || isTimeout)
      return new JudgeEnding("fail", Objects.toString(error.getMessage(), ""), frames);
    String message = error.toString();
    for (StackTraceElement frame : frames) {
      Class<?> owner = frame.getModuleName() == null ? JudgeClasses.load(frame.getClassName()) : null;
      if (owner != null && JudgeClasses.isStudents(owner))
        return new JudgeEnding(
            "error", message + " (" + frame.getFileName() + ", line " + frame.getLineNumber() + ")", frames);
    }
    return new JudgeEnding("error", message, frames);
  }

  boolean isSkip() { return status.equals("skip"); }

  boolean isFailure() { return !status.isEmpty() && !isSkip(); }

  String status(String success) { return status.isEmpty() ? success : status; }

  /** A listing tells the judge where the test stands, so there the line is never that of a set-up. */
  JudgeClasses.Place placeIn(JudgeTest test, boolean isListing) {
    JudgeClasses.Place place = test.start();
    for (StackTraceElement frame : frames) {
      String file = JudgeClasses.fileOf(frame.getClassName());
      if (file == null) continue;
      boolean isInTest = test.method != null
          && frame.getClassName().equals(test.method.getDeclaringClass().getName())
          && (frame.getMethodName().equals(test.method.getName())
              || frame.getMethodName().startsWith("lambda$" + test.method.getName() + "$"));
      if (isInTest || !isListing || test.method == null)
        place = new JudgeClasses.Place(file, frame.getLineNumber());
      if (isInTest) break;
    }
    return place;
  }
}
