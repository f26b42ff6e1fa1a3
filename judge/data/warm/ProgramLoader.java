package judgewarm;

import java.net.URL;
import java.net.URLClassLoader;
import java.util.*;
import java.util.function.Supplier;

/**
 * Loads a program's classes anew. The JVM asks it for every other class that the program links to, so it
 * sees whether the program reaches a part of the JDK that may keep something for the next run.
 */
final class ProgramLoader extends URLClassLoader implements Supplier<List<Class<?>>> {
  /** These keep nothing for the whole JVM, apart from what ProgramHost checks, and these classes. */
  private static final List<String> PACKAGES =
      Arrays.asList("java.lang", "java.lang.annotation", "java.lang.constant", "java.lang.invoke",
          "java.lang.ref", "java.lang.reflect", "java.lang.runtime", "java.io", "java.math", "java.nio",
          "java.nio.charset", "java.nio.file", "java.nio.file.attribute", "java.text", "java.time",
          "java.time.chrono", "java.time.format", "java.time.temporal", "java.util", "java.util.concurrent",
          "java.util.concurrent.atomic", "java.util.concurrent.locks", "java.util.function",
          "java.util.random", "java.util.regex", "java.util.stream", "jdk.internal.reflect");
  private static final List<String> CLASSES = Arrays.asList(
      "java.lang.Runtime", "java.lang.ref.Cleaner", "java.util.TimeZone", "java.util.concurrent.Executors");

  static { registerAsParallelCapable(); }

  private final List<String> shared;
  private final List<Class<?>> defined = new Vector<>();
  private volatile boolean reachedOut;

  /** `shared` are the packages of the test framework, with all below them. They are loaded once. */
  ProgramLoader(URL[] classPath, List<String> shared) {
    super(classPath, getSystemClassLoader());
    this.shared = shared;
    Host.rename(this, "'app'");
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    String itsPackage = name.substring(0, Math.max(0, name.lastIndexOf('.')));
    if (isShared(itsPackage) || PACKAGES.contains(itsPackage) && !CLASSES.contains(name))
      return getParent().loadClass(name);
    synchronized (getClassLoadingLock(name)) {
      Class<?> type = findLoadedClass(name);
      if (type != null) return type;
      try {
        type = getPlatformClassLoader().loadClass(name);
      } catch (ClassNotFoundException notOfJdk) {
        try {
          defined.add(type = findClass(name));
          return type;
        } catch (ClassNotFoundException notOfProgram) {
          type = getParent().loadClass(name);
        }
      }
      reachedOut = true;
      return type;
    }
  }

  /** The classes that it has loaded so far, for JudgeState.java. */
  @Override
  public List<Class<?>> get() {
    return new ArrayList<>(defined);
  }

  /** The parent has the same class path, and would list each twice. */
  @Override
  public Enumeration<URL> findResources(String name) {
    return Collections.emptyEnumeration();
  }

  private boolean isShared(String name) {
    for (String top : shared) {
      if (name.startsWith(top) && (name.length() == top.length() || name.charAt(top.length()) == '.'))
        return true;
    }
    return false;
  }

  /** False also if anything made the JVM's own loader load a class of the program, which it would keep. */
  boolean stayedApart() {
    for (Package loaded : getParent().getDefinedPackages()) {
      if (!isShared(loaded.getName()) && !loaded.getName().equals("judgewarm")) return false;
    }
    return !reachedOut;
  }
}
