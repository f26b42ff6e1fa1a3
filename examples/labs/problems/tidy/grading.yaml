# A script of the course's own looks at the files that the program leaves, and reports in TAP.
points: 20
submit: [tidy.py]
grader:
  run: ./grade.sh
  files: [grade.sh]
  results: tap
  visible: [sorts-by-extension]
