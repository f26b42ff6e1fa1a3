#pragma once

#include <cstdlib>

#include "support/support.hpp"

namespace judge::grading {

/// Debian has no Unity. JUDGE_UNITY may name a folder with its source; else these files stand in for it, with
/// as much of its interface as the tests and the driver use.
inline std::map<std::string, std::string> unityFiles() {
  if (const char* folder = std::getenv("JUDGE_UNITY")) {
    std::map<std::string, std::string> files;
    for (const std::string name : {"unity.c", "unity.h", "unity_internals.h"})
      files["unity/" + name] = readFile(fs::path(folder) / "src" / name);
    return files;
  }
  return {{"unity/unity.h", R"(#include <setjmp.h>
#include <stddef.h>
struct UNITY_STORAGE_T { const char *TestFile, *CurrentTestName; unsigned long NumberOfTests, TestFailures, TestIgnores, CurrentTestFailed; };
extern struct UNITY_STORAGE_T Unity;
void setUp(void);
void tearDown(void);
void UnityDefaultTestRun(void (*test)(void), const char* name, int line);
void expectEqual(int expected, int actual, int line);
void ignore(const char* reason, int line);
void tell(int line, const char* kind, const char* text);
#define UNITY_BEGIN() Unity.TestFile = __FILE__
#define UNITY_END() (int)Unity.TestFailures
#define RUN_TEST(test) UnityDefaultTestRun(test, #test, __LINE__)
#define TEST_ASSERT_EQUAL(expected, actual) expectEqual(expected, actual, __LINE__)
#define TEST_IGNORE() ignore("", __LINE__)
#define TEST_IGNORE_MESSAGE(reason) ignore(reason, __LINE__)
#define TEST_MESSAGE(text) tell(__LINE__, "INFO", text)
)"},
          {"unity/unity.c", R"(#include <stdio.h>
#include "unity.h"
struct UNITY_STORAGE_T Unity;
static jmp_buf away;
static int ignored;
void tell(int line, const char* kind, const char* text) {
  char said[999], *at = said;
  sprintf(said, "%s:%d:%s:%s: %s\n", Unity.TestFile, line, Unity.CurrentTestName, kind, text);
  while (*at) putchar(*at++);
}
void UnityDefaultTestRun(void (*test)(void), const char* name, int line) {
  Unity.CurrentTestName = name, Unity.NumberOfTests++, Unity.CurrentTestFailed = ignored = 0;
  if (!setjmp(away)) setUp(), test();
  if (!setjmp(away)) tearDown();
  Unity.TestFailures += Unity.CurrentTestFailed, Unity.TestIgnores += ignored;
  if (!Unity.CurrentTestFailed && !ignored) tell(line, "PASS", "");
}
void ignore(const char* reason, int line) { tell(line, "IGNORE", reason), ignored = 1, longjmp(away, 1); }
void expectEqual(int expected, int actual, int line) {
  char text[99];
  if (expected == actual || Unity.CurrentTestFailed) return;
  sprintf(text, "Expected %d Was %d", expected, actual);
  tell(line, "FAIL", text), Unity.CurrentTestFailed = 1, longjmp(away, 1);
})"}};
}

}  // namespace judge::grading
