public class Days {
  public static int daysIn(int year) {
    return 0;
  }
}
