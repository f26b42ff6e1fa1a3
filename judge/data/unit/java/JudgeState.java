package judgedriver;

import java.io.File;
import java.lang.annotation.Annotation;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.Supplier;

/**
 * Notices whether each of several tests in one JVM starts from the state that it would have alone. If each
 * does, the judge need not run them alone as well. Only a host's class loader tells which classes to look at.
 */
final class JudgeState {
  private static final List<Class<?>> VALUES = Arrays.asList(String.class, Integer.class, Long.class,
      Double.class, Boolean.class, Character.class, java.math.BigInteger.class, java.math.BigDecimal.class);
  /** Those of JUnit's annotations on a class that make its tests share nothing. */
  private static final List<String> LABELS = Arrays.asList("Disabled", "DisplayName", "FixMethodOrder",
      "Ignore", "Nested", "Order", "Tag", "TestMethodOrder", "Timeout");

  private final List<String> milliseconds = new ArrayList<>();
  private boolean isClean;
  private List<Object> first;
  private long began;

  JudgeState(int tests) { isClean = tests > 1 && JudgeClasses.loader instanceof Supplier; }

  synchronized void begin() {
    if (!isClean) return;
    List<Object> now = new ArrayList<>(Arrays.asList(System.in, System.out, System.err, Locale.getDefault(),
        new HashMap<>(System.getProperties()), Thread.currentThread().isInterrupted()));
    addFiles(new File("."), now);
    addFiles(new File("/tmp"), now);
    if (first == null) first = now;
    isClean = first.equals(now);
    began = System.nanoTime();
  }

  synchronized void end(JudgeTest test) {
    // The cases of one method may share whatever their source made.
    isClean &= first != null && JudgeSelector.pathOf(test.id).length == 0;
    if (isClean) milliseconds.add(String.valueOf((System.nanoTime() - began) / 1e6));
  }

  /** Each test's milliseconds, if all began from the same state. */
  synchronized String summary() {
    if (!isClean || JudgeClasses.loader.getResource("junit-platform.properties") != null) return "";
    try {
      for (Object type : (List<?>) ((Supplier<?>) JudgeClasses.loader).get()) {
        if (!keepsNothing((Class<?>) type)) return "";
      }
    } catch (LinkageError | RuntimeException unclear) {
      return "";
    }
    return String.join(" ", milliseconds);
  }

  private void addFiles(File folder, List<Object> state) {
    File[] files = folder.listFiles();
    for (File file : files == null ? new File[0] : files) {
      if (state.size() > 1000) isClean = false;
      if (!isClean) return;
      state.add(Arrays.asList(file.getPath(), file.length(), file.lastModified()));
      addFiles(file, state);
    }
  }

  private static boolean keepsNothing(Class<?> type) {
    for (Field field : type.getDeclaredFields()) {
      boolean lasts = Enum.class.isAssignableFrom(type) || Modifier.isStatic(field.getModifiers());
      Class<?> of = field.getType();
      boolean isValue = of.isPrimitive() || of.isEnum() || VALUES.contains(of);
      if (lasts && !field.isSynthetic() && !(isValue && Modifier.isFinal(field.getModifiers()))) return false;
    }
    for (Annotation annotation : type.getDeclaredAnnotations()) {
      if (isOfJUnit(annotation.annotationType())
          && !LABELS.contains(annotation.annotationType().getSimpleName()))
        return false;
    }
    // JUnit calls a static method once for several tests.
    for (Method method : type.getDeclaredMethods()) {
      if (!Modifier.isStatic(method.getModifiers())) continue;
      if (method.getDeclaredAnnotations().length > 0 || isOfJUnit(method.getReturnType())) return false;
    }
    return true;
  }

  private static boolean isOfJUnit(Class<?> type) {
    return type.getName().startsWith("org.junit.") || type.getName().startsWith("junit.");
  }
}
