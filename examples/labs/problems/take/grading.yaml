# A filter, which shell lines test among other commands.
points: 20
languages: [c]
submit: [take.c]
compare: exact
tests:
  - name: in-a-pipeline
    run: seq 10 20 | ./take 3 | tac
    stdout: "12\n11\n10\n"
    visible: true
  - name: endless-input
    run: yes | ./take 500 | wc -l
    stdout: "500\n"
    needs: [in-a-pipeline]
  - name: long-lines
    run: |
      printf '%05000d\n' 1 2 3 > long.txt
      ./take 2 < long.txt | wc -c
    stdout: "10002\n"
  - name: usage
    run: ./take
    exit_code: 2
    stdout: ""
    stderr: "usage: take N\n"
