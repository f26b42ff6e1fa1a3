package judgedriver;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;

/**
 * A test as JUnit found it, and what its annotations say. Each autograder has a GradedTest of its own, so
 * annotations and their elements are found by name.
 */
final class JudgeTest {
  final String id;
  final String name;
  /** Null if the test has none. */
  final Method method;
  /** While tests are listed, the id of the case after this one. */
  String nextId;

  JudgeTest(String id, String name, Method method) {
    this.id = id;
    this.name = name;
    this.method = method;
  }

  JudgeClasses.Place start() {
    return method == null ? new JudgeClasses.Place("", 0) : JudgeClasses.startOf(method);
  }

  String title() {
    Object title = stated("GradedTest", "name", false);
    if (title == null) title = stated("DisplayName", "value", false);
    return title == null ? "" : title.toString();
  }

  String weight() {
    for (String element : new String[] {"max_score", "maxScore", "points", "marks"}) {
      Object weight = stated("GradedTest", element, true);
      if (weight instanceof Number) return weight.toString();
    }
    return "";
  }

  /** What Gradescope shows only after a date, the judge never shows. */
  String visibility() {
    Object visibility = stated("GradedTest", "visibility", true);
    return visibility == null ? "" : visibility.toString().equalsIgnoreCase("visible") ? "visible" : "hidden";
  }

  private Object stated(String annotationName, String elementName, boolean takesDefault) {
    for (Annotation annotation : method == null ? new Annotation[0] : method.getAnnotations()) {
      if (!annotation.annotationType().getSimpleName().equals(annotationName)) continue;
      try {
        Method element = annotation.annotationType().getMethod(elementName);
        element.setAccessible(true);
        Object value = element.invoke(annotation);
        return takesDefault || !value.equals(element.getDefaultValue()) ? value : null;
      } catch (ReflectiveOperationException lacking) {
        return null;
      }
    }
    return null;
  }
}
