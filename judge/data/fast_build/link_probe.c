// C and C++ at once. It takes something from each library that the shorter link keeps.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static int counts[100];

static void leave(void) {
  fprintf(stderr, "%d\n", counts[getc(stdin) & 63]);
}

int main(int count, char** words) {
  atexit(leave);
  counts[count] = __builtin_popcount((unsigned)atoi(words[0]));
#ifdef __cplusplus
  try {
    throw new int(count);
  } catch (int* thrown) {
    delete thrown;
  }
#endif
  return printf("%f\n", ldexp(cos(count), count)) < 0;
}
