# How this problem is graded. The manual's page on grading.yaml lists every key.
points: 100
time_limit: 2 # seconds for each test
memory_limit: 256 # MiB
languages: ["@LANGUAGE@"]
submit: [days.py] # the file that students write
unit_tests:
  framework: unittest
  files: [test_days.py]
  visible: ["*test_common_year"] # students see this test
  points: {"*test_century": 2} # other tests weigh 1
