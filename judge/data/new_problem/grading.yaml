# Letter case and the layout of lines count. This replaces any output_validator_args.
# Delete this file to get Kattis's own comparison, or when you add a checker.
compare: lines # or words, exact, numbers
