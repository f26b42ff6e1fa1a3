# How this problem is graded. The manual's page on grading.yaml lists every key.
points: 100
time_limit: 2 # seconds for each test
memory_limit: 256 # MiB
languages: ["@LANGUAGE@"]
submit: [days.c] # the file that students write
provide: [days.h] # your file, which replaces a student's
unit_tests:
  framework: googletest
  files: [days_test.cpp]
  visible: ["DaysIn.CommonYear"] # students see this test
  points: {"DaysIn.Century": 2} # other tests weigh 1
