#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  FILE* in = fopen(argv[1], "r");
  if (in == NULL) {
    perror(argv[1]);
    return 1;
  }
  FILE* out = argc > 2 ? fopen(argv[2], "w") : stdout;
  if (out == NULL) return 2;
  char line[256];
  for (int number = 1; fgets(line, sizeof line, in) != NULL; ++number) fprintf(out, "%d %s", number, line);
  fclose(in);
  return fclose(out);
}
