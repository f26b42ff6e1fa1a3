# Read the numbers, and print their total.
