# For each language: a program that reads `a` and `b`, with BODY where it goes on, and what to put there.
rust:
  file: sum.rs
  program: |
    fn main() {
        let mut text = String::new();
        std::io::stdin().read_line(&mut text).unwrap();
        let numbers: Vec<i64> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
        let (a, b) = (numbers[0], numbers[1]);
        BODY
    }
  AC: println!("{}", a + b);
  WA: println!("{}", a - b);
  RTE: println!("{}", numbers[(a + b) as usize]);
  TLE: while a < b {}
  MLE: let all = vec![a + b; 100_000_000]; println!("{}", all.iter().step_by(b as usize).sum::<i64>());
  CE: println!(
go:
  file: sum.go
  program: |
    package main
    import "fmt"
    func main() {
      var a, b int
      fmt.Scan(&a, &b)
      BODY
    }
  AC: fmt.Println(a + b)
  WA: fmt.Println(a - b)
  RTE: fmt.Println(make([]int, a)[b])
  TLE: for a < b {}
  MLE: all := make([]int, 100000000*a); for i := range all { all[i] = b }; fmt.Println(all[a])
  CE: fmt.Println(
javascript:
  file: sum.js
  program: |
    const [a, b] = require("fs").readFileSync(0, "utf8").trim().split(/\s+/).map(Number);
    BODY
  AC: "const count = (n) => (n ? 1 + count(n - 1) : 0); console.log(a + b + count(100000) - 100000);"
  WA: console.log(a - b);
  RTE: console.log(a.b.c);
  TLE: while (a < b);
  MLE: console.log(new Float64Array(1e8).fill(a)[b]);
  CE: console.log(
csharp:
  file: sum.cs
  program: |
    using System;
    using System.Linq;
    class Sum {
      static void Main() {
        var numbers = Console.ReadLine().Split().Select(long.Parse).ToArray();
        long a = numbers[0], b = numbers[1];
        BODY
      }
    }
  AC: Console.WriteLine(a + b);
  WA: Console.WriteLine(a - b);
  RTE: string none = null; Console.WriteLine(none.Length + a + b);
  TLE: while (a < b) {}
  MLE: var all = new long[100000000]; for (int i = 0; i < all.Length; i += 512) all[i] = a; Console.WriteLine(all[b]);
  CE: Console.WriteLine(
kotlin:
  file: sum.kt
  program: |
    fun main() {
      val (a, b) = readLine()!!.split(" ").map { it.toInt() }
      BODY
    }
  AC: println(a + b)
  WA: println(a - b)
  RTE: println(IntArray(a)[b])
  TLE: while (a < b) {}
  MLE: println(LongArray(100000000 * a)[b])
  CE: println(
haskell:
  file: sum.hs
  program: |
    import qualified Data.ByteString as Bytes
    main = do
      [a, b] <- map read . words <$> getLine :: IO [Int]
      BODY
  AC: print (a + b)
  WA: print (a - b)
  RTE: print ([a] !! b)
  TLE: print (until (< 0) (\n -> n * 3 `mod` 7) (a + b))
  MLE: print (Bytes.count 1 (Bytes.replicate (a * 800000000) (fromIntegral b)))
  CE: print (
ocaml:
  file: sum.ml
  program: let () = Scanf.scanf " %d %d" (fun a b -> BODY)
  AC: print_int (a + b)
  WA: print_int (a - b)
  RTE: print_int [|a|].(b)
  TLE: while a < b do () done
  MLE: print_int (Array.make 100000000 a).(b)
  CE: print_int (
pascal:
  file: sum.pas
  program: "var a, b: int64; all: array of int64; begin read(a, b); BODY end."
  AC: writeln(a + b)
  WA: writeln(a - b)
  RTE: writeln(all[a])
  TLE: while a < b do
  MLE: setlength(all, 100000000); fillchar(all[0], 800000000, a); writeln(all[b])
  CE: writeln(
ruby:
  file: sum.rb
  program: |
    require "set"
    a, b = gets.split.map(&:to_i)
    BODY
  AC: "def count(n) = n == 0 ? 0 : 1 + count(n - 1); puts a + b + count(100_000) - 100_000"
  WA: puts a - b
  RTE: puts a / 0
  TLE: nil while a < b
  MLE: puts Array.new(100_000_000, a)[b]
  CE: puts(
php:
  file: sum.php
  program: <?php fscanf(STDIN, "%d %d", $a, $b); BODY
  AC: echo $a + $b + $unset;
  WA: echo $a - $b;
  RTE: echo intdiv($a, 0);
  TLE: while ($a < $b);
  MLE: echo strlen(str_repeat("x", 800000000));
  CE: echo (
pypy3:
  file: sum.pypy
  program: |
    a, b = map(int, input().split())
    BODY
  AC: print(a + b)
  WA: print(a - b)
  RTE: print(a // 0)
  TLE: "while a < b: pass"
  MLE: print(([a] * 100_000_000)[b])
  CE: print(
