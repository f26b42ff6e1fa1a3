/* The linker sends the calls of RUN_TEST here, so the tests' own main runs those that were asked for and
 * passes over the rest. A selector is a test's name, and on a second line how often it has run before. */
#include JUDGE_FRAMEWORK_HEADER
#include "record.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef void Step(void);

void __real_UnityDefaultTestRun(Step* test, const char* name, int line);
__attribute__((weak)) void __real_UnityTestRunner(Step* before, Step* test, Step* after, const char* title,
                                                  const char* group, const char* name, const char* file,
                                                  unsigned line);

__attribute__((weak)) void setUp(void) {}
__attribute__((weak)) void tearDown(void) {}

/* What follows the first `word` in `text`, or else all of it. */
static const char* past(const char* text, const char* word) {
  const char* at;
  for (at = text; word && *at != '\0'; ++at) {
    if (judge_after_start(at, word)) return judge_after_start(at, word);
  }
  return text;
}

/* What Unity has printed since the test began. */
static char report[4096];
static size_t report_size;

/* Unity is compiled with this in the place of putchar. Of its lines, only TEST_MESSAGE's are the test's. */
int judge_putchar(int c) {
  if (report_size + 1 < sizeof report) report[report_size++] = (char)c;
  report[report_size] = '\0';
  if (c == '\n' && !Unity.CurrentTestFailed && !judge_framework_is_done &&
      past(report, ":INFO: ") != report) {
    fputs(past(report, ":INFO: "), stdout);
    report[report_size = 0] = '\0';
  }
  return c;
}

/* The name and the selector of each test that has come by, since malloc may be the student's. */
static char names[1 << 22];
static char* names_end = names;

/* Whether the request asks for the test. Either way, it has come by. */
static int begin(struct judge_test* test, const char* group, const char* name) {
  static struct judge_test none;
  char* full = names_end;
  char* selector;
  const char* at;
  int runs = 0, is_asked_for = *judge_selectors == '\0';
  if (names_end + 4096 > names + sizeof names) __real_exit(1);
  selector = full + sprintf(full, "%.500s%s%.500s", group, *group ? "." : "", name) + 1;
  for (at = names; at < full; at = judge_after(judge_after(at))) runs += judge_equal(at, full);
  names_end = selector + sprintf(selector, runs > 0 ? "%s\n%d" : "%s", full, runs) + 1;
  for (at = judge_selectors; *at != '\0'; at = judge_after(at)) is_asked_for |= judge_equal(at, selector);
  *test = none;
  test->name = full;
  test->selector = selector;
  report[report_size = 0] = '\0';
  judge_framework_is_done = !is_asked_for;
  return is_asked_for;
}

/* Unity keeps neither the line nor the message of a failure. It prints "file:line:name:FAIL: message". */
static void finish(struct judge_test* test, struct UNITY_STORAGE_T before, long line) {
  const int failed = Unity.TestFailures != before.TestFailures;
  const char* place = past(report, Unity.TestFile);
  const char* message = past(past(place, Unity.CurrentTestName), failed ? "FAIL" : "IGNORE");
  judge_framework_is_done = 1;
  test->file = Unity.TestFile;
  message = past(message, ":") != message ? past(message, ":") : "";
  if (failed) {
    if (place != report) sscanf(place + 1, "%ld", &line);
    judge_record("fail", test, line, message);
  } else if (Unity.TestIgnores != before.TestIgnores) {
    judge_record("skip", test, line, *message ? message : "TEST_IGNORE");
  } else if (Unity.NumberOfTests != before.NumberOfTests) {
    judge_record(judge_pass, test, line, "");
  } else {
    judge_record("skip", test, line, "the tests' filter leaves it out");
  }
}

/* Its line is that of RUN_TEST, which does not tell where the test is. */
void __wrap_UnityDefaultTestRun(Step* body, const char* name, int line) {
  const struct UNITY_STORAGE_T before = Unity;
  struct judge_test test;
  if (!begin(&test, "", name)) return;
  __real_UnityDefaultTestRun(body, name, line);
  finish(&test, before, 0);
}

/* The same for the tests of unity_fixture.h. */
void __wrap_UnityTestRunner(Step* start, Step* body, Step* end, const char* title, const char* group,
                            const char* name, const char* file, unsigned line) {
  const struct UNITY_STORAGE_T before = Unity;
  struct judge_test test;
  if (!begin(&test, group, name)) return;
  __real_UnityTestRunner(start, body, end, title, group, name, file, line);
  finish(&test, before, (long)line);
}

void __wrap_UnityIgnoreTest(const char* title, const char* group, const char* name) {
  struct judge_test test;
  if (begin(&test, group, name)) judge_record("skip", &test, 0, "IGNORE_TEST");
  judge_framework_is_done = 1;
}

int __wrap_main(int argc, char** argv) {
  return judge_end(__real_main(argc, argv));
}

#ifdef __cplusplus
}
#endif
