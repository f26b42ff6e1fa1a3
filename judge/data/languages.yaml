# The built-in languages, by Kattis code. docs/languages.md explains each key.
c:
  name: C
  family: gnu
  extensions: [.c]
  compiler: gcc
  standard: gnu17
  flags: [-O2, -DONLINE_JUDGE]
  compile: ["{compiler}", "-std={standard}", "{flags}", -pipe, -iquote., -idirafter., -x, c, "{sources}",
            -o, "{program}", -lm]
  run: ["{program}"]
  install: sudo apt install gcc libc6-dev
  probe: |
    #include <stdio.h>
    int main(void) { return puts("ok") < 0; }

cpp:
  name: C++
  family: gnu
  extensions: [.cpp, .cc, .cxx, .c++]
  also_compiles: [.c]
  compiler: g++
  standard: gnu++17
  flags: [-O2, -DONLINE_JUDGE]
  compile: ["{compiler}", "-std={standard}", "{flags}", -pipe, -iquote., -idirafter., -x, c++, "{sources}",
            -o, "{program}"]
  run: ["{program}"]
  out_of_memory: ["instance of 'std::bad_alloc'"]
  install: sudo apt install g++
  probe: |
    #include <cstdio>
    int main() { return std::puts(new char[3]()) < 0; }

python3:
  name: Python 3
  family: python
  extensions: [.py, .py3]
  compiler: python3
  compile:
    - "{compiler}"
    - -ISc
    - |
      import sys
      sys.tracebacklimit = 0
      for name in sys.argv[1:]:
          compile(open(name, "rb").read(), name, "exec")
    - "{sources}"
  run: ["{compiler}", -Bs, "{flags}", "{folder}/{main}"]
  readable: [/usr/local/lib*/python3*, /usr/share/matplotlib, /etc/matplotlibrc]
  environment: {PYTHONHASHSEED: "0"}
  out_of_memory: ["\nMemoryError"]
  install: sudo apt install python3
  probe: print("ok")

java:
  name: Java
  family: java
  extensions: [.java]
  compiler: javac
  compile: ["{compiler}", -J-XX:+UseSerialGC, -J-XX:TieredStopAtLevel=1, -J-XX:-UsePerfData, -J-Xss16m,
            -J-Xmx1g, -encoding, UTF-8, -proc:none, "{flags}", -d, ., "{sources}"]
  # A small young generation lets one array fill most of the heap. With -Xrs, a signal is not made an exit code.
  run: [java, -XX:+UseSerialGC, -XX:NewRatio=15, -XX:-UsePerfData, "-Xmx{memory_mib}m", "-Xss{stack_mib}m",
        -Xrs, -XX:+DisableAttachMechanism, -Djava.io.tmpdir=/box/work,
        -Dfile.encoding=UTF-8, -DONLINE_JUDGE=true, -cp, "{folder}", "{main}"]
  extra_memory: 96
  readable: [/etc/java*]
  out_of_memory: [java.lang.OutOfMemoryError, java.lang.StackOverflowError]
  install: sudo apt install default-jdk-headless
  probe: |
    class Probe { public static void main(String[] args) { System.out.println("ok"); } }
