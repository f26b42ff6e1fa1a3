# shellcheck shell=bash
# What a teacher would do without the judge. The commands find the student's folder in $0 and a free one in $out.
# shellcheck disable=SC2016 # The loop's shell expands these.

# on_each_input BUILD RUN
on_each_input() {
  echo "$1"'
    for input in problems/maze/*.in; do
      timeout 5 '"$2"' <"$input" >"$out/output"
      diff -qw "$out/output" "${input%.in}.ans"
    done'
}

# plain_commands KIND: prints the commands that test one student, and fail unless all is right.
plain_commands() {
  local jars=/usr/share/java
  case $1 in
    cpp) on_each_input 'g++ -O2 "$0"/maze.cpp -o "$out/program"' '"$out/program"' ;;
    split) on_each_input 'g++ -O2 "$0"/maze/*.cpp -o "$out/program"' '"$out/program"' ;;
    c) on_each_input 'gcc -O2 "$0"/maze.c -o "$out/program"' '"$out/program"' ;;
    python) on_each_input : 'python3 "$0"/maze.py' ;;
    java) on_each_input 'javac -d "$out" "$0"/Maze.java' 'java -cp "$out" Maze' ;;
    googletest)
      echo 'g++ -O2 -I problems/heap "$0"/heap.cpp problems/heap/heap_test.cpp -lgtest_main -lgtest -pthread -o "$out/program"
        timeout 10 "$out/program" >/dev/null'
      ;;
    header)
      echo 'g++ -O2 -I "$0" problems/heap/heap_test.cpp -lgtest_main -lgtest -pthread -o "$out/program"
        timeout 10 "$out/program" >/dev/null'
      ;;
    pytest | pandas) echo 'PYTHONPATH=$0 timeout 60 pytest -q -p no:cacheprovider problems/heap/test_heap.py >/dev/null' ;;
    unittest) echo 'PYTHONPATH=$0:problems/heap timeout 60 python3 -m unittest -q test_heap 2>/dev/null' ;;
    junit)
      echo 'javac -proc:none -cp '$jars/junit-jupiter-api.jar' -d "$out" "$0"/Heap.java problems/heap/HeapTest.java
        timeout 60 java -cp '$jars/junit-platform-console.jar:$jars/junit-jupiter-engine.jar':"$out" \
          org.junit.platform.console.ConsoleLauncher --fail-if-no-tests -c HeapTest >/dev/null'
      ;;
  esac
}

# shell_loop KIND STUDENT...: one student on each core at a time. Each needs a folder of the same name in built/.
shell_loop() {
  printf '%s\0' "${@:2}" | xargs -0 -n 1 -P "$(nproc)" sh -ec 'out=built/$0; '"$(plain_commands "$1")"
}
