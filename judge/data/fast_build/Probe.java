import java.io.*;
import java.util.*;

/** Takes javac through what a student's program does, so that it loads the same classes. */
public class Probe {
    enum Kind { WALL, FLOOR }

    static class Cell implements Comparable<Cell> {
        int value;

        @Override
        public int compareTo(Cell other) {
            return value - other.value;
        }
    }

    public static void main(String[] args) throws IOException {
        Map<String, List<int[]>> seen = new HashMap<>();
        try (Scanner in = new Scanner(System.in)) {
            while (in.hasNext()) seen.computeIfAbsent(in.next(), key -> new ArrayList<>()).add(new int[] {1, 2});
        } catch (RuntimeException error) {
            System.out.printf("%s%n", error);
        }
        for (String key : seen.keySet()) {
            switch (Kind.valueOf(key)) {
                case WALL: System.out.println(key + " " + (key.isEmpty() ? 0 : Math.max(1.5, args.length))); break;
                default: break;
            }
        }
    }
}
