#include <stdio.h>

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  FILE* in = fopen(argv[1], "r");
  if (in == NULL) {
    perror(argv[1]);
    return 2;
  }
  int lines = 0;
  for (int c = fgetc(in); c != EOF; c = fgetc(in)) lines += c == '\n';
  fclose(in);
  FILE* out = argc > 2 ? fopen(argv[2], "w") : stdout;
  if (out == NULL) return 2;
  fprintf(out, "%d\n", lines);
  return fclose(out);
}
