#include "grading/lab.hpp"

namespace judge::grading {

class OnATerminal : public OneLab {
 protected:
  void setCoinsLab(const std::string& more = "") const {
    setLab({{"grading.yaml", R"(
feedback: all
tests:
  - dialogue:
      - send: "-1"
      - waits: true
      - send: "41"
      - expect: '\b4\b'
)" + more}});
  }
};
INSTANTIATE_TEST_SUITE_P(, OnATerminal, kIsolations, nameOfIsolation);

TEST_P(OnATerminal, SeesEveryWayToRead) {
  setCoinsLab();
  const auto reading = [](const std::string& wait) {
    return Files{
        {"a.py", "import os, select, sys\nn = -1\nwhile n < 0:\n  print('Cents: ', end='', flush=True)\n  " +
                     wait + "\n  n = int(os.read(0, 99))\nprint(n // 10)\n"}};
  };
  for (const char* wait :
       {"pass", "select.select([0], [], [])", "p = select.poll(); p.register(0, select.POLLIN); p.poll()",
        "p = select.epoll(); p.register(0, select.EPOLLIN); p.poll()",
        "while not select.select([0], [], [], 0.05)[0]: pass"})
    EXPECT_EQ(grade(reading(wait)), "AC 100: AC") << wait << verdict.dump(1);
  EXPECT_EQ(
      grade({{"a.py", "import getpass\nwhile (n := int(getpass.getpass())) < 0: pass\nprint(n // 10)\n"}}),
      "AC 100: AC");
  EXPECT_EQ(grade({{"A.java",
                    "class A { public static void main(String[] a) { var in = new "
                    "java.util.Scanner(System.in); int n; "
                    "do { System.out.print(\"Cents: \"); n = in.nextInt(); } while (n < 0); "
                    "System.out.println(n / 10); } }"}}),
            "AC 100: AC");
}

TEST_P(OnATerminal, ShowsTheConversationAsTheStudentSawIt) {
  setCoinsLab();
  const std::string asks = R"(int n; do { printf("Cents: "); scanf("%d", &n); } while (n < 0); )";
  EXPECT_EQ(grade({{"a.c", cProgram(asks + R"(printf("%d coins\n", n / 10);)")}}), "AC 100: AC");
  // The 4 that was typed, and the one in an earlier prompt, are not the program's answer.
  EXPECT_EQ(grade({{"a.c", cProgram(R"(puts("Lab 4"); )" + asks + R"(fprintf(stderr, "5 coins\n");)")}}),
            "WA 0: WA");
  EXPECT_EQ(at("/tests/0/evidence/conversation/text"), "Lab 4\nCents: -1\nCents: 41\n5 coins\n");
  EXPECT_EQ(at("/tests/0/message"), R"(after the input '41', expected the output to match '\b4\b')");
}

TEST_P(OnATerminal, NeitherColoursNorAProgramsOwnEchoCount) {
  setLab({{"grading.yaml", "tests: [{dialogue: [{send: 3 17 5}, {expect: '\\b17\\b'}], stdout: '> 17'}]\n"}});
  const std::string edits =
      "import sys, tty\ntty.setcbreak(0)\nprint('> ', end='', "
      "flush=True)\nprint(sys.stdin.readline().strip(), end='\\r\\n')\n";
  EXPECT_EQ(grade({{"a.py", edits + "print('\\x1b[32m17\\x1b[0m')\n"}}), "AC 100: AC");
  EXPECT_EQ(grade({{"a.py", edits}}), "WA 0: WA");
  EXPECT_EQ(at("/tests/0/evidence/conversation/text"), "> 3 17 5\n");
  EXPECT_THAT(at("/tests/0/message"), HasSubstr("to match"));
}

TEST_P(OnATerminal, SleepingOrWorkingIsNotAsking) {
  setCoinsLab();
  EXPECT_EQ(grade({{"a.py", "import time\ninput('Cents: ')\ntime.sleep(0.7)\nprint(4)\n"}}), "WA 0: WA");
  EXPECT_EQ(at("/tests/0/message"),
            "after the input '-1', the program ended, and did not ask for more input");
  EXPECT_EQ(grade({{"a.py", "import time\ninput()\ntime.sleep(0.7)\ninput()\ntime.sleep(0.7)\nprint(4)\n"}}),
            "AC 100: AC");
  EXPECT_EQ(grade({{"a.py", "input('Cents: ')\nwhile True: pass\n"}}), "TLE 0: TLE");
  EXPECT_EQ(at("/tests/0/evidence/conversation/text"), "Cents: -1\n");
  EXPECT_EQ(grade({{"a.py", "input()\nwhile True: print('again' * 999)\n"}}), "OLE 0: OLE");
  EXPECT_EQ(grade({{"a.py", "input()\ninput()\nprint(4)\n1 / 0\n"}}), "RTE 0: RTE");
}

TEST_P(OnATerminal, AProgramMayGoOnWaitingUnlessItMustEnd) {
  setLab({{"grading.yaml", R"(
tests:
  - {dialogue: [{expect: '^> $'}, {send: a}, {expect: A}]}
  - {dialogue: [{send: a}, {expect: A}], exit_code: 0}
  - {dialogue: [{send: a}, {end_input: true}, {expect: bye}], exit_code: 0}
  - {run: "./lab | cat; read word; echo got $word", dialogue: [{end_input: true}, {send: b}, {expect: got b}]}
)"}});
  EXPECT_EQ(
      grade({{"a.py", "try:\n  while True: print(input('> ').upper())\nexcept EOFError:\n  print('bye')\n"}}),
      "WA 75: AC WA AC AC");
}

}  // namespace judge::grading
