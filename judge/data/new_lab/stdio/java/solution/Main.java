import java.util.Scanner;

public class Main {
  public static void main(String[] args) {
    Scanner in = new Scanner(System.in);
    long total = 0;
    for (int count = in.nextInt(); count > 0; count--) total += in.nextLong();
    System.out.println(total);
  }
}
