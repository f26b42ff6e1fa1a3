# How this problem is graded. The manual's page on grading.yaml lists every key.
points: 100
time_limit: 2 # seconds for each test
memory_limit: 256 # MiB
languages: ["@LANGUAGE@"]
tests:
  - name: counts-lines
    args: [poem.txt]
    files: [poem.txt] # copied into the program's working folder
    stdout: "4\n"
    points: 2
    visible: true # students see this test
  - name: missing-file
    args: [nothing.txt]
    exit_code: 2
    stderr_contains: nothing.txt
  - name: writes-count
    args: [poem.txt, count.txt]
    files: [poem.txt]
    expect_files: {count.txt: expected/count.txt} # `judge gen` makes a file that is missing
