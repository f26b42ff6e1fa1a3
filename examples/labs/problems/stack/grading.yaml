# A class that unit tests exercise.
points: 40
time_limit: 2
languages: [python3]
submit: [stack.py]
unit_tests:
  framework: unittest
  files: [test_stack.py]
  visible: ["*test_starts_empty"]
