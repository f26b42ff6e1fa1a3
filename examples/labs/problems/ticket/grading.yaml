# A program that prompts. It runs on a terminal, and gets each line when it reads.
points: 20
languages: [python3]
submit: [ticket.py]
tests:
  - name: child
    dialogue:
      - expect: '\S'
      - send: "17"
      - expect: '^Price: 5$'
    exit_code: 0
    visible: true
  - name: adult
    dialogue:
      - send: "18"
      - expect: '^Price: 12$'
    exit_code: 0
  - name: asks-again-after-a-word
    dialogue:
      - send: ten
      - waits: true
    # A program that never stops asking must not earn this point.
    needs: [child]
  - name: asks-until-the-age-is-possible
    dialogue:
      - send: "-1"
      - send: "121"
      - waits: true
      - send: "120"
      - expect: '^Price: 12$'
    exit_code: 0
