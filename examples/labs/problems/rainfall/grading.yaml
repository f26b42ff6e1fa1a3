# A notebook, whose code cells the tests import as the module `rainfall`.
points: 20
time_limit: 2
submit: [rainfall.ipynb]
provide: [rain.txt]
unit_tests:
  framework: unittest
  files: [test_rainfall.py]
  visible: ["*test_wettest_day"]
