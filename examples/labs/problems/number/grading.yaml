# A command with arguments, files and exit codes, which a Makefile builds.
points: 40
submit: [number.c]
provide: [Makefile]
build: make
program: number
compare: exact
deductions:
  forbidden: {names: [system, popen], cost: 50%}
tests:
  - name: prints-lines
    args: [list.txt]
    files: [list.txt]
    stdout: "1 bread\n2 milk\n"
    points: 2
    visible: true
  - name: writes-file
    args: [list.txt, numbered.txt]
    files: [list.txt]
    expect_files: {numbered.txt: expected/numbered.txt}
  - name: missing-file
    args: [nothing.txt]
    exit_code: 2
    stderr_contains: nothing.txt
