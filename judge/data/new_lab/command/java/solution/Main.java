import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

public class Main {
  public static void main(String[] args) throws IOException {
    if (!Files.isReadable(Path.of(args[0]))) {
      System.err.println("cannot open " + args[0]);
      System.exit(2);
    }
    int lines = Files.readAllLines(Path.of(args[0])).size();
    if (args.length > 1) {
      Files.writeString(Path.of(args[1]), lines + "\n");
    } else {
      System.out.println(lines);
    }
  }
}
