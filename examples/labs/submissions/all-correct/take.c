#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  if (argc != 2) {
    fputs("usage: take N\n", stderr);
    return 2;
  }
  int left = atoi(argv[1]);
  for (int letter; left > 0 && (letter = getchar()) != EOF;) {
    putchar(letter);
    if (letter == '\n') --left;
  }
  return 0;
}
