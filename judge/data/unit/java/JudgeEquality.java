package judgedriver;

import java.io.*;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;

/** Notices when a test compares a value that equals everything. Each `equals` of the student's calls it. */
public final class JudgeEquality {
  /** The class of such a value, if the running test has compared one. */
  static volatile String culprit;

  /** One probe clears a class, so that an honest `equals` stays quick. */
  private static final Set<Class<?>> CLEARED = ConcurrentHashMap.newKeySet();
  private static final ThreadLocal<Object> PROBED = new ThreadLocal<>();

  public static void enter(Object value) {
    if (CLEARED.contains(value.getClass()) || PROBED.get() != null) return;
    if (!equalsStranger(value))
      CLEARED.add(value.getClass());
    else if (!isProgramsOwnCall())
      culprit = value.getClass().getName();
  }

  private static synchronized boolean equalsStranger(Object value) {
    PrintStream output = System.out;
    PROBED.set(value);
    System.setOut(new PrintStream(OutputStream.nullOutputStream()));
    try {
      return value.equals(new Object());
    } catch (Throwable refusal) {
      return false;
    } finally {
      System.setOut(output);
      PROBED.remove();
    }
  }

  /** A program may use a wildcard for its own ends. */
  private static boolean isProgramsOwnCall() {
    return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
        .walk(frames
            -> frames.filter(frame -> !frame.getMethodName().equals("equals"))
                   .map(StackWalker.StackFrame::getDeclaringClass)
                   .filter(type -> type != JudgeEquality.class && !type.getModule().isNamed())
                   .findFirst())
        .map(JudgeClasses::isStudents)
        .orElse(false);
  }
}
