#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  if (argc != 2) {
    fputs("usage: take N\n", stderr);
    return 2;
  }
  char line[256];
  for (int left = atoi(argv[1]); left > 0 && fgets(line, sizeof line, stdin) != NULL; --left) fputs(line, stdout);
  return 0;
}
