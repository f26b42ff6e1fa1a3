package judgewarm;

import java.io.File;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.util.*;

/**
 * Runs one program again and again, each time from a new class loader and in a new thread. After each run it
 * checks that what the JVM shares is as it was.
 *
 * <p>Usage: ProgramHost MAIN_CLASS SHARED_PACKAGE..., with its own folder last on the class path.
 */
public final class ProgramHost {
  private final ThreadGroup group =
      new ThreadGroup(Thread.currentThread().getThreadGroup().getParent(), "main");
  private final List<String> shared;
  private final URL[] classPath;
  private final List<Object> settings;
  private int unnamedThreads;

  private ProgramHost(List<String> shared) throws Exception {
    this.shared = shared;
    String path = System.getProperty("java.class.path");
    path = path.substring(0, path.lastIndexOf(':'));
    System.setProperty("java.class.path", path);
    List<URL> urls = new ArrayList<>();
    for (String entry : path.split(":")) {
      // The machine's own jars hold only frameworks, and opening them again would take time.
      if (!entry.startsWith("/usr/share/java/")) urls.add(new File(entry).getCanonicalFile().toURI().toURL());
    }
    classPath = urls.toArray(new URL[0]);
    settings = settings();
  }

  public static void main(String[] names) throws Exception {
    Host.load();
    Host.require(Host.watchHashes());
    ProgramHost host = new ProgramHost(Arrays.asList(names).subList(1, names.length));
    while (true) {
      String[] arguments = Host.next(0);
      boolean isAsFresh = false;
      try {
        isAsFresh = host.run(names[0], arguments);
      } finally {
        Host.require(isAsFresh);
      }
    }
  }

  private boolean run(String name, String[] arguments) throws Exception {
    try (ProgramLoader loader = new ProgramLoader(classPath, shared)) {
      Class<?> program = Class.forName(name, false, loader);
      return Modifier.isStatic(program.getMethod("main", String[].class).getModifiers())
          && Host.callMain(group, loader, program, arguments) && leftNoThread() && loader.stayedApart()
          && !Host.sawHash() && !Host.hasFinalizable() && settings.equals(settings());
    }
  }

  /** A thread without a name gets a number, which a fresh JVM counts from 0. */
  private boolean leftNoThread() {
    Thread[] threads = new Thread[64];
    int count = group.getParent().enumerate(threads);
    for (int at = 0; at < count; at++) {
      Thread thread = threads[at];
      ThreadGroup of = thread.getThreadGroup();
      boolean isOfJvm = of == group.getParent() || of != null && of.getName().equals("InnocuousThreadGroup");
      if (thread != Thread.currentThread() && !(isOfJvm && thread.isDaemon())) return false;
    }
    return count < threads.length
        && new Thread().getName().equals("Thread-".concat(String.valueOf(unnamedThreads++)));
  }

  /** What a program can set for the whole JVM, through the packages that ProgramLoader lets pass. */
  @SuppressWarnings("removal")
  private List<Object> settings() {
    Map<Object, Object> properties = new HashMap<>(System.getProperties());
    // The first date sets it, to this in the sandbox.
    properties.remove("user.timezone", "GMT");
    return Arrays.asList(properties, Locale.getDefault(), Locale.getDefault(Locale.Category.FORMAT),
        Locale.getDefault(Locale.Category.DISPLAY), Thread.getDefaultUncaughtExceptionHandler(),
        System.getSecurityManager(), group.getMaxPriority());
  }
}
