# How this problem is graded. The manual's page on grading.yaml lists every key.
points: 100
time_limit: 2 # seconds for each test
memory_limit: 256 # MiB
languages: ["@LANGUAGE@"]
compare: lines # or words, exact, numbers
