package judgedriver;

import java.util.*;

/**
 * A test's unique id. That of a case of a parameterized test or a factory ends in its path, such as
 * /[dynamic-test:#2]. A program may make more cases than the reference did, so a second line gives a case all
 * that come between it and the reference's next.
 */
final class JudgeSelector {
  private static final String FURTHER = "\nand further";
  private static final String BEFORE = " before ";

  final String text;
  final String id;
  boolean isReported;

  JudgeSelector(String text) {
    this.text = text;
    id = text.contains(FURTHER) ? text.substring(0, text.indexOf(FURTHER)) : text;
  }

  /** `nextId` is that of the test that the reference has next in the same method, if any. */
  static String textFor(String id, String nextId) {
    int[] path = pathOf(id);
    if (path.length == 0) return id;
    if (nextId == null || !methodOf(nextId).equals(methodOf(id))) return id + FURTHER;
    path[path.length - 1]++;
    return Arrays.equals(path, pathOf(nextId))
        ? id
        : id + FURTHER + BEFORE + nextId.substring(methodOf(id).length());
  }

  /** Whether a case, or all of a container of cases, falls to this one. */
  boolean takesFurther(String other) {
    int[] path = pathOf(other);
    if (!methodOf(other).equals(methodOf(id)) || Arrays.compare(path, pathOf(id)) <= 0) return false;
    int bound = text.indexOf(BEFORE, id.length());
    if (bound < 0) return true;
    int[] next = pathOf(text.substring(bound + BEFORE.length()));
    int shared = Math.min(path.length, next.length);
    return Arrays.compare(path, 0, shared, next, 0, shared) < 0;
  }

  /** The id without its path. */
  static String methodOf(String id) {
    int start = id.lastIndexOf("/[");
    return start >= 0 && id.startsWith(":#", id.indexOf(':', start)) ? methodOf(id.substring(0, start)) : id;
  }

  static int[] pathOf(String id) {
    String[] parts = id.substring(methodOf(id).length()).split("#");
    int[] path = new int[parts.length - 1];
    for (int at = 0; at < path.length; at++)
      path[at] = Integer.parseInt(parts[at + 1].substring(0, parts[at + 1].indexOf(']')));
    return path;
  }
}
