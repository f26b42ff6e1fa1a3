public class Main {
  public static void main(String[] args) {
    // Read the numbers, and print their total.
  }
}
