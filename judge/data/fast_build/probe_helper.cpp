// A second file, so that the probe also goes through a link of separate objects.
int calls[4];

int helper(int count) {
  return count + ++calls[count & 3];
}
