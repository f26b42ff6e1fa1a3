/* What the drivers of C and C++ tests share. judge/grading/unit_tests.cpp describes the request and the
 * records. */
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>

#ifdef __cplusplus
extern "C" long syscall(long, ...) throw();
#else
long syscall(long, ...);
#endif

/* System calls are made by number, since a student may well name a function `read` or `write`. */
static char judge_request[1 << 16];
static const char *judge_mark = "", *judge_pass = "", *judge_name = "", *judge_selector = "";
static long judge_channel = -1;

static void judge_take_request(void) {
  if (syscall(SYS_read, 0L, judge_request, sizeof judge_request - 4) <= 0) return;
  judge_mark = judge_request;
  judge_pass = judge_mark + strlen(judge_mark) + 1;
  judge_name = judge_pass + strlen(judge_pass) + 1;
  judge_selector = judge_name + strlen(judge_name) + 1;
  judge_channel = syscall(SYS_fcntl, 1L, (long)F_DUPFD, 100L);
  syscall(SYS_close, 0L);
  syscall(SYS_openat, -1L, "/dev/null", (long)O_RDONLY);
}

/* This runs before any constructor of the student's. */
__attribute__((used, section(".preinit_array"))) static void (*judge_first)(void) = judge_take_request;

static void judge_field(const char* text) {
  size_t left = strlen(text) + 1;
  while (left > 0) {
    long written = syscall(SYS_write, judge_channel, text, left);
    if (written <= 0) return;
    text += written;
    left -= (size_t)written;
  }
}

static void judge_record(const char* status, const char* name, const char* file, long line,
                         const char* message) {
  char number[32];
  sprintf(number, "%ld", line);
  fflush(stdout);
  judge_field(judge_mark);
  judge_field(status);
  judge_field(name);
  judge_field(name);
  judge_field(file ? file : "");
  judge_field(number);
  judge_field(message);
}

/* The exit code of a run that came to its end, whatever the tests' results. */
static int judge_end(void) {
  judge_record("end", "", "", 0, "");
  return 0;
}
