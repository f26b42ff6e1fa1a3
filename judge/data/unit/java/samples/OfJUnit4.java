import org.junit.*;

/** Ordinary tests. The classes that the JVM loads for them go into a class-data archive. */
public class OfJUnit4 {
  @Before
  public void setsUp() {}

  @Test(timeout = 60000)
  public void fails() {
    Assert.assertEquals("one", "other");
  }
}
