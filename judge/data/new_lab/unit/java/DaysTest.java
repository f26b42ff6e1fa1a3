import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class DaysTest {
  @Test
  void commonYear() {
    assertEquals(365, Days.daysIn(2023));
  }

  @Test
  void leapYear() {
    assertEquals(366, Days.daysIn(2024));
  }

  @Test
  void century() {
    assertEquals(365, Days.daysIn(1900));
    assertEquals(366, Days.daysIn(2000));
  }
}
