import java.util.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.*;

/** Ordinary tests. The classes that the JVM loads for them go into a class-data archive. */
public class OfJUnit5 {
  @BeforeEach
  void setsUp() {}

  @AfterEach
  void tearsDown() {}

  @Test
  @DisplayName("passes")
  void passes() {
    Assertions.assertEquals(List.of(1), new ArrayList<>(Set.of(1)), "of " + this.toString().length());
    Assertions.assertArrayEquals(new int[0], new int[0]);
    Assertions.assertThrows(NoSuchElementException.class, () -> new Scanner("").nextInt());
    Assertions.assertAll(() -> Assertions.assertTrue(true), () -> Assertions.assertFalse(false));
  }

  @Test
  @Timeout(60)
  void fails() {
    Assertions.assertEquals(1.0, 2.0, 0.5);
  }

  @ParameterizedTest
  @CsvSource("1, one")
  void takesParameters(int number, String word) {}

  @ParameterizedTest
  @ValueSource(ints = 1)
  void takesValues(int number) {}
}
