#include <stdio.h>

int main(void) {
  /* Read the numbers, and print their total. */
  return 0;
}
