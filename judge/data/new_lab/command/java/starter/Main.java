public class Main {
  public static void main(String[] args) {
    // Count the lines of the file that the first argument names.
  }
}
