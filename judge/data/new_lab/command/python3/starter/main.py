# Count the lines of the file that the first argument names.
