package judgewarm;

import java.io.IOException;
import java.util.spi.ToolProvider;

/** Runs javac for each list of arguments. Nothing of one compilation is kept for the next. */
public final class CompilerHost {
  public static void main(String[] unused) throws IOException {
    Host.load();
    // As for the command, which looks for classes in its working folder.
    System.setProperty("java.class.path", ".");
    ToolProvider javac = ToolProvider.findFirst("javac").get();
    for (int exitCode = 0;;) {
      String[] arguments = Host.next(exitCode);
      exitCode = javac.run(System.err, System.err, arguments);
      // Above 1 it is javac's own failure.
      Host.require(exitCode <= 1);
    }
  }
}
