/* What the drivers of C and C++ tests share. judge/grading/unit_driver.hpp describes the request and the
 * records. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/syscall.h>

#ifdef __cplusplus
extern "C" {
long syscall(long, ...) throw();
#else
long syscall(long, ...);
#endif

struct judge_test {
  const char *selector, *name, *plain_name, *file, *title, *weight;
};

/* Only the pages that a request fills take memory. */
static char judge_request[1 << 24];
static const char *judge_mark = "", *judge_pass = "";
static const char* judge_selectors = ""; /* One after another, up to an empty one. */
static int judge_runs_skipped;
static long judge_channel = -1, judge_process = -1;

static int judge_framework_is_done;
static int judge_any_failed;
static int judge_met_equal_to_all;
static struct judge_test judge_last_passed;

/* These do without <string.h>, whose functions may be what the student writes. */
static const char* judge_after(const char* field) {
  while (*field++ != '\0') continue;
  return field;
}

/* What follows `start` in `text`, or null if the text does not start so. */
static const char* judge_after_start(const char* text, const char* start) {
  while (*start != '\0' && *start == *text) ++start, ++text;
  return *start == '\0' ? text : NULL;
}

static int judge_equal(const char* one, const char* other) {
  const char* rest = judge_after_start(one, other);
  return rest && *rest == '\0';
}

/* System calls are made by number, since a student may well name a function `read` or `write`. */
static void judge_take_request(void) {
  size_t size = 0;
  long got;
  while ((got = syscall(SYS_read, 0L, judge_request + size, sizeof judge_request - 8 - size)) > 0)
    size += (size_t)got;
  if (size == 0) return; /* A death test started this process. */
  judge_mark = judge_request;
  judge_pass = judge_after(judge_mark);
  judge_runs_skipped = *judge_after(judge_pass) != '\0';
  judge_selectors = judge_after(judge_after(judge_pass));
  judge_channel = syscall(SYS_fcntl, 1L, (long)F_DUPFD, 100L);
  judge_process = syscall(SYS_getpid);
  syscall(SYS_close, 0L);
  syscall(SYS_openat, -1L, "/dev/null", (long)O_RDONLY);
  syscall(SYS_chdir, "judge-build"); /* It exists only if the tests look for their data one folder up. */
}

/* This runs before any constructor of the student's. */
__attribute__((used, section(".preinit_array"))) static void (*judge_first)(void) = judge_take_request;

/* As on a terminal, so that a crash loses no line that was printed before it. */
__attribute__((constructor(101))) static void judge_print_by_lines(void) {
  static char buffer[BUFSIZ];
  setvbuf(stdout, buffer, _IOLBF, sizeof buffer);
}

/* A child that a test forks reports nothing. */
static int judge_reports(void) {
  return syscall(SYS_getpid) == judge_process;
}

static void judge_write(const char* text, size_t left) {
  long written;
  for (; left > 0 && (written = syscall(SYS_write, judge_channel, text, left)) > 0; left -= (size_t)written)
    text += written;
}

static void judge_field(const char* text) {
  judge_write(text ? text : "", text ? (size_t)(judge_after(text) - text) : 1);
}

/* The strings of `test` must last as long as the process. */
static void judge_record(const char* status, const struct judge_test* test, long line, const char* message) {
  char number[32], shortened[4096];
  if (!judge_reports()) return;
  if (status == judge_pass && judge_met_equal_to_all) {
    status = "fail";
    message = "the program's operator== holds for every value, so this comparison shows nothing";
  }
  judge_met_equal_to_all = 0;
  if (status == judge_pass) judge_last_passed = *test;
  if (judge_equal(status, "fail")) judge_any_failed = 1;
  sprintf(number, "%ld", line);
  sprintf(shortened, "%.4000s", message);
  fflush(stdout);
  judge_field(judge_mark);
  judge_field(status);
  judge_field(test->selector);
  judge_field(test->name);
  judge_field(test->plain_name);
  judge_field(test->file);
  judge_field(number);
  judge_field(shortened);
  judge_field(test->title);
  judge_field(test->weight);
  judge_field(""); /* No C or C++ framework has a score or a visibility. */
  judge_field("");
}

/* The build puts a call of this in an operator== that only returns true. */
int judge_equal_to_all(void) {
  return judge_met_equal_to_all = 1;
}

/* Takes the exit code of the tests' main, and gives that of a run that came to its end. A main that fails
 * though no test did has made a check of its own, which counts as a tear-down. */
static int judge_end(int code) {
  static struct judge_test none;
  char message[80];
  if (!judge_reports()) return code;
  sprintf(message, "after the test, the main function of the tests gave exit code %d", code);
  if (code != 0 && !judge_any_failed && judge_last_passed.selector)
    judge_record("fail", &judge_last_passed, 0, message);
  judge_record("end", &none, 0, "");
  return 0;
}

int __real_main(int argc, char** argv);
void __real_exit(int code);

/* The tests' main may end with a call of exit. */
void __wrap_exit(int code) {
  __real_exit(judge_framework_is_done ? judge_end(code) : code);
}

#ifdef __cplusplus
}
#endif
