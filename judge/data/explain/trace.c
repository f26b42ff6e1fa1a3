/* Built into a sanitized program, as C90 or as C++. With JUDGE_TRACE_OFFSET set, it stops the program at the
   call that prints that byte of its output, and writes the stack to stderr. If its value is "time", it does
   so after 0.2 s of computing. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#ifdef __cplusplus
extern "C" {
#endif

void __sanitizer_print_stack_trace(void);
int __real_setvbuf(FILE*, char*, int, size_t);
void __real_setbuf(FILE*, char*);

static FILE* realOutput;
static size_t bytesLeft;

static void stop(int unused) {
  fputs("\njudge: stopped at\n", stderr);
  __sanitizer_print_stack_trace();
  _exit(0);
}

static ssize_t passOn(void* unused, const char* bytes, size_t count) {
  if (count <= bytesLeft) {
    bytesLeft -= count;
    return fwrite(bytes, 1, count, realOutput);
  }
  fwrite(bytes, 1, bytesLeft + 1, realOutput);
  fflush(realOutput);
  stop(0);
  return 0;
}

static void startTracing(int count, char** arguments, char** environment) {
  static const char name[] = "JUDGE_TRACE_OFFSET=";
  static cookie_io_functions_t functions;
  for (; *environment != NULL; ++environment) {
    if (strncmp(*environment, name, sizeof name - 1) != 0) continue;
    if (strcmp(*environment + sizeof name - 1, "time") == 0) {
      static const struct itimerval soon = {{0, 0}, {0, 200000}};
      signal(SIGPROF, stop);
      setitimer(ITIMER_PROF, &soon, NULL);
      return;
    }
    bytesLeft = strtoul(*environment + sizeof name - 1, NULL, 10);
    functions.write = passOn;
    realOutput = stdout;
    stdout = fopencookie(NULL, "w", functions);
    __real_setvbuf(stdout, NULL, _IONBF, 0);
  }
}

/* It must run before the C++ library ties cout to stdout. */
static void (*atStart)(int, char**, char**) __attribute__((section(".preinit_array"), used)) = startTracing;

/* With a buffer, the bytes would seem to come from whichever line flushes it. */
int __wrap_setvbuf(FILE* file, char* buffer, int mode, size_t size) {
  return realOutput != NULL && file == stdout ? 0 : __real_setvbuf(file, buffer, mode, size);
}

void __wrap_setbuf(FILE* file, char* buffer) {
  if (realOutput == NULL || file != stdout) __real_setbuf(file, buffer);
}

#ifdef __cplusplus
bool __real__ZNSt8ios_base15sync_with_stdioEb(bool) __attribute__((weak));

bool __wrap__ZNSt8ios_base15sync_with_stdioEb(bool isSynchronised) {
  return realOutput != NULL || __real__ZNSt8ios_base15sync_with_stdioEb(isSynchronised);
}
}
#endif
