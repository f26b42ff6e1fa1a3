#include <stdio.h>

int main(void) {
  int count = 0;
  int total = 0;
  if (scanf("%d", &count) != 1) return 1;
  if (count == 0) {
    puts("No marks");
    return 0;
  }
  for (int i = 0; i < count; ++i) {
    int mark = 0;
    if (scanf("%d", &mark) != 1) return 1;
    total += mark;
  }
  printf("Average: %.2f\n", (double)total / count);
  return 0;
}
