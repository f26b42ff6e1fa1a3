package judgedriver;

import java.io.*;
import java.lang.invoke.MethodType;
import java.lang.reflect.*;
import java.nio.charset.StandardCharsets;
import java.security.CodeSource;
import java.util.*;

/** The teacher's classes, from the index that judge/grading/unit_java.cpp writes. */
final class JudgeClasses {
  static final class Place {
    final String file;
    final int line;

    Place(String file, int line) {
      this.file = file;
      this.line = line;
    }
  }

  /** That of the program and the tests, which is new for each run in a JVM that stays. */
  static volatile ClassLoader loader;

  /** The file of each class. */
  private static final Map<String, String> FILES = new TreeMap<>();
  /** The first line of each method, by its class, name and descriptor. */
  private static final Map<String, String> LINES = new HashMap<>();

  static {
    try (InputStream index = JudgeClasses.class.getResourceAsStream("index")) {
      String[] fields = new String(index.readAllBytes(), StandardCharsets.UTF_8).split("\0");
      for (int at = 0; at + 1 < fields.length; at += 2)
        (fields[at].contains("(") ? LINES : FILES).put(fields[at], fields[at + 1]);
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  /** Those at which a runner can start. None is initialized. */
  static List<Class<?>> candidates() {
    List<Class<?>> classes = new ArrayList<>();
    for (String name : FILES.keySet()) {
      Class<?> type = load(name);
      if (type != null && (type.getEnclosingClass() == null || Modifier.isStatic(type.getModifiers())))
        classes.add(type);
    }
    return classes;
  }

  /** Null if there is none. */
  static Class<?> load(String name) {
    try {
      return Class.forName(name, false, loader);
    } catch (ClassNotFoundException missing) {
      return null;
    }
  }

  /** Null if the class is not the teacher's. */
  static String fileOf(String className) { return FILES.get(className); }

  static boolean isStudents(Class<?> type) {
    CodeSource source = type.getProtectionDomain().getCodeSource();
    return fileOf(type.getName()) == null && source != null && source.getLocation() != null
        && source.getLocation().getPath().endsWith("/classes/");
  }

  static Place startOf(Method method) {
    String owner = method.getDeclaringClass().getName();
    String descriptor =
        MethodType.methodType(method.getReturnType(), method.getParameterTypes()).toMethodDescriptorString();
    return new Place(FILES.getOrDefault(owner, ""),
        Integer.parseInt(LINES.getOrDefault(owner + "." + method.getName() + descriptor, "0")));
  }
}
