import java.io.*;
import java.math.*;
import java.text.DecimalFormat;
import java.util.*;

/** Uses what students' programs use, so that its classes are archived, and prints what a runtime could change. */
public class StartProbe {
    public static void main(String[] args) throws IOException {
        PrintWriter out = new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out)));
        Scanner in = new Scanner(System.in);
        out.printf("%,d %,.2f %5s %d %e%n", in.nextInt(), in.nextDouble(), in.next(), in.nextLong(), 1e-7);
        while (in.hasNextLine()) out.println(Arrays.toString(in.nextLine().toUpperCase().split("\\s+")));

        BufferedReader reader = new BufferedReader(new InputStreamReader(new ByteArrayInputStream("3 4\n".getBytes())));
        StringTokenizer words = new StringTokenizer(reader.readLine());
        Queue<Integer> queue = new PriorityQueue<>((a, b) -> b - a);
        while (words.hasMoreTokens()) queue.add(Integer.parseInt(words.nextToken()));
        List<Integer> list = new LinkedList<>(new ArrayDeque<>(new TreeSet<>(queue)));
        Collections.sort(list);
        out.println("list " + list + ' ' + list.size() + " " + Math.sqrt(2) + " " + Long.parseLong("5"));
        out.println(new DecimalFormat("\u00a4#,##0.00%").format(-1234.5));
        out.println(new BigDecimal(BigInteger.TEN.pow(30)) + " " + new Random(1).nextInt());
        out.println(Locale.getDefault() + " " + java.nio.charset.Charset.defaultCharset());
        out.println(java.nio.charset.Charset.availableCharsets().size() + " " + Runtime.getRuntime().maxMemory());
        out.println(System.getProperty("java.vm.version"));
        out.flush();
    }
}
