/* The linker sends the calls of RUN_TEST here, so the tests' own main runs one test and passes over the rest.
 */
#include JUDGE_FRAMEWORK_HEADER
#include "record.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef void Step(void);

int __real_main(int argc, char** argv);
void __real_UnityDefaultTestRun(Step* test, const char* name, int line);
__attribute__((weak)) void __real_UnityTestRunner(Step* before, Step* test, Step* after, const char* title,
                                                  const char* group, const char* name, const char* file,
                                                  unsigned line);

__attribute__((weak)) void setUp(void) {}
__attribute__((weak)) void tearDown(void) {}

static int is_wanted(const char* name) {
  return *judge_selector == '\0' || strcmp(name, judge_selector) == 0;
}

/* Unity prints its message, where the judge finds it. */
static void record_since(struct UNITY_STORAGE_T before, const char* name) {
  const char* status = Unity.TestFailures != before.TestFailures ? "fail"
                       : Unity.TestIgnores != before.TestIgnores ? "skip"
                                                                 : judge_pass;
  if (Unity.NumberOfTests != before.NumberOfTests)
    judge_record(status, name, Unity.TestFile, (long)Unity.CurrentTestLineNumber, "");
}

void __wrap_UnityDefaultTestRun(Step* test, const char* name, int line) {
  const struct UNITY_STORAGE_T before = Unity;
  if (!is_wanted(name)) return;
  __real_UnityDefaultTestRun(test, name, line);
  record_since(before, name);
}

/* The same for the tests of unity_fixture.h. */
void __wrap_UnityTestRunner(Step* start, Step* test, Step* end, const char* title, const char* group,
                            const char* name, const char* file, unsigned line) {
  const struct UNITY_STORAGE_T before = Unity;
  char full[1024];
  sprintf(full, "%.500s.%.500s", group, name);
  if (!is_wanted(full)) return;
  __real_UnityTestRunner(start, test, end, title, group, name, file, line);
  record_since(before, full);
}

int __wrap_main(int argc, char** argv) {
  __real_main(argc, argv);
  return judge_end();
}

#ifdef __cplusplus
}
#endif
