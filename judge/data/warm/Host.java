package judgewarm;

import java.io.*;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * What a JVM needs to make one run after another. The native methods are in judge/sandbox/host/jvm.cpp. A
 * host that cannot promise the result of a fresh JVM halts, and the judge makes the run again in one.
 */
final class Host {
  /** Shows what is left in it, which a JVM loses as it ends. */
  private static final class Buffer extends BufferedOutputStream {
    Buffer(FileDescriptor descriptor) { super(new FileOutputStream(descriptor)); }

    boolean isEmpty() { return count == 0; }
  }

  private static Buffer output;
  private static Buffer errors;

  private static native byte[] awaitRun(int exitCode);

  private static native void reopen(FileDescriptor descriptor, int number);

  static native boolean watchHashes();

  /** Whether a program has taken a hash from an object's identity, which counts the hashes before it. */
  static native boolean sawHash();

  /** Whether an object's `finalize` is still to be called. */
  static native boolean hasFinalizable();

  /** Sets what the JVM's messages call a loader that has no class yet. */
  static native void rename(ClassLoader loader, String name);

  /** Calls `main` in a new thread, and returns whether that threw nothing. */
  static native boolean callMain(ThreadGroup group, ClassLoader loader, Class<?> program, String[] arguments);

  /** The first thing that this new thread calls. */
  static void enter(ClassLoader loader) { Thread.currentThread().setContextClassLoader(loader); }

  static void load() { System.load(new File("libjudge-host.so").getAbsolutePath()); }

  /** Ends a run, waits for the next, and returns its arguments. The standard streams are then new. */
  static String[] next(int exitCode) throws IOException {
    require(output == null || output.isEmpty() && errors.isEmpty());
    String[] arguments = new String(awaitRun(exitCode), StandardCharsets.UTF_8).split("\0", -1);
    reopen(FileDescriptor.in, 0);
    reopen(FileDescriptor.out, 1);
    reopen(FileDescriptor.err, 2);
    output = new Buffer(FileDescriptor.out);
    errors = new Buffer(FileDescriptor.err);
    System.setIn(new BufferedInputStream(new FileInputStream(FileDescriptor.in)));
    System.setOut(new PrintStream(output, true, encodingOf("stdout.encoding")));
    System.setErr(new PrintStream(errors, true, encodingOf("stderr.encoding")));
    return Arrays.copyOf(arguments, arguments.length - 1);
  }

  private static String encodingOf(String property) {
    return System.getProperty(
        property, System.getProperty("sun.".concat(property), Charset.defaultCharset().name()));
  }

  static void require(boolean isAsFresh) {
    if (!isAsFresh) Runtime.getRuntime().halt(1);
  }
}
