# A program that reads standard input and prints its answer.
points: 20
languages: [c]
compare: lines
