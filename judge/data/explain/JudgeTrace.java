import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.util.Arrays;

/**
 * Starts the class that its first argument names. It stops the program at the call that prints the byte at
 * JUDGE_TRACE_OFFSET of its output, and writes the stack to stderr.
 */
public class JudgeTrace extends OutputStream {
  private final PrintStream output = System.out;
  private long left = Long.parseLong(System.getenv("JUDGE_TRACE_OFFSET"));

  @Override
  public void write(int value) {
    output.write(value);
    if (--left >= 0) return;
    output.flush();
    StringBuilder stack = new StringBuilder("\njudge: stopped at\n");
    String callee = "";
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      String name = frame.getClassName();
      if (name.equals("JudgeTrace")) continue;
      if (name.matches("(java|jdk|sun)\\..*")) {
        callee = name;
        continue;
      }
      // The program's own buffer holds what earlier lines printed.
      if (callee.equals("java.io.PrintStream")) stack.append(frame.getFileName() + ":" + frame.getLineNumber());
      break;
    }
    System.err.println(stack);
    Runtime.getRuntime().halt(0);
  }

  public static void main(String[] arguments) throws Exception {
    System.setOut(new PrintStream(new JudgeTrace(), true, "UTF-8"));
    Method main = Class.forName(arguments[0]).getMethod("main", String[].class);
    main.setAccessible(true);
    main.invoke(null, (Object) Arrays.copyOfRange(arguments, 1, arguments.length));
  }
}
