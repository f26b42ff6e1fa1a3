// C and C++ at once. It takes something from each library that the shorter link keeps.
// In C++, <math.h> and <stdlib.h> would take longer to read than all the rest of the proof.
#include <stdio.h>

#ifdef __cplusplus
extern "C"
#endif
int atexit(void (*)(void));

static int counts[100];

static void leave(void) {
  fprintf(stderr, "%d\n", counts[getc(stdin) & 63]);
}

int main(int count, char** words) {
  atexit(leave);
  counts[count] = __builtin_popcount((unsigned)words[0][0]);
#ifdef __cplusplus
  try {
    throw new int(count);
  } catch (int* thrown) {
    delete thrown;
  }
#endif
  return printf("%f\n", __builtin_ldexp(__builtin_cos(count), count)) < 0;
}
