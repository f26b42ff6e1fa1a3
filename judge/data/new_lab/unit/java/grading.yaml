# How this problem is graded. The manual's page on grading.yaml lists every key.
points: 100
time_limit: 2 # seconds for each test
memory_limit: 256 # MiB
languages: ["@LANGUAGE@"]
submit: [Days.java] # the file that students write
unit_tests:
  framework: junit
  files: [DaysTest.java]
  visible: ["DaysTest.commonYear"] # students see this test
  points: {"DaysTest.century": 2} # other tests weigh 1
